/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of importers. Its rows are in meson.build. */

#pragma once

#include "import.h"

/* It ends with NULL. */
extern const Importer *const importers[];

/* The first that claims the buffer, or else the last. */
const Importer *importer_for (const Intake *intake, GstBuffer *buffer);
/* Fills the intake's frames, in the order that they have in @buffer. None is wanted yet. */
gboolean list_frames (Intake *intake, GstBuffer *buffer, const GstSegment *segment, GError **error);

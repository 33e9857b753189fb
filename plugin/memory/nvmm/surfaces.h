/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The NvBufSurface that an NVMM buffer maps to, and the frames in it. */

#pragma once

#include <nvbufsurface.h>

#include "memory/intake.h"

/* Checks it as far as can be done. It lasts as long as @buffer has the same memory. */
NvBufSurface *surfaces_of (GstBuffer *buffer, GError **error);
/* How many hold a frame. */
guint surfaces_filled (const NvBufSurface *surfaces);
gboolean surfaces_list (
    Intake *intake, GstBuffer *buffer, const GstSegment *segment, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Maps the planes of a buffer whose memory GStreamer can map, for the importers of such memory. */

#pragma once

#include "import.h"

/* Sets the pixels of its one frame. The buffer's video meta says where its planes are, or else
 * @layout. */
gboolean planes_map (Import *import, const GstVideoInfo *layout, GstMapFlags flags, GError **error);
void planes_unmap (Import *import);

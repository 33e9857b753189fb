/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where the picture lies in a buffer. */

#pragma once

#include "signal/signal.h"

static inline gboolean
is_empty_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

typedef struct {
  guint width, height; /* of the whole frame, of which a buffer of alternate video is one field */
  CuhistRect picture;
  CuhistField field; /* which one, for alternate video */
  gboolean interlaced;
} Geometry;

gboolean geometry_of_buffer (
    Geometry *geometry, const Signal *signal, GstBuffer *buffer, GError **error);
/* Of a frame that states its own size, and has no crop. */
gboolean geometry_of_surface (Geometry *geometry, const Signal *signal, guint width, guint height,
    GstBuffer *buffer, GError **error);
/* The engine's frame, but for its planes. */
CuhistFrame geometry_pixels (const Geometry *geometry, gboolean on_device);
/* From a rectangle in the picture to one in the buffer's own rows. */
CuhistRect geometry_place (const Geometry *geometry, CuhistRect rect);
/* How many of the buffer's rows are above row @y of the frame. */
guint geometry_rows_above (const Geometry *geometry, guint y);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A buffer as the engine sees it. */

#pragma once

#include "video.h"

static inline gboolean
is_empty_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

/* Where the picture lies in a buffer. */
typedef struct {
  guint width, height; /* of the whole frame, of which a buffer of alternate video is one field */
  CuhistRect picture;
  CuhistField field; /* which one, for alternate video */
  gboolean interlaced;
} Geometry;

gboolean geometry_of_buffer (
    Geometry *geometry, const Video *video, GstBuffer *buffer, GError **error);
/* From a rectangle in the picture to one in the buffer's own rows. */
CuhistRect geometry_place (const Geometry *geometry, CuhistRect rect);

typedef struct {
  CuhistFrame frame;
  GstBuffer *buffer;
  GstMapInfo maps[CUHIST_MAX_PLANES];
  guint n_maps;
} MappedFrame;

/* With the CUDA map flag in @flags, the frame stays on the device. Formats that need unpacking are
 * unpacked into @spare. Unmap even if this fails. */
gboolean frame_map (MappedFrame *mapped, const Video *video, const Geometry *geometry,
    GstBuffer *buffer, GstMapFlags flags, GByteArray *spare, GError **error);
void frame_unmap (MappedFrame *mapped);

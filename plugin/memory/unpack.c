/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks that a frame's planes are large enough, and unpacks it row by row. */

#include "unpack.h"

#include "base/errors.h"

#define PALETTE_BYTES 1024

#if !GST_CHECK_VERSION(1, 22, 0)
#define GST_VIDEO_FORMAT_INFO_TILE_SIZE(info, plane) (1u << ((info)->tile_ws + (info)->tile_hs))
#endif

/* The bytes that GStreamer's unpacking may read from a plane with this stride; 0 for a bad one. */
static guint64
packed_plane_size (const GstVideoInfo *usual, guint plane, gint stride)
{
  const GstVideoFormatInfo *format = usual->finfo;
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE (format) && plane == 1)
    return PALETTE_BYTES;
  if (GST_VIDEO_FORMAT_INFO_IS_TILED (format)) {
    const gint needed = usual->stride[plane];
    if (GST_VIDEO_TILE_X_TILES (stride) < GST_VIDEO_TILE_X_TILES (needed) ||
        GST_VIDEO_TILE_Y_TILES (stride) < GST_VIDEO_TILE_Y_TILES (needed))
      return 0;
    return (guint64) GST_VIDEO_TILE_X_TILES (stride) * GST_VIDEO_TILE_Y_TILES (stride) *
        GST_VIDEO_FORMAT_INFO_TILE_SIZE (format, plane);
  }
  gint components[GST_VIDEO_MAX_COMPONENTS];
  gst_video_format_info_component (format, plane, components);
  return stride < usual->stride[plane]
      ? 0
      : (guint64) stride * GST_VIDEO_INFO_COMP_HEIGHT (usual, components[0]);
}

gboolean
unpack_frame (CuhistFrame *frame, const Signal *signal, Rooms *rooms, GError **error)
{
  const GstVideoFormatInfo *format = signal->info.finfo;
  gpointer planes[GST_VIDEO_MAX_PLANES] = { NULL };
  gint strides[GST_VIDEO_MAX_PLANES] = { 0 };
  GstVideoInfo usual;
  if (frame->width == 0 || frame->height == 0)
    return TRUE;
  gst_video_info_set_format (&usual, format->format, (guint) frame->width, frame->height);
  for (guint i = 0; i < format->n_planes; i++) {
    planes[i] = (gpointer) frame->planes[i].data;
    strides[i] = (gint) frame->planes[i].stride;
    guint64 size = packed_plane_size (&usual, i, strides[i]);
    if (size == 0 || size > frame->planes[i].size)
      return BAD_VIDEO (error,
          "A buffer is too small for its caps: plane %u has %zu bytes and a stride of %d", i,
          frame->planes[i].size, strides[i]);
  }

  /* MediaTek's tiles are unpacked only whole, and other unpackers write whole tiles unasked. */
  const gsize width =
      g_str_has_prefix (format->name, "MT2110") ? GST_ROUND_UP_16 (frame->width) : frame->width;
  const gsize stride =
      GST_ROUND_UP_64 (frame->width) * 4 * signal->layout.format.components[0].word_bytes;
  guint8 *room = rooms_take (rooms, stride * frame->height, error);
  if (!room)
    return FALSE;
  for (guint y = 0; y < frame->height; y++)
    format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, room + y * stride, planes,
        strides, 0, (gint) y, (gint) width);
  frame->planes[0] = (CuhistPlane){ room, stride, stride * frame->height };
  return TRUE;
}

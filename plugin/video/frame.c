/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frame.h"

#include "cudalink.h"
#include "errors.h"

#define PALETTE_BYTES 1024

gboolean
geometry_of_buffer (Geometry *geometry, const Video *video, GstBuffer *buffer, GError **error)
{
  const GstVideoInfo *info = &video->info;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  guint width = (guint) info->width, height = (guint) info->height;
  if (meta && !video->is_bayer && meta->format != GST_VIDEO_INFO_FORMAT (info))
    return BAD_VIDEO (error, "A buffer's video meta says %s, but its caps say %s",
        gst_video_format_to_string (meta->format), video->format_name);
  if (meta && !crop &&
      (meta->width < width || meta->height < (guint) GST_VIDEO_INFO_FIELD_HEIGHT (info)))
    return BAD_VIDEO (error, "A buffer of %ux%u is too small for its caps of %ux%u", meta->width,
        meta->height, width, height);

  *geometry = (Geometry){ width, height, { 0, 0, width, height } };
  if (crop) {
    geometry->width = meta ? meta->width : width;
    geometry->height = meta ? meta->height : height;
    if (geometry->width > CUHIST_MAX_SIZE || geometry->height > CUHIST_MAX_SIZE)
      return BAD_VIDEO (error,
          "A buffer of %ux%u is not supported: width and height must be at most %d",
          geometry->width, geometry->height, CUHIST_MAX_SIZE);
    const guint x = MIN (crop->x, geometry->width), y = MIN (crop->y, geometry->height);
    geometry->picture = (CuhistRect){ (int32_t) x, (int32_t) y,
      MIN (crop->width, geometry->width - x), MIN (crop->height, geometry->height - y) };
  }

  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    geometry->field =
        GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (buffer) ? CUHIST_FIELD_BOTTOM : CUHIST_FIELD_TOP;
  geometry->interlaced = info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
      (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
          GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
  return TRUE;
}

/* How many of the buffer's rows are above row @y of the frame. */
static guint
rows_above (const Geometry *geometry, guint y)
{
  return geometry->field == CUHIST_FIELD_BOTH ? y : (y + (geometry->field == CUHIST_FIELD_TOP)) / 2;
}

CuhistRect
geometry_place (const Geometry *geometry, CuhistRect rect)
{
  const guint y = (guint) (geometry->picture.y + rect.y), first = rows_above (geometry, y);
  return (CuhistRect){ geometry->picture.x + rect.x, (int32_t) first, rect.width,
    rows_above (geometry, y + rect.height) - first };
}

/* Maps the memories that hold the bytes from @offset to @end, unless the last map has them. */
static gboolean
map_plane (
    MappedFrame *mapped, guint index, gsize offset, gsize end, GstMapFlags flags, GError **error)
{
  guint first, length;
  gsize skip;
  if (offset >= end ||
      !gst_buffer_find_memory (mapped->buffer, offset, end - offset, &first, &length, &skip))
    return BAD_VIDEO (error,
        "A buffer of %zu bytes is too small for its caps: plane %u starts at byte %zu",
        gst_buffer_get_size (mapped->buffer), index, offset);

  GstMapInfo *map = &mapped->maps[mapped->n_maps];
  if (index > 0 && length == 1 &&
      map[-1].memory == gst_buffer_peek_memory (mapped->buffer, first)) {
    map--;
  } else if (gst_buffer_map_range (mapped->buffer, first, (gint) length, map, flags)) {
    mapped->n_maps++;
  } else {
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "A buffer's memory cannot be mapped");
    return FALSE;
  }
  mapped->frame.planes[index].data = map->data + skip;
  mapped->frame.planes[index].size = map->size - skip;
  return TRUE;
}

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

static gboolean
unpack (CuhistFrame *frame, const Video *video, GByteArray *spare, GError **error)
{
  const GstVideoFormatInfo *format = video->info.finfo;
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
      GST_ROUND_UP_64 (frame->width) * 4 * video->layout.format.components[0].word_bytes;
  g_byte_array_set_size (spare, (guint) (stride * frame->height));
  for (guint y = 0; y < frame->height; y++)
    format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, spare->data + y * stride,
        planes, strides, 0, (gint) y, (gint) width);
  frame->planes[0] = (CuhistPlane){ spare->data, stride, spare->len };
  return TRUE;
}

gboolean
frame_map (MappedFrame *mapped, const Video *video, const Geometry *geometry, GstBuffer *buffer,
    GstMapFlags flags, GByteArray *spare, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoInfo *info = cuda_buffer_info (buffer) ? cuda_buffer_info (buffer) : &video->info;
  const gsize *offsets = meta ? meta->offset : info->offset;
  const gint *strides = meta ? meta->stride : info->stride;
  const guint n_planes = GST_VIDEO_INFO_N_PLANES (&video->info);
  const gsize size = gst_buffer_get_size (buffer);
  *mapped = (MappedFrame){
    .frame.width = geometry->width,
    .frame.height = rows_above (geometry, geometry->height),
    .frame.on_device = (flags & cuda_map_flag ()) != 0,
    .frame.interlaced = geometry->interlaced,
    .buffer = buffer,
  };

  for (guint i = 0; i < n_planes; i++) {
    if (strides[i] < 0)
      return BAD_VIDEO (
          error, "Plane %u has a stride of %d: bottom-up frames are not supported", i, strides[i]);
    gsize end = size;
    for (guint k = 0; k < n_planes; k++)
      end = offsets[k] > offsets[i] ? MIN (end, offsets[k]) : end;
    if (!map_plane (mapped, i, offsets[i], end, flags, error))
      return FALSE;
    mapped->frame.planes[i].stride = (gsize) strides[i];
  }
  return !video->layout.unpacked || unpack (&mapped->frame, video, spare, error);
}

void
frame_unmap (MappedFrame *mapped)
{
  while (mapped->n_maps > 0)
    gst_buffer_unmap (mapped->buffer, &mapped->maps[--mapped->n_maps]);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A crop that is as large as the caps fills the output. Any other keeps its place, and its meta. */

#include "narrowing.h"

#include "base/errors.h"

static void
clear_rows (GstVideoFrame *mapped)
{
  for (gint y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (mapped, 0); y++)
    memset ((guint8 *) mapped->data[0] + (gsize) y * mapped->info.stride[0], 0, mapped->info.width);
}

gboolean
narrowing_open (Narrowing *narrowing, const Frame *frame, const GstVideoInfo *info,
    GstBuffer *buffer, GError **error)
{
  const guint width = (guint) info->width, height = (guint) info->height;
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  CuhistRect picture = frame->geometry.picture;
  const gboolean fills = picture.width == width && picture.height == height;
  if (fills) {
    picture.x = picture.y = 0;
    if (crop)
      gst_buffer_remove_meta (buffer, &crop->meta);
  } else if (picture.x + picture.width > width || picture.y + picture.height > height) {
    return BAD_VIDEO (error, "A crop of %ux%u at %d,%d does not fit its caps of %ux%u",
        picture.width, picture.height, picture.x, picture.y, width, height);
  }

  GstVideoFrame *mapped = &narrowing->mapped;
  if (!gst_video_frame_map (
          mapped, info, buffer, GST_MAP_WRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE, "An output buffer cannot be mapped");
    return FALSE;
  }
  if (!fills)
    clear_rows (mapped);
  const gsize stride = (gsize) mapped->info.stride[0],
              start = (gsize) picture.y * stride + (gsize) picture.x,
              size = stride * (GST_VIDEO_FRAME_COMP_HEIGHT (mapped, 0) - 1) + width;
  narrowing->plane = (CuhistPlane){ (guint8 *) mapped->data[0] + MIN (start, size), stride,
    size - MIN (start, size) };
  return TRUE;
}

void
narrowing_close (Narrowing *narrowing)
{
  gst_video_frame_unmap (&narrowing->mapped);
}

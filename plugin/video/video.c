/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "video.h"

#include "errors.h"

static gboolean
read_bayer (Video *video, const GstCaps *caps)
{
  if (!pixel_layout_for_bayer (video->format_name, &video->layout))
    return FALSE;
  const guint word_bytes = video->layout.format.components[0].word_bytes;
  g_autoptr (GstCaps) grey = gst_caps_copy (caps);
  gst_structure_set_name (gst_caps_get_structure (grey, 0), "video/x-raw");
  gst_caps_set_simple (
      grey, "format", G_TYPE_STRING, word_bytes == 1 ? "GRAY8" : "GRAY16_LE", NULL);
  if (!gst_video_info_from_caps (&video->info, grey))
    return FALSE;

  /* As bayer2rgb has it, the width is rounded up in samples and not in bytes. */
  video->info.stride[0] = (gint) (GST_ROUND_UP_4 ((guint) video->info.width) * word_bytes);
  video->info.size = (gsize) video->info.stride[0] * video->info.height;
  return TRUE;
}

static void
resolve_colorimetry (Video *video)
{
  GstVideoColorimetry *color = &video->info.colorimetry;
  CuhistFormat *format = &video->layout.format;
  GstVideoInfo defaults;
  gst_video_info_set_format (
      &defaults, GST_VIDEO_INFO_FORMAT (&video->info), video->info.width, video->info.height);
  if (color->range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    color->range = defaults.colorimetry.range;
  if (color->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    color->matrix = defaults.colorimetry.matrix;
  if (color->transfer == GST_VIDEO_TRANSFER_UNKNOWN)
    color->transfer = defaults.colorimetry.transfer;
  if (color->primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    color->primaries = defaults.colorimetry.primaries;
  g_autofree char *name = gst_video_colorimetry_to_string (color);
  video->colorimetry_name = g_intern_string (name);

  GstVideoColorMatrix matrix = color->matrix;
  if (format->model != CUHIST_MODEL_YUV)
    matrix = color->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020 ? GST_VIDEO_COLOR_MATRIX_BT2020
                                                                  : GST_VIDEO_COLOR_MATRIX_BT709;
  if (!gst_video_color_matrix_get_Kr_Kb (matrix, &format->kr, &format->kb))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &format->kr, &format->kb);
  format->limited_range = color->range == GST_VIDEO_COLOR_RANGE_16_235;
}

gboolean
video_from_caps (Video *video, const GstCaps *caps, GError **error)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  const char *format = gst_structure_get_string (fields, "format");
  gint width = 0, height = 0;
  gst_structure_get_int (fields, "width", &width);
  gst_structure_get_int (fields, "height", &height);
  if (width < 1 || height < 1 || width > CUHIST_MAX_SIZE || height > CUHIST_MAX_SIZE)
    return BAD_VIDEO (error, "Video of %dx%d is not supported: width and height must be 1 to %d",
        width, height, CUHIST_MAX_SIZE);

  *video = (Video){ .is_bayer = gst_structure_has_name (fields, "video/x-bayer"),
    .format_name = g_intern_string (format ? format : "(none)") };
  gboolean readable = video->is_bayer ? read_bayer (video, caps)
                                      : gst_video_info_from_caps (&video->info, caps) &&
          pixel_layout_for_video (video->info.finfo, &video->layout);
  if (!readable)
    return BAD_VIDEO (error,
        "The format %s of %s is not supported: it must be Bayer, or a raw format that this "
        "GStreamer can unpack",
        video->format_name, gst_structure_get_name (fields));
  if (GST_VIDEO_INFO_INTERLACE_MODE (&video->info) == GST_VIDEO_INTERLACE_MODE_FIELDS)
    return BAD_VIDEO (
        error, "interlace-mode=fields is not supported: use interleaved or alternate");
  resolve_colorimetry (video);
  return TRUE;
}

gboolean
video_is_hdr (const Video *video)
{
  GstVideoTransferFunction transfer = video->info.colorimetry.transfer;
  return transfer == GST_VIDEO_TRANSFER_SMPTE2084 || transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

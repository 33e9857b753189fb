/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads caps, and fills in the colorimetry that they leave out. */

#include "signal.h"

#include "base/errors.h"

static gboolean
read_bayer (Signal *signal, const GstCaps *caps)
{
  if (!pixel_layout_for_bayer (signal->format_name, &signal->layout))
    return FALSE;
  const guint word_bytes = signal->layout.format.components[0].word_bytes;
  g_autoptr (GstCaps) grey = gst_caps_copy (caps);
  gst_structure_set_name (gst_caps_get_structure (grey, 0), "video/x-raw");
  gst_caps_set_simple (
      grey, "format", G_TYPE_STRING, word_bytes == 1 ? "GRAY8" : "GRAY16_LE", NULL);
  if (!gst_video_info_from_caps (&signal->info, grey))
    return FALSE;

  /* As bayer2rgb has it, the width is rounded up in samples and not in bytes. */
  signal->info.stride[0] = (gint) (GST_ROUND_UP_4 ((guint) signal->info.width) * word_bytes);
  signal->info.size = (gsize) signal->info.stride[0] * signal->info.height;
  return TRUE;
}

static void
resolve_colorimetry (Signal *signal)
{
  GstVideoColorimetry *color = &signal->info.colorimetry;
  CuhistFormat *format = &signal->layout.format;
  GstVideoInfo defaults;
  gst_video_info_set_format (
      &defaults, GST_VIDEO_INFO_FORMAT (&signal->info), signal->info.width, signal->info.height);
  if (color->range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    color->range = defaults.colorimetry.range;
  if (color->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    color->matrix = defaults.colorimetry.matrix;
  if (color->transfer == GST_VIDEO_TRANSFER_UNKNOWN)
    color->transfer = defaults.colorimetry.transfer;
  if (color->primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    color->primaries = defaults.colorimetry.primaries;
  g_autofree char *name = gst_video_colorimetry_to_string (color);
  signal->colorimetry_name = g_intern_string (name);

  GstVideoColorMatrix matrix = color->matrix;
  if (format->model != CUHIST_MODEL_YUV)
    matrix = color->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020 ? GST_VIDEO_COLOR_MATRIX_BT2020
                                                                  : GST_VIDEO_COLOR_MATRIX_BT709;
  if (!gst_video_color_matrix_get_Kr_Kb (matrix, &format->kr, &format->kb))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &format->kr, &format->kb);
  format->limited_range = color->range == GST_VIDEO_COLOR_RANGE_16_235;
}

gboolean
signal_from_caps (Signal *signal, const GstCaps *caps, GError **error)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  const char *format = gst_structure_get_string (fields, "format");
  gint width = 0, height = 0;
  gst_structure_get_int (fields, "width", &width);
  gst_structure_get_int (fields, "height", &height);
  if (width < 1 || height < 1 || width > CUHIST_MAX_SIZE || height > CUHIST_MAX_SIZE)
    return BAD_VIDEO (error, "Video of %dx%d is not supported: width and height must be 1 to %d",
        width, height, CUHIST_MAX_SIZE);

  *signal = (Signal){ .is_bayer = gst_structure_has_name (fields, "video/x-bayer"),
    .format_name = g_intern_string (format ? format : "(none)") };
  gboolean readable = signal->is_bayer ? read_bayer (signal, caps)
                                       : gst_video_info_from_caps (&signal->info, caps) &&
          pixel_layout_for_video (signal->info.finfo, &signal->layout);
  if (!readable)
    return BAD_VIDEO (error,
        "The format %s of %s is not supported: it must be Bayer, or a raw format that this "
        "GStreamer can unpack",
        signal->format_name, gst_structure_get_name (fields));
  if (GST_VIDEO_INFO_INTERLACE_MODE (&signal->info) == GST_VIDEO_INTERLACE_MODE_FIELDS)
    return BAD_VIDEO (
        error, "interlace-mode=fields is not supported: use interleaved or alternate");
  resolve_colorimetry (signal);
  return TRUE;
}

gboolean
signal_is_hdr (const Signal *signal)
{
  GstVideoTransferFunction transfer = signal->info.colorimetry.transfer;
  return transfer == GST_VIDEO_TRANSFER_SMPTE2084 || transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

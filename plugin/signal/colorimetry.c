/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstVideoInfo throws a whole colorimetry away if one part is unknown, so this reads it by parts.
 */

#include "colorimetry.h"

/* 0, which is unknown in each of these enumerations, unless @value is one of its own. */
static guint
known_or_zero (GType type, guint value, gboolean *all_known)
{
  GEnumClass *values = g_type_class_ref (type);
  const gboolean is_known = g_enum_get_value (values, (gint) value) != NULL;
  g_type_class_unref (values);
  *all_known &= is_known;
  return is_known ? value : 0;
}

gboolean
colorimetry_parse (const char *text, GstVideoColorimetry *color)
{
  g_autofree char *lower = g_strstrip (g_ascii_strdown (text, -1));
  const char *name = g_str_equal (lower, "srgb") ? GST_VIDEO_COLORIMETRY_SRGB : lower;
  *color = (GstVideoColorimetry){ 0 };
  gboolean valid = gst_video_colorimetry_from_string (color, name);
  color->range = known_or_zero (GST_TYPE_VIDEO_COLOR_RANGE, color->range, &valid);
  color->matrix = known_or_zero (GST_TYPE_VIDEO_COLOR_MATRIX, color->matrix, &valid);
  color->transfer = known_or_zero (GST_TYPE_VIDEO_TRANSFER_FUNCTION, color->transfer, &valid);
  color->primaries = known_or_zero (GST_TYPE_VIDEO_COLOR_PRIMARIES, color->primaries, &valid);
  return valid;
}

void
colorimetry_fill (GstVideoColorimetry *color, const GstVideoColorimetry *fallback)
{
  if (color->range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    color->range = fallback->range;
  if (color->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    color->matrix = fallback->matrix;
  if (color->transfer == GST_VIDEO_TRANSFER_UNKNOWN)
    color->transfer = fallback->transfer;
  if (color->primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    color->primaries = fallback->primaries;
}

static GstVideoColorimetry
with_defaults (const Signal *signal)
{
  const GstVideoInfo *info = &signal->info;
  GstVideoColorimetry color = signal->stated;
  GstVideoInfo defaults;
  gst_video_info_set_format (&defaults, GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
  /* A format says for itself whether it is RGB. */
  if (GST_VIDEO_INFO_IS_RGB (info) ||
      (GST_VIDEO_INFO_IS_YUV (info) && color.matrix == GST_VIDEO_COLOR_MATRIX_RGB))
    color.matrix = GST_VIDEO_COLOR_MATRIX_UNKNOWN;
  colorimetry_fill (&color, &defaults.colorimetry);
  return color;
}

/* Only grey and Bayer have no default. 8-bit grey comes from pictures, and the rest from sensors.
 */
static GstVideoTransferFunction
transfer_of (const Signal *signal)
{
  if (signal->info.colorimetry.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
    return signal->info.colorimetry.transfer;
  return signal->is_bayer || GST_VIDEO_INFO_COMP_DEPTH (&signal->info, 0) > 8
      ? GST_VIDEO_TRANSFER_GAMMA10
      : GST_VIDEO_TRANSFER_SRGB;
}

static Curve
curve_of (GstVideoTransferFunction transfer)
{
  switch (transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return CURVE_PQ;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return CURVE_HLG;
    case GST_VIDEO_TRANSFER_GAMMA10:
    case GST_VIDEO_TRANSFER_LOG100:
    case GST_VIDEO_TRANSFER_LOG316:
      return CURVE_SCENE;
    default:
      return CURVE_GAMMA;
  }
}

static void
set_matrix (CuhistFormat *format, const GstVideoColorimetry *color)
{
  GstVideoColorMatrix matrix = color->matrix;
  if (format->model != CUHIST_MODEL_YUV)
    matrix = color->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020 ? GST_VIDEO_COLOR_MATRIX_BT2020
                                                                  : GST_VIDEO_COLOR_MATRIX_BT709;
  if (!gst_video_color_matrix_get_Kr_Kb (matrix, &format->kr, &format->kb))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &format->kr, &format->kb);
  format->limited_range = color->range == GST_VIDEO_COLOR_RANGE_16_235;
}

void
colorimetry_resolve (Signal *signal)
{
  signal->info.colorimetry = with_defaults (signal);
  g_autofree char *name = gst_video_colorimetry_to_string (&signal->info.colorimetry);
  signal->colorimetry_name = g_intern_string (name);
  signal->transfer = transfer_of (signal);
  signal->curve = curve_of (signal->transfer);
  set_matrix (&signal->layout.format, &signal->info.colorimetry);
}

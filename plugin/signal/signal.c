/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads caps, and checks and applies corrections to them. */

#include "signal.h"

#include "base/errors.h"
#include "base/property.h"
#include "colorimetry.h"
#include "levels.h"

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
read_declared_light (Signal *signal, const GstCaps *caps)
{
  GstVideoContentLightLevel declared;
  if (gst_video_content_light_level_from_caps (&declared, caps)) {
    signal->max_cll = declared.max_content_light_level;
    signal->max_fall = declared.max_frame_average_light_level;
  }
}

static gboolean
read_caps (Signal *signal, const GstCaps *caps, GError **error)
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
    .format_name = g_intern_string (format ? format : "(none)"),
    .white = 1 };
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
  const char *colorimetry = gst_structure_get_string (fields, "colorimetry");
  if (colorimetry)
    colorimetry_parse (colorimetry, &signal->stated);
  read_declared_light (signal, caps);
  colorimetry_resolve (signal);
  return TRUE;
}

#if GST_CHECK_VERSION(1, 24, 0)
/* Only a linear DMABuf is in rows, and its name has no modifier. */
static gboolean
read_drm_caps (Signal *signal, const GstCaps *caps, GError **error)
{
  const char *name = gst_structure_get_string (gst_caps_get_structure (caps, 0), "drm-format");
  guint64 modifier = 0;
  const GstVideoFormat format = name
      ? gst_video_dma_drm_fourcc_to_format (gst_video_dma_drm_fourcc_from_string (name, &modifier))
      : GST_VIDEO_FORMAT_UNKNOWN;
  if (format == GST_VIDEO_FORMAT_UNKNOWN || modifier != 0)
    return BAD_VIDEO (error,
        "A DMABuf of drm-format=%s is not in plain rows: put " DMABUF_REMEDY " in front",
        name ? name : "(none)");
  g_autoptr (GstCaps) plain = gst_caps_copy (caps);
  gst_caps_set_simple (plain, "format", G_TYPE_STRING, gst_video_format_to_string (format), NULL);
  return read_caps (signal, plain, error);
}
#endif

gboolean
signal_from_caps (Signal *signal, const GstCaps *caps, GError **error)
{
#if GST_CHECK_VERSION(1, 24, 0)
  if (gst_video_is_dma_drm_caps (caps))
    return read_drm_caps (signal, caps, error);
#endif
  return read_caps (signal, caps, error);
}

static const char *
widened_name (GstVideoFormat format, guint bits)
{
  if (format == GST_VIDEO_FORMAT_NV12)
    return g_intern_static_string (bits == 10 ? "P010_10LE" : "P012_LE");
  g_autofree char *name = g_strdup_printf ("%s_%uLE", gst_video_format_to_string (format), bits);
  return g_intern_string (name);
}

gboolean
signal_set_format (Signal *signal, GstVideoFormat format, guint high_bits)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format);
  if (!pixel_layout_for_video (info, &signal->layout) ||
      (high_bits && !pixel_layout_widen (&signal->layout, high_bits)))
    return FALSE;
  signal->info.finfo = info;
  signal->high_bits = high_bits;
  signal->format_name = high_bits ? widened_name (format, high_bits) : g_intern_string (info->name);
  colorimetry_resolve (signal);
  return TRUE;
}

static gboolean
correct_colorimetry (Signal *signal, const char *text, GError **error)
{
  GstVideoColorimetry color;
  if (!text || !*text)
    return TRUE;
  if (!colorimetry_parse (text, &color))
    return BAD_SETTING (error,
        "colorimetry=%s is not known: use a name such as bt601, bt709, bt2020, sRGB, bt2100-pq or "
        "bt2100-hlg, or range:matrix:transfer:primaries as in caps, such as 1:0:0:0 for full range",
        text);
  colorimetry_fill (&color, &signal->stated);
  signal->stated = color;
  colorimetry_resolve (signal);
  return TRUE;
}

static gboolean
correct_depth (Signal *signal, guint bits, GError **error)
{
  CuhistFormat *format = &signal->layout.format;
  for (guint i = 0; bits > 0 && i < format->n_components; i++) {
    CuhistComponent *c = &format->components[i];
    if (bits == c->depth || g_str_equal (signal->layout.names[i], "a"))
      continue;
    if (bits > c->depth)
      return BAD_SETTING (error, "significant-bits=%u is more than the %u that %s video has", bits,
          c->depth, signal->format_name);
    if (c->shift[0] != 0 || c->group_samples > 1 || signal->layout.unpacked)
      return BAD_SETTING (error,
          "significant-bits=%u needs samples in the low bits of a word of their own, and those of "
          "%s video are not",
          bits, signal->format_name);
    c->depth = bits;
    c->saturates = true;
  }
  return TRUE;
}

static gboolean
correct_levels (Signal *signal, gint black_level, gint white_level, GError **error)
{
  const guint depth = signal->layout.format.components[0].depth;
  const Range nominal = nominal_range (signal, SCALE_OF_LIGHT, TRUE, 1u << depth);
  const gdouble black = black_level < 0 ? nominal.black : black_level,
                white = white_level < 0 ? nominal.white : white_level;
  if (white >= 1u << depth)
    return BAD_SETTING (error, "white-level=%d is past %u, the top code at %u bits", white_level,
        (1u << depth) - 1, depth);
  if (black >= white)
    return BAD_SETTING (error, "black-level (%g) must be below white-level (%g)", black, white);
  signal->black = level_of_code (nominal, black);
  signal->white = level_of_code (nominal, white);
  signal->has_sensor_levels = black_level >= 0 || white_level >= 0;
  return TRUE;
}

gboolean
signal_correct (Signal *signal, const Corrections *corrections, GError **error)
{
  return correct_colorimetry (signal, corrections->colorimetry, error) &&
      correct_depth (signal, corrections->significant_bits, error) &&
      correct_levels (signal, corrections->black_level, corrections->white_level, error);
}

gboolean
signals_are_alike (const Signal *a, const Signal *b)
{
  return a->format_name == b->format_name && a->colorimetry_name == b->colorimetry_name &&
      a->info.interlace_mode == b->info.interlace_mode && a->black == b->black &&
      a->white == b->white &&
      a->layout.format.components[0].depth == b->layout.format.components[0].depth;
}

GParamSpec *
colorimetry_property (void)
{
  return g_param_spec_string ("colorimetry", "Colorimetry",
      "Replaces that of the caps, for wrongly tagged video: a name such as bt709, or "
      "range:matrix:transfer:primaries, where 0 keeps the caps' part (empty = the caps')",
      "", LIVE_PROPERTY);
}

GParamSpec *
significant_bits_property (void)
{
  return g_param_spec_uint ("significant-bits", "Significant bits",
      "The depth of samples that are in the low bits of a wider word (0 = the format's)", 0, 16, 0,
      LIVE_PROPERTY);
}

GParamSpec *
black_level_property (void)
{
  return g_param_spec_int ("black-level", "Black level",
      "A sensor's code for no light (-1 = the caps')", -1, G_MAXUINT16, -1, LIVE_PROPERTY);
}

GParamSpec *
white_level_property (void)
{
  return g_param_spec_int ("white-level", "White level",
      "A sensor's code for saturation (-1 = the caps')", -1, G_MAXUINT16, -1, LIVE_PROPERTY);
}

Corrections
corrections_read (const GstStructure *settings)
{
  return (Corrections){ SETTING (settings, "colorimetry", string),
    SETTING (settings, "significant-bits", uint), SETTING (settings, "black-level", int),
    SETTING (settings, "white-level", int) };
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of raw formats, and the layouts and caps that follow from it. */

#include "formats.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
  LOW,        /* words, with the sample in the low bits */
  HIGH,       /* words, with the sample in the high bits */
  LOW_BE,     /* always big-endian */
  LOW_NATIVE, /* in the host's byte order */
  STREAM_LE,  /* fields that ignore byte boundaries, from the lowest bit */
  STREAM_BE,  /* the same, from the highest bit */
} Storage;

/* @fields spells out one repeating group of each plane, with '|' between planes. A letter is a
 * channel, and x is padding. It takes a whole word, or as many bits as a number after it says,
 * from the word's lowest. A name also stands for its LE and BE forms.
 *
 * GstVideoFormatInfo misdescribes several of these, so it is not used. */
typedef struct {
  const char *name, *fields;
  guint8 word_bytes, depth, log2_x, log2_y;
  Storage storage;
} FormatRow;

/* clang-format off */
static const FormatRow rows[] = {
  { "I420",        "y|u|v",   1,  8, 1, 1 },
  { "YV12",        "y|v|u",   1,  8, 1, 1 },
  { "Y41B",        "y|u|v",   1,  8, 2, 0 },
  { "Y42B",        "y|u|v",   1,  8, 1, 0 },
  { "Y444",        "y|u|v",   1,  8 },
  { "YUV9",        "y|u|v",   1,  8, 2, 2 },
  { "YVU9",        "y|v|u",   1,  8, 2, 2 },
  { "A420",        "y|u|v|a", 1,  8, 1, 1 },
  { "A422",        "y|u|v|a", 1,  8, 1, 0 },
  { "A444",        "y|u|v|a", 1,  8 },
  { "I420_10",     "y|u|v",   2, 10, 1, 1 },
  { "I420_12",     "y|u|v",   2, 12, 1, 1 },
  { "I422_10",     "y|u|v",   2, 10, 1, 0 },
  { "I422_12",     "y|u|v",   2, 12, 1, 0 },
  { "Y444_10",     "y|u|v",   2, 10 },
  { "Y444_12",     "y|u|v",   2, 12 },
  { "Y444_16",     "y|u|v",   2, 16 },
  { "A420_10",     "y|u|v|a", 2, 10, 1, 1 },
  { "A420_12",     "y|u|v|a", 2, 12, 1, 1 },
  { "A420_16",     "y|u|v|a", 2, 16, 1, 1 },
  { "A422_10",     "y|u|v|a", 2, 10, 1, 0 },
  { "A422_12",     "y|u|v|a", 2, 12, 1, 0 },
  { "A422_16",     "y|u|v|a", 2, 16, 1, 0 },
  { "A444_10",     "y|u|v|a", 2, 10 },
  { "A444_12",     "y|u|v|a", 2, 12 },
  { "A444_16",     "y|u|v|a", 2, 16 },

  { "NV12",        "y|uv",    1,  8, 1, 1 },
  { "NV21",        "y|vu",    1,  8, 1, 1 },
  { "NV16",        "y|uv",    1,  8, 1, 0 },
  { "NV61",        "y|vu",    1,  8, 1, 0 },
  { "NV24",        "y|uv",    1,  8 },
  { "AV12",        "y|uv|a",  1,  8, 1, 1 },
  { "P010_10",     "y|uv",    2, 10, 1, 1, HIGH },
  { "P012_",       "y|uv",    2, 12, 1, 1, HIGH },
  { "P016_",       "y|uv",    2, 16, 1, 1 },
  { "NV12_10LE32", "y10y10y10x2|u10v10u10x2v10u10v10x2", 4, 10, 1, 1 },
  { "NV16_10LE32", "y10y10y10x2|u10v10u10x2v10u10v10x2", 4, 10, 1, 0 },
  { "NV12_10LE40", "y10y10y10y10|u10v10u10v10",          2, 10, 1, 1, STREAM_LE },
  { "NV16_10LE40", "y10y10y10y10|u10v10u10v10",          2, 10, 1, 0, STREAM_LE },

  { "YUY2",        "yuyv",    1,  8, 1, 0 },
  { "YVYU",        "yvyu",    1,  8, 1, 0 },
  { "UYVY",        "uyvy",    1,  8, 1, 0 },
  { "VYUY",        "vyuy",    1,  8, 1, 0 },
  { "IYU1",        "uyyvyy",  1,  8, 2, 0 },
  { "IYU2",        "uyv",     1,  8 },
  { "v308",        "yuv",     1,  8 },
  { "AYUV",        "ayuv",    1,  8 },
  { "VUYA",        "vuya",    1,  8 },
  { "Y210",        "yuyv",    2, 10, 1, 0, HIGH },
  { "Y212_",       "yuyv",    2, 12, 1, 0, HIGH },
  { "Y216_",       "yuyv",    2, 16, 1, 0 },
  { "v216",        "uyvy",    2, 16, 1, 0 },
  { "Y412_",       "uyva",    2, 12, 0, 0, HIGH },
  { "Y416_",       "uyva",    2, 16 },
  { "AYUV64",      "ayuv",    2, 16, 0, 0, LOW_NATIVE },
  { "Y410",        "u10y10v10a2",  4, 10 },
  { "UYVP",        "u10y10v10y10", 2, 10, 1, 0, STREAM_BE },
  { "v210",        "u10y10v10x2y10u10y10x2v10y10u10x2y10v10y10x2", 4, 10, 1, 0 },

  { "RGB",         "rgb",     1,  8 },
  { "BGR",         "bgr",     1,  8 },
  { "RGBx",        "rgbx",    1,  8 },
  { "BGRx",        "bgrx",    1,  8 },
  { "xRGB",        "xrgb",    1,  8 },
  { "xBGR",        "xbgr",    1,  8 },
  { "RGBA",        "rgba",    1,  8 },
  { "BGRA",        "bgra",    1,  8 },
  { "ARGB",        "argb",    1,  8 },
  { "ABGR",        "abgr",    1,  8 },
  { "RBGA",        "rbga",    1,  8 },
  { "ARGB64",      "argb",    2, 16, 0, 0, LOW_NATIVE },
  { "ARGB64_",     "argb",    2, 16 },
  { "ABGR64_",     "abgr",    2, 16 },
  { "RGBA64_",     "rgba",    2, 16 },
  { "BGRA64_",     "bgra",    2, 16 },
  { "RGB16",       "b5g6r5",      2,  6, 0, 0, LOW_NATIVE },
  { "BGR16",       "r5g6b5",      2,  6, 0, 0, LOW_NATIVE },
  { "RGB15",       "b5g5r5x1",    2,  5, 0, 0, LOW_NATIVE },
  { "BGR15",       "r5g5b5x1",    2,  5, 0, 0, LOW_NATIVE },
  { "r210",        "b10g10r10x2", 4, 10, 0, 0, LOW_BE },
  { "RGB10A2_",    "r10g10b10a2", 4, 10 },
  { "BGR10A2_",    "b10g10r10a2", 4, 10 },
  { "RGB10x2_",    "r10g10b10x2", 4, 10 },
  { "BGR10x2_",    "b10g10r10x2", 4, 10 },
  { "RGBP",        "r|g|b",   1,  8 },
  { "BGRP",        "b|g|r",   1,  8 },
  { "GBR",         "g|b|r",   1,  8 },
  { "GBR_10",      "g|b|r",   2, 10 },
  { "GBR_12",      "g|b|r",   2, 12 },
  { "GBR_16",      "g|b|r",   2, 16 },
  { "GBRA",        "g|b|r|a", 1,  8 },
  { "GBRA_10",     "g|b|r|a", 2, 10 },
  { "GBRA_12",     "g|b|r|a", 2, 12 },

  { "GRAY8",       "y",       1,  8 },
  { "GRAY10_LE16", "y",       2, 10 },
  { "GRAY16_",     "y",       2, 16 },
  { "GRAY10_LE32", "y10y10y10x2", 4, 10 },
};
/* clang-format on */

static const char *const yuv_names[] = { "y", "u", "v", "a" };
static const char *const rgb_names[] = { "r", "g", "b", "a" };
static const char *const bayer_names[] = { "r", "gr", "gb", "b" };
static const char *const bayer_orders[] = { "bggr", "gbrg", "grbg", "rggb" };
static const char *const bayer_depths[] = { "", "10le", "10be", "12le", "12be", "14le", "14be",
  "16le", "16be" };

static const FormatRow *
find_row (const char *name, gboolean *big_endian)
{
  for (const FormatRow *row = rows; row < rows + G_N_ELEMENTS (rows); row++) {
    if (!g_str_has_prefix (name, row->name))
      continue;
    const char *suffix = name + strlen (row->name);
    *big_endian = g_str_equal (suffix, "BE") || row->storage == LOW_BE ||
        row->storage == STREAM_BE || (row->storage == LOW_NATIVE && G_BYTE_ORDER == G_BIG_ENDIAN);
    if (!*suffix || g_str_equal (suffix, "LE") || g_str_equal (suffix, "BE"))
      return row;
  }
  return NULL;
}

/* Adds a sample that starts at @bit of its group; @width is 0 for a whole word. */
static void
add_sample (CuhistComponent *c, const FormatRow *row, guint bit, guint width)
{
  const guint word_bits = 8 * row->word_bytes;
  const guint alignment = row->storage >= STREAM_LE ? 8 : word_bits;
  guint shift = bit % alignment;
  c->depth = width ? width : row->depth;
  if (row->storage == HIGH || row->storage == STREAM_BE)
    shift = word_bits - shift - c->depth;
  c->word_bytes = row->word_bytes;
  c->offset[c->group_samples] = bit / alignment * alignment / 8;
  c->shift[c->group_samples++] = shift;
}

/* The engine is fastest with one sample to a group, which YUY2's two Ys can also be read as. */
static void
simplify_group (CuhistComponent *c)
{
  if (c->group_samples == 2 && c->shift[0] == c->shift[1] &&
      2 * (c->offset[1] - c->offset[0]) == c->group_bytes) {
    c->group_samples = 1;
    c->group_bytes /= 2;
  }
}

static void
read_row (const FormatRow *row, gboolean big_endian, PixelLayout *layout)
{
  const char *letters = strchr (row->fields, 'y') ? "yuva" : "rgba";
  CuhistFormat *format = &layout->format;
  guint plane = 0, bit = 0, group_bytes[CUHIST_MAX_PLANES] = { 0 };

  for (const char *at = row->fields; *at;) {
    char letter = *at++, *after_width;
    guint width = (guint) strtoul (at, &after_width, 10);
    at = after_width;
    if (letter == '|') {
      plane++;
      bit = 0;
      continue;
    }
    if (letter != 'x') {
      guint index = (guint) (strchr (letters, letter) - letters);
      CuhistComponent *c = &format->components[index];
      format->n_components = MAX (format->n_components, index + 1);
      c->plane = plane;
      c->big_endian = big_endian;
      c->log2_x = letter == 'u' || letter == 'v' ? row->log2_x : 0;
      c->log2_y = letter == 'u' || letter == 'v' ? row->log2_y : 0;
      add_sample (c, row, bit, width);
    }
    bit += width ? width : 8u * row->word_bytes;
    group_bytes[plane] = bit / 8;
  }
  for (CuhistComponent *c = format->components; c < format->components + format->n_components;
       c++) {
    c->group_bytes = group_bytes[c->plane];
    simplify_group (c);
  }
}

/* Unpacking repeats subsampled chroma and widens each sample; this undoes both. */
static gboolean
describe_unpacked (const GstVideoFormatInfo *info, PixelLayout *layout)
{
  const gboolean palette = GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info);
  const gboolean wide = info->unpack_format == GST_VIDEO_FORMAT_AYUV64 ||
      info->unpack_format == GST_VIDEO_FORMAT_ARGB64;
  if (!info->unpack_func || info->pack_lines != 1 ||
      !(wide || info->unpack_format == GST_VIDEO_FORMAT_AYUV ||
          info->unpack_format == GST_VIDEO_FORMAT_ARGB))
    return FALSE;

  const guint word_bytes = wide ? 2 : 1;
  layout->unpacked = TRUE;
  layout->format.n_components = palette ? 4 : info->n_components;
  for (guint i = 0; i < layout->format.n_components; i++) {
    const guint depth = palette ? 8 : info->depth[i];
    layout->format.components[i] = (CuhistComponent){
      .group_bytes = 4 * word_bytes << info->w_sub[i],
      .group_samples = 1,
      .word_bytes = word_bytes,
      .depth = depth,
      .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN,
      .offset = { (i + 1) % 4 * word_bytes },
      .shift = { 8 * word_bytes - depth },
      .log2_x = info->w_sub[i],
      .log2_y = info->h_sub[i],
      .mosaic = true,
    };
  }
  return TRUE;
}

gboolean
pixel_layout_for_video (const GstVideoFormatInfo *info, PixelLayout *layout)
{
  const gboolean is_rgb = GST_VIDEO_FORMAT_INFO_IS_RGB (info);
  gboolean big_endian;
  const FormatRow *row = find_row (info->name, &big_endian);
  *layout = (PixelLayout){ 0 };
  if (row)
    read_row (row, big_endian, layout);
  else if (!describe_unpacked (info, layout))
    return FALSE;

  memcpy (layout->names, is_rgb ? rgb_names : yuv_names, sizeof layout->names);
  if (layout->format.n_components >= 3)
    layout->format.model = is_rgb ? CUHIST_MODEL_RGB : CUHIST_MODEL_YUV;
  return TRUE;
}

gboolean
pixel_layout_for_bayer (const char *name, PixelLayout *layout)
{
  gboolean known = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (bayer_orders); i++) {
    for (gsize k = 0; k < G_N_ELEMENTS (bayer_depths); k++)
      known |= g_str_has_prefix (name, bayer_orders[i]) && g_str_equal (name + 4, bayer_depths[k]);
  }
  if (!known)
    return FALSE;

  const guint red = (guint) (strchr (name, 'r') - name), word_bytes = name[4] ? 2 : 1;
  *layout = (PixelLayout){ .format.n_components = 4 };
  memcpy (layout->names, bayer_names, sizeof layout->names);
  for (guint i = 0; i < 4; i++) {
    /* In the 2x2 cell, gr is beside red, gb is below or above it, and blue is opposite. */
    const guint site = red ^ i;
    layout->format.components[i] = (CuhistComponent){
      .group_bytes = 2 * word_bytes,
      .group_samples = 1,
      .word_bytes = word_bytes,
      .depth = name[4] ? strtoul (name + 4, NULL, 10) : 8,
      .big_endian = g_str_has_suffix (name, "be"),
      .offset = { site % 2 * word_bytes },
      .log2_x = 1,
      .log2_y = 1,
      .x_phase = site % 2,
      .y_phase = site / 2,
      .mosaic = true,
    };
  }
  return TRUE;
}

gboolean
pixel_layout_widen (PixelLayout *layout, guint bits)
{
  for (guint i = 0; i < layout->format.n_components; i++) {
    CuhistComponent *c = &layout->format.components[i];
    if (layout->unpacked || c->word_bytes != 1 || c->group_samples != 1 || bits > 16)
      return FALSE;
    c->word_bytes *= 2;
    c->group_bytes *= 2;
    c->offset[0] *= 2;
    c->depth = bits;
    c->shift[0] = 16 - bits;
  }
  return TRUE;
}

GstCaps *
supported_caps (gboolean to_paint)
{
  guint n_formats;
  const GstVideoFormat *formats = gst_video_formats_raw (&n_formats);
  g_autoptr (GString) video = g_string_new (NULL);
  g_autoptr (GString) bayer = g_string_new (NULL);
  PixelLayout layout;
  for (guint i = 0; i < n_formats; i++) {
    if (pixel_layout_for_video (gst_video_format_get_info (formats[i]), &layout) &&
        !(to_paint && layout.unpacked))
      g_string_append_printf (video, ",%s", gst_video_format_to_string (formats[i]));
  }
  for (gsize k = 0; k < G_N_ELEMENTS (bayer_depths); k++) {
    for (gsize i = 0; i < G_N_ELEMENTS (bayer_orders); i++)
      g_string_append_printf (bayer, ",%s%s", bayer_orders[i], bayer_depths[k]);
  }
  g_autofree char *text =
      g_strdup_printf ("video/x-raw,format={%s}; video/x-raw(format:Interlaced),format={%s}; "
                       "video/x-bayer,format={%s}",
          video->str + 1, video->str + 1, bayer->str + 1);
  GstCaps *caps = gst_caps_from_string (text);
  if (to_paint)
    gst_caps_remove_structure (caps, 2);
  return caps;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a format's name, as in NV12_10LE_709_ER: a layout, and then any depth, matrix and range.
 * Each release of DeepStream has other formats, so the names come from its own header. */

#include "formats.h"

#include <nvbufsurface.h>

#include "base/errors.h"
#include "signal/colorimetry.h"
#include "tables.h"

#define NAME(name) [NVBUF_COLOR_FORMAT_##name] = #name,
static const char *const names[] = { SURFACE_FORMATS (NAME) };

/* The layouts that GStreamer calls something else. */
static const char *const renamed[][2] = {
  { "YUV420", "I420" },
  { "YVU420", "YV12" },
  { "YUV422", "Y42B" },
  { "YUV444", "Y444" },
  { "YUYV", "YUY2" },
  { "R8_G8_B8", "RGBP" },
  { "B8_G8_R8", "BGRP" },
  { "RGBA_10_10_10_2", "RGB10A2_LE" },
  { "BGRA_10_10_10_2", "BGR10A2_LE" },
};

static gboolean
take_suffix (char *name, const char *suffix)
{
  const gboolean has_it = g_str_has_suffix (name, suffix);
  if (has_it)
    name[strlen (name) - strlen (suffix)] = '\0';
  return has_it;
}

static GstVideoColorMatrix
take_matrix (char *name)
{
  if (take_suffix (name, "_709"))
    return GST_VIDEO_COLOR_MATRIX_BT709;
  return take_suffix (name, "_2020") ? GST_VIDEO_COLOR_MATRIX_BT2020 : GST_VIDEO_COLOR_MATRIX_BT601;
}

static guint
take_depth (char *name)
{
  if (take_suffix (name, "_10LE"))
    return 10;
  return take_suffix (name, "_12LE") ? 12 : 0;
}

static GstVideoFormat
video_format (const char *layout)
{
  for (gsize i = 0; i < G_N_ELEMENTS (renamed); i++) {
    if (g_str_equal (renamed[i][0], layout))
      return gst_video_format_from_string (renamed[i][1]);
  }
  return gst_video_format_from_string (layout);
}

/* Plain grey says nothing of its range. */
static void
state_colorimetry (Signal *signal, gboolean full_range, GstVideoColorMatrix matrix)
{
  GstVideoColorimetry *color = &signal->stated;
  if (full_range || GST_VIDEO_INFO_IS_RGB (&signal->info))
    color->range = GST_VIDEO_COLOR_RANGE_0_255;
  else if (GST_VIDEO_INFO_IS_YUV (&signal->info))
    color->range = GST_VIDEO_COLOR_RANGE_16_235;
  if (GST_VIDEO_INFO_IS_YUV (&signal->info))
    color->matrix = matrix;
  if (matrix == GST_VIDEO_COLOR_MATRIX_BT2020 && !color->primaries)
    color->primaries = GST_VIDEO_COLOR_PRIMARIES_BT2020;
  colorimetry_resolve (signal);
}

gboolean
signal_of_surface (Signal *signal, const Signal *from_caps, guint format, GError **error)
{
  const char *name = format < G_N_ELEMENTS (names) && names[format] ? names[format] : "unknown";
  g_autofree char *rest = g_strdup (name);
  const gboolean full_range = take_suffix (rest, "_ER");
  const GstVideoColorMatrix matrix = take_matrix (rest);
  const guint high_bits = take_depth (rest);
  *signal = *from_caps;
  if (!signal_set_format (signal, video_format (rest), high_bits))
    return BAD_VIDEO (error,
        "DeepStream's colour format %u (%s) is not supported: put nvvideoconvert ! "
        "video/x-raw(memory:NVMM),format=NV12 in front",
        format, name);
  state_colorimetry (signal, full_range, matrix);
  return TRUE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks the properties against each other and the signal, in their own names. */

#include "recipe.h"

#include "base/errors.h"
#include "base/property.h"
#include "signal/levels.h"

#define LEAST_DEPTH 8

static guint
depth_of (const PixelLayout *layout)
{
  return layout->format.components[0].depth;
}

gboolean
layout_can_be_equalized (const PixelLayout *layout)
{
  return !layout->unpacked && !layout->format.components[0].mosaic &&
      depth_of (layout) >= LEAST_DEPTH;
}

gboolean
check_equalizable (const Signal *signal, GError **error)
{
  return layout_can_be_equalized (&signal->layout) ||
      BAD_VIDEO (error,
          "%s video cannot be equalised, as it is not grey, YUV or RGB in plain rows of %d to 16 "
          "bits: put %s in front",
          signal->format_name, LEAST_DEPTH, signal->is_bayer ? "bayer2rgb" : "videoconvert");
}

static gboolean
read_range (Recipe *recipe, const GstStructure *settings, GError **error)
{
  const Corrections corrections = corrections_read (settings);
  if (corrections.significant_bits > 0 && corrections.significant_bits < LEAST_DEPTH)
    return BAD_SETTING (error, "significant-bits=%u must be 0, or at least %d",
        corrections.significant_bits, LEAST_DEPTH);
  if (!signal_correct (&recipe->signal, &corrections, error))
    return FALSE;
  const Range range = nominal_range (
      &recipe->signal, SCALE_OF_LIGHT, TRUE, 1u << depth_of (&recipe->signal.layout));
  recipe->params.black = (guint) range.black;
  recipe->params.white = (guint) range.white;
  return TRUE;
}

static gboolean
read_tiles (Recipe *recipe, const GstStructure *settings, GError **error)
{
  CuhistEqualizerParams *params = &recipe->params;
  const guint depth = depth_of (&recipe->signal.layout), most = CUHIST_MAX_COUNTERS >> depth;
  params->tile_columns = SETTING (settings, "tile-columns", uint);
  params->tile_rows = SETTING (settings, "tile-rows", uint);
  return params->tile_columns * params->tile_rows <= most ||
      BAD_SETTING (error,
          "tile-columns=%u and tile-rows=%u make too many tiles: at most %u at %u bits",
          params->tile_columns, params->tile_rows, most, depth);
}

static gboolean
read_percentiles (CuhistEqualizerParams *params, const GstStructure *settings, GError **error)
{
  params->low = SETTING (settings, "low", double);
  params->high = SETTING (settings, "high", double);
  return params->low < params->high ||
      BAD_SETTING (error, "low=%g must be below high=%g", params->low, params->high);
}

gboolean
recipe_read (Recipe *recipe, const Signal *signal, const GstStructure *settings, gboolean to_bytes,
    GError **error)
{
  const CuhistEqualizeMode mode = SETTING (settings, "mode", enum);
  *recipe = (Recipe){ *signal,
    { sizeof recipe->params, &recipe->signal.layout.format, mode, .to_bytes = to_bytes,
        .clip_limit = SETTING (settings, "clip-limit", double),
        .plateau = SETTING (settings, "plateau", double),
        .max_gain = SETTING (settings, "max-gain", double),
        .transparency = 1 - SETTING (settings, "strength", double),
        .smoothing = SETTING (settings, "smoothing", double) } };
  return check_equalizable (signal, error) && read_range (recipe, settings, error) &&
      (mode != CUHIST_EQUALIZE_CLAHE || read_tiles (recipe, settings, error)) &&
      (mode != CUHIST_EQUALIZE_STRETCH || read_percentiles (&recipe->params, settings, error));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks an equaliser's parameters, and fills in their defaults. */

#include "equalizer.h"

#include "plan/format.h"

#define USUAL_TILES 8
#define USUAL_LOW 1
#define USUAL_HIGH 99
#define LEAST_DEPTH 8

static uint32_t
n_luma_components (const CuhistFormat *format)
{
  return format->n_components > 1 && format->model == CUHIST_MODEL_RGB ? 3 : 1;
}

static const char *
format_fault (const CuhistFormat *format)
{
  const CuhistComponent *c = format->components;
  const char *lack = format->n_components == 1 ? NULL : cuhist_format_lacks_color (format);
  if (lack)
    return lack;
  if (format->n_components == 1 && !cuhist_format_is_grey (format))
    return "grey must be unsigned, of 8 to 16 bits, and not subsampled";
  for (uint32_t i = 0; i < n_luma_components (format); i++) {
    if (c[i].depth < LEAST_DEPTH || c[i].word_bytes > 4)
      return "samples must have 8 to 16 bits, in words of at most 4 bytes";
    if (c[i].depth != c[0].depth || c[i].group_samples != c[0].group_samples)
      return "red, green and blue must have the same depth, and as many samples to a group";
  }
  return NULL;
}

static bool
read_format (EqualizerSettings *settings, CuhistError *error)
{
  CuhistFormat *format = &settings->format;
  if (!settings->params.format)
    return INVALID (error, "an equaliser needs a format");
  *format = *settings->params.format;
  settings->params.format = NULL;
  if (!cuhist_format_resolve (format, error))
    return false;
  const char *fault = format_fault (format);
  if (fault)
    return INVALID (error, "the format cannot be equalised: %s", fault);
  if (settings->params.to_bytes && format->n_components > 1)
    return INVALID (error, "to_bytes needs grey, and the format has colour");
  settings->luma_format = *format;
  settings->luma_format.n_components = n_luma_components (format);
  return true;
}

static bool
read_range (EqualizerSettings *settings, CuhistError *error)
{
  CuhistEqualizerParams *params = &settings->params;
  const uint32_t depth = settings->format.components[0].depth;
  if (params->black == 0 && params->white == 0)
    nominal_luma (&settings->format, depth, &params->black, &params->white);
  return (params->black < params->white && params->white < 1u << depth) ||
      INVALID (error, "black=%u, white=%u: black must be below white, and white at most %u",
          params->black, params->white, (1u << depth) - 1);
}

static bool
read_tiles (EqualizerSettings *settings, CuhistError *error)
{
  CuhistEqualizerParams *params = &settings->params;
  const uint32_t depth = settings->format.components[0].depth;
  if (params->tile_columns > CUHIST_MAX_TILES || params->tile_rows > CUHIST_MAX_TILES)
    return INVALID (error, "tile_columns=%u, tile_rows=%u: must be at most %d",
        params->tile_columns, params->tile_rows, CUHIST_MAX_TILES);
  if (params->mode != CUHIST_EQUALIZE_CLAHE)
    params->tile_columns = params->tile_rows = 1;
  params->tile_columns = params->tile_columns ? params->tile_columns : USUAL_TILES;
  params->tile_rows = params->tile_rows ? params->tile_rows : USUAL_TILES;
  return params->tile_columns * params->tile_rows <= (uint32_t) CUHIST_MAX_COUNTERS >> depth ||
      INVALID (error, "tile_columns=%u, tile_rows=%u: at %u bits there may be at most %d tiles",
          params->tile_columns, params->tile_rows, depth, CUHIST_MAX_COUNTERS >> depth);
}

static bool
check_amount (const char *name, double value, CuhistError *error)
{
  return (value >= 0 && isfinite (value)) ||
      INVALID (error, "%s=%g: must be finite, and not negative", name, value);
}

static bool
read_numbers (CuhistEqualizerParams *params, CuhistError *error)
{
  if ((uint32_t) params->mode > CUHIST_EQUALIZE_PLATEAU)
    return INVALID (error, "mode=%d: must be a CuhistEqualizeMode", params->mode);
  if (params->low == 0 && params->high == 0) {
    params->low = USUAL_LOW;
    params->high = USUAL_HIGH;
  }
  if (!(params->low >= 0 && params->low < params->high && params->high <= 100))
    return INVALID (
        error, "low=%g, high=%g: must be 0 to 100, and low below high", params->low, params->high);
  if (!(params->transparency >= 0 && params->transparency <= 1))
    return INVALID (error, "transparency=%g: must be 0 to 1", params->transparency);
  return check_amount ("clip_limit", params->clip_limit, error) &&
      check_amount ("plateau", params->plateau, error) &&
      check_amount ("max_gain", params->max_gain, error) &&
      check_amount ("smoothing", params->smoothing, error);
}

bool
cuhist_equalizer_settings_read (
    EqualizerSettings *settings, const CuhistEqualizerParams *params, CuhistError *error)
{
  return READ_SIZED (&settings->params, CuhistEqualizerParams, smoothing, params, 0, error) &&
      read_numbers (&settings->params, error) && read_format (settings, error) &&
      read_range (settings, error) && read_tiles (settings, error);
}

bool
cuhist_equalizer_settings_match (const EqualizerSettings *a, const EqualizerSettings *b)
{
  const CuhistEqualizerParams *one = &a->params, *other = &b->params;
  return one->mode == other->mode && one->tile_columns == other->tile_columns &&
      one->tile_rows == other->tile_rows && one->black == other->black &&
      one->white == other->white && one->to_bytes == other->to_bytes &&
      a->format.limited_range == b->format.limited_range &&
      a->format.components[0].depth == b->format.components[0].depth;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fits an equaliser to one frame. */

#include "equalizer.h"

#include "plan/reduction.h"
#include "request/frame.h"

/* Whether every pixel has so many aligned @bytes to itself, the last one too. */
static bool
has_slots (const CuhistFormat *format, const CuhistFrame *frame, uint32_t bytes)
{
  const CuhistComponent *c = format->components;
  const CuhistPlane *plane = &frame->planes[c->plane];
  const size_t row_bytes = frame->width * bytes;
  bool has = ((uintptr_t) plane->data | plane->stride) % bytes == 0 &&
      (frame->height == 1 || plane->stride >= row_bytes) &&
      (frame->height - 1) * plane->stride + row_bytes <= plane->size &&
      (bytes == 1 || __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  for (uint32_t i = 0; i < format->n_components; i++)
    has &= c[i].group_bytes == bytes && c[i].plane == c->plane;
  return has;
}

static LumaLayout
layout_of (const CuhistFormat *format, const CuhistFrame *frame, Access access)
{
  if (format->n_components > 1)
    return access == ACCESS_BYTES && has_slots (format, frame, 4) ? LUMA_IN_RGBX : LUMA_ANYWHERE;
  if (access != ACCESS_ANY && has_slots (format, frame, 1))
    return LUMA_IN_BYTES;
  return access != ACCESS_ANY && has_slots (format, frame, 2) ? LUMA_IN_WORDS : LUMA_ANYWHERE;
}

LumaPicture
cuhist_luma_picture (const EqualizerSettings *settings, const CuhistFrame *frame)
{
  const CuhistFormat *format = &settings->luma_format;
  const uint32_t red = (uint32_t) lround (ldexp (format->kr, LUMA_WEIGHT_BITS)),
                 blue = (uint32_t) lround (ldexp (format->kb, LUMA_WEIGHT_BITS)),
                 top = (1u << format->components[0].depth) - 1;
  Sampler sampler;
  cuhist_frame_sampler (frame, frame->planes, format, &sampler);
  LumaPicture picture = {
    .x = sampler.crop.x0,
    .width = sampler.crop.x1 - sampler.crop.x0,
    .height = sampler.crop.y1 - sampler.crop.y0,
    .layout = layout_of (format, frame, sampler.access),
    .access = sampler.access,
    .is_rgb = format->n_components > 1,
    .weights = { red, (1u << LUMA_WEIGHT_BITS) - red - blue, blue },
    .black = settings->params.black,
    .white = settings->params.white,
    .mask = format->components[0].saturates ? UINT16_MAX : top,
    .top = top,
  };
  for (uint32_t i = 0; i < format->n_components; i++) {
    picture.readers[i] = sampler.current[i];
    picture.readers[i].first_row += sampler.crop.y0 * sampler.current[i].row_bytes;
    picture.shifts[i] = 8u * format->components[i].offset[0] + format->components[i].shift[0];
  }
  return picture;
}

/* Positions are rounded to so many @bits. The centre of the first tile is the start of bay 1. */
static TileAxis
tile_axis (uint32_t tiles, uint32_t tile_pixels, uint32_t bits)
{
  const uint64_t bay = UINT64_C (1) << (POSITION_BITS + GUARD_BITS);
  return (TileAxis){ tiles, tile_pixels, (bay + tile_pixels / 2) / tile_pixels,
    bay / 2 + (bay / 2 >> bits), UINT32_MAX << (POSITION_BITS - bits) };
}

/* As in OpenCV: unless both sides divide, each has its tiles made one pixel larger than fit. */
static void
lay_tiles (Mapping *mapping, uint32_t columns, uint32_t rows)
{
  const uint32_t width = mapping->picture.width, height = mapping->picture.height,
                 more = width % columns || height % rows;
  const bool of_bytes = mapping->codes == 256;
  mapping->across =
      tile_axis (columns, width / columns + more, of_bytes ? BYTE_BLEND_BITS : ACROSS_BITS);
  mapping->down =
      tile_axis (rows, height / rows + more, of_bytes ? BYTE_BLEND_BITS : POSITION_BITS);
}

/* As cuhist_percentile () has it. */
static uint32_t
rank_of (double percent, uint32_t samples)
{
  const unsigned __int128 units = (uint64_t) llround (percent * RANK_UNITS_PER_PERCENT);
  return (uint32_t) MAX (1, (units * samples + RANK_UNITS - 1) / RANK_UNITS);
}

static void
set_mode_rules (CurveRules *rules, const CuhistEqualizerParams *params)
{
  const double samples = rules->samples;
  rules->cap = rules->samples;
  if (params->mode == CUHIST_EQUALIZE_CLAHE && params->clip_limit > 0)
    rules->cap = (uint32_t) fmax (1, fmin (params->clip_limit * samples / rules->n_codes, samples));
  if (params->mode == CUHIST_EQUALIZE_STRETCH) {
    rules->low_rank = rank_of (params->low, rules->samples);
    rules->high_rank = rank_of (params->high, rules->samples);
  }
  /* More than this of either is no limit. */
  if (params->mode == CUHIST_EQUALIZE_PLATEAU) {
    rules->plateau = (uint64_t) ceil (ldexp (fmin (params->plateau, rules->n_codes), PLATEAU_BITS));
    rules->max_gain = (float) fmin (params->max_gain, UINT32_MAX);
  }
}

static CurveRules
curve_rules (const EqualizerSettings *settings, uint32_t samples)
{
  const CuhistEqualizerParams *params = &settings->params;
  uint32_t black = params->black, white = params->white;
  if (params->to_bytes)
    nominal_luma (&settings->format, 8, &black, &white);
  CurveRules rules = {
    .mode = params->mode,
    .n_codes = params->white - params->black + 1,
    .output_black = black,
    .output_span = white - black,
    .samples = samples,
    .input_gain = (float) (white - black) / (float) (params->white - params->black),
    .strength = (uint32_t) lround (ldexp (1 - params->transparency, STRENGTH_BITS)),
  };
  set_mode_rules (&rules, params);
  return rules;
}

void
cuhist_mapping_init (
    Mapping *mapping, const CuhistEqualizer *equalizer, const CuhistEqualization *equalization)
{
  const EqualizerSettings *settings = &equalizer->settings;
  const double smoothing = settings->params.smoothing,
               pace = smoothing > 0 ? -expm1 (-equalization->interval / smoothing) : 1;
  *mapping = (Mapping){
    .picture = cuhist_luma_picture (settings, &equalization->frame),
    .output = settings->params.to_bytes ? (uint8_t *) equalization->output.data : NULL,
    .output_stride = equalization->output.stride,
    .codes = 1u << settings->format.components[0].depth,
    .smooths = smoothing > 0,
    .is_first = !equalizer->is_steadied,
    .pace = (uint32_t) lround (ldexp (pace, PACE_BITS)),
  };
  lay_tiles (mapping, settings->params.tile_columns, settings->params.tile_rows);
  mapping->rules = curve_rules (settings, mapping->across.tile_pixels * mapping->down.tile_pixels);
}

bool
cuhist_mapping_reserve (
    Mapping *mapping, CuhistEqualizer *equalizer, ReserveStorage reserve, CuhistError *error)
{
  /* An entry may be loaded together with the next. */
  const size_t entries = (size_t) n_tiles_of (mapping) * mapping->codes + 1;
  if (!reserve (&equalizer->tables, entries * sizeof *mapping->tables, error))
    return false;
  if (mapping->smooths &&
      !(reserve (&equalizer->steadied, entries * sizeof *mapping->steadied, error) &&
          reserve (&equalizer->last_steadied, entries * sizeof *mapping->steadied, error) &&
          reserve (&equalizer->continuity, sizeof *mapping->continuity, error)))
    return false;
  mapping->tables = (uint16_t *) equalizer->tables.address;
  mapping->steadied = (uint32_t *) equalizer->steadied.address;
  mapping->last_steadied = (uint32_t *) equalizer->last_steadied.address;
  mapping->continuity = (Continuity *) equalizer->continuity.address;
  return true;
}

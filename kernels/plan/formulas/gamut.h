/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* EBU R 103: whether red, green, blue or luma is past its limits, after the recommended filters.
 *
 * Filters and matrix are linear, so the stored components are filtered first. Each is then rounded
 * to GAMUT_DEPTH bits, which loses nothing of video that has up to ten. */

#pragma once

#include "plan/neighbors.h"

/* The filter across takes so many pixels to each side. */
#define GAMUT_REACH 3
#define GAMUT_TAPS (2 * GAMUT_REACH + 1)
/* The weights of the two filters together add up to 2^this. */
#define GAMUT_FILTER_BITS 6
#define GAMUT_NO_CHROMA (1u << (GAMUT_DEPTH - 1))

enum {
  TABLE_GAMUT,
  TABLE_GAMUT_FAULTS,
};

static inline Formula
gamut_formula (void)
{
  const Formula formula = { { { CUHIST_SOURCE_GAMUT, "gamut", 2 },
                                { CUHIST_SOURCE_GAMUT_FAULTS, NULL, 16 } },
    READS_PIXEL_OR_GREY, 100, false, true };
  return formula;
}

PORTABLE uint32_t
filter_down (uint32_t above, uint32_t here, uint32_t below)
{
  return above + 2 * here + below;
}

PORTABLE uint32_t
filter_across (const uint32_t taps[GAMUT_TAPS])
{
  return taps[0] + taps[6] + 2 * (taps[1] + taps[5]) + 3 * (taps[2] + taps[4]) + 4 * taps[3];
}

/* From the @sum that both filters make of codes of this @depth. */
PORTABLE uint32_t
at_gamut_depth (uint32_t sum, uint32_t depth)
{
  return ((sum << (GAMUT_DEPTH - depth)) + (1u << GAMUT_FILTER_BITS) / 2) >> GAMUT_FILTER_BITS;
}

/* The code of CUHIST_SOURCE_GAMUT_FAULTS, from a filtered pixel's components at GAMUT_DEPTH. Each
 * value is reckoned from the lowest that is allowed, so one that is too low wraps round. */
PORTABLE uint32_t
faults_of (const GamutRules *rules, bool from_rgb, uint32_t first, uint32_t second, uint32_t third)
{
  uint32_t red, green, blue, luma;
  if (from_rgb) {
    red = (first << GAMUT_WEIGHT_BITS) - rules->lowest;
    green = (second << GAMUT_WEIGHT_BITS) - rules->lowest;
    blue = (third << GAMUT_WEIGHT_BITS) - rules->lowest;
    luma =
        rules->luma[0] * first + rules->luma[1] * second + rules->luma[2] * third - rules->lowest;
  } else {
    const uint32_t u = second - GAMUT_NO_CHROMA, v = third - GAMUT_NO_CHROMA;
    luma = (first << GAMUT_WEIGHT_BITS) - rules->lowest;
    red = luma + rules->v_in_red * v;
    green = luma - rules->u_in_green * u - rules->v_in_green * v;
    blue = luma + rules->u_in_blue * u;
  }
  const uint32_t range = rules->range;
  return (red > range ? 1u : 0) | (green > range ? 2u : 0) | (blue > range ? 4u : 0) |
      (luma > range ? 8u : 0);
}

/* Unrolled, the next two would swell every kernel that can count any channel. */

/* The pixel's @component, filtered, at GAMUT_DEPTH. */
PORTABLE uint32_t
filtered_component (Position at, uint32_t component)
{
  const Sampler *sampler = at.sampler;
  const Reader *reader = &sampler->current[component];
  const Bounds bounds = bounds_of (sampler, 0);
  uint32_t sum = 0;
  NOT_UNROLLED
  for (int32_t down = -1; down <= 1; down++) {
    const uint32_t y = down < 0 ? row_above (&bounds, at.y)
        : down > 0              ? row_below (&bounds, at.y)
                                : at.y,
                   row = component ? chroma_row (sampler, sampler->current, y) : y;
    NOT_UNROLLED
    for (int32_t across = -GAMUT_REACH; across <= GAMUT_REACH; across++) {
      const uint32_t x = nearest_column (&bounds, (int32_t) at.x + across) >> reader->layout.log2_x,
                     weight = (uint32_t) ((down ? 1 : 2) *
                         (GAMUT_REACH + 1 - (across < 0 ? -across : across)));
      sum += weight * (uint32_t) read_bits (reader, at.access, x, row);
    }
  }
  return at_gamut_depth (sum, reader->layout.depth);
}

PORTABLE void
gamut_codes (Position at, uint32_t codes[MAX_TABLES])
{
  const GamutRules *rules = &at.sampler->gamut;
  uint32_t first = 0, second = 0, third = 0;
  /* An index that is not constant would take them out of registers. */
  NOT_UNROLLED
  for (uint32_t component = 0; component < 3; component++) {
    first = second;
    second = third;
    third = filtered_component (at, component);
  }
  codes[TABLE_GAMUT_FAULTS] = faults_of (rules, rules->from_rgb, first, second, third);
  codes[TABLE_GAMUT] = codes[TABLE_GAMUT_FAULTS] != 0;
}

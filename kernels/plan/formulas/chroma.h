/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Saturation, hue, and the joint histogram of U and V. */

#pragma once

#include "plan/formula.h"

#define HUE_CODES 360

enum {
  TABLE_SATURATION,
  TABLE_HUE,
  TABLE_UV
};

static inline Formula
chroma_formula (void)
{
  const Formula formula = { { { CUHIST_SOURCE_SATURATION, "sat" },
                                { CUHIST_SOURCE_HUE, "hue", HUE_CODES, true },
                                { CUHIST_SOURCE_UV, "uv", 256 * 256 } },
    READS_CHROMA, 16 };
  return formula;
}

/* These only make first guesses, so the GPU's quick forms will do. */
#ifdef __CUDACC__
#define ROUGH_QUOTIENT(a, b) __fdividef (a, b)
#define ROUGH_ROOT(a) ((a) *rsqrtf ((a) + 1e-10f))
#else
#define ROUGH_QUOTIENT(a, b) ((a) / (b))
#define ROUGH_ROOT(a) sqrtf (a)
#endif

/* tan (k degrees) * 2^31 */
PORTABLE_TABLE uint32_t tangents[46] = { 0u, 37484467u, 74991781u, 112544849u, 150166685u,
  187880474u, 225709627u, 263677837u, 301809144u, 340127996u, 378659308u, 417428535u, 456461740u,
  495785665u, 535427809u, 575416509u, 615781027u, 656551639u, 697759735u, 739437919u, 781620126u,
  824341738u, 867639713u, 911552727u, 956121321u, 1001388071u, 1047397759u, 1094197571u,
  1141837310u, 1190369624u, 1239850262u, 1290338354u, 1341896715u, 1394592187u, 1448496010u,
  1503684239u, 1560238198u, 1618245000u, 1677798107u, 1738997970u, 1801952737u, 1866779055u,
  1933602962u, 2002560899u, 2073800853u, 2147483648u };

/* @u and @v are relative to neutral. */
PORTABLE uint32_t
saturation_of (int32_t u, int32_t v)
{
  uint32_t square = (uint32_t) (u * u) + (uint32_t) (v * v);
  uint32_t nearest = (uint32_t) (ROUGH_ROOT ((float) square) + 0.5f);
  return nearest - (nearest * nearest > square);
}

PORTABLE uint32_t
hue_of (int32_t u, int32_t v)
{
  uint32_t rise = (uint32_t) (u < 0 ? -u : u), run = (uint32_t) (v < 0 ? -v : v);
  uint32_t low = rise < run ? rise : run, high = rise < run ? run : rise;
  high += high == 0;

  /* Within an octant, a polynomial finds the nearest degree and its tangent settles the floor. */
  float slope = ROUGH_QUOTIENT ((float) low, (float) high);
  uint32_t degrees = (uint32_t) (slope * (45 + (1 - slope) * (14.02f + 3.8f * slope)) + 0.5f);
  degrees -= ((uint64_t) low << 31) < (uint64_t) high * tangents[degrees];
  uint32_t fractional = low != 0 && low != high;

  uint32_t down = rise > run ? 90 - degrees - fractional : degrees, up = down + fractional;
  if (u < 0)
    return v < 0 ? down : 180 - up;
  if (v >= 0)
    return 180 + down;
  return up == 0 ? 0 : HUE_CODES - up;
}

PORTABLE void
chroma_codes (Position at, uint32_t codes[MAX_TABLES])
{
  const ColorMatrix *matrix = &at.sampler->matrix;
  uint32_t u, v;
  if (matrix->from_rgb) {
    uint32_t pixel[3];
    pixel_at (at, pixel);
    u = convert (at, &matrix->yuv[1], pixel);
    v = convert (at, &matrix->yuv[2], pixel);
  } else {
    u = (uint32_t) read_bits (&at.sampler->current[1], at.access, at.x, at.y);
    v = (uint32_t) read_bits (&at.sampler->current[2], at.access, at.x, at.y);
  }

  const int32_t neutral = 1 << (matrix->depth - 1);
  if (at.wanted >> TABLE_SATURATION & 1)
    codes[TABLE_SATURATION] = saturation_of ((int32_t) u - neutral, (int32_t) v - neutral);
  if (at.wanted >> TABLE_HUE & 1)
    codes[TABLE_HUE] = hue_of ((int32_t) u - neutral, (int32_t) v - neutral);
  codes[TABLE_UV] = (v << 8 >> matrix->depth) << 8 | u << 8 >> matrix->depth;
}

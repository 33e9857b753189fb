/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Colour arithmetic for the CPU and the GPU. Integers decide every result, so the two agree. */

#pragma once

#include <math.h>

#include "portable.h"

#define MATRIX_SHIFT 24
/* At up to 8 bits, so many low bits of a row are zero, and its sums fit 32 bits without them. */
#define NARROW_SHIFT 8
#define HUE_CODES 360

typedef struct {
  int64_t bias;
  int32_t weights[3];
} MatrixRow;

/* From a pixel's three stored components. */
typedef struct {
  MatrixRow rgb[3];
  MatrixRow yuv[3]; /* only if @from_rgb */
  uint32_t depth;
  bool from_rgb;
} ColorMatrix;

/* tan (k degrees) * 2^31 */
PORTABLE_TABLE uint32_t tangents[46] = { 0u, 37484467u, 74991781u, 112544849u, 150166685u,
  187880474u, 225709627u, 263677837u, 301809144u, 340127996u, 378659308u, 417428535u, 456461740u,
  495785665u, 535427809u, 575416509u, 615781027u, 656551639u, 697759735u, 739437919u, 781620126u,
  824341738u, 867639713u, 911552727u, 956121321u, 1001388071u, 1047397759u, 1094197571u,
  1141837310u, 1190369624u, 1239850262u, 1290338354u, 1341896715u, 1394592187u, 1448496010u,
  1503684239u, 1560238198u, 1618245000u, 1677798107u, 1738997970u, 1801952737u, 1866779055u,
  1933602962u, 2002560899u, 2073800853u, 2147483648u };

PORTABLE uint32_t
apply_row (const MatrixRow *row, const uint32_t pixel[3], uint32_t depth, bool narrow)
{
  int32_t code;
  if (narrow) {
    int32_t sum = (int32_t) (row->bias >> NARROW_SHIFT);
    for (int i = 0; i < 3; i++)
      sum += (row->weights[i] >> NARROW_SHIFT) * (int32_t) pixel[i];
    code = sum >> (MATRIX_SHIFT - NARROW_SHIFT);
  } else {
    int64_t sum = row->bias;
    for (int i = 0; i < 3; i++)
      sum += (int64_t) row->weights[i] * (int32_t) pixel[i];
    code = (int32_t) (sum >> MATRIX_SHIFT);
  }
  const int32_t top = narrow ? 255 : (1 << depth) - 1;
  code = code < 0 ? 0 : code;
  return (uint32_t) (code > top ? top : code);
}

/* @u and @v are relative to neutral. */
PORTABLE uint32_t
saturation_of (int32_t u, int32_t v)
{
  uint32_t square = (uint32_t) (u * u) + (uint32_t) (v * v);
  uint32_t nearest = (uint32_t) (sqrtf ((float) square) + 0.5f);
  return nearest - (nearest * nearest > square);
}

PORTABLE uint32_t
hue_of (int32_t u, int32_t v)
{
  uint32_t rise = (uint32_t) (u < 0 ? -u : u), run = (uint32_t) (v < 0 ? -v : v);
  uint32_t low = rise < run ? rise : run, high = rise < run ? run : rise;
  high += high == 0;

  /* Within an octant, a polynomial finds the nearest degree and its tangent settles the floor. */
  float slope = (float) low / (float) high;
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenCV's 8-bit hue, saturation and value. It multiplies by rounded reciprocals where the textbook
 * divides, and so do we, or some colours would be a code out. */

#pragma once

#include "rgb.h"

#define HSV_HUES 180
#define HSV_CODES 256
/* The binary places of a reciprocal. */
#define HSV_BITS 12

static inline Formula
hsv_formula (void)
{
  const Formula formula = { { { CUHIST_SOURCE_HSV_H, "hsv-h", HSV_HUES, true },
                                { CUHIST_SOURCE_HSV_S, "hsv-s", HSV_CODES },
                                { CUHIST_SOURCE_HSV_V, "hsv-v", HSV_CODES } },
    READS_PIXEL, 14 };
  return formula;
}

/* round (@scale * 2^HSV_BITS / @divisor), for both up to 255; anything if @divisor is 0. No such
 * quotient is within four units in a float's last place of a half, so the GPU's quick reciprocal
 * gives the same integer. */
PORTABLE int32_t
hsv_reciprocal (int32_t scale, int32_t divisor)
{
#ifdef __CUDACC__
  /* Adding this leaves the nearest integer in a float's low bits, sooner than a conversion. */
  const float rounder = 1 << 23;
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"((float) divisor));
  return __float_as_int (fmaf (reciprocal, scale << HSV_BITS, rounder)) - __float_as_int (rounder);
#else
  /* With no branch, loops of this are vectorised. */
  return (int32_t) ((float) (scale << HSV_BITS) / (float) (divisor + (divisor == 0)) +
      0.5f); /* NOLINT: positive */
#endif
}

/* Replaces the first three @codes, which are red, green and blue of this @depth. */
PORTABLE void
hsv_of_rgb (uint32_t *codes, uint32_t depth)
{
  const int32_t r = (int32_t) (codes[0] << 8 >> depth), g = (int32_t) (codes[1] << 8 >> depth),
                b = (int32_t) (codes[2] << 8 >> depth), half = 1 << (HSV_BITS - 1);
  const int32_t larger = r > g ? r : g, smaller = r < g ? r : g, value = larger > b ? larger : b,
                spread = value - (smaller < b ? smaller : b);
  const int32_t unless_red = value == g ? b - r + 2 * spread : r - g + 4 * spread,
                sixths = value == r ? g - b : unless_red;
  const int32_t hue = (sixths * hsv_reciprocal (HSV_HUES / 6, spread) + half) >> HSV_BITS;
  codes[0] = (uint32_t) (hue + (hue >> 31 & HSV_HUES));
  codes[1] = (uint32_t) ((spread * hsv_reciprocal (HSV_CODES - 1, value) + half) >> HSV_BITS);
  codes[2] = (uint32_t) value;
}

PORTABLE void
hsv_codes (Position at, uint32_t codes[MAX_TABLES])
{
  rgb_codes (at, codes);
  hsv_of_rgb (codes, at.access == ACCESS_BYTES ? 8 : at.sampler->matrix.depth);
}

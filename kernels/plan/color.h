/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Colour arithmetic for the CPU and the GPU. Integers decide every result, so the two agree. */

#pragma once

#include "base/portable.h"

#define MATRIX_SHIFT 24
/* At up to 8 bits, so many low bits of a row are zero, and its sums fit 32 bits without them. */
#define NARROW_SHIFT 8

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

#define GAMUT_DEPTH 16
#define GAMUT_WEIGHT_BITS 14

/* The limits of EBU R 103, and the weights that give what they limit: see formulas/gamut.h. All are
 * in codes of GAMUT_DEPTH bits, with GAMUT_WEIGHT_BITS binary places, and modulo 2^32. */
typedef struct {
  uint32_t lowest, range;
  uint32_t v_in_red, u_in_green, v_in_green, u_in_blue; /* those in green are taken away */
  uint32_t luma[3];
  bool from_rgb;
} GamutRules;

/* Which pixels the unclipped channels take. */
typedef struct {
  uint32_t codes;
  uint16_t lowest, highest; /* of those that are not clipped */
  bool of_cells;            /* the pixels are the cells of a mosaic */
} Clipping;

PORTABLE uint32_t
colors_of (const Clipping *clipping)
{
  return clipping->of_cells ? 4 : 3;
}

PORTABLE uint32_t
apply_row (const MatrixRow *row, const uint32_t pixel[3], uint32_t depth, bool narrow)
{
  int32_t code;
  if (narrow) {
    int32_t sum = (int32_t) (row->bias >> NARROW_SHIFT);
    /* Luma comes last, so that pixels that share their chroma share the sum so far. */
    for (int i = 2; i >= 0; i--)
      sum += (row->weights[i] >> NARROW_SHIFT) * (int32_t) pixel[i];
    code = sum >> (MATRIX_SHIFT - NARROW_SHIFT);
  } else {
    int64_t sum = row->bias;
    for (int i = 2; i >= 0; i--)
      sum += (int64_t) row->weights[i] * (int32_t) pixel[i];
    code = (int32_t) (sum >> MATRIX_SHIFT);
  }
  const int32_t top = narrow ? 255 : (1 << depth) - 1;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  return (uint32_t) __vimin_s32_relu (code, top);
#else
  code = code < 0 ? 0 : code;
  return (uint32_t) (code > top ? top : code);
#endif
}

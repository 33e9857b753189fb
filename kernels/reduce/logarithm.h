/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Logarithms in integers, for an entropy that is the same on every back end. */

#pragma once

#include "base/portable.h"

/* Of the fraction. The error is below 2^-49. */
#define LOGARITHM_BITS 52
/* A number is looked up by so many of its leading bits. */
#define LEADING_BITS 9
#define LEADING_VALUES (1 << LEADING_BITS)

typedef struct {
  uint64_t logarithms[LEADING_VALUES];
  uint64_t
      reciprocals[LEADING_VALUES / 2]; /* 2^(62 + LEADING_BITS) over the upper half's numbers */
} Logarithms;

const Logarithms *cuhist_logarithms (void);

PORTABLE uint64_t
high_product (uint64_t a, uint64_t b)
{
#ifdef __CUDACC__
  return __umul64hi (a, b);
#else
  return (uint64_t) ((unsigned __int128) a * b >> 64);
#endif
}

/* log2 (@value) * 2^LOGARITHM_BITS, and 0 for 0. */
PORTABLE uint64_t
integer_log2 (const Logarithms *table, uint64_t value)
{
  if (value < LEADING_VALUES)
    return table->logarithms[value];
#ifdef __CUDACC__
  const uint32_t zeros = __clzll (value);
#else
  const uint32_t zeros = (uint32_t) __builtin_clzll (value);
#endif
  const uint64_t normal = value << zeros, leading = normal >> (64 - LEADING_BITS);

  /* The value is leading * (1 + rest), with rest below 2^-8; here it is scaled by 2^71. */
  const uint64_t rest =
      high_product (normal << LEADING_BITS, table->reciprocals[leading - LEADING_VALUES / 2]);
  /* Five terms of the series for log2 (1 + rest) / rest, scaled by 2^63. */
  const uint64_t log2_of_e = UINT64_C (0xb8aa3b295c17f0bc), fraction = rest >> 7;
  uint64_t series = log2_of_e / 4 - high_product (fraction, log2_of_e / 5);
  series = log2_of_e / 3 - high_product (fraction, series);
  series = log2_of_e / 2 - high_product (fraction, series);
  series = log2_of_e - high_product (fraction, series);
  return table->logarithms[leading] + ((uint64_t) (64 - LEADING_BITS - zeros) << LOGARITHM_BITS) +
      (high_product (rest, series) >> (70 - LOGARITHM_BITS));
}

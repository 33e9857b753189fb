/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Full-range Y, U and V, from RGB. */

#pragma once

#include "plan/formula.h"

static inline Formula
yuv_formula (void)
{
  const Formula formula = { { { CUHIST_SOURCE_LUMA, "y" }, { CUHIST_SOURCE_CB, "u" },
                                { CUHIST_SOURCE_CR, "v" } },
    READS_RGB, 8 };
  return formula;
}

PORTABLE void
yuv_codes (Position at, uint32_t codes[MAX_TABLES])
{
  uint32_t pixel[3];
  pixel_at (at, pixel);
  for (int i = 0; i < 3; i++)
    codes[i] = convert (at, &at.sampler->matrix.yuv[i], pixel);
}

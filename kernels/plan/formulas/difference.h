/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The absolute change since the last frame. */

#pragma once

#include "plan/formula.h"

static inline Formula
difference_formula (void)
{
  const Formula formula = { { { CUHIST_SOURCE_DIFFERENCE, "diff" } }, READS_LEVEL, 5, true };
  return formula;
}

PORTABLE void
difference_codes (Position at, uint32_t codes[MAX_TABLES])
{
  const Sampler *sampler = at.sampler;
  const uint32_t now = read_level (sampler, sampler->current, at.component, at.access, at.x, at.y);
  const uint32_t before =
      read_level (sampler, sampler->previous, at.component, at.access, at.x, at.y);
  codes[0] = now > before ? now - before : before - now;
}

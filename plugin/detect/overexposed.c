/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of luma at or above the level. */

#include "detector.h"

static void
ask (const Asking *asking)
{
  need_share (asking, LUMA, asking->level, INFINITY);
}

static gdouble
measure (const Observation *seen)
{
  return observed_share (seen, observed_luma (seen), seen->level, INFINITY);
}

const Detector overexposed_detector = { "overexposed", ask, measure, 0.4, 1, 0.98 };

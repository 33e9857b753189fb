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

const Detector overexposed_detector = {
  .name = "overexposed",
  .ask = ask,
  .measure = measure,
  .threshold = 0.4,
  .hold = 1,
  .level = 0.98,
  .is_usual = TRUE,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of luma at or above the level, where 1 is burnt out. */

#include "detector.h"

static void
ask (const Asking *asking)
{
  need_highlight_share (asking, asking->level);
}

static gdouble
measure (const Observation *seen)
{
  return observed_highlight_share (seen, seen->level);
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

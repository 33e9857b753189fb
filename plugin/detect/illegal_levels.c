/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The worst channel's share that is more than the level outside the nominal range. */

#include "detector.h"

static void
ask (const Asking *asking)
{
  need_share (asking, STORED_COLORS, -asking->level, 1 + asking->level);
}

static gdouble
measure (const Observation *seen)
{
  const Channels *channels = &seen->result->schema->channels;
  gdouble worst = NAN;
  for (const Channel *c = channels->list; c < channels->list + channels->n_counted; c++) {
    if (c->is_stored_color)
      worst = fmax (worst, 1 - observed_share (seen, c, -seen->level, 1 + seen->level));
  }
  return worst;
}

const Detector illegal_levels_detector = {
  .name = "illegal-levels",
  .ask = ask,
  .measure = measure,
  .threshold = 0.1,
  .hold = 0.5,
  .level = 0,
  .is_usual = TRUE,
};

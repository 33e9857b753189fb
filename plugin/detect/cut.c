/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How unrelated a new shot is to the last: about 1 for two shots, even with one palette, and 0 for
 * a frame that begins none. It is known a few frames late. */

#include "detector.h"
#include "shots.h"

/* Less contrast than this is mostly coding noise: a level, and codes of a deep sensor. */
#define LEAST_CONTRAST 0.125
#define LEAST_DEEP_CODES 64

static void
ask (const Asking *asking)
{
  need_thumbnail (asking);
}

static Shots *
shots_of (const Observation *seen, const Channel *luma)
{
  if (!*seen->memory) {
    const gdouble span = luma->range.white - luma->range.black;
    Shots *shots = *seen->memory = g_new0 (Shots, 1);
    shots->least_contrast = span > MOST_SHALLOW_SPAN ? LEAST_DEEP_CODES / span : LEAST_CONTRAST;
  }
  Shots *shots = *seen->memory;
  shots->threshold = (gfloat) seen->threshold;
  shots->level = (gfloat) seen->level;
  return shots;
}

static gdouble
measure (const Observation *seen)
{
  const Channel *luma = observed_luma (seen);
  if (!luma)
    return NAN;
  Shots *shots = shots_of (seen, luma);
  if (!observed_thumbnail (seen, shots_next_picture (shots)))
    return NAN;
  shots_add (shots, seen->about);
  return shots_find_cut (shots, FALSE, seen->about);
}

static gdouble
finish (const Observation *seen)
{
  const gdouble novelty = shots_find_cut (*seen->memory, TRUE, seen->about);
  return novelty > 0 ? novelty : NAN;
}

const Detector cut_detector = {
  .name = "cut",
  .ask = ask,
  .measure = measure,
  .finish = finish,
  .threshold = 0.45,
  .hold = NAN,
  .level = 0.02,
  .is_usual = TRUE,
  .compares_frames = TRUE,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of samples that changed by more than noise. A mean would drown a small object. */

#include "detector.h"

/* Gaussian noise passes six deviations about twice in a billion samples. */
#define NOISE_DEVIATIONS 6
#define MEDIAN_PER_DEVIATION 0.6745
#define MOST_NOISE_LEVEL 0.12

static void
ask (const Asking *asking)
{
  need_to_know_black (asking);
  need_tallies (asking, "diff");
}

static guint
median_of (const guint64 *tallies, guint64 samples)
{
  guint code = 0;
  for (guint64 reached = tallies[0]; 2 * reached < samples; reached += tallies[code])
    code++;
  return code;
}

static gdouble
measure (const Observation *seen)
{
  const Channel *luma = observed_luma (seen), *change = observed_channel (seen, "diff");
  if (is_black (seen))
    return 1;
  const guint64 *tallies = observed_tallies (seen, change);
  if (!luma || !tallies)
    return NAN;
  const gdouble span = luma->range.white - luma->range.black;
  const gdouble median = median_of (tallies, observed_samples (seen, change));
  const gdouble noise =
      fmin (NOISE_DEVIATIONS * (median + 0.5) / MEDIAN_PER_DEVIATION, MOST_NOISE_LEVEL * span);
  return share_of_codes (
      seen, change, tallies, floor (fmax (noise, seen->level * span)) + 1, INFINITY);
}

const Detector freeze_detector = {
  .name = "freeze",
  .ask = ask,
  .measure = measure,
  .threshold = 2e-6,
  .hold = 2,
  .level = 0.03,
  .is_usual = TRUE,
  .when_below = TRUE,
  .compares_frames = TRUE,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "detectors.h"

#include <math.h>

#include "result/measures.h"

#define BLACK_LEVEL 0.1
#define BLACK_SHARE 0.98

/* Gaussian noise passes six deviations about twice in a billion samples. */
#define NOISE_DEVIATIONS 6
#define MEDIAN_PER_DEVIATION 0.6745
#define MOST_NOISE_LEVEL 0.12

/* A cut is this much more change than in either of the two frames before it. */
#define CUT_JUMP 1.7

/* Bayer has no luma, and its green stands in. */
#define LUMA (1u << CHANNEL_Y | 1u << CHANNEL_GR)
#define CHANGE (1u << CHANNEL_DIFF)

static const Channel *
luma_of (const Observation *seen)
{
  const Channel *luma = channels_counted (seen->channels, CHANNEL_Y);
  return luma ? luma : channels_counted (seen->channels, CHANNEL_GR);
}

static gdouble
share_up_to (const Observation *seen, gdouble level)
{
  const Channel *luma = luma_of (seen);
  return luma ? share_of_codes (luma, seen->tallies, 0, code_at_level (luma, level)) : NAN;
}

static gboolean
is_black (const Observation *seen)
{
  return share_up_to (seen, BLACK_LEVEL) >= BLACK_SHARE;
}

static gdouble
measure_black (const Observation *seen)
{
  return share_up_to (seen, seen->level);
}

static gdouble
measure_underexposed (const Observation *seen)
{
  return is_black (seen) ? 0 : share_up_to (seen, seen->level);
}

static gdouble
measure_overexposed (const Observation *seen)
{
  const Channel *luma = luma_of (seen);
  return luma ? share_of_codes (luma, seen->tallies, code_at_level (luma, seen->level), INFINITY)
              : NAN;
}

/* The share of samples that changed by more than noise. A mean would drown a small object. */
static gdouble
measure_freeze (const Observation *seen)
{
  const Channel *luma = luma_of (seen), *change = channels_counted (seen->channels, CHANNEL_DIFF);
  if (is_black (seen))
    return 1;
  if (!luma || !change)
    return NAN;
  const gdouble span = luma->white - luma->black;
  const gdouble median = cuhist_percentile (seen->channels->plan, change->index, seen->tallies, 50);
  const gdouble noise =
      fmin (NOISE_DEVIATIONS * (median + 0.5) / MEDIAN_PER_DEVIATION, MOST_NOISE_LEVEL * span);
  return share_of_codes (
      change, seen->tallies, floor (fmax (noise, seen->level * span)) + 1, INFINITY);
}

void
memory_clear (Memory *memory)
{
  g_free (memory->cumulative);
  *memory = (Memory){ 0 };
}

/* The mean difference that this frame and the last would have if their pixels were unrelated. */
static gdouble
remember_luma (const Observation *seen, const Channel *luma)
{
  Memory *memory = seen->memory;
  const guint64 *tallies = seen->tallies + luma->info->tally_offset;
  if (memory->codes != luma->info->codes) {
    memory_clear (memory);
    memory->codes = luma->info->codes;
    memory->cumulative = g_new0 (gdouble, memory->codes);
  }
  guint64 samples = 0, reached = 0;
  for (guint code = 0; code < memory->codes; code++)
    samples += tallies[code];

  gdouble difference = 0;
  for (guint code = 0; code < memory->codes; code++) {
    reached += tallies[code];
    const gdouble before = memory->cumulative[code],
                  now = (gdouble) reached / (gdouble) MAX (samples, 1);
    difference += before * (1 - now) + now * (1 - before);
    memory->cumulative[code] = now;
  }
  return difference;
}

/* How unrelated this frame is to the last: about 1 for two shots, even with one palette. */
static gdouble
measure_cut (const Observation *seen)
{
  const Channel *luma = luma_of (seen), *diff = channels_counted (seen->channels, CHANNEL_DIFF);
  if (!luma || !diff)
    return NAN;
  const gdouble unrelated = remember_luma (seen, luma);
  const gdouble change = mean_level (diff, seen->tallies) * diff->white;
  Memory *memory = seen->memory;
  if (isnan (change)) {
    memory->n_changes = 0;
    return NAN;
  }
  const gdouble usual = fmax (memory->changes[0], memory->n_changes > 1 ? memory->changes[1] : 0);
  const gboolean jumps = memory->n_changes > 0 && change >= CUT_JUMP * usual &&
      change >= seen->level * (luma->white - luma->black);
  memory->changes[1] = memory->changes[0];
  memory->changes[0] = change;
  memory->n_changes = MIN (memory->n_changes + 1, 2);
  return jumps && unrelated > 0 ? fmin (change / unrelated, 1) : 0;
}

/* The distance of the mean colour from grey, where 1 is the end of the U or V axis. */
static gdouble
measure_color_cast (const Observation *seen)
{
  const Channel *u = channels_counted (seen->channels, CHANNEL_U),
                *v = channels_counted (seen->channels, CHANNEL_V);
  if (u && v) {
    const gdouble neutral = (u->info->codes / 2.0 - u->black) / (u->white - u->black);
    return 2 *
        hypot (mean_level (u, seen->tallies) - neutral, mean_level (v, seen->tallies) - neutral);
  }

  const Channel *r = channels_counted (seen->channels, CHANNEL_R),
                *g = channels_counted (seen->channels, CHANNEL_GR);
  const Channel *b = channels_counted (seen->channels, CHANNEL_B);
  if (!r || !g || !b)
    return NAN;
  gdouble kr, kb;
  gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &kr, &kb);
  const gdouble red = mean_level (r, seen->tallies), blue = mean_level (b, seen->tallies);
  const gdouble luma = kr * red + (1 - kr - kb) * mean_level (g, seen->tallies) + kb * blue;
  return hypot ((blue - luma) / (1 - kb), (red - luma) / (1 - kr));
}

static gdouble
measure_illegal_levels (const Observation *seen)
{
  gdouble worst = NAN;
  for (const Channel *c = seen->channels->list;
       c < seen->channels->list + seen->channels->n_counted; c++) {
    if (c->id < CHANNEL_A)
      worst = fmax (worst,
          1 -
              share_of_codes (c, seen->tallies, code_at_level (c, -seen->level),
                  code_at_level (c, 1 + seen->level)));
  }
  return worst;
}

const Detector detectors[N_DETECTORS] = {
  { "black", measure_black, LUMA, BLACK_SHARE, 0.5, BLACK_LEVEL },
  { "freeze", measure_freeze, LUMA | CHANGE, 2e-6, 2, 0.03, .when_below = TRUE },
  { "cut", measure_cut, LUMA | CHANGE, 0.45, NAN, 0.02 },
  { "underexposed", measure_underexposed, LUMA, 0.9, 1, 0.2 },
  { "overexposed", measure_overexposed, LUMA, 0.4, 1, 0.98 },
  { "color-cast", measure_color_cast, STORED_COLORS | 1u << CHANNEL_U | 1u << CHANNEL_V, 0.2, 1,
      NAN, .needs_color = TRUE },
  { "illegal-levels", measure_illegal_levels, STORED_COLORS, 0.1, 0.5, 0 },
};

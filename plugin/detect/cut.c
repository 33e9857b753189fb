/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How unrelated this frame is to the last: about 1 for two shots, even with one palette. */

#include "detector.h"

/* A cut is this much more change than in either of the two frames before it. */
#define CUT_JUMP 1.7

typedef struct {
  gdouble changes[2]; /* the mean differences of the last frames */
  guint n_changes;
  guint codes;
  gdouble cumulative[]; /* the last frame's share of samples up to each code */
} Memory;

static void
ask (const Asking *asking)
{
  need_tallies (asking, LUMA);
  need_statistics (asking, "diff");
}

static Memory *
memory_for (const Observation *seen, guint codes)
{
  Memory *memory = *seen->memory;
  if (memory && memory->codes == codes)
    return memory;
  g_free (memory);
  *seen->memory = memory = g_malloc0 (sizeof *memory + codes * sizeof (gdouble));
  memory->codes = codes;
  return memory;
}

/* The mean difference that this frame and the last would have if their pixels were unrelated. */
static gdouble
remember_luma (Memory *memory, const guint64 *tallies, guint64 samples)
{
  gint64 reached = 0;
  gdouble difference = 0;
  for (guint code = 0; code < memory->codes; code++) {
    reached += (gint64) tallies[code];
    const gdouble before = memory->cumulative[code],
                  now = (gdouble) reached / (gdouble) MAX (samples, 1);
    difference += before * (1 - now) + now * (1 - before);
    memory->cumulative[code] = now;
  }
  return difference;
}

static gdouble
measure (const Observation *seen)
{
  const Channel *luma = observed_luma (seen), *diff = observed_channel (seen, "diff");
  const guint64 *tallies = observed_tallies (seen, luma);
  if (!tallies || !diff)
    return NAN;
  Memory *memory = memory_for (seen, luma->info->codes);
  const gdouble unrelated = remember_luma (memory, tallies, observed_samples (seen, luma));
  const gdouble change = observed_mean (seen, diff);
  if (isnan (change)) {
    memory->n_changes = 0;
    return NAN;
  }
  const gdouble usual = fmax (memory->changes[0], memory->n_changes > 1 ? memory->changes[1] : 0);
  const gboolean jumps = memory->n_changes > 0 && change >= CUT_JUMP * usual &&
      change >= seen->level * (luma->range.white - luma->range.black);
  memory->changes[1] = memory->changes[0];
  memory->changes[0] = change;
  memory->n_changes = MIN (memory->n_changes + 1, 2);
  return jumps && unrelated > 0 ? fmin (change / unrelated, 1) : 0;
}

const Detector cut_detector = {
  .name = "cut",
  .ask = ask,
  .measure = measure,
  .threshold = 0.45,
  .hold = NAN,
  .level = 0.02,
  .is_usual = TRUE,
  .compares_frames = TRUE,
};

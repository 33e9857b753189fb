/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of the picture that flashes more than three times in a second, in luminance or in
 * saturated red, by ITU-R BT.1702. */

#include "flashes.h"

/* A second's worth, to date a start by. At a higher rate it may be dated late. */
#define N_RECENT_FRAMES 256

typedef struct {
  Display display;
  Appearance appearance;
  LuminanceSwings luminance_swings;
  RedSwings red_swings;
  Flashes luminance_flashes, red_flashes;
  Times recent[N_RECENT_FRAMES]; /* a ring */
  guint64 n_frames;
  gboolean is_flashing;
  Times last_fault;
} Screening;

static Screening *
screening_of (const Observation *seen)
{
  if (!*seen->memory) {
    const Signal *signal = &seen->result->schema->signal;
    Screening *screening = *seen->memory = g_new0 (Screening, 1);
    display_init (&screening->display, signal, observed_swatch_range (seen));
    luminance_swings_init (&screening->luminance_swings, signal_is_hdr (signal));
    red_swings_init (&screening->red_swings);
    flashes_init (&screening->luminance_flashes);
    flashes_init (&screening->red_flashes);
  }
  return *seen->memory;
}

/* Bright red flashes in both ways, and is then blamed on its colour. */
static Excess
worse_excess (Screening *screening, const Observation *seen, guint allowed)
{
  Moves moves;
  luminance_swings_follow (&screening->luminance_swings, &screening->appearance, &moves);
  const Excess luminance =
      flashes_add (&screening->luminance_flashes, &moves, seen->about, allowed);
  red_swings_follow (&screening->red_swings, &screening->appearance, &moves);
  const Excess red = flashes_add (&screening->red_flashes, &moves, seen->about, allowed);
  *seen->blamed = red.swatches >= luminance.swatches ? "r" : "y";
  return red.swatches >= luminance.swatches ? red : luminance;
}

/* The recent frame that is nearest to so long before the latest. */
static Times
frame_before (const Screening *screening, const Times *latest, GstClockTime time)
{
  const GstClockTime elapsed = latest->elapsed - MIN (time, latest->elapsed);
  const Times *nearest = latest;
  for (guint i = 0; i < MIN (screening->n_frames, N_RECENT_FRAMES); i++) {
    const Times *frame = &screening->recent[i];
    if (ABS (GST_CLOCK_DIFF (frame->elapsed, elapsed)) <
        ABS (GST_CLOCK_DIFF (nearest->elapsed, elapsed)))
      nearest = frame;
  }
  return *nearest;
}

static gdouble
finish (const Observation *seen)
{
  Screening *screening = *seen->memory;
  if (!screening->is_flashing)
    return NAN;
  screening->is_flashing = FALSE;
  *seen->about = times_after (&screening->last_fault);
  return 0;
}

/* Faults less than a second apart may share swings, so they make one alarm. */
static gdouble
wait_for_calm (const Screening *screening, const Observation *seen)
{
  return seen->about->elapsed - screening->last_fault.elapsed >= GST_SECOND ? finish (seen) : NAN;
}

static gdouble
measure (const Observation *seen)
{
  const guint32 *swatches = observed_swatches (seen);
  if (!swatches)
    return NAN;
  Screening *screening = screening_of (seen);
  screening->recent[screening->n_frames++ % N_RECENT_FRAMES] = *seen->about;
  display_show (&screening->display, swatches, &screening->appearance);

  const guint n_inside = count_swatches (seen, swatches),
              allowed = (guint) (seen->threshold * n_inside);
  const Excess excess = worse_excess (screening, seen, allowed);
  if (excess.swatches <= allowed)
    return screening->is_flashing ? wait_for_calm (screening, seen) : 0;
  screening->last_fault = *seen->about;
  if (!screening->is_flashing)
    *seen->about = frame_before (screening, seen->about, excess.lasted);
  screening->is_flashing = TRUE;
  return (gdouble) excess.swatches / n_inside;
}

const Detector flash_detector = {
  .name = "flash",
  .ask = need_swatches,
  .measure = measure,
  .finish = finish,
  .threshold = 0.25,
  .hold = 0,
  .level = NAN,
  .is_strict = TRUE,
  .compares_frames = TRUE,
};

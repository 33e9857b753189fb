/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of samples that changed by more than noise. Their change since the last frame shows a
 * small object, which a mean would drown. The thumbnail's change since the picture came to rest
 * shows what is slow or faint: that adds up, and noise does not. */

#include "cells.h"
#include "detector.h"

/* Gaussian noise passes six deviations about twice in a billion samples. */
#define NOISE_DEVIATIONS 6
#define MEDIAN_PER_DEVIATION 0.6745
#define MOST_SAMPLES_IN_CELL 64
/* Gaussian noise leaves far less than this share of the samples beyond so many deviations. */
#define TAIL_SHARE 0.01
#define TAIL_DEVIATIONS 4
/* A change to more than this share of the samples is left to the thumbnail. */
#define SMALL_SHARE 0.001
/* Ringing reaches this many times the rule's level. */
#define RINGING 5
/* No noise is larger than these levels, in a sample and in a cell. */
#define MOST_SAMPLE_NOISE (1 / 3.0)
#define MOST_CELL_NOISE 0.06
/* Noise is far smaller in a mean over all cells, so there this share of a tolerance counts. */
#define SHIFT_SHARE 0.2
#define SETTLING_TIME (200 * GST_MSECOND)

/* A picture as it came to rest, in codes. */
typedef struct {
  Cells cells;
  GstClockTime since;
  gdouble noise; /* the most that a cell has had since: a key frame's stays in the picture */
  gboolean is_set, has_settled;
} Rest;

/* The two fields of a still differ, so each has its own. */
typedef struct {
  Rest rests[2];
} Memory;

/* The samples' changes since the last frame. */
typedef struct {
  const guint64 *tallies;
  guint codes;
  guint64 samples;
} Changes;

static void
ask (const Asking *asking)
{
  need_to_know_black (asking);
  need_tallies (asking, "diff");
  need_thumbnail (asking);
}

/* The codes that a level is a share of. A thermal camera uses few of those that it has. */
static gdouble
span_of (const Channel *luma, gfloat contrast)
{
  const gdouble span = luma->range.white - luma->range.black;
  if (span <= MOST_SHALLOW_SPAN)
    return span;
  return CLAMP (contrast / ORDINARY_CONTRAST, LEAST_SCALED_SPAN, span);
}

/* The least change that all but @share of the samples stay within. */
static gdouble
change_of_all_but (const Changes *changes, gdouble share)
{
  const guint64 wanted = changes->samples - (guint64) (share * (gdouble) changes->samples);
  guint code = 0;
  for (guint64 reached = changes->tallies[0]; reached < wanted && code + 1 < changes->codes;)
    reached += changes->tallies[++code];
  return code + 0.5;
}

static guint64
samples_beyond (const Changes *changes, gdouble change)
{
  guint64 within = 0;
  for (guint code = 0; code < changes->codes && code <= change && within < changes->samples; code++)
    within += changes->tallies[code];
  return changes->samples - within;
}

/* A codec leaves most samples alone and changes most of the rest slightly. It then rings at sharp
 * edges, in too few samples to have a tail. */
static gdouble
least_noise (const Changes *changes, gdouble least)
{
  const guint64 changed = samples_beyond (changes, 0);
  const gboolean rings =
      2 * changed < changes->samples && 2 * samples_beyond (changes, least) <= changed;
  return fmax (rings ? RINGING * least : least, 2 * change_of_all_but (changes, SMALL_SHARE));
}

/* Coding noise has a far longer tail than a sensor's, but either thins out: doubling a change
 * leaves fewer than half of the samples beyond it. An object's samples stand clear of that. */
static gdouble
share_past_noise (const Changes *changes, gdouble least, gdouble span)
{
  const gdouble most = fmax (least, MOST_SAMPLE_NOISE * span);
  gdouble noise = fmin (least_noise (changes, least), most);
  guint64 beyond_half = samples_beyond (changes, noise / 2),
          beyond = samples_beyond (changes, noise);
  while (noise < most && beyond > 0 && 2 * beyond < beyond_half) {
    noise = fmin (2 * noise, most);
    beyond_half = beyond;
    beyond = samples_beyond (changes, noise);
  }
  return (gdouble) beyond / (gdouble) changes->samples;
}

/* In the cell that has fewest. */
static gdouble
samples_in_cell (const Observation *seen, const Changes *changes, const Cells *cells)
{
  const Footprint *footprint = result_footprint (seen->result, seen->region);
  const gdouble if_whole =
      fmin ((gdouble) changes->samples / cells_count (cells), MOST_SAMPLES_IN_CELL);
  return fmax (footprint ? if_whole * footprint->least_cover : if_whole, 1);
}

/* A sensor's noise averages out over a cell. A key frame's hardly does, and shows in the tail. */
static gdouble
noise_of_cells (const Changes *changes, gdouble samples, gdouble span)
{
  const gdouble deviation = change_of_all_but (changes, 0.5) / MEDIAN_PER_DEVIATION;
  const gdouble of_sensor = NOISE_DEVIATIONS * deviation / sqrt (samples),
                of_codec = change_of_all_but (changes, TAIL_SHARE) - TAIL_DEVIATIONS * deviation;
  return fmin (fmax (of_sensor, of_codec), MOST_CELL_NOISE * span);
}

/* The least share of samples that could have made the change, each by the whole span. */
static gdouble
share_drifted (const Cells *from, const Cells *to, gdouble least, gdouble noise, gdouble span)
{
  const gdouble tolerance = fmax (least, noise), shift = fabsf (cells_shift (from, to));
  gdouble change = cells_change (from, to);
  if (change <= SHIFT_SHARE * tolerance)
    change = cells_change_beyond (from, to, (gfloat) tolerance);
  return fmin (
      fmax (
          change, shift > fmax (SHIFT_SHARE * least, noise / sqrt (cells_count (to))) ? shift : 0) /
          span,
      1);
}

static Rest *
rest_of (const Observation *seen)
{
  if (!*seen->memory)
    *seen->memory = g_new0 (Memory, 1);
  Memory *memory = *seen->memory;
  return &memory->rests[seen->result->header.field == CUHIST_FIELD_BOTTOM];
}

/* The last of the motion may have used up most of the tolerance, and an encoder sharpens a picture
 * that has just stopped, so it is taken again a little later. */
static void
follow (Rest *rest, const Cells *cells, GstClockTime now, gboolean has_moved)
{
  const gboolean settles = !rest->has_settled && now >= rest->since + SETTLING_TIME;
  if (!has_moved && !settles)
    return;
  rest->cells = *cells;
  rest->since = now;
  rest->noise = 0;
  rest->is_set = TRUE;
  rest->has_settled = !has_moved;
}

/* A faint picture changes less as it moves. Coding noise does not shrink as far. */
static gdouble
faintness (gfloat contrast, gdouble span)
{
  return CLAMP (contrast / span / ORDINARY_CONTRAST, 0.5, 1);
}

static gdouble
share_changed (const Observation *seen, Rest *rest, const Cells *cells)
{
  if (is_black (seen))
    return 1;
  const Channel *luma = observed_luma (seen), *diff = observed_channel (seen, "diff");
  const guint64 *tallies = observed_tallies (seen, diff);
  if (!luma || !tallies)
    return NAN;
  const Changes changes = { tallies, diff->info->codes, observed_samples (seen, diff) };
  const gfloat contrast = cells_contrast (cells);
  const gdouble span = span_of (luma, contrast), least = seen->level * span;
  const gdouble moved = share_past_noise (&changes, least, span);
  if (!rest->is_set)
    return moved;
  rest->noise =
      fmax (rest->noise, noise_of_cells (&changes, samples_in_cell (seen, &changes, cells), span));
  const gdouble least_drift = least * faintness (contrast, span);
  return fmax (moved, share_drifted (&rest->cells, cells, least_drift, rest->noise, span));
}

static gdouble
measure (const Observation *seen)
{
  Cells cells;
  if (!observed_thumbnail_codes (seen, &cells))
    return NAN;
  Rest *rest = rest_of (seen);
  const gdouble share = share_changed (seen, rest, &cells);
  follow (rest, &cells, seen->about->elapsed, !rest->is_set || !(share <= seen->threshold));
  return share;
}

const Detector freeze_detector = {
  .name = "freeze",
  .ask = ask,
  .measure = measure,
  .gives_way = TRUE,
  .threshold = 2e-6,
  .hold = 2,
  .level = 0.03,
  .is_usual = TRUE,
  .when_below = TRUE,
  .compares_frames = TRUE,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a frame follows on from the last, for smoothing, on the CPU and on the GPU.
 *
 * It compares their thumbnails. The *step* is the whole change between them, and shows a cut. The
 * *drift* is the median change in gain, as when a camera alters its exposure. Tables that did not
 * follow that would lag behind it, and so amplify it. */

#pragma once

#include "luma.h"
#include "plan/formulas/detail.h"

#define CONTINUITY_CELLS_EACH_WAY 16
#define CONTINUITY_CELLS (CONTINUITY_CELLS_EACH_WAY * CONTINUITY_CELLS_EACH_WAY)
#define CELL_SAMPLES_EACH_WAY 4
#define CONTINUITY_SAMPLES_EACH_WAY (CONTINUITY_CELLS_EACH_WAY * CELL_SAMPLES_EACH_WAY)
#define CONTINUITY_SAMPLES (CONTINUITY_SAMPLES_EACH_WAY * CONTINUITY_SAMPLES_EACH_WAY)

/* A cut's step is more than so many times the recent ones, which motion and noise explain. */
#define CUT_SURPRISE 2
/* And it is more than this part of the contrast. */
#define CUT_CONTRAST_PART 4

#define PACE_BITS 24
#define DRIFT_BITS 20
#define MOST_DRIFT (1 << (DRIFT_BITS - 2))
/* Drifts that add up to this halve or double the brightness. */
#define MOST_HIDDEN_DRIFT (3 << (DRIFT_BITS - 2))
#define NO_DRIFT INT32_MAX
/* Darker cells, such as black bars, say nothing of gain. This is four codes. */
#define DARKEST_DRIFTING_CELL (4 * CELL_SAMPLES_EACH_WAY * CELL_SAMPLES_EACH_WAY)

/* What is kept from frame to frame. */
typedef struct {
  uint32_t cells[CONTINUITY_CELLS]; /* each is the sum of its samples, from black */
  uint32_t recent_step;
  uint32_t is_cut;
  int32_t drift;        /* the last frame's gain over this one's, less 1 */
  int32_t hidden_drift; /* the recent drifts that the output has yet to show */
  int32_t dimming;      /* the share that the output loses, to show part of this drift at once */
} Continuity;

PORTABLE uint32_t
cell_of_sample (uint32_t sample)
{
  return sample / CONTINUITY_SAMPLES_EACH_WAY / CELL_SAMPLES_EACH_WAY * CONTINUITY_CELLS_EACH_WAY +
      sample % CONTINUITY_SAMPLES_EACH_WAY / CELL_SAMPLES_EACH_WAY;
}

PORTABLE uint32_t
read_cell_sample (const LumaPicture *picture, uint32_t sample)
{
  const uint32_t n = CONTINUITY_SAMPLES_EACH_WAY,
                 x = (2 * (sample % n) + 1) * picture->width / (2 * n),
                 y = (2 * (sample / n) + 1) * picture->height / (2 * n);
  return from_black (picture, read_luma (picture, picture->access, x, y));
}

/* Sums over the cells. The contrast is each one's distance from the mean, in both thumbnails. */
typedef struct {
  uint32_t step, contrast;
} CutEvidence;

/* @total and @last_total are the sums of all the cells. */
PORTABLE CutEvidence
weigh_cell (uint32_t cell, uint32_t total, uint32_t last_cell, uint32_t last_total)
{
  const CutEvidence evidence = { distance_between (cell, last_cell),
    distance_between (cell, total / CONTINUITY_CELLS) +
        distance_between (last_cell, last_total / CONTINUITY_CELLS) };
  return evidence;
}

/* Against the pictures' own contrast, a cut is the same in dark, hazy and thermal video. */
PORTABLE void
judge_cut (Continuity *continuity, CutEvidence evidence, bool is_first)
{
  const uint32_t step = is_first ? 0 : evidence.step,
                 recent = is_first ? 0 : continuity->recent_step, faded = recent - recent / 4;
  continuity->is_cut =
      is_first || (step > CUT_SURPRISE * recent && CUT_CONTRAST_PART * step > evidence.contrast);
  continuity->recent_step = step > faded ? step : faded;
}

PORTABLE int32_t
drift_of_cell (uint32_t cell, uint32_t last_cell)
{
  if (at_most (cell, last_cell) < DARKEST_DRIFTING_CELL)
    return NO_DRIFT;
  const uint64_t change = ((uint64_t) distance_between (cell, last_cell) << DRIFT_BITS) / cell;
  return (change < MOST_DRIFT ? (int32_t) change : MOST_DRIFT) * (last_cell < cell ? -1 : 1);
}

/* Of the @n_drifting cells that have one. */
PORTABLE bool
is_median_drift (const int32_t drifts[CONTINUITY_CELLS], uint32_t n_drifting, int32_t drift)
{
  uint32_t below = 0, through = 0;
  for (uint32_t i = 0; i < CONTINUITY_CELLS; i++) {
    below += drifts[i] < drift;
    through += drifts[i] <= drift;
  }
  return drift != NO_DRIFT && below <= n_drifting / 2 && n_drifting / 2 < through;
}

/* Once the cut has been judged and the drift found. The more that is hidden already, the more of a
 * further drift shows, so a fade takes hold with no jolt. */
PORTABLE void
settle_drift (Continuity *continuity, uint32_t pace)
{
  const int64_t one = 1 << DRIFT_BITS, most = MOST_HIDDEN_DRIFT, drift = continuity->drift,
                hidden = continuity->hidden_drift * ((1 << PACE_BITS) - (int64_t) pace) /
      (1 << PACE_BITS),
                share = hidden * hidden < most * most ? hidden * hidden / most : most,
                shown = hidden * drift > 0 ? drift * share / most : 0;
  continuity->hidden_drift = continuity->is_cut ? 0 : (int32_t) (hidden + drift - shown);
  continuity->dimming = (int32_t) (shown * one / (shown + one));
}

/* All of that, by one thread. */
PORTABLE void
follow_continuity_alone (
    Continuity *continuity, const LumaPicture *picture, bool is_first, uint32_t pace)
{
  uint32_t cells[CONTINUITY_CELLS] = { 0 }, total = 0, last_total = 0, n_drifting = 0;
  int32_t drifts[CONTINUITY_CELLS];
  for (uint32_t i = 0; i < CONTINUITY_SAMPLES; i++)
    cells[cell_of_sample (i)] += read_cell_sample (picture, i);
  for (uint32_t i = 0; i < CONTINUITY_CELLS; i++) {
    total += cells[i];
    last_total += continuity->cells[i];
    drifts[i] = drift_of_cell (cells[i], continuity->cells[i]);
    n_drifting += drifts[i] != NO_DRIFT;
  }
  CutEvidence all = { 0, 0 };
  continuity->drift = 0;
  for (uint32_t i = 0; i < CONTINUITY_CELLS; i++) {
    const CutEvidence one = weigh_cell (cells[i], total, continuity->cells[i], last_total);
    all.step += one.step;
    all.contrast += one.contrast;
    if (is_median_drift (drifts, n_drifting, drifts[i]))
      continuity->drift = drifts[i];
  }
  judge_cut (continuity, all, is_first);
  settle_drift (continuity, pace);
  memcpy (continuity->cells, cells, sizeof cells);
}

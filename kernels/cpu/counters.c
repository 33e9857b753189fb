/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shapes, folds, adds and clears counters. */

#include "counters.h"

#include <string.h>

#include "simd.h"

typedef uint32_t Vector __attribute__ ((vector_size (16), aligned (4), may_alias));
#define VECTOR_COUNTERS (sizeof (Vector) / sizeof (uint32_t))

/* With fewer samples than this for each code, folding costs more than lanes save. */
#define SAMPLES_PER_SPREAD_CODE 8

static uint32_t
lane_size (uint32_t size)
{
  return (uint32_t) round_up (MAX (size, BYTE_CODES), LANE_PADDING) + LANE_PADDING;
}

size_t
cuhist_counters_room (uint32_t size)
{
  return (size_t) lane_size (size) * (size <= BYTE_CODES ? BYTE_LANES : WORD_LANES);
}

void
cuhist_counters_start (Counters *counters, uint64_t samples)
{
  const uint32_t size = counters->size;
  const bool spreads = size <= BYTE_CODES || samples >= (uint64_t) size * SAMPLES_PER_SPREAD_CODE;
  counters->lane_step = spreads ? lane_size (size) : 0;
  counters->occupied = counters->spread = NO_CODES;
}

PORTABLE void
fold_lanes (const Counters *counters, size_t n_lanes)
{
  uint32_t *const lanes = counters->lanes;
  const size_t step = counters->lane_step, end = counters->spread.end;
  for (size_t i = counters->spread.first & -VECTOR_COUNTERS; i < end; i += VECTOR_COUNTERS) {
    Vector sum = *(Vector *) (lanes + i);
    for (size_t lane = 1; lane < n_lanes; lane++) {
      sum += *(Vector *) (lanes + lane * step + i);
      *(Vector *) (lanes + lane * step + i) = (Vector){ 0 };
    }
    *(Vector *) (lanes + i) = sum;
  }
}

void
cuhist_counters_fold (Counters *counters)
{
  if (counters->size <= BYTE_CODES)
    fold_lanes (counters, BYTE_LANES);
  else if (counters->lane_step)
    fold_lanes (counters, WORD_LANES);
  counters->spread = NO_CODES;

  CodeRange range = counters->occupied;
  while (range.first < range.end && !counters->lanes[range.end - 1])
    range.end--;
  while (range.first < range.end && !counters->lanes[range.first])
    range.first++;
  counters->occupied = range.first < range.end ? range : NO_CODES;
}

void
cuhist_counters_add (Counters *to, const Counters *from)
{
  uint32_t *const sums = to->lanes;
  const uint32_t *const lane = from->lanes;
  const size_t end = from->occupied.end;
  for (size_t i = from->occupied.first & -VECTOR_COUNTERS; i < end; i += VECTOR_COUNTERS)
    *(Vector *) (sums + i) += *(const Vector *) (lane + i);
  widen (&to->occupied, from->occupied);
}

void
cuhist_counters_add_to_tallies (const Counters *counters, uint64_t *tallies)
{
  for (size_t i = counters->occupied.first, end = counters->occupied.end; i < end; i++)
    tallies[i] += counters->lanes[i];
}

void
cuhist_counters_clear (Counters *counters)
{
  const CodeRange range = counters->occupied;
  if (range.first < range.end)
    memset (counters->lanes + range.first, 0, (range.end - range.first) * sizeof (uint32_t));
  counters->occupied = NO_CODES;
}

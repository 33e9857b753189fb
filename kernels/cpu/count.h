/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The two ways to count spans. */

#pragma once

#include "counters.h"
#include "plan/pass.h"

#define MAX_ABREAST 16

/* What one span of a walk adds to. */
typedef struct {
  const Span *span;
  Counters *counters; /* for each of the plan's channels */
  uint32_t channels;  /* a bit for each to count, if the pass has it */
} Destination;

/* Rows of one pass's spans, which lie abreast from left to right. */
typedef struct {
  const Sampler *sampler;
  const CuhistPlane *planes; /* of the frame */
  const Pass *pass;
  uint32_t y, rows; /* in place of the spans' own */
  uint32_t step_x, step_y;
  const Destination *destinations;
  uint32_t n_destinations;
  bool keeps; /* a packed pass also stores each slot that it reads in the history */
} Walk;

void cuhist_count_packed (const Walk *walk);
void cuhist_count_general (const Walk *walk);
/* The general way's shortcut for one destination. False if it does not serve this walk. */
bool cuhist_count_through_matrix (const Walk *walk, const Destination *destination);

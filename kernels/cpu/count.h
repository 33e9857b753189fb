/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's inner loops. They count into *lanes*: several 32-bit copies of each table, so that a
 * run of equal samples does not wait on one counter. */

#pragma once

#include "plan/pass.h"

#define MAX_LANES 24
/* A general pass has a lane for each table, or this many if it has only one. */
#define SINGLE_TABLE_LANES 4

/* A worker's counters for one pass. */
typedef struct {
  uint32_t *counters;
  uint32_t n_lanes;
  uint32_t lane_size;
  uint8_t table_of[MAX_LANES]; /* or NO_TABLE */
} Lanes;

/* Sets all but the counters, of which there must be n_lanes * lane_size. */
void cuhist_lanes_shape (Lanes *lanes, const Pass *pass);

void cuhist_count_packed (const Sampler *sampler, const Pass *pass, const Span *span,
    uint32_t step_y, const Lanes *lanes);
void cuhist_count_general (const Sampler *sampler, const Pass *pass, const Span *span,
    uint32_t step_x, uint32_t step_y, const Lanes *lanes);

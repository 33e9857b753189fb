/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The two ways to count a span. Each adds to @counters, which has an entry for each of the plan's
 * channels, and counts only those of the pass's that are in the set @channels. */

#pragma once

#include "counters.h"
#include "plan/pass.h"

/* A span, and how to walk it. */
typedef struct {
  const Sampler *sampler;
  const Pass *pass;
  Span span;
  uint32_t step_x, step_y;
  uint32_t channels;
  const CuhistPlane *planes; /* of the frame */
} Walk;

void cuhist_count_packed (const Walk *walk, Counters *counters);
void cuhist_count_general (const Walk *walk, Counters *counters);

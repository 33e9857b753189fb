/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Statistics on the host, as an application of CUB has to work them out. */

#pragma once

#include <stdint.h>

#define N_STATISTICS 5
#define N_PERCENTILES 5
#define MOST_BINS 256

extern const uint32_t summary_percents[N_PERCENTILES];

typedef struct {
  double statistics[N_STATISTICS]; /* min, max, mean, stddev and entropy */
  double percentiles[N_PERCENTILES];
  uint64_t counts[MOST_BINS + 3]; /* with room for the engine's outliers */
} Summary;

/* @bins divides @codes, and there is at least one sample. */
void summarise (const uint32_t *tallies, uint32_t codes, uint32_t bins, Summary *summary);

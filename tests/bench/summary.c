/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Statistics on the host, written for speed so that CUB is not held back by them. */

#include "summary.h"

#include <math.h>

#define TABLE_SIZE 4096

const uint32_t summary_percents[N_PERCENTILES] = { 1, 10, 50, 90, 99 };

static double
n_log2_n (uint32_t n)
{
  static double table[TABLE_SIZE];
  if (table[2] == 0) {
    for (int i = 1; i < TABLE_SIZE; i++)
      table[i] = i * log2 (i);
  }
  return n < TABLE_SIZE ? table[n] : n * log2 (n);
}

/* The bins let it skip most codes. */
static void
find_percentiles (const uint32_t *tallies, uint32_t width, uint64_t samples, Summary *summary)
{
  uint64_t before = 0;
  for (uint32_t i = 0, bin = 0; i < N_PERCENTILES; i++) {
    const uint64_t rank = (summary_percents[i] * samples + 99) / 100;
    while (before + summary->counts[bin] < rank)
      before += summary->counts[bin++];
    uint32_t code = bin * width;
    for (uint64_t reached = before + tallies[code]; reached < rank;)
      reached += tallies[++code];
    summary->percentiles[i] = code;
  }
}

void
summarise (const uint32_t *tallies, uint32_t codes, uint32_t bins, Summary *summary)
{
  const uint32_t width = codes / bins;
  uint64_t samples = 0, sum = 0, squares = 0;
  for (uint32_t bin = 0; bin < bins; bin++) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < width; i++)
      count += tallies[bin * width + i];
    samples += summary->counts[bin] = count;
  }
  uint32_t min = 0, max = codes - 1;
  while (!tallies[min])
    min++;
  while (!tallies[max])
    max--;
  double logs = 0;
  for (uint64_t code = min; code <= max; code++) {
    sum += tallies[code] * code;
    squares += tallies[code] * code * code;
    logs += n_log2_n (tallies[code]);
  }
  const double n = (double) samples;
  summary->statistics[0] = min;
  summary->statistics[1] = max;
  summary->statistics[2] = (double) sum / n;
  summary->statistics[3] =
      sqrt ((double) ((unsigned __int128) squares * samples - (unsigned __int128) sum * sum)) / n;
  summary->statistics[4] = log2 (n) - logs / n;
  find_percentiles (tallies, width, samples, summary);
}

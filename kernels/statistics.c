/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bins and statistics from tallies. */

#include "common.h"
#include "plan.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)
/* Below this resultant, hues cancel out and have no mean. */
#define LEAST_RESULTANT 1e-12
#define PERCENT_UNITS 1000000000
/* A percentile skips ahead by this many codes, whose sum the compiler vectorises. */
#define RUN_CODES 16

void
cuhist_counts (const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies, uint64_t *counts)
{
  const PlanChannel *c = &plan->channels[channel];
  const uint32_t *count_of_tally = plan->count_of_tally + c->info.tally_offset;
  tallies += c->info.tally_offset;
  memset (counts, 0, (c->info.bins + CUHIST_N_OUTLIERS) * sizeof *counts);
  if (c->one_bin_per_tally) {
    memcpy (counts, tallies, c->n_tallies * sizeof *counts);
    return;
  }
  for (uint32_t i = 0; i < c->n_tallies; i++)
    counts[count_of_tally[i] - c->info.count_offset] += tallies[i];
}

static uint64_t
total (const uint64_t *tallies, uint32_t n)
{
  uint64_t sum = 0;
  for (uint32_t i = 0; i < n; i++)
    sum += tallies[i];
  return sum;
}

static void
linear_moments (const uint64_t *tallies, uint32_t first, uint32_t last, CuhistStatistics *result)
{
  unsigned __int128 sum = 0;
  for (uint32_t i = first; i <= last; i++)
    sum += (unsigned __int128) tallies[i] * i;
  result->mean = (double) ((long double) sum / result->samples);

  const double mean = result->mean;
  double squares = 0;
  for (uint32_t i = first; i <= last; i++)
    squares += (double) tallies[i] * (i - mean) * (i - mean);
  result->stddev = sqrt (squares / (double) result->samples);
}

static void
circular_moments (const uint64_t *tallies, uint32_t first, uint32_t last, CuhistStatistics *result)
{
  /* Angles are taken from the first hue, so that a single hue comes out exact. */
  double sine = 0, cosine = 0;
  for (uint32_t i = first; i <= last; i++) {
    sine += (double) tallies[i] * sin ((i - first) * RADIANS_PER_DEGREE);
    cosine += (double) tallies[i] * cos ((i - first) * RADIANS_PER_DEGREE);
  }
  double resultant = hypot (sine, cosine) / (double) result->samples;
  if (resultant < LEAST_RESULTANT)
    return;
  result->mean = fmod (first + atan2 (sine, cosine) / RADIANS_PER_DEGREE + HUE_CODES, HUE_CODES);
  result->stddev = resultant < 1 ? sqrt (-2 * log (resultant)) / RADIANS_PER_DEGREE : 0;
}

static double
entropy (const uint64_t *tallies, uint32_t first, uint32_t last, uint64_t samples)
{
  const double per_sample = 1 / (double) samples;
  double bits = 0;
  for (uint32_t i = first; first < last && i <= last; i++) {
    const double share = (double) tallies[i] * per_sample;
    if (tallies[i])
      bits -= share * log2 (share);
  }
  return bits;
}

CuhistStatistics
cuhist_statistics (const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies)
{
  const PlanChannel *c = &plan->channels[channel];
  tallies += c->info.tally_offset;
  CuhistStatistics result = { total (tallies, c->n_tallies), NAN, NAN, NAN, NAN, NAN, { 0 } };
  if (result.samples == 0 || c->info.codes == 0)
    return result;

  uint32_t first = 0, last = c->info.codes - 1;
  while (!tallies[first])
    first++;
  while (!tallies[last])
    last--;
  if (c->source == CUHIST_SOURCE_HUE)
    circular_moments (tallies, first, last, &result);
  else
    linear_moments (tallies, first, last, &result);
  result.min = (double) first + c->info.first_code;
  result.max = (double) last + c->info.first_code;
  result.mean += c->info.first_code;
  result.entropy = entropy (tallies, first, last, result.samples);
  return result;
}

double
cuhist_percentile (
    const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies, double percent)
{
  const CuhistChannelInfo *info = &plan->channels[channel].info;
  tallies += info->tally_offset;
  uint64_t samples = total (tallies, info->codes);
  if (samples == 0 || !(percent >= 0 && percent <= 100))
    return NAN;

  /* In decimal: the double nearest to 0.1 is above it, and would round some ranks up. */
  const uint64_t whole = 100ull * PERCENT_UNITS;
  unsigned __int128 scaled = (unsigned __int128) llround (percent * PERCENT_UNITS) * samples;
  uint64_t rank = MAX (1, (uint64_t) ((scaled + whole - 1) / whole));
  uint32_t code = 0;
  for (uint64_t run;
       code + RUN_CODES < info->codes && (run = total (tallies + code, RUN_CODES)) < rank;
       code += RUN_CODES)
    rank -= run;
  for (; tallies[code] < rank; code++)
    rank -= tallies[code];
  return (double) code + info->first_code;
}

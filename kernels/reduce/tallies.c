/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bins and statistics from tallies in the caller's memory, which cannot be written to. */

#include "host.h"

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

CuhistStatistics
cuhist_statistics (const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies)
{
  const Reduction *reduction = &plan->reductions[channel];
  const Probe *probes = (Probe *) ((uint8_t *) plan->recipe.data + reduction->probes);
  Cumulative occupied;
  Total totals[MAX_TOTALS];
  tallies += reduction->tally_offset;
  cuhist_find_occupied (tallies, reduction->n_tallies, &occupied);
  cuhist_total (plan, channel, tallies, occupied.first, occupied.end, totals);

  /* Statistics read only these words, and the totals. */
  uint64_t words[WORD_COSINES + 4] = { occupied.samples, occupied.first, occupied.end - 1 };
  for (size_t i = 0; i < MIN (reduction->n_probes, sizeof words / sizeof words[0]); i++) {
    const Probe probe = probes[i];
    if (probe.kind == PROBE_TOTAL)
      words[i] = read_probe (probe, &(Cumulative){ 0 }, totals, true);
  }
  const Record record = { plan, channel, CUHIST_ANSWER_STATISTICS, words, true };
  return (CuhistStatistics){
    .samples = occupied.samples,
    .min = cuhist_record_statistic (&record, CUHIST_STATISTIC_MIN),
    .max = cuhist_record_statistic (&record, CUHIST_STATISTIC_MAX),
    .mean = cuhist_record_statistic (&record, CUHIST_STATISTIC_MEAN),
    .stddev = cuhist_record_statistic (&record, CUHIST_STATISTIC_STDDEV),
    .entropy = cuhist_record_statistic (&record, CUHIST_STATISTIC_ENTROPY),
  };
}

double
cuhist_percentile (
    const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies, double percent)
{
  const CuhistChannelInfo *info = &plan->channels[channel].info;
  Cumulative occupied;
  tallies += info->tally_offset;
  cuhist_find_occupied (tallies, info->codes, &occupied);
  if (occupied.samples == 0 || !(percent >= 0 && percent <= 100))
    return NAN;

  const Probe probe = percentile_probe (percent);
  const Total wanted = (Total) occupied.samples * ((uint64_t) probe.b << 32 | probe.a);
  uint64_t rank = (uint64_t) ((wanted + RANK_UNITS - 1) / RANK_UNITS);
  uint32_t code = occupied.first;
  for (; tallies[code] < rank; code++)
    rank -= tallies[code];
  return (double) code + info->first_code;
}

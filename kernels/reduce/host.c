/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks a table's occupied tallies on the host, and writes its record. */

#include "host.h"

void
cuhist_find_occupied (const uint64_t *tallies, uint32_t n_tallies, Cumulative *cumulative)
{
  uint32_t first = 0, end = tallies ? n_tallies : 0;
  while (end > 0 && !tallies[end - 1])
    end--;
  while (first < end && !tallies[first])
    first++;
  *cumulative = (Cumulative){ .first = first, .end = end };
  for (uint32_t i = first; i < end; i++)
    cumulative->samples += tallies[i];
}

void
cuhist_total (const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies, uint32_t first,
    uint32_t end, Total totals[MAX_TOTALS])
{
  const Reduction *reduction = &plan->reductions[channel];
  const Logarithms *logarithms = cuhist_logarithms ();
  Total plain[TOTAL_FIRST_WEIGHTS] = { 0 };
  for (uint32_t code = first; code < end; code++)
    add_to_totals (plain, logarithms, code, tallies[code]);
  memcpy (totals, plain, sizeof plain);

  const uint64_t *weights = (uint64_t *) ((uint8_t *) plan->recipe.data + reduction->weights);
  for (size_t table = 0; table < reduction->n_weight_tables; table++) {
    Total halves[2] = { 0 };
    for (uint32_t code = first; code < end; code++)
      add_weighted (halves, tallies[code], weights[table * reduction->n_tallies + code]);
    memcpy (&totals[TOTAL_FIRST_WEIGHTS + 2 * table], halves, sizeof halves);
  }
}

static void
store_word (void *words, bool wide, uint32_t index, uint64_t word)
{
  if (wide)
    ((uint64_t *) words)[index] = word;
  else
    ((uint32_t *) words)[index] = (uint32_t) word;
}

uint32_t
cuhist_reduce_to_words (const CuhistPlan *plan, uint32_t channel, uint32_t answers,
    uint64_t *tallies, bool wide, void *words)
{
  const Reduction *reduction = &plan->reductions[channel];
  const uint8_t *recipe = plan->recipe.data;
  Cumulative cumulative;
  Total totals[MAX_TOTALS];
  cuhist_find_occupied (tallies, reduction->n_tallies, &cumulative);
  const RecordShape shape =
      record_shape (reduction, recipe, answers, cumulative.first, cumulative.end);
  const uint32_t n_run = shape.n_bins + shape.n_tallies;

  if (shape.n_probes > WORDS_WITHOUT_STATISTICS)
    cuhist_total (plan, channel, tallies, cumulative.first, cumulative.end, totals);
  for (uint32_t i = cumulative.first + 1; i < cumulative.end; i++)
    tallies[i] += tallies[i - 1];
  cumulative.through = tallies;

  const Probe *probes = (const Probe *) (recipe + reduction->probes);
  for (uint32_t i = 0; i < shape.n_probes; i++)
    store_word (words, wide, i, read_probe (probes[i], &cumulative, totals, wide));
  for (uint32_t i = 0; i < n_run; i++)
    store_word (
        words, wide, shape.n_probes + i, read_run (reduction, recipe, &shape, &cumulative, i));
  return shape.n_probes + n_run;
}

bool
cuhist_reduce (CuhistResult *result, uint32_t region, uint32_t channel, uint32_t answers,
    uint64_t *tallies, CuhistError *error)
{
  const CuhistPlan *plan = result->plan;
  void *words =
      cuhist_result_room (result, most_record_words (&plan->reductions[channel], answers), error);
  if (words)
    cuhist_result_keep (result, region, channel, answers,
        cuhist_reduce_to_words (plan, channel, answers, tallies, result->wide, words));
  return words != NULL;
}

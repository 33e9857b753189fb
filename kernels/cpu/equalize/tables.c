/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the steps of curve.h, each in a loop of its own. Only occupied codes need adding up. */

#include "tables.h"

#include "cpu/simd.h"

#define STEADYING_BATCH 32

/* Turns the tallies into sums, and returns the last. */
PORTABLE uint32_t
add_up (uint32_t *tallies, CodeRange range, uint32_t cap)
{
  uint32_t sum = 0;
#pragma GCC unroll 4
  for (size_t i = range.first; i < range.end; i++)
    tallies[i] = sum += at_most (tallies[i], cap);
  return sum;
}

/* Leaves sums in place of the @occupied tallies. */
PORTABLE Curve
find_curve (const CurveRules *rules, uint32_t *tallies, CodeRange occupied)
{
  TileSurvey survey = blank_survey ();
  if (surveys_tallies (rules)) {
    for (size_t i = occupied.first; i < occupied.end; i++)
      survey_tally (&survey, tallies[i]);
  }
  const uint32_t total = add_up (tallies, occupied, cap_of (rules, &survey));
  survey.low = survey.high = occupied.first;
  if (surveys_sums (rules)) {
    for (size_t i = occupied.first; i < occupied.end; i++)
      survey_sum (&survey, rules, tallies[i]);
  }
  return curve_of (rules, &survey, total);
}

PORTABLE void
follow_curve (const CurveRules *rules, const Curve *curve, const uint32_t *sums, CodeRange occupied,
    uint16_t *restrict values)
{
  const uint32_t total = sums[occupied.end - 1];
  for (int32_t i = 0; i < (int32_t) occupied.first; i++)
    values[i] = (uint16_t) value_on_curve (rules, curve, i, 0);
  for (int32_t i = (int32_t) occupied.first; i < (int32_t) occupied.end; i++)
    values[i] = (uint16_t) value_on_curve (rules, curve, i, sums[i]);
  for (int32_t i = (int32_t) occupied.end; i < (int32_t) rules->n_codes; i++)
    values[i] = (uint16_t) value_on_curve (rules, curve, i, total);
}

/* Whether all the codes of a batch have drifted as far, so that their entries are side by side. */
PORTABLE bool
drifts_as_one (const Steadying *steadying, uint32_t first)
{
  const uint32_t last = first + STEADYING_BATCH - 1;
  return last < steadying->n_codes &&
      (reach_of (steadying, first) == first) == (reach_of (steadying, last) == last) &&
      codes_drifted (steadying, first) == codes_drifted (steadying, last);
}

PORTABLE void
steady_batch (const Steadying *steadying, uint32_t first, uint32_t *restrict entries,
    uint16_t *restrict values)
{
  const uint32_t *was = steadying->last + first + codes_drifted (steadying, first);
  for (int32_t i = 0; i < STEADYING_BATCH; i++)
    values[i] = (uint16_t) steady_from (steadying, was + i, first + i, values[i], entries + i);
}

PORTABLE void
steady_values (Steadying steadying, uint16_t *values)
{
  for (uint32_t first = 0; first < steadying.n_codes; first += STEADYING_BATCH) {
    if (drifts_as_one (&steadying, first)) {
      steady_batch (&steadying, first, steadying.next + first, values + first);
      continue;
    }
    for (uint32_t i = first; i < MIN (first + STEADYING_BATCH, steadying.n_codes); i++)
      values[i] = (uint16_t) steady_value (&steadying, i, values[i]);
  }
}

PORTABLE void
weaken_values (const CurveRules *rules, uint16_t *values)
{
  for (int32_t i = 0; i < (int32_t) rules->n_codes; i++)
    values[i] = (uint16_t) weaken_value (rules, i, values[i]);
}

PORTABLE void
fill_entries (uint16_t *table, size_t first, size_t end, uint16_t value)
{
  for (size_t code = first; code < end; code++)
    table[code] = value;
}

VECTORISED (, cuhist_build_table, (const Mapping *mapping, uint32_t tile, Counters *counters),
    (mapping, tile, counters))
{
  const CurveRules rules = mapping->rules;
  const uint32_t black = mapping->picture.black, white = mapping->picture.white;
  const CodeRange occupied = { counters->occupied.first - black, counters->occupied.end - black };
  uint16_t *table = mapping->tables + (size_t) tile * mapping->codes;

  const Curve curve = find_curve (&rules, counters->lanes + black, occupied);
  follow_curve (&rules, &curve, counters->lanes + black, occupied, table + black);
  cuhist_counters_clear (counters);
  if (mapping->smooths)
    steady_values (steadying_of (mapping, tile), table + black);
  if (rules.strength < 1u << STRENGTH_BITS)
    weaken_values (&rules, table + black);
  fill_entries (table, 0, black, table[black]);
  fill_entries (table, white + 1, mapping->codes, table[white]);
}

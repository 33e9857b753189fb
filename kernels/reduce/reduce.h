/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reduction, from one table of tallies to its record: one source for both back ends.
 *
 * A back end walks the tallies in any order, to total them and to make them cumulative. After that,
 * each word of the record can be worked out on its own. All of it is in integers. */

#pragma once

#include "logarithm.h"
#include "plan/reduction.h"

#ifdef __CUDACC__
typedef uint32_t Tally;
typedef uint64_t Total;
#else
typedef uint64_t Tally;
typedef unsigned __int128 Total;
#endif

PORTABLE void
add_weighted (Total halves[2], Tally tally, uint64_t weight)
{
  halves[0] += (Total) tally * (uint32_t) weight;
  halves[1] += (Total) tally * (uint32_t) (weight >> 32);
}

/* Adds to the totals that need no table of weights. */
PORTABLE void
add_to_totals (
    Total totals[TOTAL_FIRST_WEIGHTS], const Logarithms *logarithms, uint32_t code, Tally tally)
{
  totals[TOTAL_CODES] += (Total) tally * code;
  totals[TOTAL_SQUARES] += (Total) tally * (uint32_t) (code * code);
  add_weighted (&totals[TOTAL_LOGARITHMS], tally, integer_log2 (logarithms, tally));
}

/* The GPU shares a large table out among blocks, a *section* of so many tallies to each. */
#define SECTION_TALLIES 1024

/* Cumulative tallies. Those outside first <= i < end are zero. */
typedef struct {
  const Tally *through; /* for each of those: the samples in it and before it, in its section */
  const Tally *before_section; /* NULL: the whole table is one section */
  uint32_t first, end;
  Tally samples;
} Cumulative;

PORTABLE Tally
samples_below (const Cumulative *cumulative, uint32_t tally)
{
  if (tally <= cumulative->first)
    return 0;
  if (tally >= cumulative->end)
    return cumulative->samples;
  if (!cumulative->before_section)
    return cumulative->through[tally - 1];
  return cumulative->before_section[tally / SECTION_TALLIES] +
      (tally % SECTION_TALLIES ? cumulative->through[tally - 1] : 0);
}

/* The lowest tally through which there are max (1, samples * units / RANK_UNITS) samples. */
PORTABLE uint32_t
find_rank (const Cumulative *cumulative, uint64_t units)
{
  const unsigned __int128 exact = (unsigned __int128) cumulative->samples * units,
                          wanted = exact + (exact == 0);
  if (cumulative->samples == 0)
    return 0;
  /* Powers of two look at the ends of sections first, which are the quickest to read. */
  uint32_t step = 1, found = cumulative->first;
  while (2 * step < cumulative->end - cumulative->first)
    step *= 2;
  for (; step > 0; step /= 2)
    found += (unsigned __int128) samples_below (cumulative, found + step) * RANK_UNITS < wanted
        ? step
        : 0;
  return found;
}

PORTABLE Tally
read_probe (Probe probe, const Cumulative *cumulative, const Total *totals, bool wide)
{
  if (probe.kind == PROBE_RANGE)
    return samples_below (cumulative, probe.b) - samples_below (cumulative, probe.a);
  if (probe.kind == PROBE_RANK)
    return find_rank (cumulative, (uint64_t) probe.b << 32 | probe.a);
  const unsigned __int128 total = totals[probe.a];
  if (wide)
    return (Tally) (probe.b ? total >> 64 : total);
  return (Tally) (probe.b ? total >> NARROW_WORD_BITS : total) & ((1u << NARROW_WORD_BITS) - 1);
}

PORTABLE uint32_t
first_tally_of_bin (const Reduction *reduction, const uint8_t *recipe, uint32_t bin)
{
  return reduction->log2_bin_width == UNEVEN_BINS
      ? ((const uint32_t *) (recipe + reduction->bin_starts))[bin]
      : reduction->first_binned + (bin << reduction->log2_bin_width);
}

/* @tally must be in one. */
PORTABLE uint32_t
bin_of_tally (const Reduction *reduction, const uint8_t *recipe, uint32_t tally)
{
  if (reduction->log2_bin_width != UNEVEN_BINS)
    return (tally - reduction->first_binned) >> reduction->log2_bin_width;
  uint32_t low = 0, high = reduction->bins;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    if (tally < first_tally_of_bin (reduction, recipe, middle))
      high = middle;
    else
      low = middle;
  }
  return low;
}

/* The parts of one record, which follow one another. */
typedef struct {
  uint32_t n_probes;
  uint32_t first_bin, n_bins;
  uint32_t first_tally, n_tallies;
} RecordShape;

/* With one bin for each tally, a single run serves as both. */
PORTABLE uint32_t
answers_in_record (const Reduction *reduction, uint32_t answers)
{
  const bool has_run = answers & (CUHIST_ANSWER_COUNTS | CUHIST_ANSWER_TALLIES);
  return reduction->one_bin_per_tally && has_run
      ? (answers & CUHIST_ANSWER_STATISTICS) | CUHIST_ANSWER_COUNTS
      : answers;
}

PORTABLE uint32_t
probes_in_record (const Reduction *reduction, uint32_t answers)
{
  return answers & CUHIST_ANSWER_STATISTICS ? reduction->n_probes
                                            : (uint32_t) WORDS_WITHOUT_STATISTICS;
}

PORTABLE uint32_t
most_record_words (const Reduction *reduction, uint32_t answers)
{
  answers = answers_in_record (reduction, answers);
  return probes_in_record (reduction, answers) +
      (answers & CUHIST_ANSWER_COUNTS ? reduction->bins : 0) +
      (answers & CUHIST_ANSWER_TALLIES ? reduction->n_tallies : 0);
}

/* The tallies first <= i < end run from the lowest occupied to the highest. */
PORTABLE RecordShape
record_shape (const Reduction *reduction, const uint8_t *recipe, uint32_t answers, uint32_t first,
    uint32_t end)
{
  RecordShape shape = { probes_in_record (reduction, answers), 0, 0, first, 0 };
  answers = answers_in_record (reduction, answers);
  if (answers & CUHIST_ANSWER_TALLIES)
    shape.n_tallies = end - first;
  first = first > reduction->first_binned ? first : reduction->first_binned;
  end = end < reduction->end_binned ? end : reduction->end_binned;
  if (answers & CUHIST_ANSWER_COUNTS && first < end) {
    shape.first_bin = bin_of_tally (reduction, recipe, first);
    shape.n_bins = bin_of_tally (reduction, recipe, end - 1) + 1 - shape.first_bin;
  }
  return shape;
}

/* Word @index of those that follow the probes. */
PORTABLE Tally
read_run (const Reduction *reduction, const uint8_t *recipe, const RecordShape *shape,
    const Cumulative *cumulative, uint32_t index)
{
  uint32_t first = shape->first_tally + index - shape->n_bins, end = first + 1;
  if (index < shape->n_bins) {
    first = first_tally_of_bin (reduction, recipe, shape->first_bin + index);
    end = first_tally_of_bin (reduction, recipe, shape->first_bin + index + 1);
  }
  return samples_below (cumulative, end) - samples_below (cumulative, first);
}

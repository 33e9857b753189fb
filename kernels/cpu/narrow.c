/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reduces 32-bit counters. A wide range is first made into a list of its occupied codes. */

#include "narrow.h"

#include <pthread.h>

#include "reduce/reduce.h"
#include "simd.h"

/* Wider ranges are mostly zeros in a small region. */
#define WIDEST_UNLISTED 1024
/* So many are tested for samples at once. */
#define SCANNED_CODES 32
_Static_assert(SCANNED_CODES <= 2 * LANE_PADDING, "a scan overruns the last code");

/* Nearly all of a zone's tallies are below this. */
#define SMALL_TALLIES 4096

/* Those of a total: see add_weighted (). */
typedef uint64_t Halves __attribute__ ((vector_size (16)));

/* What each small tally adds to the total of logarithms. */
static Halves logarithm_totals[SMALL_TALLIES];

/* Tallies in rising order of code. */
typedef struct {
  uint32_t n;
  uint32_t first, end;   /* of their codes */
  const uint32_t *codes; /* NULL: there is one for each code from @first */
  const uint32_t *tallies;
  uint32_t *before; /* for each, and one past the last: the samples in those before it */
} List;

size_t
cuhist_narrow_scratch (uint32_t size)
{
  return 3 * ((size_t) size + LANE_PADDING);
}

PORTABLE size_t
code_at (const List *list, bool listed, size_t index)
{
  return listed ? list->codes[index] : list->first + index;
}

/* How many of the @n rising @values are below @limit. It does not branch on them. */
PORTABLE uint32_t
count_below (const uint32_t *values, size_t n, uint32_t limit)
{
  const uint32_t *at = values;
  for (; n > 1; n -= n / 2)
    at += n / 2 & -(size_t) (at[n / 2 - 1] < limit);
  return (uint32_t) (at - values) + (n > 0 ? *at < limit : 0);
}

PORTABLE uint32_t
samples_before_code (const List *list, bool listed, uint32_t code)
{
  return list->before[listed ? count_below (list->codes, list->n, code)
                             : MIN (MAX (code, list->first), list->end) - list->first];
}

PORTABLE uint32_t
code_of_rank (const List *list, bool listed, uint64_t units)
{
  const uint32_t samples = list->before[list->n];
  if (units == 0 || samples == 0)
    return list->first;
  if (units == RANK_UNITS)
    return list->end - 1;
  /* A division of 128 bits is a call. */
  const uint64_t rank = samples < UINT64_MAX / RANK_UNITS
      ? divide_up (samples * units, RANK_UNITS)
      : (uint64_t) (((Total) samples * units + RANK_UNITS - 1) / RANK_UNITS);
  return (uint32_t) code_at (
      list, listed, count_below (list->before + 1, list->n, (uint32_t) rank));
}

static __attribute__ ((noinline)) Halves
logarithm_total (uint64_t tally)
{
  const uint64_t logarithm = integer_log2 (cuhist_logarithms (), tally);
  return (Halves){ tally * (uint32_t) logarithm, tally * (logarithm >> 32) };
}

static void
fill_logarithm_totals (void)
{
  for (uint32_t tally = 0; tally < SMALL_TALLIES; tally++)
    logarithm_totals[tally] = logarithm_total (tally);
}

/* Fills in the samples before each tally, and the totals that need no table of weights. With at
 * most MAX_NARROW_SAMPLES, every total fits 64 bits. */
PORTABLE void
accumulate (const List *list, bool listed, uint64_t totals[MAX_TOTALS])
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, fill_logarithm_totals);
  uint64_t codes = 0, squares = 0;
  Halves logarithms = { 0 };
  uint32_t samples = list->before[0] = 0;
  for (size_t i = 0; i < list->n; i++) {
    const uint64_t tally = list->tallies[i], code = code_at (list, listed, i);
    list->before[i + 1] = samples += (uint32_t) tally;
    codes += tally * code;
    squares += tally * code * code;
    logarithms += __builtin_expect (tally < SMALL_TALLIES, true) ? logarithm_totals[tally]
                                                                 : logarithm_total (tally);
  }
  totals[TOTAL_CODES] = codes;
  totals[TOTAL_SQUARES] = squares;
  totals[TOTAL_LOGARITHMS] = logarithms[0];
  totals[TOTAL_LOGARITHMS + 1] = logarithms[1];
}

PORTABLE void
total_weights (const List *list, bool listed, const CuhistPlan *plan, const Reduction *reduction,
    uint64_t totals[MAX_TOTALS])
{
  const uint64_t *weights = (uint64_t *) ((uint8_t *) plan->recipe.data + reduction->weights);
  for (size_t table = 0; table < reduction->n_weight_tables; table++) {
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i < list->n; i++) {
      const uint64_t tally = list->tallies[i],
                     weight = weights[table * reduction->n_tallies + code_at (list, listed, i)];
      low += tally * (uint32_t) weight;
      high += tally * (weight >> 32);
    }
    totals[TOTAL_FIRST_WEIGHTS + 2 * table] = low;
    totals[TOTAL_FIRST_WEIGHTS + 2 * table + 1] = high;
  }
}

PORTABLE uint32_t
answer_probe (const List *list, bool listed, Probe probe, const uint64_t *totals)
{
  if (probe.kind == PROBE_RANGE)
    return samples_before_code (list, listed, probe.b) -
        samples_before_code (list, listed, probe.a);
  if (probe.kind == PROBE_RANK)
    return code_of_rank (list, listed, (uint64_t) probe.b << 32 | probe.a);
  return (uint32_t) (totals[probe.a] >> probe.b * NARROW_WORD_BITS) &
      ((1u << NARROW_WORD_BITS) - 1);
}

PORTABLE void
write_tallies (const List *list, bool listed, uint32_t *words)
{
  if (!listed) {
    memcpy (words, list->tallies, list->n * sizeof *words);
    return;
  }
  memset (words, 0, (list->end - list->first) * sizeof *words);
  for (uint32_t i = 0; i < list->n; i++)
    words[list->codes[i] - list->first] = list->tallies[i];
}

PORTABLE void
write_bins (const List *list, bool listed, Reduction reduction, const uint8_t *recipe,
    RecordShape shape, uint32_t *words)
{
  const uint32_t first = first_tally_of_bin (&reduction, recipe, shape.first_bin);
  uint32_t below = samples_before_code (list, listed, first), next = 0;
  for (uint32_t i = 0; i < shape.n_bins; i++) {
    const uint32_t end = first_tally_of_bin (&reduction, recipe, shape.first_bin + i + 1);
    while (listed && next < list->n && list->codes[next] < end)
      next++;
    const uint32_t through = listed ? list->before[next] : samples_before_code (list, false, end);
    words[i] = through - below;
    below = through;
  }
}

PORTABLE uint32_t
write_record (List list, bool listed, const CuhistPlan *plan, uint32_t channel, uint32_t answers,
    uint32_t *restrict words)
{
  const Reduction *reduction = &plan->reductions[channel];
  const uint8_t *recipe = plan->recipe.data;
  const Probe *probes = (const Probe *) (recipe + reduction->probes);
  const RecordShape shape = record_shape (reduction, recipe, answers, list.first, list.end);
  uint64_t totals[MAX_TOTALS];
  accumulate (&list, listed, totals);
  if (shape.n_probes > WORDS_WITHOUT_STATISTICS)
    total_weights (&list, listed, plan, reduction, totals);

  for (uint32_t i = 0; i < shape.n_probes; i++)
    words[i] = answer_probe (&list, listed, probes[i], totals);
  if (shape.n_bins && reduction->one_bin_per_tally)
    write_tallies (&list, listed, words + shape.n_probes);
  else if (shape.n_bins)
    write_bins (&list, listed, *reduction, recipe, shape, words + shape.n_probes);
  if (shape.n_tallies)
    write_tallies (&list, listed, words + shape.n_probes + shape.n_bins);
  return shape.n_probes + shape.n_bins + shape.n_tallies;
}

/* Bit i says whether counter i is occupied. */
static uint32_t
occupancy (const uint32_t counters[SCANNED_CODES])
{
#ifdef __SSE2__
  const __m128i *v = (const __m128i *) counters;
  uint32_t empty = 0;
  for (int half = 0; half < 2; half++, v += 4) {
    const __m128i bytes =
        _mm_packs_epi16 (_mm_packs_epi32 (v[0], v[1]), _mm_packs_epi32 (v[2], v[3]));
    empty |= (uint32_t) _mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_setzero_si128 ()))
        << 16 * half;
  }
  return ~empty;
#else
  uint32_t bits = 0;
  for (int i = 0; i < SCANNED_CODES; i++)
    bits |= (uint32_t) (counters[i] != 0) << i;
  return bits;
#endif
}

/* Moves the occupied tallies out of @lane, and returns how many there are. */
static uint32_t
list_occupied (uint32_t *lane, CodeRange range, uint32_t *codes, uint32_t *tallies)
{
  uint32_t n = 0;
  for (uint32_t first = range.first & -SCANNED_CODES; first < range.end;
       first += 2 * SCANNED_CODES) {
    uint64_t bits = occupancy (lane + first);
    if (first + SCANNED_CODES < range.end)
      bits |= (uint64_t) occupancy (lane + first + SCANNED_CODES) << SCANNED_CODES;
    for (; bits; bits &= bits - 1) {
      const uint32_t code = first + (uint32_t) __builtin_ctzll (bits);
      codes[n] = code;
      tallies[n++] = lane[code];
      lane[code] = 0;
    }
  }
  return n;
}

uint32_t
cuhist_reduce_narrow (const CuhistPlan *plan, uint32_t channel, uint32_t answers,
    Counters *counters, uint32_t *scratch, uint32_t *words)
{
  const CodeRange range = counters->occupied.end ? counters->occupied : (CodeRange){ 0, 0 };
  List list = { range.end - range.first, range.first, range.end, NULL,
    counters->lanes + range.first, scratch };
  if (list.n <= WIDEST_UNLISTED) {
    const uint32_t n_words = write_record (list, false, plan, channel, answers, words);
    cuhist_counters_clear (counters);
    return n_words;
  }
  uint32_t *codes = scratch + list.n + LANE_PADDING, *tallies = codes + list.n + LANE_PADDING;
  list.n = list_occupied (counters->lanes, range, codes, tallies);
  list.codes = codes;
  list.tallies = tallies;
  counters->occupied = NO_CODES;
  return write_record (list, true, plan, channel, answers, words);
}

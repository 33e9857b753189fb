/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out answers from sorted samples, in long double. It shares no code with the engine. */

#include "oracle.h"

#include <math.h>

#include "reference.h"

#define TURN 6.283185307179586476925286766559L
#define UNTOUCHED UINT64_C (0xa5a5a5a5a5a5a5a5)

typedef struct {
  const double *values;
  size_t n;
} Sorted;

GArray *
values_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (double));
}

static void
expect (const Subject *s, const char *what, size_t index, double found, long double wanted,
    long double tolerance)
{
  if (isnan (wanted) ? isnan (found) : fabsl (found - wanted) <= tolerance)
    return;
  g_error ("seed %u, region %u, channel %u (source %d): %s %zu is %.17g, not %.17g", s->seed,
      s->region, s->channel, s->survey->channels[s->channel].source, what, index, found,
      (double) wanted);
}

static void
expect_statistic (
    const Subject *s, CuhistStatistic which, long double wanted, long double tolerance)
{
  expect (s, "statistic", which, cuhist_result_statistic (s->result, s->region, s->channel, which),
      wanted, tolerance);
}

static int
compare_values (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static Sorted
sort (GArray *values)
{
  g_array_sort (values, compare_values);
  return (Sorted){ (const double *) values->data, values->len };
}

static void
check_linear_moments (const Subject *s, Sorted sorted)
{
  long double sum = 0, squares = 0;
  for (size_t i = 0; i < sorted.n; i++)
    sum += sorted.values[i];
  const long double mean = sum / sorted.n;
  for (size_t i = 0; i < sorted.n; i++)
    squares += (sorted.values[i] - mean) * (sorted.values[i] - mean);
  const long double stddev = sqrtl (squares / sorted.n);
  expect_statistic (s, CUHIST_STATISTIC_MEAN, mean, 1e-10);
  expect_statistic (s, CUHIST_STATISTIC_STDDEV, stddev, 1e-12 * stddev);
}

static void
check_circular_moments (const Subject *s, Sorted sorted)
{
  const uint32_t codes = survey_codes (s->survey, s->channel);
  const long double step = TURN / codes;
  long double sine = 0, cosine = 0;
  for (size_t i = 0; i < sorted.n; i++) {
    sine += sinl (sorted.values[i] * step) / sorted.n;
    cosine += cosl (sorted.values[i] * step) / sorted.n;
  }
  const long double resultant = hypotl (sine, cosine);
  if (resultant < 1e-14) {
    expect_statistic (s, CUHIST_STATISTIC_MEAN, NAN, 0);
    expect_statistic (s, CUHIST_STATISTIC_STDDEV, NAN, 0);
    return;
  }
  const double mean =
      cuhist_result_statistic (s->result, s->region, s->channel, CUHIST_STATISTIC_MEAN);
  expect (s, "being on the circle of statistic", CUHIST_STATISTIC_MEAN, mean >= 0 && mean < codes,
      1, 0);
  expect_statistic (s, CUHIST_STATISTIC_MEAN,
      mean + remainderl (atan2l (sine, cosine) / step - mean, codes), 1e-11 / resultant);
  expect_statistic (s, CUHIST_STATISTIC_STDDEV, sqrtl (-2 * logl (resultant)) / step, 1e-8);
}

static void
check_statistics (const Subject *s, Sorted sorted)
{
  const double least = sorted.values[0], most = sorted.values[sorted.n - 1];
  long double bits = 0;
  for (size_t start = 0, end = 1; end <= sorted.n; end++) {
    if (end == sorted.n || sorted.values[end] != sorted.values[start]) {
      const long double share = (long double) (end - start) / sorted.n;
      bits -= share * log2l (share);
      start = end;
    }
  }
  expect_statistic (s, CUHIST_STATISTIC_MIN, least, 0);
  expect_statistic (s, CUHIST_STATISTIC_MAX, most, 0);
  expect_statistic (s, CUHIST_STATISTIC_ENTROPY, bits, least == most ? 0 : 1e-10);
  if (least == most) {
    expect_statistic (s, CUHIST_STATISTIC_MEAN, least, 0);
    expect_statistic (s, CUHIST_STATISTIC_STDDEV, 0, 0);
  } else if (s->survey->channels[s->channel].source == CUHIST_SOURCE_HUE ||
      s->survey->channels[s->channel].source == CUHIST_SOURCE_HSV_H) {
    check_circular_moments (s, sorted);
  } else {
    check_linear_moments (s, sorted);
  }
}

static void
check_question (const Subject *s, uint32_t index, Sorted sorted)
{
  const CuhistQuestion *q = &s->survey->questions[index];
  const double found = cuhist_result_answer (s->result, s->region, index);
  long double sum = 0, magnitude = 0;
  if (sorted.n == 0) {
    expect (s, "answer", index, found, NAN, 0);
  } else if (q->kind == CUHIST_QUESTION_PERCENTILE) {
    const uint64_t rank = ((uint64_t) llround (q->percent * 1000) * sorted.n + 99999) / 100000;
    expect (s, "percentile", index, found, sorted.values[MAX (rank, 1) - 1], 0);
  } else if (q->kind == CUHIST_QUESTION_SHARE) {
    for (size_t i = 0; i < sorted.n; i++)
      sum += sorted.values[i] >= q->lowest && sorted.values[i] <= q->highest;
    expect (s, "share", index, found, (double) sum / (double) sorted.n, 0);
  } else {
    const int32_t first = survey_first_code (s->survey, s->channel);
    for (size_t i = 0; i < sorted.n; i++) {
      const double weight = q->weights[(int32_t) sorted.values[i] - first];
      sum += weight;
      magnitude += fabs (weight);
    }
    const long double largest = s->survey->largest_weights[index];
    expect (s, "mean", index, found, sum / sorted.n,
        1e-15 * magnitude / sorted.n + ldexpl (largest, -61));
  }
}

static uint64_t *
untouched_counts (size_t n)
{
  return memset (g_new (uint64_t, n + 1), UNTOUCHED & 255, (n + 1) * sizeof (uint64_t));
}

/* @found has one more than @n, which must not have been written. NULL @wanted: none was. */
static void
expect_counts (
    const Subject *s, const char *what, const uint64_t *found, const uint64_t *wanted, size_t n)
{
  for (size_t i = 0; i <= n; i++) {
    const uint64_t right = wanted && i < n ? wanted[i] : UNTOUCHED;
    if (found[i] != right)
      expect (s, what, i, (double) found[i], right, -1);
  }
}

static void
check_counts (const Subject *s, const uint64_t *wanted, uint32_t n)
{
  const bool asked = s->answers & CUHIST_ANSWER_COUNTS;
  /* All of them, then a part that starts anywhere. */
  for (uint32_t part = 0; part < 2; part++) {
    const uint32_t first = part * ((s->seed + s->region) % n), length = (n - first) / (part + 1);
    g_autofree uint64_t *found = untouched_counts (length);
    expect (s, "having counts from", first,
        cuhist_result_counts (s->result, s->region, s->channel, first, length, found), asked, 0);
    expect_counts (s, "count", found, asked ? wanted + first : NULL, length);
  }
}

static void
check_tallies (const Subject *s, const GArray *values, const uint64_t *counts, uint32_t n_counts)
{
  const bool has = cuhist_result_tallies (s->result, s->region, s->channel, NULL);
  if (s->answers & CUHIST_ANSWER_TALLIES)
    expect (s, "having tallies", 0, has, true, 0);
  if (!has)
    return;
  const uint32_t codes = survey_codes (s->survey, s->channel), n = codes ? codes : n_counts;
  const int32_t first = survey_first_code (s->survey, s->channel);
  g_autofree uint64_t *found = untouched_counts (n), *wanted = g_new0 (uint64_t, n);
  for (guint i = 0; codes && i < values->len; i++)
    wanted[(int32_t) g_array_index (values, double, i) - first]++;
  g_assert_true (cuhist_result_tallies (s->result, s->region, s->channel, found));
  expect_counts (s, "tally", found, codes ? wanted : counts, n);
}

void
oracle_check (const Subject *s, GArray *values)
{
  const CuhistChannel *channel = &s->survey->channels[s->channel];
  expect (s, "samples", 0, (double) cuhist_result_samples (s->result, s->region, s->channel),
      values->len, 0);

  const uint32_t n_counts = channel->bins + CUHIST_N_OUTLIERS;
  g_autofree uint64_t *counts = g_new0 (uint64_t, n_counts);
  reference_count (&(Samples){ values->len, 1, (double *) values->data }, &(CuhistComponent){ 0 },
      channel, &(CuhistJob){ 0 }, &(CuhistRect){ 0, 0, values->len, 1 }, counts);
  check_counts (s, counts, n_counts);
  check_tallies (s, values, counts, n_counts);

  const bool has_statistics =
      s->answers & CUHIST_ANSWER_STATISTICS && survey_codes (s->survey, s->channel);
  const Sorted sorted = has_statistics ? sort (values) : (Sorted){ NULL, 0 };
  if (sorted.n > 0)
    check_statistics (s, sorted);
  for (CuhistStatistic i = 0; sorted.n == 0 && i <= CUHIST_STATISTIC_ENTROPY; i++)
    expect_statistic (s, i, NAN, 0);
  for (uint32_t i = 0; i < s->survey->n_questions; i++) {
    if (s->survey->questions[i].channel == s->channel)
      check_question (s, i, sorted);
  }
}

void
oracle_check_identical (const Subject *s, const CuhistResult *other)
{
  if (!(s->answers & CUHIST_ANSWER_STATISTICS))
    return;
  for (CuhistStatistic i = 0; i <= CUHIST_STATISTIC_ENTROPY; i++)
    expect_statistic (s, i, cuhist_result_statistic (other, s->region, s->channel, i), 0);
  for (uint32_t i = 0; i < s->survey->n_questions; i++) {
    if (s->survey->questions[i].channel == s->channel)
      expect (s, "answer", i, cuhist_result_answer (s->result, s->region, i),
          cuhist_result_answer (other, s->region, i), 0);
  }
}

/* If each sample lies within its bounds, the kth smallest lies within the kth smallest bounds. */
void
oracle_settle (const Subject *s, GArray *lows, GArray *highs)
{
  const uint32_t codes = survey_codes (s->survey, s->channel);
  g_autofree uint64_t *tallies = g_new (uint64_t, codes);
  g_assert_true (cuhist_result_tallies (s->result, s->region, s->channel, tallies));
  const Sorted low = sort (lows), high = sort (highs);
  size_t k = 0;
  for (uint32_t code = 0; code < codes; code++) {
    for (uint64_t i = 0; i < tallies[code]; i++, k++) {
      if (k < low.n) {
        expect (s, "the CPU's sample of rank", k, code, (low.values[k] + high.values[k]) / 2,
            (high.values[k] - low.values[k]) / 2);
        g_array_index (lows, double, k) = code;
      }
    }
  }
  expect (s, "the CPU's samples", 0, (double) k, low.n, 0);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <stdlib.h>

#include "targets.h"

static CuhistPlan *
byte_plan (CuhistType type, CuhistSource source)
{
  const CuhistComponent byte = { .word_bytes = 1, .type = type };
  /* Statistics ignore the bins, so these cover hardly any codes. */
  const CuhistChannel channel = { .source = source, .bins = 3, .lower = 10, .upper = 20 };
  return new_plan (&(CuhistFormat){ { byte, byte, byte }, 3, CUHIST_MODEL_YUV }, &channel, 1);
}

static int
compare_ints (const void *a, const void *b)
{
  return *(const int *) a - *(const int *) b;
}

static void
test_against_sorted_samples (void)
{
  enum {
    N = 1000
  };
  CuhistPlan *plan = byte_plan (CUHIST_TYPE_SIGNED, CUHIST_SOURCE_STORED);
  GRand *rand = g_rand_new_with_seed (1);
  uint64_t tallies[256] = { 0 };
  int samples[N];
  double sum = 0, squares = 0;
  for (int i = 0; i < N; i++) {
    samples[i] = g_rand_int_range (rand, -120, 100);
    tallies[samples[i] + 128]++;
    sum += samples[i];
    squares += samples[i] * samples[i];
  }
  qsort (samples, N, sizeof *samples, compare_ints);

  CuhistStatistics found = cuhist_statistics (plan, 0, tallies);
  g_assert_cmpuint (found.samples, ==, N);
  g_assert_cmpfloat (found.min, ==, samples[0]);
  g_assert_cmpfloat (found.max, ==, samples[N - 1]);
  g_assert_cmpfloat_with_epsilon (found.mean, sum / N, 1e-12);
  g_assert_cmpfloat_with_epsilon (found.stddev, sqrt (squares / N - sum / N * sum / N), 1e-10);
  for (int tenths = 0; tenths <= N; tenths++)
    g_assert_cmpfloat (
        cuhist_percentile (plan, 0, tallies, tenths / 10.0), ==, samples[MAX (tenths, 1) - 1]);
  g_rand_free (rand);
  cuhist_plan_unref (plan);
}

static void
test_known_answers (void)
{
  CuhistPlan *plan = byte_plan (CUHIST_TYPE_UNSIGNED, CUHIST_SOURCE_STORED);
  g_assert_cmpfloat (cuhist_statistics (plan, 0, (uint64_t[256]){ 50, 50 }).stddev, ==, 0.5);
  g_assert_cmpfloat (
      cuhist_statistics (plan, 0, (uint64_t[256]){ 4, 2, 0, 1, 1 }).entropy, ==, 1.75);
  g_assert_cmpfloat (cuhist_percentile (plan, 0, (uint64_t[256]){ [100] = 4 }, 10), ==, 100);
  g_assert_cmpfloat (
      cuhist_statistics (plan, 0, (uint64_t[256]){ [253] = 1ull << 62, [255] = 1ull << 62 }).mean,
      ==, 254);

  CuhistStatistics empty = cuhist_statistics (plan, 0, (uint64_t[256]){ 0 });
  g_assert_cmpuint (empty.samples, ==, 0);
  g_assert_true (isnan (empty.min) && isnan (empty.mean) && isnan (empty.stddev));
  g_assert_true (isnan (cuhist_percentile (plan, 0, (uint64_t[256]){ 0 }, 50)));
  cuhist_plan_unref (plan);
}

static void
test_hue_is_circular (void)
{
  CuhistPlan *plan = byte_plan (CUHIST_TYPE_UNSIGNED, CUHIST_SOURCE_HUE);
  CuhistStatistics near_zero = cuhist_statistics (plan, 0, (uint64_t[360]){ [1] = 7, [358] = 7 });
  g_assert_cmpfloat_with_epsilon (near_zero.mean, 359.5, 1e-9);
  g_assert_cmpfloat_with_epsilon (near_zero.stddev, 1.5, 1e-3);
  g_assert_cmpfloat (cuhist_statistics (plan, 0, (uint64_t[360]){ [77] = 3 }).stddev, ==, 0);
  g_assert_true (isnan (cuhist_statistics (plan, 0, (uint64_t[360]){ [10] = 1, [190] = 1 }).mean));
  cuhist_plan_unref (plan);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/statistics/against-sorted-samples", test_against_sorted_samples);
  g_test_add_func ("/statistics/known-answers", test_known_answers);
  g_test_add_func ("/statistics/hue-is-circular", test_hue_is_circular);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Inputs that other histogram tools have counted wrongly, each with its right answer. */

#include <float.h>
#include <math.h>
#include <string.h>

#include "device.h"
#include "targets.h"

static const CuhistComponent u8 = { .word_bytes = 1 }, u16 = { .word_bytes = 2 };
static const CuhistComponent f16 = { .word_bytes = 2, .type = CUHIST_TYPE_FLOAT };
static const CuhistComponent f32 = { .word_bytes = 4, .type = CUHIST_TYPE_FLOAT };
static const CuhistComponent f64 = { .word_bytes = 8, .type = CUHIST_TYPE_FLOAT };

static CuhistJob
array_job (CuhistComponent type, CuhistChannel channel, const void *items, size_t n)
{
  return (CuhistJob){ new_plan (&(CuhistFormat){ { type }, 1 }, &channel, 1),
    { { { items, 0, n * type.word_bytes } }, n, 1 } };
}

/* Frees the job's plan. */
static void
expect_counts (CuhistEngine *engine, const Target *target, CuhistJob job, const uint64_t *expected)
{
  g_autofree uint64_t *counts = run_for_counts (engine, target, job);
  assert_same_counts (counts, expected, cuhist_plan_n_counts (job.plan));
  cuhist_plan_unref (job.plan);
}

static void
test_single_samples (CuhistEngine *engine, const Target *target)
{
  const struct {
    CuhistComponent type;
    union {
      uint8_t u8;
      uint16_t u16;
      float f32;
      double f64;
    } sample;
    uint32_t bins;
    double lower, upper;
    uint32_t bin;
  } cases[] = {
    { u8, { .u8 = 255 }, 100, 0, 256, 99 },
    { u8, { .u8 = 147 }, 50, 0, 245, 30 },
    { u16, { .u16 = 0 }, 100, 0, 0, 0 },
    { u16, { .u16 = 32768 }, 100, 0, 0, 50 },
    { u16, { .u16 = 65535 }, 100, 0, 0, 99 },
    { f32, { .f32 = 0.99999994f }, 256, -1, 1, 255 },
    { f32, { .f32 = 0.7f }, 10, 0, 1, 6 },
    { f64, { .f64 = 0.7 }, 10, 0, 1, 6 },
    { f64, { .f64 = 0.1 }, 10, 0, 1, 1 },
    { f64, { .f64 = -DBL_TRUE_MIN }, 2, -DBL_MAX, DBL_MAX, 0 },
    { f64, { .f64 = 0 }, 2, -DBL_MAX, DBL_MAX, 1 },
    { f64, { .f64 = 0.5 }, 2, DBL_TRUE_MIN, 1, 0 },
    { f64, { .f64 = 2 * DBL_TRUE_MIN }, 1000, 0, 3 * DBL_TRUE_MIN, 666 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    uint64_t expected[1000 + CUHIST_N_OUTLIERS] = { 0 };
    expected[cases[i].bin] = 1;
    CuhistChannel channel = {
      .bins = cases[i].bins, .lower = cases[i].lower, .upper = cases[i].upper
    };
    expect_counts (
        engine, target, array_job (cases[i].type, channel, &cases[i].sample, 1), expected);
  }
}

static void
test_every_16_bit_pattern (CuhistEngine *engine, const Target *target)
{
  g_autofree uint16_t *ramp = g_new (uint16_t, 65536);
  g_autofree uint64_t *ones = g_new0 (uint64_t, 65536 + CUHIST_N_OUTLIERS);
  uint64_t halves[4096 + CUHIST_N_OUTLIERS] = { 0 };
  for (uint32_t i = 0; i < 65536; i++) {
    ramp[i] = (uint16_t) i;
    ones[i] = 1;
    /* A half is a whole number of 2^-24. */
    uint32_t exponent = i >> 10 & 31, fraction = i & 1023;
    uint64_t units = exponent ? (uint64_t) (1024 + fraction) << (exponent - 1) : fraction;
    if (exponent == 31 && fraction)
      halves[4096 + CUHIST_NAN]++;
    else if (i > 0x8000)
      halves[4096 + CUHIST_BELOW]++;
    else
      halves[units >> 24 ? 4096 + CUHIST_ABOVE : units >> 12]++;
  }
  CuhistJob square = array_job (u16, (CuhistChannel){ .bins = 65536 }, ramp, 65536);
  square.frame.width = square.frame.height = 256;
  square.frame.planes[0].stride = 512;
  expect_counts (engine, target, square, ones);
  expect_counts (engine, target,
      array_job (f16, (CuhistChannel){ .bins = 4096, .upper = 1 }, ramp, 65536), halves);
}

static void
test_nan_and_infinity (CuhistEngine *engine, const Target *target)
{
  const float samples[] = { NAN, -INFINITY, INFINITY, -0.0f, 0.5f };
  expect_counts (engine, target,
      array_job (f32, (CuhistChannel){ .bins = 2, .upper = 1 }, samples, 5),
      (uint64_t[]){ 1, 1, 1, 1, 1 });
}

static void
test_array_lengths (CuhistEngine *engine, const Target *target)
{
  static const size_t lengths[] = { 0, 1, 15, 16384, 16385, 32768, 100003 };
  g_autofree uint8_t *bytes = g_malloc (100004);
  for (size_t i = 0; i < 100004; i++)
    bytes[i] = (uint8_t) (i * i / 7);
  for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++) {
    uint64_t expected[256 + CUHIST_N_OUTLIERS] = { 0 };
    for (size_t k = 1; k <= lengths[i]; k++)
      expected[bytes[k]]++;
    expect_counts (
        engine, target, array_job (u8, (CuhistChannel){ 0 }, bytes + 1, lengths[i]), expected);
  }
}

/* Each pixel holds its own x. */
static void
test_unaligned_regions (CuhistEngine *engine, const Target *target)
{
  enum {
    WIDTH = 101,
    PITCH = 107,
    HEIGHT = 5
  };
  uint8_t pixels[PITCH * HEIGHT];
  for (int i = 0; i < PITCH * HEIGHT; i++)
    pixels[i] = (uint8_t) (i % PITCH);
  for (int x = 0; x <= 33; x++) {
    uint64_t expected[256 + CUHIST_N_OUTLIERS] = { 0 };
    CuhistRect region = { x, 1, 2 * x + 1, 3 };
    for (int inside = x; inside <= 3 * x; inside++)
      expected[inside] = 3;
    CuhistJob job = array_job (u8, (CuhistChannel){ 0 }, pixels, sizeof pixels);
    job.frame.width = WIDTH;
    job.frame.height = HEIGHT;
    job.frame.planes[0].stride = PITCH;
    job.regions = &region;
    job.n_regions = 1;
    expect_counts (engine, target, job, expected);
  }
}

static void
test_sums_do_not_wrap (CuhistEngine *engine, const Target *target)
{
  /* At full effort, these are 4,313,088,000 samples. */
  const uint32_t frames = MIN (test_rounds (130), 130), rows = frames == 130 ? 4320 : 16;
  const size_t size = (size_t) 7680 * rows;
  const bool on_device = target->backend == CUHIST_BACKEND_CUDA;
  void *flat = on_device ? device_new (size, 77) : memset (g_malloc (size), 77, size);
  CuhistJob job = array_job (u8, (CuhistChannel){ 0 }, flat, size);
  job.frame = (CuhistFrame){ { { flat, 7680, size } }, 7680, rows, on_device };
  job.algorithm = target->algorithm;

  uint64_t sums[256] = { 0 };
  CuhistError error;
  for (uint32_t i = 0; i < frames; i++)
    assert_succeeds (
        cuhist_submit (engine, &job, &error) && cuhist_wait (engine, sums, true, &error), error);
  assert_same_counts (sums, (uint64_t[256]){ [77] = frames * size }, 256);
  g_assert_cmpfloat (cuhist_statistics (job.plan, 0, sums).mean, ==, 77);
  cuhist_plan_unref (job.plan);
  (on_device ? device_free : g_free) (flat);
}

static void
test_more_than_32_bits_of_samples (CuhistEngine *engine, const Target *target)
{
  const size_t size = (UINT64_C (1) << 32) + 1000003;
  if (test_rounds (100) < 100 || device_free_bytes () < size + (1u << 28)) {
    g_test_skip ("needs full effort and 4.3 GiB of device memory");
    return;
  }
  uint8_t *bytes = device_new (size, 9);
  device_fill_async (bytes + size - 5, 200, 5, NULL);
  CuhistJob job = array_job (u8, (CuhistChannel){ 0 }, bytes + 1, size - 1);
  job.frame.on_device = true;
  expect_counts (
      engine, target, job, (uint64_t[256 + CUHIST_N_OUTLIERS]){ [9] = size - 6, [200] = 5 });
  device_free (bytes);
}

static void
test_clearing_does_not_race (CuhistEngine *engine, const Target *target)
{
  enum {
    SIZE = 16000
  };
  static const uint8_t black[SIZE];
  g_autofree uint8_t *white = memset (g_malloc (SIZE), 255, SIZE);
  CuhistJob job = array_job (u8, (CuhistChannel){ 0 }, black, SIZE);
  /* Squared, so that low efforts leave few enough sorts for racecheck. */
  for (uint32_t i = 0; i < test_rounds (test_rounds (10000)); i++) {
    uint64_t expected[256] = { 0 };
    expected[i % 2 ? 255 : 0] = SIZE;
    job.frame.planes[0].data = i % 2 ? white : black;
    g_autofree uint64_t *tallies = run_for_tallies (engine, target, job);
    assert_same_counts (tallies, expected, 256);
  }
  cuhist_plan_unref (job.plan);
}

/* The stall outlasts the spin, so this also takes the sleeping wait. */
static void
test_waits_for_the_stream (CuhistEngine *engine, const Target *target)
{
  enum {
    SIZE = 100000
  };
  void *stream = device_stream_new (), *bytes = device_new (SIZE, 0);
  for (uint8_t n = 1; n < 6; n++) {
    uint64_t expected[256 + CUHIST_N_OUTLIERS] = { 0 };
    expected[n] = SIZE;
    CuhistJob job = array_job (u8, (CuhistChannel){ 0 }, bytes, SIZE);
    job.frame.on_device = true;
    job.stream = stream;
    CuhistError error;
    if (n % 2) {
      assert_succeeds (cuhist_scratch_size (engine, &job, NULL, &job.scratch_size, &error), error);
      job.scratch = device_new (job.scratch_size, 0xee);
    }
    device_stream_stall (stream, 3000);
    device_fill_async (bytes, n, SIZE, stream);
    expect_counts (engine, target, job, expected);
    if (job.scratch)
      device_free (job.scratch);
  }
  device_free (bytes);
  device_stream_free (stream);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("single-samples", test_single_samples);
  add_for_each_target ("every-16-bit-pattern", test_every_16_bit_pattern);
  add_for_each_target ("nan-and-infinity", test_nan_and_infinity);
  add_for_each_target ("array-lengths", test_array_lengths);
  add_for_each_target ("unaligned-regions", test_unaligned_regions);
  add_for_each_target ("sums-do-not-wrap", test_sums_do_not_wrap);
  add_for_each_target ("clearing-does-not-race", test_clearing_does_not_race);
  add_for_cuda_targets ("more-than-32-bits-of-samples", test_more_than_32_bits_of_samples);
  add_for_cuda_targets ("waits-for-the-stream", test_waits_for_the_stream);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the library, from frames on the device until the caller has read every answer.
 *
 *   bench_library requests|jobs JOB...     with the JOBs of workloads.h
 *
 * "jobs" makes only the first release's calls, so that it runs on that release's library too. Each
 * JOB prints one line of JSON, with median microseconds a frame. */

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "device.h"
#include "targets.h"
#include "workloads.h"

/* Copies of the frame take turns, and together far outgrow the L2 cache. */
#define RING_BYTES (256 << 20)
#define ROUNDS 7
#define ROUND_MICROSECONDS 20000

typedef struct {
  Workload workload;
  CuhistEngine *engine;
  CuhistPlan *plan;
  void *stream;
  uint8_t *ring;
  uint32_t ring_length, n_taken;
  CuhistRegion *regions;
  CuhistInput *inputs;
  uint64_t *tallies;
} Bench;

static CuhistFrame
next_frame (Bench *bench)
{
  const BenchFrame *host = bench->workload.frame;
  return bench_frame_on_device (
      host, bench->ring + bench->n_taken++ % bench->ring_length * host->size);
}

static void
send_request (Bench *bench)
{
  const Workload *w = &bench->workload;
  for (uint32_t i = 0; i < w->batch; i++)
    bench->inputs[i] =
        (CuhistInput){ sizeof (CuhistInput), next_frame (bench), bench->regions, w->n_regions };
  const CuhistRequest request = { sizeof request, bench->plan, bench->inputs, w->batch,
    .stream = bench->stream };
  CuhistError error;
  assert_succeeds (cuhist_send (bench->engine, &request, &error), error);
}

static void
read_results (Bench *bench)
{
  const Workload *w = &bench->workload;
  Summary *summary = w->found;
  for (uint32_t frame = 0; frame < w->batch; frame++) {
    CuhistError error;
    CuhistResult *result = cuhist_receive (bench->engine, &error);
    assert_succeeds (result, error);
    for (uint32_t region = 0; region < w->n_regions; region++) {
      for (uint32_t c = 0; c < w->n_channels; c++, summary++) {
        for (uint32_t i = 0; i < N_STATISTICS; i++)
          summary->statistics[i] = cuhist_result_statistic (result, region, c, i);
        for (uint32_t i = 0; i < N_PERCENTILES; i++)
          summary->percentiles[i] = cuhist_result_answer (result, region, c * N_PERCENTILES + i);
        cuhist_result_counts (result, region, c, 0, w->bins, summary->counts);
      }
    }
    cuhist_result_free (result);
  }
}

static void
do_request (Bench *bench)
{
  send_request (bench);
  read_results (bench);
}

static void
do_jobs (Bench *bench)
{
  const Workload *w = &bench->workload;
  Summary *summary = w->found;
  for (uint32_t frame = 0; frame < w->batch; frame++) {
    const CuhistJob job = { bench->plan, next_frame (bench), w->regions, w->n_regions,
      .stream = bench->stream };
    CuhistError error;
    assert_succeeds (cuhist_submit (bench->engine, &job, &error), error);
    assert_succeeds (cuhist_wait (bench->engine, bench->tallies, false, &error), error);
    for (uint32_t region = 0; region < w->n_regions; region++) {
      const uint64_t *tallies = bench->tallies + region * cuhist_plan_n_tallies (bench->plan);
      for (uint32_t c = 0; c < w->n_channels; c++, summary++) {
        const CuhistStatistics s = cuhist_statistics (bench->plan, c, tallies);
        const double in_order[] = { s.min, s.max, s.mean, s.stddev, s.entropy };
        memcpy (summary->statistics, in_order, sizeof in_order);
        for (uint32_t i = 0; i < N_PERCENTILES; i++)
          summary->percentiles[i] =
              cuhist_percentile (bench->plan, c, tallies, summary_percents[i]);
        cuhist_counts (bench->plan, c, tallies, summary->counts);
      }
    }
  }
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
report (Bench *bench, const char *name, void (*step) (Bench *bench))
{
  double times[ROUNDS];
  step (bench);
  for (int i = 0; i < ROUNDS; i++) {
    const gint64 start = g_get_monotonic_time ();
    gint64 elapsed = 0, frames = 0;
    for (; elapsed < ROUND_MICROSECONDS; elapsed = g_get_monotonic_time () - start) {
      step (bench);
      frames += bench->workload.batch;
    }
    times[i] = (double) elapsed / (double) frames;
  }
  workload_check (&bench->workload, name);
  qsort (times, ROUNDS, sizeof *times, compare_times);
  printf (", \"%s\": %.2f", name, times[ROUNDS / 2]);
}

static void
report_requests (Bench *bench)
{
  const Workload *w = &bench->workload;
  CuhistQuestion questions[CUHIST_MAX_COMPONENTS * N_PERCENTILES];
  for (uint32_t i = 0; i < w->n_channels * N_PERCENTILES; i++)
    questions[i] = (CuhistQuestion){ sizeof *questions, CUHIST_QUESTION_PERCENTILE,
      i / N_PERCENTILES, summary_percents[i % N_PERCENTILES] };
  CuhistError error;
  CuhistPlan *plain = bench->plan;
  bench->plan =
      cuhist_plan_with_questions (plain, questions, w->n_channels * N_PERCENTILES, &error);
  assert_succeeds (bench->plan, error);
  cuhist_plan_unref (plain);
  bench->inputs = g_new (CuhistInput, w->batch);
  bench->regions = g_new (CuhistRegion, w->n_regions);
  for (uint32_t i = 0; i < w->n_regions; i++)
    bench->regions[i] = (CuhistRegion){ sizeof (CuhistRegion), w->regions[i] };

  report (bench, "wall", do_request);
  /* With one sent ahead, each step reads the answers of the step before. */
  send_request (bench);
  report (bench, "two-in-flight", do_request);
  read_results (bench);
  g_free (bench->inputs);
  g_free (bench->regions);
}

static void
report_jobs (Bench *bench)
{
  bench->tallies =
      g_new (uint64_t, bench->workload.n_regions * cuhist_plan_n_tallies (bench->plan));
  report (bench, "wall", do_jobs);
  g_free (bench->tallies);
}

static void
run_job (const char *name, bool with_requests)
{
  CuhistError error;
  Bench bench = { workload_new (name, true),
    cuhist_engine_new (&(CuhistEngineParams){ CUHIST_BACKEND_CUDA }, &error),
    .stream = device_stream_new () };
  assert_succeeds (bench.engine, error);
  const BenchFrame *frame = bench.workload.frame;
  bench.plan = bench_frame_plan (frame, bench.workload.bins);
  bench.ring_length = RING_BYTES / frame->size;
  g_assert (bench.ring_length > 0);
  bench.ring = device_new (bench.ring_length * frame->size, 0);
  for (uint32_t i = 0; i < bench.ring_length; i++)
    device_write (bench.ring + i * frame->size, frame->bytes, frame->size);

  printf ("{\"case\": \"%s\"", name);
  (with_requests ? report_requests : report_jobs) (&bench);
  printf ("}\n");
  fflush (stdout);
  cuhist_engine_free (bench.engine);
  cuhist_plan_unref (bench.plan);
  device_free (bench.ring);
  device_stream_free (bench.stream);
  workload_clear (&bench.workload);
}

int
main (int argc, char **argv)
{
  CuhistError error;
  if (!cuhist_cuda_probe (0, &error)) {
    fprintf (stderr, "%s\n", error.message);
    return 77;
  }
  for (int i = 2; i < argc; i++) {
    device_open ();
    run_job (argv[i], g_str_equal (argv[1], "requests"));
  }
  return 0;
}

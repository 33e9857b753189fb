/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each back end against the reference, on seeded random formats, frames, regions and bins. */

#include <math.h>

#include "device.h"
#include "reference.h"
#include "targets.h"

#define MOST_CHANNELS 5
#define MOST_EDGES 40
#define MOST_REGIONS 40
#define USUAL_WIDTH 260

typedef struct {
  Picture *picture;
  CuhistChannel channels[MOST_CHANNELS];
  double edges[MOST_CHANNELS][MOST_EDGES + 1];
  uint32_t n_channels;
  CuhistRect regions[MOST_REGIONS];
  CuhistJob job;
  size_t n_counts;
  uint64_t *expected;
} Trial;

static double
draw_sixteenths (GRand *rand, double from, double to)
{
  return floor (g_rand_double_range (rand, from, to) * 16) / 16;
}

static void
draw_bins (GRand *rand, const CuhistComponent *c, CuhistChannel *channel, double *edges)
{
  const double span = c->type == CUHIST_TYPE_FLOAT ? 16 : ldexp (1, c->depth);
  const double lowest = c->type == CUHIST_TYPE_UNSIGNED ? 0 : -span / 2;
  channel->lower = lowest;
  channel->upper = lowest + span;
  channel->bins = one_in (rand, 8) ? draw (rand, 1, CUHIST_MAX_BINS) : draw (rand, 1, 300);

  uint32_t style = draw (rand, 0, 3);
  if (style == 0) {
    channel->bins = (uint32_t) MIN (span, CUHIST_MAX_BINS);
  } else if (style == 1) {
    channel->lower = draw_sixteenths (rand, lowest - span / 8, lowest + span / 2);
    channel->upper = channel->lower + draw_sixteenths (rand, 1, span);
  } else if (style == 2) {
    channel->bins = draw (rand, 1, MOST_EDGES);
    channel->edges = edges;
    edges[0] = draw_sixteenths (rand, lowest - 2, lowest + span / 4);
    for (uint32_t i = 1; i <= channel->bins; i++)
      edges[i] = edges[i - 1] + draw_sixteenths (rand, 0.07, 0.1 + 2 * span / channel->bins);
  }
}

static CuhistRect
draw_region (GRand *rand, uint32_t width, uint32_t height)
{
  uint32_t multiple = one_in (rand, 3) ? 48 : 1;
  CuhistRect region;
  region.x = ((int32_t) draw (rand, 0, width + 8) - 6) / (int32_t) multiple * (int32_t) multiple;
  region.y = (int32_t) draw (rand, 0, height + 4) - 3;
  region.width = one_in (rand, 10)
      ? UINT32_MAX
      : draw (rand, 0, one_in (rand, 4) ? 5 : width) / multiple * multiple;
  region.height = draw (rand, 0, height + 2);
  return region;
}

typedef Picture *(*DrawPicture) (GRand *rand);

static Picture *
draw_any_picture (GRand *rand)
{
  const CuhistFormat format = draw_format (rand, false);
  const bool large = one_in (rand, 12);
  uint32_t width = draw (rand, 0, large ? 2500 : USUAL_WIDTH),
           height = draw (rand, 0, large ? 200 : 40);
  if (one_in (rand, 3))
    width = width / 48 * 48;
  return picture_new (rand, &format, width, height);
}

/* The CPU has a path of its own for these. */
static Picture *
draw_smooth_bytes (GRand *rand)
{
  CuhistFormat format;
  do
    format = draw_format (rand, false);
  while (format.components[0].depth != 8);
  const uint32_t width = draw (rand, 30, 400);
  return picture_new_smooth (rand, &format, width, draw (rand, 7, 70));
}

static void
draw_job (GRand *rand, Trial *trial)
{
  const CuhistFormat format = trial->picture->format;
  const uint32_t width = (uint32_t) trial->picture->frame.width,
                 height = trial->picture->frame.height;
  const bool large = width > USUAL_WIDTH;
  const bool in_order = g_rand_boolean (rand);
  trial->n_channels = in_order ? format.n_components : draw (rand, 1, MOST_CHANNELS);
  for (uint32_t i = 0; i < trial->n_channels; i++) {
    CuhistChannel *channel = &trial->channels[i];
    channel->component = in_order ? i : draw (rand, 0, format.n_components - 1);
    draw_bins (rand, &format.components[channel->component], channel, trial->edges[i]);
  }

  CuhistJob *job = &trial->job;
  job->plan = new_plan (&format, trial->channels, trial->n_channels);
  job->n_regions = 1;
  trial->regions[0] = (CuhistRect){ 0, 0, width, height };
  if (!one_in (rand, 3)) {
    job->regions = trial->regions;
    job->n_regions = draw (rand, 0, one_in (rand, 3) && !large ? MOST_REGIONS : 3);
    for (uint32_t i = 0; i < job->n_regions; i++)
      trial->regions[i] = draw_region (rand, width, height);
  }
  job->step_x = one_in (rand, 5) ? draw (rand, 2, 7) : 1;
  job->step_y = one_in (rand, 5) ? draw (rand, 2, 7) : 1;
  job->field =
      one_in (rand, 5) ? draw (rand, CUHIST_FIELD_TOP, CUHIST_FIELD_BOTTOM) : CUHIST_FIELD_BOTH;
}

static void
trial_start (Trial *trial, uint32_t seed, DrawPicture draw_picture, const Target *target)
{
  GRand *rand = g_rand_new_with_seed (seed);
  *trial = (Trial){ draw_picture (rand) };
  draw_job (rand, trial);
  if (target->backend == CUHIST_BACKEND_CUDA && !one_in (rand, 4))
    picture_move_to_device (trial->picture);
  trial->job.frame = trial->picture->frame;
  trial->job.algorithm = target->algorithm;
  g_rand_free (rand);

  trial->n_counts = trial->job.n_regions * cuhist_plan_n_counts (trial->job.plan);
  uint64_t *counts = trial->expected = g_new0 (uint64_t, trial->n_counts + 1);
  for (uint32_t region = 0; region < trial->job.n_regions; region++) {
    for (const CuhistChannel *c = trial->channels; c < trial->channels + trial->n_channels; c++) {
      reference_count (&trial->picture->samples[c->component],
          &trial->picture->format.components[c->component], c, &trial->job, &trial->regions[region],
          counts);
      counts += c->bins + CUHIST_N_OUTLIERS;
    }
  }
}

static void
trial_finish (Trial *trial, uint32_t seed, uint64_t *actual)
{
  if (memcmp (actual, trial->expected, trial->n_counts * sizeof *actual) != 0) {
    g_printerr ("with seed %u:\n", seed);
    assert_same_counts (actual, trial->expected, trial->n_counts);
  }
  g_free (actual);
  g_free (trial->expected);
  cuhist_plan_unref (trial->job.plan);
  picture_free (trial->picture);
}

static void
check_on_host (CuhistEngine *engine, const Target *target, DrawPicture draw_picture)
{
  for (uint32_t seed = 0; seed < test_rounds (600); seed++) {
    Trial trial;
    trial_start (&trial, seed, draw_picture, target);
    trial_finish (&trial, seed, run_for_counts (engine, target, trial.job));
  }
}

static void
test_counts_on_host (CuhistEngine *engine, const Target *target)
{
  check_on_host (engine, target, draw_any_picture);
}

static void
test_smooth_bytes (CuhistEngine *engine, const Target *target)
{
  check_on_host (engine, target, draw_smooth_bytes);
}

/* The seed's bits choose the width, accumulation, and whose scratch is used. */
static void
test_counts_on_device (CuhistEngine *engine, const Target *target)
{
  void *stream = device_stream_new ();
  for (uint32_t seed = 1000; seed < 1000 + test_rounds (200); seed++) {
    Trial trial;
    trial_start (&trial, seed, draw_any_picture, target);
    CuhistDeviceCounts output = { .bits = seed & 1 ? 64 : 32, .accumulate = seed & 2 };
    const size_t size = trial.n_counts * output.bits / 8;
    output.counts = device_new (size, 1);
    output.clear = device_new (size, 1);

    CuhistError error;
    trial.job.stream = stream;
    if (seed & 4) {
      assert_succeeds (
          cuhist_scratch_size (engine, &trial.job, &output, &trial.job.scratch_size, &error),
          error);
      trial.job.scratch = device_new (trial.job.scratch_size, 0xee);
    }
    assert_succeeds (cuhist_submit_to_device (engine, &trial.job, &output, &error), error);

    g_autofree void *raw = g_malloc (size + 1);
    uint64_t *counts = g_new (uint64_t, trial.n_counts + 1);
    const uint64_t before =
        output.accumulate ? UINT64_C (0x0101010101010101) >> (64 - output.bits) : 0;
    device_read (raw, output.counts, size);
    for (size_t i = 0; i < trial.n_counts; i++)
      counts[i] = (output.bits == 64 ? ((uint64_t *) raw)[i] : ((uint32_t *) raw)[i]) - before;
    device_read (raw, output.clear, size);
    g_autofree void *zeros = g_malloc0 (size + 1);
    g_assert_cmpmem (raw, size, zeros, size);

    device_free (output.counts);
    device_free (output.clear);
    if (trial.job.scratch)
      device_free (trial.job.scratch);
    trial_finish (&trial, seed, counts);
  }
  device_stream_free (stream);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("counts-on-host", test_counts_on_host);
  add_for_each_target ("smooth-bytes", test_smooth_bytes);
  add_for_cuda_targets ("counts-on-device", test_counts_on_device);
  return g_test_run ();
}

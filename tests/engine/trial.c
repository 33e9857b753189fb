/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs requests and checks them. The twin shows that back ends agree exactly, and says which way
 * conversions rounded where the formula allows either. */

#include "trial.h"

#include <math.h>

#include "device.h"
#include "figure.h"
#include "selection.h"

#define SEEDS_PER_TARGET 10000

Round *
round_new (CuhistEngine *engine, const Target *target, uint32_t number)
{
  const uint32_t kind = target->small_gpu ? 8
      : target->n_threads                 ? 4 + target->n_threads
                                          : target->algorithm,
                 seed = kind * SEEDS_PER_TARGET + number;
  Round *round = g_new (Round, 1);
  *round = (Round){ engine, cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL),
    target, seed, g_rand_new_with_seed (seed),
    .pictures = g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free),
    .blocks = g_ptr_array_new_with_free_func (g_free) };
  for (int i = 0; i < N_TRACKS; i++)
    round->tracks[i] =
        (Track){ cuhist_history_new (engine, NULL), cuhist_history_new (round->twin, NULL) };
  for (int i = 0; i < MOST_SUMMED_REGIONS * CUHIST_MAX_CHANNELS; i++)
    round->summed[i / CUHIST_MAX_CHANNELS][i % CUHIST_MAX_CHANNELS] = values_new ();
  return round;
}

void
round_free (Round *round)
{
  for (int i = 0; i < MOST_SUMMED_REGIONS * CUHIST_MAX_CHANNELS; i++)
    g_array_unref (round->summed[i / CUHIST_MAX_CHANNELS][i % CUHIST_MAX_CHANNELS]);
  for (int i = 0; i < N_TRACKS; i++) {
    cuhist_history_free (round->tracks[i].history);
    cuhist_history_free (round->tracks[i].twin_history);
  }
  cuhist_engine_free (round->twin);
  survey_free (round->survey);
  figures_free ();
  g_ptr_array_unref (round->pictures);
  g_ptr_array_unref (round->blocks);
  g_rand_free (round->rand);
  g_free (round);
}

CuhistRegion *
round_regions (Round *round, uint32_t n)
{
  CuhistRegion *regions = g_new (CuhistRegion, n + 1);
  for (uint32_t i = 0; i <= n; i++)
    regions[i] = (CuhistRegion){ sizeof *regions };
  g_ptr_array_add (round->blocks, regions);
  return regions;
}

void
track_reset (Track *track)
{
  cuhist_history_reset (track->history);
  cuhist_history_reset (track->twin_history);
  track->last = NULL;
}

Shot *
trial_add (Round *round, Trial *trial, Picture *picture, bool on_device)
{
  g_assert_cmpuint (trial->request.n_inputs, <, MOST_SHOTS);
  Shot *shot = &trial->shots[trial->request.n_inputs++];
  *shot = (Shot){ { sizeof (CuhistInput) }, .picture = picture, .on_host = picture->frame };
  if (on_device && round->target->backend == CUHIST_BACKEND_CUDA)
    picture_move_to_device (picture);
  shot->input.frame = picture->frame;
  g_ptr_array_add (round->pictures, picture);
  return shot;
}

static uint32_t
n_regions_of (const Shot *shot)
{
  return shot->input.regions ? shot->input.n_regions : 1;
}

static CuhistRegion
region_of (const Shot *shot, uint32_t index)
{
  return shot->input.regions
      ? shot->input.regions[index]
      : (CuhistRegion){ sizeof (CuhistRegion), { 0, 0, UINT32_MAX, UINT32_MAX } };
}

/* The twin has each shot alone, so it owes nothing to batches. */
static void
run_on_twin (Round *round, const Trial *trial, Shot *shot)
{
  CuhistRegion *regions = round_regions (round, n_regions_of (shot));
  for (uint32_t i = 0; i < n_regions_of (shot); i++) {
    regions[i] = region_of (shot, i);
    regions[i].tallied_channels = 0;
    for (uint32_t c = 0; c < round->survey->n_channels; c++)
      regions[i].tallied_channels |= (uint32_t) may_round_either_way (round->survey, c) << c;
  }
  const CuhistInput input = { sizeof input, shot->on_host, regions, n_regions_of (shot),
    shot->input.field, shot->track ? shot->track->twin_history : NULL };
  const CuhistRequest request = { sizeof request, round->survey->plan, &input, 1,
    CUHIST_ANSWER_STATISTICS, trial->request.step_x, trial->request.step_y };
  CuhistError error;
  assert_succeeds (cuhist_send (round->twin, &request, &error), error);
  assert_succeeds (shot->twin_result = cuhist_receive (round->twin, &error), error);
}

static void
follow_track (Shot *shot)
{
  const Picture *last = shot->track->last;
  if (last && last->frame.width == shot->on_host.width &&
      last->frame.height == shot->on_host.height)
    shot->previous = last;
  shot->track->last = shot->picture;
  shot->input.history = shot->track->history;
}

void
trial_send (Round *round, Trial *trial)
{
  /* The structures may go once they are sent, so they do. */
  CuhistRequest *request = &trial->request;
  g_autofree CuhistInput *inputs = g_new (CuhistInput, request->n_inputs);
  for (uint32_t i = 0; i < request->n_inputs; i++) {
    if (trial->shots[i].track)
      follow_track (&trial->shots[i]);
    inputs[i] = trial->shots[i].input;
  }
  request->size = sizeof *request;
  request->plan = round->survey->plan;
  request->inputs = inputs;
  request->algorithm = round->target->algorithm;

  CuhistError error;
  if (trial->own_scratch && round->target->backend == CUHIST_BACKEND_CUDA) {
    assert_succeeds (
        cuhist_request_scratch_size (round->engine, request, &request->scratch_size, &error),
        error);
    request->scratch = device_new (request->scratch_size, 0xa5);
  }
  assert_succeeds (cuhist_send (round->engine, request, &error), error);
  memset (inputs, 0xa5, request->n_inputs * sizeof *inputs);
  request->inputs = NULL;
}

static uint32_t
with_default (uint32_t answers)
{
  return answers ? answers : CUHIST_ANSWER_STATISTICS | CUHIST_ANSWER_COUNTS;
}

static void
check_thumbnail (const Round *round, const Shot *shot, const Selection *selection,
    const CuhistResult *result, uint32_t index)
{
  const CuhistRegion region = region_of (shot, index);
  g_autoptr (GArray) lows = values_new (), highs = values_new ();
  select_cells (round->survey, &region, selection, lows, highs);
  g_autofree float *means = g_new (float, lows->len), *twins = g_new (float, lows->len);
  g_assert_cmpint (cuhist_result_thumbnail (result, index, means), ==, lows->len > 0);
  g_assert_cmpint (cuhist_result_thumbnail (shot->twin_result, index, twins), ==, lows->len > 0);
  for (guint i = 0; i < lows->len; i++) {
    const float low = (float) g_array_index (lows, double, i),
                high = (float) g_array_index (highs, double, i);
    if (isnan (low) ? !isnan (means[i])
                    : !(means[i] >= low && means[i] <= high && means[i] == twins[i]))
      g_error ("seed %u, region %u: cell %u is %g, and the CPU's %g, not %g to %g", round->seed,
          index, i, means[i], twins[i], low, high);
  }
}

static void
check_swatches (const Round *round, const Shot *shot, const Selection *selection,
    const CuhistResult *result, uint32_t index)
{
  const CuhistRegion region = region_of (shot, index);
  g_autoptr (GArray) lows = values_new (), highs = values_new ();
  if (region.swatch_columns > 0)
    select_swatches (round->survey, &region, selection, lows, highs);
  const uint32_t *swatches = cuhist_result_swatches (result, index),
                 *twins = cuhist_result_swatches (shot->twin_result, index);
  g_assert_cmpint (swatches != NULL, ==, lows->len > 0);
  g_assert_cmpmem (
      swatches, lows->len / 3 * sizeof *swatches, twins, lows->len / 3 * sizeof *twins);
  for (guint i = 0; swatches && i < lows->len; i++) {
    const uint32_t code = swatches[i / 3] >> i % 3 * 10 & (i % 3 < 2 ? 1023 : UINT32_MAX);
    if (isnan (g_array_index (lows, double, i))
            ? swatches[i / 3] != CUHIST_NO_SWATCH
            : code < g_array_index (lows, double, i) || code > g_array_index (highs, double, i))
      g_error ("seed %u, region %u: colour %u of swatch %u is %u, not %g to %g", round->seed, index,
          i % 3, i / 3, code, g_array_index (lows, double, i), g_array_index (highs, double, i));
  }
}

static void
check_region (
    Round *round, const Trial *trial, const Shot *shot, const CuhistResult *result, uint32_t index)
{
  const CuhistRegion region = region_of (shot, index);
  const Selection selection = { shot->picture, shot->previous, region.rect, shot->input.field,
    trial->request.step_x, trial->request.step_y, region.shape };
  check_thumbnail (round, shot, &selection, result, index);
  check_swatches (round, shot, &selection, result, index);
  for (uint32_t c = 0; c < round->survey->n_channels; c++) {
    g_autoptr (GArray) values = values_new (), highs = values_new ();
    if (!(region.skipped_channels >> c & 1))
      select_samples (round->survey, c, &selection, values, highs);
    Subject subject = { round->survey, shot->twin_result, index, c,
      with_default (trial->request.answers) |
          (region.tallied_channels >> c & 1 ? CUHIST_ANSWER_TALLIES : 0),
      round->seed };
    if (may_round_either_way (round->survey, c))
      oracle_settle (&subject, values, highs);
    subject.result = result;
    oracle_check (&subject, values);
    oracle_check_identical (&subject, shot->twin_result);
    if ((shot->input.sum || shot->host_sum) && index < MOST_SUMMED_REGIONS)
      g_array_append_vals (round->summed[index][c], values->data, values->len);
  }
}

void
trial_check (Round *round, Trial *trial)
{
  for (Shot *shot = trial->shots; shot < trial->shots + trial->request.n_inputs; shot++) {
    CuhistError error;
    CuhistResult *result = cuhist_receive (round->engine, &error);
    assert_succeeds (result, error);
    run_on_twin (round, trial, shot);
    g_assert_cmpuint (cuhist_result_n_regions (result), ==, n_regions_of (shot));
    for (uint32_t i = 0; i < n_regions_of (shot); i++)
      check_region (round, trial, shot, result, i);
    if (shot->host_sum)
      assert_succeeds (cuhist_sum_add (shot->host_sum, result, &error), error);
    cuhist_result_free (result);
    cuhist_result_free (shot->twin_result);
  }
  if (trial->request.scratch)
    device_free (trial->request.scratch);
}

void
round_check_sum (
    Round *round, CuhistSum *sum, uint32_t n_channels, uint32_t n_regions, uint32_t answers)
{
  CuhistError error;
  CuhistResult *result = cuhist_sum_take (sum, round->survey->plan, answers, &error);
  assert_succeeds (result, error);
  g_assert_cmpuint (cuhist_result_n_regions (result), ==, n_regions);
  for (uint32_t region = 0; region < MOST_SUMMED_REGIONS; region++) {
    for (uint32_t c = 0; c < round->survey->n_channels; c++) {
      GArray *values = round->summed[region][c];
      if (region < n_regions && c < n_channels)
        oracle_check (
            &(Subject){ round->survey, result, region, c, with_default (answers), round->seed },
            values);
      else
        g_assert_cmpuint (cuhist_result_samples (result, region, c), ==, 0);
      g_array_set_size (values, 0);
    }
  }
  cuhist_result_free (result);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks each channel's source and bins, and lays out the tallies and counts. */

#include "plan.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/common.h"
#include "edges.h"
#include "format.h"

static bool
check_edges (const CuhistChannel *wanted, const char *name, CuhistError *error)
{
  if (wanted->bins < 1 || wanted->bins > CUHIST_MAX_BINS)
    return INVALID (error, "channel %s: edges has %llu values: must have 2 to %d", name,
        wanted->bins + 1ull, CUHIST_MAX_BINS + 1);
  for (uint32_t i = 0; i <= wanted->bins; i++) {
    if (!isfinite (wanted->edges[i]) || (i > 0 && wanted->edges[i] <= wanted->edges[i - 1]))
      return INVALID (error, "channel %s: edges[%u]=%g: edges must be finite and rising", name, i,
          wanted->edges[i]);
  }
  return true;
}

/* Replaces the defaults in @wanted. */
static bool
resolve_even_bins (const CuhistChannelInfo *info, bool is_float, CuhistChannel *wanted,
    const char *name, CuhistError *error)
{
  if (wanted->lower == 0 && wanted->upper == 0 && !is_float) {
    wanted->lower = info->first_code;
    wanted->upper = wanted->lower + (info->codes ? info->codes : ldexp (1, (int) info->depth));
  }
  if (!isfinite (wanted->lower) || !isfinite (wanted->upper) || wanted->lower >= wanted->upper)
    return INVALID (error, "channel %s: lower=%g, upper=%g: must be finite, with lower below upper",
        name, wanted->lower, wanted->upper);
  if (wanted->bins > CUHIST_MAX_BINS)
    return INVALID (
        error, "channel %s: bins=%u: must be at most %d", name, wanted->bins, CUHIST_MAX_BINS);
  if (wanted->bins > 0)
    return true;

  if (is_float)
    return INVALID (error, "channel %s: bins=0: floats need 1 to %d bins", name, CUHIST_MAX_BINS);
  double codes = ceil (wanted->upper) - ceil (wanted->lower);
  if (codes < 1 || codes > CUHIST_MAX_BINS)
    return INVALID (error,
        "channel %s: bins=0 with lower=%g, upper=%g: the range must hold 1 to %d codes", name,
        wanted->lower, wanted->upper, CUHIST_MAX_BINS);
  wanted->lower = ceil (wanted->lower);
  wanted->upper = ceil (wanted->upper);
  wanted->bins = (uint32_t) codes;
  return true;
}

static bool
resolve_channel (const CuhistFormat *format, CuhistChannel *wanted, const char *name,
    PlanChannel *channel, CuhistError *error)
{
  if (wanted->source == CUHIST_SOURCE_JOINT)
    return CHECK_STILL_RESERVED (wanted, CuhistChannel, error) &&
        cuhist_resolve_joint (format, wanted, name, channel, error);
  if (!CHECK_RESERVED (wanted, CuhistChannel, error))
    return false;
  const char *fault = cuhist_resolve_source (format, wanted, channel);
  if (fault)
    return INVALID (error, "channel %s: %s", name, fault);
  const bool is_float = format->components[channel->component].type == CUHIST_TYPE_FLOAT;
  return wanted->edges ? check_edges (wanted, name, error)
                       : resolve_even_bins (&channel->info, is_float, wanted, name, error);
}

static bool
add_channel (CuhistPlan *plan, CuhistChannel *wanted, CuhistError *error)
{
  char number[12];
  snprintf (number, sizeof number, "%u", plan->n_channels);
  const char *name = wanted->name ? wanted->name : number;
  PlanChannel *channel = &plan->channels[plan->n_channels];
  CuhistChannelInfo *info = &channel->info;
  channel->index = plan->n_channels++;
  if (!resolve_channel (&plan->format, wanted, name, channel, error))
    return false;

  info->bins = wanted->bins;
  info->tally_offset = plan->n_tallies;
  info->count_offset = plan->n_counts;
  channel->n_tallies = info->codes ? info->codes : info->bins + CUHIST_N_OUTLIERS;
  channel->edge_offset = plan->n_edges;
  plan->n_tallies += channel->n_tallies;
  plan->n_counts += info->bins + CUHIST_N_OUTLIERS;
  plan->n_edges += info->bins + 1;
  return true;
}

static void
lay_out_bins (CuhistPlan *plan, const CuhistChannel *wanted, PlanChannel *channel)
{
  CuhistChannelInfo *info = &channel->info;
  double *edges = plan->edges + channel->edge_offset;
  info->edges = edges;
  if (wanted->edges)
    memcpy (edges, wanted->edges, (info->bins + 1) * sizeof *edges);
  else
    cuhist_even_edges (wanted->lower, wanted->upper, info->bins, edges);

  channel->one_bin_per_tally = true;
  for (uint32_t i = 0; i < channel->n_tallies; i++) {
    uint32_t bin = info->codes ? find_bin (edges, info->bins, (double) info->first_code + i) : i;
    plan->count_of_tally[info->tally_offset + i] = (uint32_t) info->count_offset + bin;
    channel->one_bin_per_tally &= bin == i;
  }
}

static bool
prepare_formulas (CuhistPlan *plan, CuhistError *error)
{
  if (!cuhist_format_lacks_color (&plan->format))
    plan->matrix = cuhist_format_matrix (&plan->format);
  for (PlanChannel *c = plan->channels; c < plan->channels + plan->n_channels; c++) {
    if (c->axes && !cuhist_plan_add_joint (plan, c, error))
      return false;
    if (c->axes && c->axes->gamut.range)
      plan->gamut = c->axes->gamut;
    if (c->kind == PASS_UNCLIPPED)
      plan->clipping = cuhist_format_clipping (&plan->format, c->info.codes);
    if (c->kind == PASS_GAMUT)
      plan->gamut = cuhist_format_gamut (&plan->format);
    if (c->kind == PASS_HLG && !plan->hlg && !cuhist_plan_hlg_tables (plan, error))
      return false;
  }
  return true;
}

static bool
build (CuhistPlan *plan, const CuhistChannel *channels, uint32_t n_channels, CuhistError *error)
{
  if (n_channels < 1 || n_channels > CUHIST_MAX_CHANNELS)
    return INVALID (error, "%u channels: must be 1 to %d", n_channels, CUHIST_MAX_CHANNELS);
  if (!cuhist_format_resolve (&plan->format, error))
    return false;

  CuhistChannel wanted[CUHIST_MAX_CHANNELS];
  for (uint32_t i = 0; i < n_channels; i++) {
    wanted[i] = channels[i];
    if (!add_channel (plan, &wanted[i], error))
      return false;
  }

  plan->edges = cuhist_allocate (plan->n_edges * sizeof *plan->edges, error);
  plan->count_of_tally = cuhist_allocate (plan->n_tallies * sizeof *plan->count_of_tally, error);
  if (!plan->edges || !plan->count_of_tally)
    return false;
  for (uint32_t i = 0; i < n_channels; i++)
    lay_out_bins (plan, &wanted[i], &plan->channels[i]);
  if (!prepare_formulas (plan, error))
    return false;
  cuhist_plan_passes (plan);
  return cuhist_plan_reductions (plan, NULL, 0, error);
}

static CuhistPlan *
new_empty_plan (CuhistError *error)
{
  static atomic_uint_fast64_t n_plans;
  CuhistPlan *plan = cuhist_allocate (sizeof *plan, error);
  if (!plan)
    return NULL;
  atomic_init (&plan->references, 1);
  plan->serial = atomic_fetch_add (&n_plans, 1) + 1;
  return plan;
}

CuhistPlan *
cuhist_plan_new (const CuhistFormat *format, const CuhistChannel *channels, uint32_t n_channels,
    CuhistError *error)
{
  CuhistPlan *plan = new_empty_plan (error);
  if (!plan)
    return NULL;
  plan->format = *format;
  if (build (plan, channels, n_channels, error))
    return plan;
  cuhist_plan_unref (plan);
  return NULL;
}

static void *
duplicate (const void *data, size_t size, CuhistError *error)
{
  void *copy = cuhist_allocate (size, error);
  return copy ? memcpy (copy, data, size) : NULL;
}

static bool
copy_channels (CuhistPlan *copy, const CuhistPlan *plan, CuhistError *error)
{
  copy->format = plan->format;
  copy->n_channels = plan->n_channels;
  copy->n_tallies = plan->n_tallies;
  copy->n_counts = plan->n_counts;
  copy->n_edges = plan->n_edges;
  copy->edges = duplicate (plan->edges, plan->n_edges * sizeof *plan->edges, error);
  copy->count_of_tally =
      duplicate (plan->count_of_tally, plan->n_tallies * sizeof *plan->count_of_tally, error);
  if (!copy->edges || !copy->count_of_tally)
    return false;
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    copy->channels[i] = plan->channels[i];
    copy->channels[i].info.edges = copy->edges + plan->channels[i].edge_offset;
    if (copy->channels[i].axes)
      cuhist_plan_ref (copy->channels[i].axes);
  }
  if (!prepare_formulas (copy, error))
    return false;
  cuhist_plan_passes (copy);
  return true;
}

CuhistPlan *
cuhist_plan_with_questions (const CuhistPlan *plan, const CuhistQuestion *questions,
    uint32_t n_questions, CuhistError *error)
{
  CuhistPlan *copy = new_empty_plan (error);
  if (!copy)
    return NULL;
  if (copy_channels (copy, plan, error) &&
      cuhist_plan_reductions (copy, questions, n_questions, error))
    return copy;
  cuhist_plan_unref (copy);
  return NULL;
}

CuhistPlan *
cuhist_plan_ref (CuhistPlan *plan)
{
  atomic_fetch_add (&plan->references, 1);
  return plan;
}

void
cuhist_plan_unref (CuhistPlan *plan) /* NOLINT(misc-no-recursion): axes have no axes */
{
  if (!plan || atomic_fetch_sub (&plan->references, 1) > 1)
    return;
  for (uint32_t i = 0; i < plan->n_channels; i++)
    cuhist_plan_unref (plan->channels[i].axes);
  free (plan->joints.data);
  free (plan->hlg);
  free (plan->edges);
  free (plan->count_of_tally);
  free (plan->recipe.data);
  free (plan->questions);
  free (plan);
}

const CuhistChannelInfo *
cuhist_plan_channel (const CuhistPlan *plan, uint32_t channel)
{
  return channel < plan->n_channels ? &plan->channels[channel].info : NULL;
}

size_t
cuhist_plan_n_tallies (const CuhistPlan *plan)
{
  return plan->n_tallies;
}

size_t
cuhist_plan_n_counts (const CuhistPlan *plan)
{
  return plan->n_counts;
}

bool
cuhist_resolve_answers (uint32_t *answers, CuhistError *error)
{
  const uint32_t usual = CUHIST_ANSWER_STATISTICS | CUHIST_ANSWER_COUNTS;
  if (*answers & ~(usual | CUHIST_ANSWER_TALLIES))
    return INVALID (error, "answers=%u: must be CUHIST_ANSWER_ bits", *answers);
  *answers = *answers ? *answers : usual;
  return true;
}

uint32_t
cuhist_regions_that_fit (const CuhistPlan *plan, uint32_t n_channels, const uint32_t *widths)
{
  uint32_t most = CUHIST_MAX_REGIONS;
  for (int nameless = 0; nameless < 2; nameless++) {
    uint32_t n = 0, widest = 1;
    for (uint32_t i = 0; i < n_channels; i++) {
      if (plan->channels[i].is_nameless == nameless) {
        n++;
        widest = MAX (widest, widths[i]);
      }
    }
    most = MIN (most, CUHIST_MAX_COUNTERS / (MAX (n, 1) * widest));
  }
  return most;
}

uint32_t
cuhist_plan_max_regions_for (const CuhistPlan *plan, uint32_t answers)
{
  if (!cuhist_resolve_answers (&answers, NULL))
    return 0;
  uint32_t widths[CUHIST_MAX_CHANNELS] = { 0 };
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    const CuhistChannelInfo *info = &plan->channels[i].info;
    if (answers & CUHIST_ANSWER_TALLIES)
      widths[i] = MAX (info->bins, info->codes);
    else if (answers & CUHIST_ANSWER_COUNTS)
      widths[i] = info->bins;
  }
  return cuhist_regions_that_fit (plan, plan->n_channels, widths);
}

uint32_t
cuhist_plan_max_regions (const CuhistPlan *plan)
{
  return cuhist_plan_max_regions_for (plan, CUHIST_ANSWER_TALLIES);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks each channel's source and bins, and lays out the tallies and counts. */

#include "plan.h"

#include <stdio.h>
#include <stdlib.h>

#include "common.h"
#include "edges.h"
#include "format.h"

static const char *
resolve_source (const CuhistFormat *format, const CuhistChannel *wanted, PlanChannel *channel)
{
  CuhistChannelInfo *info = &channel->info;
  CuhistSource source = channel->source = wanted->source;
  bool is_rgb = format->model == CUHIST_MODEL_RGB;
  if ((unsigned) source > CUHIST_SOURCE_DIFFERENCE)
    return "source must be a CuhistSource";

  if (source == CUHIST_SOURCE_STORED || (source == CUHIST_SOURCE_DIFFERENCE && !is_rgb)) {
    if (wanted->component >= format->n_components)
      return "the format has no such component";
    const CuhistComponent *component = &format->components[wanted->component];
    if (source == CUHIST_SOURCE_DIFFERENCE && !has_codes (component))
      return "differences need integers of up to 16 bits";
    channel->component = wanted->component;
    info->depth = component->depth;
    info->codes = has_codes (component) ? 1u << info->depth : 0;
    if (source == CUHIST_SOURCE_STORED && component->type == CUHIST_TYPE_SIGNED)
      info->first_code = (int32_t) - ((int64_t) 1 << (info->depth - 1));
    return NULL;
  }

  const char *lack = cuhist_format_lacks_color (format);
  if (lack)
    return lack;
  if (!is_rgb && source >= CUHIST_SOURCE_LUMA && source <= CUHIST_SOURCE_CR)
    return "YUV is derived only from RGB";
  bool walks_chroma = source >= CUHIST_SOURCE_SATURATION && source <= CUHIST_SOURCE_UV;
  channel->component = walks_chroma ? 1 : 0;
  info->depth = source == CUHIST_SOURCE_HUE ? 9
      : source == CUHIST_SOURCE_UV          ? 16
                                            : cuhist_format_matrix (format).depth;
  info->codes = source == CUHIST_SOURCE_HUE ? HUE_CODES : 1u << info->depth;
  return NULL;
}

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
add_channel (CuhistPlan *plan, CuhistChannel *wanted, CuhistError *error)
{
  char number[12];
  snprintf (number, sizeof number, "%u", plan->n_channels);
  const char *name = wanted->name ? wanted->name : number;
  PlanChannel *channel = &plan->channels[plan->n_channels++];
  CuhistChannelInfo *info = &channel->info;

  const char *fault = resolve_source (&plan->format, wanted, channel);
  if (fault)
    return INVALID (error, "channel %s: %s", name, fault);
  bool is_float = plan->format.components[channel->component].type == CUHIST_TYPE_FLOAT;
  if (wanted->edges ? !check_edges (wanted, name, error)
                    : !resolve_even_bins (info, is_float, wanted, name, error))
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
build (CuhistPlan *plan, const CuhistChannel *channels, uint32_t n_channels, CuhistError *error)
{
  if (n_channels < 1 || n_channels > CUHIST_MAX_CHANNELS)
    return INVALID (error, "%u channels: must be 1 to %d", n_channels, CUHIST_MAX_CHANNELS);
  if (!cuhist_format_resolve (&plan->format, error))
    return false;

  CuhistChannel wanted[CUHIST_MAX_CHANNELS];
  uint32_t widest = 1;
  for (uint32_t i = 0; i < n_channels; i++) {
    wanted[i] = channels[i];
    if (!add_channel (plan, &wanted[i], error))
      return false;
    widest = MAX (widest, MAX (plan->channels[i].info.bins, plan->channels[i].info.codes));
  }
  plan->max_regions = MIN (CUHIST_MAX_REGIONS, CUHIST_MAX_COUNTERS / (n_channels * widest));

  plan->edges = cuhist_allocate (plan->n_edges * sizeof *plan->edges, error);
  plan->count_of_tally = cuhist_allocate (plan->n_tallies * sizeof *plan->count_of_tally, error);
  if (!plan->edges || !plan->count_of_tally)
    return false;
  for (uint32_t i = 0; i < n_channels; i++)
    lay_out_bins (plan, &wanted[i], &plan->channels[i]);
  if (!cuhist_format_lacks_color (&plan->format))
    plan->matrix = cuhist_format_matrix (&plan->format);
  cuhist_plan_passes (plan);
  return true;
}

CuhistPlan *
cuhist_plan_new (const CuhistFormat *format, const CuhistChannel *channels, uint32_t n_channels,
    CuhistError *error)
{
  CuhistPlan *plan = cuhist_allocate (sizeof *plan, error);
  if (!plan)
    return NULL;
  atomic_init (&plan->references, 1);
  plan->format = *format;
  if (build (plan, channels, n_channels, error))
    return plan;
  cuhist_plan_unref (plan);
  return NULL;
}

CuhistPlan *
cuhist_plan_ref (CuhistPlan *plan)
{
  atomic_fetch_add (&plan->references, 1);
  return plan;
}

void
cuhist_plan_unref (CuhistPlan *plan)
{
  if (!plan || atomic_fetch_sub (&plan->references, 1) > 1)
    return;
  free (plan->edges);
  free (plan->count_of_tally);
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

uint32_t
cuhist_plan_max_regions (const CuhistPlan *plan)
{
  return plan->max_regions;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The life of a sum. Back ends add to their own, where they count. */

#include <stdlib.h>

#include "engine.h"
#include "reduce/host.h"

CuhistSum *
cuhist_sum_new (CuhistEngine *engine, const CuhistPlan *plan, uint32_t n_channels,
    uint32_t n_regions, CuhistError *error)
{
  if (n_channels < 1 || n_channels > plan->n_channels) {
    cuhist_set_error (error, CUHIST_ERROR_INVALID, "n_channels=%u: must be 1 to the plan's %u",
        n_channels, plan->n_channels);
    return NULL;
  }
  CuhistSum wanted = { engine, .n_channels = n_channels, .n_regions = n_regions };
  uint32_t widths[CUHIST_MAX_CHANNELS];
  for (uint32_t i = 0; i < n_channels; i++) {
    wanted.sizes[i] = plan->channels[i].n_tallies;
    wanted.region_tallies += wanted.sizes[i];
    widths[i] = MIN (wanted.sizes[i], CUHIST_MAX_BINS);
  }
  const uint32_t most = cuhist_regions_that_fit (plan, n_channels, widths);
  if (n_regions > most) {
    cuhist_set_error (error, CUHIST_ERROR_INVALID,
        "%u regions: at most %u fit the limits of %d regions and of %d for regions x channels x "
        "codes",
        n_regions, most, CUHIST_MAX_REGIONS, CUHIST_MAX_COUNTERS);
    return NULL;
  }
  CuhistSum *sum = cuhist_allocate (sizeof *sum, error);
  if (sum)
    *sum = wanted;
  return sum;
}

void
cuhist_sum_free (CuhistSum *sum)
{
  if (!sum)
    return;
  cuhist_engine_release (sum->engine, &sum->storage);
  free (sum);
}

static bool
check_has_tallies (const CuhistSum *sum, const CuhistResult *result, CuhistError *error)
{
  for (uint32_t region = 0; region < MIN (sum->n_regions, result->n_regions); region++) {
    for (uint32_t channel = 0; channel < sum->n_channels; channel++) {
      if (!cuhist_result_tallies (result, region, channel, NULL))
        return INVALID (
            error, "the result lacks the tallies of channel %u in region %u", channel, region);
    }
  }
  return true;
}

bool
cuhist_sum_add (CuhistSum *sum, const CuhistResult *result, CuhistError *error)
{
  if (sum->engine)
    return INVALID (error, "only a sum with no engine takes results");
  if (!sum_fits (sum, result->plan, error) || !check_has_tallies (sum, result, error) ||
      !cuhist_sum_open_on_host (sum, error))
    return false;
  for (uint32_t region = 0; region < MIN (sum->n_regions, result->n_regions); region++) {
    for (uint32_t channel = 0; channel < sum->n_channels; channel++) {
      const Record record = cuhist_result_record (result, region, channel);
      cuhist_record_add_tallies (&record, sum_table (sum, result->plan, region, channel));
    }
  }
  return true;
}

/* @spare has room for one region's tallies, if they must be downloaded. */
static bool
reduce_region (const CuhistSum *sum, uint32_t region, uint32_t answers, uint64_t *spare,
    CuhistResult *result, CuhistError *error)
{
  uint64_t *tallies = sum_table (sum, result->plan, region, 0);
  if (tallies && spare) {
    Backend *backend = sum->engine->backend;
    if (!backend->calls->download (
            backend, spare, (uintptr_t) tallies, sum->region_tallies * sizeof *spare, error))
      return false;
    tallies = spare;
  }
  for (uint32_t i = 0; i < result->plan->n_channels; i++) {
    uint64_t *table =
        tallies && i < sum->n_channels ? tallies + result->plan->reductions[i].tally_offset : NULL;
    if (!cuhist_reduce (result, region, i, answers, table, error))
      return false;
  }
  return true;
}

static bool
check_can_take (const CuhistSum *sum, const CuhistPlan *plan, CuhistError *error)
{
  if (sum->engine && sum->engine->n_flights > 0)
    return INVALID (error, "a sum cannot be taken while its engine has requests in flight");
  return sum_fits (sum, plan, error);
}

CuhistResult *
cuhist_sum_take (CuhistSum *sum, CuhistPlan *plan, uint32_t answers, CuhistError *error)
{
  if (!cuhist_resolve_answers (&answers, error) || !check_can_take (sum, plan, error))
    return NULL;
  const bool on_device = sum->engine && sum->engine->backend->calls->download;
  uint64_t *spare = on_device ? cuhist_allocate (sum->region_tallies * sizeof *spare, error) : NULL;
  CuhistResult *result = cuhist_result_new (plan, sum->n_regions, true, 0, error);
  bool reduced = result && (spare || !on_device);
  for (uint32_t region = 0; reduced && region < sum->n_regions; region++)
    reduced = reduce_region (sum, region, answers, spare, result, error);
  free (spare);
  sum->stale = on_device;
  if (!on_device)
    cuhist_engine_release (sum->engine, &sum->storage);
  if (reduced)
    return result;
  cuhist_result_free (result);
  return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What lasts from one request to the next: histories and sums. */

#pragma once

#include "plan/plan.h"

/* Memory where a back end counts. It allocates and releases it. */
typedef struct {
  uintptr_t address;
  size_t size;
} Storage;

struct CuhistHistory {
  CuhistEngine *engine;
  Storage storage;
  CuhistPlane planes[CUHIST_MAX_PLANES]; /* in the storage */
  /* Of the frame in it; with no plan, there is none. */
  CuhistPlan *plan;
  uint64_t width;
  uint32_t height;
  uint32_t latest_input; /* while a request is read: the last so far that uses it */
};

struct CuhistSum {
  CuhistEngine *engine; /* NULL: none */
  Storage storage;      /* 64-bit tallies, by region; of size 0 until something is added */
  bool stale;           /* device storage is kept for reuse, and zeroed when it is next needed */
  uint32_t n_channels, n_regions;
  uint32_t sizes[CUHIST_MAX_CHANNELS];
  uint32_t region_tallies;
};

static inline size_t
sum_bytes (const CuhistSum *sum)
{
  return (size_t) sum->n_regions * sum->region_tallies * sizeof (uint64_t);
}

/* Where the sum has this table, in its own memory; NULL if it is empty or has no such table. */
static inline uint64_t *
sum_table (const CuhistSum *sum, const CuhistPlan *plan, uint32_t region, uint32_t channel)
{
  if (!sum || !sum->storage.size || sum->stale || region >= sum->n_regions ||
      channel >= sum->n_channels)
    return NULL;
  return (uint64_t *) sum->storage.address + (size_t) region * sum->region_tallies +
      plan->reductions[channel].tally_offset;
}

/* Gives an empty sum zeroed storage on the host. */
static inline bool
cuhist_sum_open_on_host (CuhistSum *sum, CuhistError *error)
{
  if (sum->storage.size || sum_bytes (sum) == 0)
    return true;
  sum->storage.address = (uintptr_t) cuhist_allocate (sum_bytes (sum), error);
  sum->storage.size = sum->storage.address ? sum_bytes (sum) : 0;
  return sum->storage.size > 0;
}

/* Whether @plan's first channels are like the sum's. */
static inline bool
sum_fits (const CuhistSum *sum, const CuhistPlan *plan, CuhistError *error)
{
  for (uint32_t i = 0; i < sum->n_channels; i++) {
    if (i >= plan->n_channels || plan->channels[i].n_tallies != sum->sizes[i])
      return INVALID (error, "the plan's channel %u does not match the sum's", i);
  }
  return true;
}

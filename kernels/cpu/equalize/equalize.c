/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares out the steps among the workers. All tables are built before any pixel changes. */

#include "equalize.h"

#include "count.h"
#include "map.h"
#include "tables.h"

typedef struct {
  const Mapping *mapping;
  uint32_t n_workers;
  Counters *counters; /* for each worker */
} Step;

static bool
reserve_on_host (Storage *storage, size_t size, CuhistError *error)
{
  HostBuffer buffer = { (void *) storage->address, storage->size };
  const bool reserved = cuhist_reserve (&buffer, size, error);
  *storage = (Storage){ (uintptr_t) buffer.data, buffer.size };
  return reserved;
}

static void
finish_tile (const Mapping *mapping, uint32_t tile, Counters *counters)
{
  cuhist_clamp_counters (&mapping->picture, counters);
  cuhist_build_table (mapping, tile, counters);
}

static void
take_tiles (void *data, uint32_t worker)
{
  const Step *step = data;
  const uint32_t n_tiles = n_tiles_of (step->mapping);
  /* Neighbouring workers' own would share a line of the cache. */
  Counters counters = step->counters[worker];
  for (uint32_t tile = n_tiles * worker / step->n_workers;
       tile < n_tiles * (worker + 1) / step->n_workers; tile++) {
    cuhist_count_tile (step->mapping, tile, 0, 1, &counters);
    finish_tile (step->mapping, tile, &counters);
  }
}

static void
count_band (void *data, uint32_t worker)
{
  const Step *step = data;
  Counters counters = step->counters[worker];
  cuhist_count_tile (step->mapping, 0, worker, step->n_workers, &counters);
  step->counters[worker] = counters;
}

static void
share_one_tile (const Team *team, Step *step)
{
  cuhist_pool_run (team->pool, step->n_workers, count_band, step);
  for (uint32_t i = 1; i < step->n_workers; i++) {
    cuhist_counters_add (&step->counters[0], &step->counters[i]);
    cuhist_counters_clear (&step->counters[i]);
  }
  finish_tile (step->mapping, 0, &step->counters[0]);
}

static void
map_band (void *data, uint32_t worker)
{
  const Step *step = data;
  cuhist_map_band (step->mapping, worker, step->n_workers);
}

static bool
open_counters (const Team *team, Step *step, CuhistError *error)
{
  const uint32_t codes = step->mapping->codes;
  const size_t room = cuhist_counters_room (codes) + LANE_PADDING;
  if (!cuhist_reserve (team->room, step->n_workers * room * sizeof (uint32_t), error))
    return false;
  for (uint32_t i = 0; i < step->n_workers; i++)
    step->counters[i] = (Counters){ (uint32_t *) team->room->data + i * room, codes };
  return true;
}

bool
cuhist_equalize_on_cpu (
    CuhistEqualizer *equalizer, Mapping *mapping, const Team *team, CuhistError *error)
{
  Counters counters[CUHIST_MAX_THREADS];
  /* One for each core might be more. */
  Step step = { mapping, MIN (team->n_workers, CUHIST_MAX_THREADS), counters };
  if (!cuhist_mapping_reserve (mapping, equalizer, reserve_on_host, error) ||
      !open_counters (team, &step, error))
    return false;
  if (mapping->smooths)
    follow_continuity_alone (
        mapping->continuity, &mapping->picture, mapping->is_first, mapping->pace);
  if (n_tiles_of (mapping) == 1)
    share_one_tile (team, &step);
  else
    cuhist_pool_run (team->pool, step.n_workers, take_tiles, &step);
  cuhist_pool_run (team->pool, step.n_workers, map_band, &step);
  return true;
}

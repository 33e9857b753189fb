/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU back end: workers take bands of rows in turn, and merge their counters when they move
 * on to another span. */

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "count.h"
#include "engine.h"
#include "pool.h"
#include "tiles.h"

#define MAX_THREADS 1024
/* Small enough to even out the workers, large enough that taking one costs nothing. */
#define BAND_SAMPLES 65536
/* Merging this often keeps the 32-bit sum of a table's lanes from wrapping. */
#define MAX_UNMERGED_BANDS 8192

typedef struct {
  CuhistEngine base;
  Pool *pool;
  uint32_t n_workers;
  HostBuffer counters; /* a share for each worker; all zero between jobs */
  size_t worker_counters;
  HostBuffer tallies;
  HostBuffer kept_planes;
  pthread_mutex_t merging;
  const Work *work;
  Sampler sampler;
  uint64_t n_bands;
  atomic_uint_fast64_t next_band;
} CpuEngine;

/* Bands that a worker has claimed and not yet counted. */
typedef struct {
  uint64_t next, end;
} Claim;

/* Adds each table's lanes onto its first, which it puts in @sums. */
static void
fold_lanes (const Lanes *lanes, const Pass *pass, uint32_t *sums[MAX_TABLES])
{
  for (uint32_t lane = 0; lane < lanes->n_lanes; lane++) {
    const uint8_t table = lanes->table_of[lane];
    if (table == NO_TABLE)
      continue;
    uint32_t *counters = lanes->counters + (size_t) lane * lanes->lane_size, *sum = sums[table];
    if (!sum) {
      sums[table] = counters;
      continue;
    }
    for (size_t i = 0, size = pass->tables[table].size; i < size; i++)
      sum[i] += counters[i];
  }
}

static void
merge (CpuEngine *self, const Span *span, const Lanes *lanes)
{
  const Pass *pass = &self->work->passes->passes[span->pass];
  uint64_t *region =
      (uint64_t *) self->tallies.data + (size_t) span->region * self->work->plan->n_tallies;
  uint32_t *sums[MAX_TABLES] = { NULL };
  /* Workers finish together, so the lock is held as briefly as can be. */
  fold_lanes (lanes, pass, sums);
  pthread_mutex_lock (&self->merging);
  for (uint32_t table = 0; table < MAX_TABLES; table++) {
    if (!sums[table])
      continue;
    uint64_t *tallies = region + pass->tables[table].tally_offset;
    for (size_t i = 0, size = pass->tables[table].size; i < size; i++)
      tallies[i] += sums[table][i];
  }
  pthread_mutex_unlock (&self->merging);
  memset (lanes->counters, 0, sizeof (uint32_t) * lanes->n_lanes * lanes->lane_size);
}

static uint32_t
rows_per_band (const Span *span)
{
  return (uint32_t) round_up (divide_up (BAND_SAMPLES, span->columns), TILE_ROWS);
}

static uint64_t
bands_of (const Span *span)
{
  return divide_up (span->rows, rows_per_band (span));
}

/* Claims start long, so that a worker prefetches its own rows, and shrink to even out the end. */
static uint64_t
take_band (CpuEngine *self, Claim *claim)
{
  if (claim->next == claim->end) {
    const uint64_t claimed = atomic_load (&self->next_band);
    const uint64_t unclaimed = self->n_bands - MIN (claimed, self->n_bands);
    const uint64_t length = unclaimed / self->n_workers / 2 + 1;
    claim->next = atomic_fetch_add (&self->next_band, length);
    claim->end = claim->next + length;
  }
  return claim->next++;
}

static void
count_bands (void *data, uint32_t worker)
{
  CpuEngine *self = data;
  const Work *work = self->work;
  Lanes lanes = { .counters = (uint32_t *) self->counters.data + worker * self->worker_counters };
  Claim claim = { 0, 0 };
  uint64_t band = take_band (self, &claim), first_band = 0;

  for (const Span *span = work->spans; span < work->spans + work->n_spans; span++) {
    const Pass *pass = &work->passes->passes[span->pass];
    const uint32_t band_rows = rows_per_band (span);
    const uint64_t end_band = first_band + bands_of (span);
    cuhist_lanes_shape (&lanes, pass);

    for (uint32_t taken = 1; band < end_band; taken++) {
      uint32_t skipped_rows = (uint32_t) (band - first_band) * band_rows;
      Span part = *span;
      part.y += skipped_rows * work->step_y;
      part.rows = MIN (band_rows, span->rows - skipped_rows);
      if (pass->kind == PASS_PACKED)
        cuhist_count_packed (&self->sampler, pass, &part, work->step_y, &lanes);
      else
        cuhist_count_general (&self->sampler, pass, &part, work->step_x, work->step_y, &lanes);
      band = take_band (self, &claim);
      if (band >= end_band || taken % MAX_UNMERGED_BANDS == 0)
        merge (self, span, &lanes);
    }
    first_band = end_band;
  }
}

static bool
reserve_counters (CpuEngine *self, const PassList *list, CuhistError *error)
{
  self->worker_counters = 0;
  for (uint32_t i = 0; i < list->n_passes; i++) {
    Lanes lanes;
    cuhist_lanes_shape (&lanes, &list->passes[i]);
    self->worker_counters = MAX (self->worker_counters, (size_t) lanes.n_lanes * lanes.lane_size);
  }
  return cuhist_reserve (
      &self->counters, self->n_workers * self->worker_counters * sizeof (uint32_t), error);
}

static bool
keep_frame (CpuEngine *self, const Work *work, CuhistError *error)
{
  const CuhistPlane *planes = work->frame.planes;
  CuhistPlane *kept = self->base.history.planes;
  uint32_t mask = work->plan->planes_to_keep;
  if (!cuhist_reserve (&self->kept_planes, cuhist_place_planes (planes, mask, 0, kept), error))
    return false;
  cuhist_place_planes (planes, mask, (uintptr_t) self->kept_planes.data, kept);
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    if (kept[i].size)
      memcpy ((void *) kept[i].data, planes[i].data, kept[i].size);
  }
  return true;
}

static bool
cpu_submit (CuhistEngine *engine, const CuhistJob *job, const Work *work,
    const CuhistDeviceCounts *output, CuhistError *error)
{
  CpuEngine *self = (CpuEngine *) engine;
  size_t tally_bytes = engine->pending_tallies * sizeof (uint64_t);
  if (!cuhist_reserve (&self->tallies, tally_bytes, error) ||
      !reserve_counters (self, work->passes, error))
    return false;
  memset (self->tallies.data, 0, tally_bytes);
  cuhist_work_sampler (work, work->frame.planes, &engine->history, &self->sampler);
  self->work = work;
  self->n_bands = 0;
  for (uint32_t i = 0; i < work->n_spans; i++)
    self->n_bands += bands_of (&work->spans[i]);
  atomic_store (&self->next_band, 0);
  cuhist_pool_run (self->pool, count_bands, self);
  self->work = NULL;
  return keep_frame (self, work, error);
}

static bool
cpu_wait (CuhistEngine *engine, uint64_t *tallies, bool accumulate, CuhistError *error)
{
  const uint64_t *counted = ((CpuEngine *) engine)->tallies.data;
  for (size_t i = 0, n = engine->pending_tallies; i < n; i++)
    tallies[i] = counted[i] + (accumulate ? tallies[i] : 0);
  return true;
}

static void
cpu_destroy (CuhistEngine *engine)
{
  CpuEngine *self = (CpuEngine *) engine;
  cuhist_pool_free (self->pool);
  pthread_mutex_destroy (&self->merging);
  free (self->counters.data);
  free (self->tallies.data);
  free (self->kept_planes.data);
}

static uint32_t
usable_cores (void)
{
  cpu_set_t cores;
  return sched_getaffinity (0, sizeof cores, &cores) == 0 ? (uint32_t) CPU_COUNT (&cores) : 1;
}

CuhistEngine *
cuhist_cpu_engine_new (const CuhistEngineParams *params, CuhistError *error)
{
  static const Backend backend = { .submit = cpu_submit, .wait = cpu_wait, .destroy = cpu_destroy };
  if (params->n_threads > MAX_THREADS) {
    cuhist_set_error (error, CUHIST_ERROR_INVALID, "n_threads=%u: must be at most %d",
        params->n_threads, MAX_THREADS);
    return NULL;
  }
  CpuEngine *self = cuhist_allocate (sizeof *self, error);
  if (!self)
    return NULL;
  self->base.backend = &backend;
  pthread_mutex_init (&self->merging, NULL);
  self->n_workers = params->n_threads ? params->n_threads : usable_cores ();
  self->pool = cuhist_pool_new (self->n_workers, error);
  if (self->pool)
    return &self->base;
  cuhist_engine_free (&self->base);
  return NULL;
}

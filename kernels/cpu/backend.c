/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU back end: a plain first form, on one thread. */

#include <stdlib.h>

#include "backend/backend.h"
#include "count.h"
#include "reduce/host.h"

#define BAND_ROWS 16384

typedef struct {
  Backend base;
  HostBuffer counters, tallies;
} CpuBackend;

static bool
count_span (CpuBackend *self, const Work *work, const Sampler *sampler, const Span *span,
    CuhistError *error)
{
  const Pass *pass = &work->passes->passes[span->pass];
  const uint32_t step_y = row_step (work, work->regions[span->region].input);
  Lanes lanes;
  cuhist_lanes_shape (&lanes, pass);
  const size_t size = sizeof (uint32_t) * lanes.n_lanes * lanes.lane_size;
  if (!cuhist_reserve (&self->counters, size, error))
    return false;
  for (uint32_t done = 0; done < span->rows; done += BAND_ROWS) {
    Span part = *span;
    part.y += done * step_y;
    part.rows = MIN (BAND_ROWS, span->rows - done);
    lanes.counters = memset (self->counters.data, 0, size);
    if (pass->kind == PASS_PACKED)
      cuhist_count_packed (sampler, pass, &part, step_y, &lanes);
    else
      cuhist_count_general (sampler, pass, &part, work->outline.step_x, step_y, &lanes);
    for (size_t lane = 0; lane < lanes.n_lanes; lane++) {
      if (lanes.table_of[lane] == NO_TABLE)
        continue;
      const Table *table = &pass->tables[lanes.table_of[lane]];
      for (size_t i = 0; i < table->size; i++)
        ((uint64_t *) self->tallies.data)[table->tally_offset + i] +=
            lanes.counters[lane * lanes.lane_size + i];
    }
  }
  return true;
}

static bool
reduce_region (
    CpuBackend *self, const Work *work, uint32_t index, CuhistResult *result, CuhistError *error)
{
  const CuhistPlan *plan = work->outline.plan;
  const WorkRegion *region = &work->regions[index];
  const WorkInput *input = &work->inputs[region->input];
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    uint64_t *table = region->skipped_channels >> i & 1
        ? NULL
        : (uint64_t *) self->tallies.data + plan->reductions[i].tally_offset;
    uint64_t *sum = sum_table (input->sum, plan, index - input->first_region, i);
    for (uint32_t k = 0; sum && table && k < plan->reductions[i].n_tallies; k++)
      sum[k] += table[k];
    if (!cuhist_reduce (result, index - input->first_region, i,
            region_answers (work->outline.answers, region->tallied_channels, i), table, error))
      return false;
  }
  return true;
}

static bool
keep_frame (const Work *work, const WorkInput *input, CuhistError *error)
{
  const CuhistPlane *planes = input->frame.planes;
  CuhistHistory *history = input->history;
  const uint32_t mask = work->outline.plan->planes_to_keep;
  HostBuffer buffer = { (void *) history->storage.address, history->storage.size };
  const size_t size = cuhist_place_planes (planes, mask, 0, false, history->planes);
  const bool reserved = cuhist_reserve (&buffer, MAX (size, 1), error);
  history->storage = (Storage){ (uintptr_t) buffer.data, buffer.size };
  cuhist_place_planes (planes, mask, history->storage.address, false, history->planes);
  for (int i = 0; reserved && i < CUHIST_MAX_PLANES; i++) {
    if (history->planes[i].size)
      memcpy ((void *) history->planes[i].data, planes[i].data, planes[i].size);
  }
  return reserved;
}

static bool
cpu_send (Backend *backend, const Work *work, Flight *flight, CuhistError *error)
{
  CpuBackend *self = (CpuBackend *) backend;
  const size_t size = work->outline.plan->n_tallies * sizeof (uint64_t);
  const Span *span = work->spans;
  if (!cuhist_reserve (&self->tallies, size, error))
    return false;
  for (uint32_t i = 0; i < work->outline.n_inputs; i++) {
    const WorkInput *input = &work->inputs[i];
    const CuhistPlane *previous = !input->has_previous ? NULL
        : input->previous_input == NO_INPUT            ? input->history->planes
                                            : work->inputs[input->previous_input].frame.planes;
    Sampler sampler;
    cuhist_work_sampler (work, input, input->frame.planes, previous, &sampler);
    if (input->sum && !cuhist_sum_open_on_host (input->sum, error))
      return false;
    for (uint32_t k = input->first_region; k < input->first_region + input->n_regions; k++) {
      memset (self->tallies.data, 0, size);
      for (; span < work->spans + work->n_spans && span->region == k; span++) {
        if (!count_span (self, work, &sampler, span, error))
          return false;
      }
      if (!reduce_region (self, work, k, flight->results[i], error))
        return false;
    }
    if (input->keeps && !keep_frame (work, input, error))
      return false;
  }
  return true;
}

static void
cpu_destroy (Backend *backend)
{
  CpuBackend *self = (CpuBackend *) backend;
  free (self->counters.data);
  free (self->tallies.data);
  free (self);
}

Backend *
cuhist_cpu_backend_new (const CuhistEngineParams *params, CuhistError *error)
{
  static const BackendCalls calls = { .send = cpu_send, .destroy = cpu_destroy };
  if (params->n_threads > CUHIST_MAX_THREADS) {
    cuhist_set_error (error, CUHIST_ERROR_INVALID, "n_threads=%u: must be at most %d",
        params->n_threads, CUHIST_MAX_THREADS);
    return NULL;
  }
  CpuBackend *self = cuhist_allocate (sizeof *self, error);
  if (self)
    self->base.calls = &calls;
  return (Backend *) self;
}

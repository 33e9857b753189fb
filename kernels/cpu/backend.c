/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU back end. A request is finished by the time that it is sent. */

#include "backend/backend.h"

#include <sched.h>
#include <stdlib.h>

#include "equalize/equalize.h"
#include "keep.h"
#include "pool.h"
#include "scope/draw.h"
#include "simd.h"
#include "thumbnails.h"
#include "worker.h"

bool cuhist_plain_c_only;

typedef struct {
  Backend base;
  Pool *pool;
  Crew crew;
  uint64_t version;               /* of the work that the crew is ready for; 0: none */
  bool unkept[CUHIST_MAX_INPUTS]; /* the frame has yet to be copied into its history */
  HostBuffer scope_room, equalizer_room;
  Worker workers[];
} CpuBackend;

static bool
prepare (CpuBackend *self, const Work *work, CuhistError *error)
{
  Crew *crew = &self->crew;
  if (self->version == work->version)
    return true;
  self->version = 0;
  crew->work = work;
  if (!cuhist_division_update (&crew->division, work, crew->n_workers, error))
    return false;
  for (uint32_t i = 0; i < crew->n_workers; i++) {
    if (!cuhist_worker_prepare (&self->workers[i], crew, error))
      return false;
  }
  self->version = work->version;
  return true;
}

static bool
open_sums (const Work *work, CuhistError *error)
{
  for (uint32_t i = 0; i < work->outline.n_inputs; i++) {
    if (work->inputs[i].sum && !cuhist_sum_open_on_host (work->inputs[i].sum, error))
      return false;
  }
  return true;
}

static void
count_pieces (void *data, uint32_t worker)
{
  cuhist_worker_run (&((CpuBackend *) data)->workers[worker]);
}

static bool
count (CpuBackend *self, Flight *flight, CuhistError *error)
{
  Crew *crew = &self->crew;
  crew->outlet.results = flight->results;
  crew->outlet.error.status = CUHIST_OK;
  atomic_store (&crew->next_piece, 0);
  cuhist_pool_run (
      self->pool, (uint32_t) MIN (crew->n_workers, crew->division.n_pieces), count_pieces, self);
  return crew->outlet.error.status == CUHIST_OK ||
      FAIL (error, crew->outlet.error.status, "%s", crew->outlet.error.message);
}

static void
keep_slices (void *data, uint32_t worker)
{
  const CpuBackend *self = data;
  const Work *work = self->crew.work;
  for (uint32_t i = 0; i < work->outline.n_inputs; i++) {
    if (self->unkept[i])
      cuhist_keep_slice (&work->inputs[i], worker, self->crew.n_workers);
  }
}

/* Copies the frames that their bands did not, now that nothing reads the histories. */
static bool
keep_frames (CpuBackend *self, const Work *work, CuhistError *error)
{
  const Division *division = &self->crew.division;
  bool any = false;
  for (uint32_t i = 0; i < work->outline.n_inputs; i++)
    self->unkept[i] = work->inputs[i].keeps;
  for (const Family *g = division->families; g < division->families + division->n_families; g++)
    self->unkept[work->regions[g->head].input] &= !g->keeping_span;
  for (uint32_t i = 0; i < work->outline.n_inputs; i++) {
    if (self->unkept[i] && !cuhist_prepare_history (work, &work->inputs[i], error))
      return false;
    any |= self->unkept[i];
  }
  if (any)
    cuhist_pool_run (self->pool, self->crew.n_workers, keep_slices, self);
  return true;
}

static bool
cpu_send (Backend *backend, const Work *work, Flight *flight, CuhistError *error)
{
  CpuBackend *self = (CpuBackend *) backend;
  return cuhist_flight_open (flight, work, error) && prepare (self, work, error) &&
      open_sums (work, error) && count (self, flight, error) &&
      cuhist_make_thumbnails (work, flight->results, error) && keep_frames (self, work, error);
}

static bool
cpu_draw_scope (Backend *backend, const Drawing *drawing, CuhistError *error)
{
  CpuBackend *self = (CpuBackend *) backend;
  return cuhist_draw_on_cpu (
      drawing, &(Team){ self->pool, self->crew.n_workers, &self->scope_room }, error);
}

static bool
cpu_equalize (Backend *backend, CuhistEqualizer *equalizer, const CuhistEqualization *equalization,
    Mapping *mapping, CuhistError *error)
{
  CpuBackend *self = (CpuBackend *) backend;
  return cuhist_equalize_on_cpu (equalizer, mapping,
      &(Team){ self->pool, self->crew.n_workers, &self->equalizer_room }, error);
}

static void
cpu_destroy (Backend *backend)
{
  CpuBackend *self = (CpuBackend *) backend;
  cuhist_pool_free (self->pool);
  for (uint32_t i = 0; i < self->crew.n_workers; i++)
    cuhist_worker_clear (&self->workers[i]);
  cuhist_division_clear (&self->crew.division);
  pthread_mutex_destroy (&self->crew.outlet.lock);
  free (self->scope_room.data);
  free (self->equalizer_room.data);
  free (self);
}

static uint32_t
usable_cores (void)
{
  cpu_set_t cores;
  return sched_getaffinity (0, sizeof cores, &cores) == 0 ? (uint32_t) CPU_COUNT (&cores) : 1;
}

Backend *
cuhist_cpu_backend_new (const CuhistEngineParams *params, CuhistError *error)
{
  static const BackendCalls calls = {
    .send = cpu_send, .draw_scope = cpu_draw_scope, .equalize = cpu_equalize, .destroy = cpu_destroy
  };
  if (params->n_threads > CUHIST_MAX_THREADS) {
    cuhist_set_error (error, CUHIST_ERROR_INVALID, "n_threads=%u: must be at most %d",
        params->n_threads, CUHIST_MAX_THREADS);
    return NULL;
  }
  const uint32_t n_workers = params->n_threads ? params->n_threads : usable_cores ();
  CpuBackend *self = cuhist_allocate (sizeof *self + n_workers * sizeof (Worker), error);
  if (!self)
    return NULL;
  self->base.calls = &calls;
  self->crew.n_workers = n_workers;
  pthread_mutex_init (&self->crew.outlet.lock, NULL);
  self->pool = cuhist_pool_new (n_workers, error);
  if (self->pool)
    return &self->base;
  cpu_destroy (&self->base);
  return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Engines: the calls that go to a back end. */

#include "engine.h"

#include <stdlib.h>

uint32_t
cuhist_version (void)
{
  return CUHIST_VERSION;
}

static Backend *
new_backend (const CuhistEngineParams *params, CuhistError *error)
{
  if (params->backend == CUHIST_BACKEND_CPU)
    return cuhist_cpu_backend_new (params, error);
  if (params->backend == CUHIST_BACKEND_CUDA)
    return cuhist_cuda_backend_new (params, error);
  cuhist_set_error (
      error, CUHIST_ERROR_INVALID, "backend=%d: must be a CuhistBackend", params->backend);
  return NULL;
}

CuhistEngine *
cuhist_engine_new (const CuhistEngineParams *params, CuhistError *error)
{
  if (!CHECK_RESERVED (params, CuhistEngineParams, error))
    return NULL;
  CuhistEngine *engine = cuhist_allocate (sizeof *engine, error);
  if (engine && (engine->history = cuhist_history_new (engine, error)) &&
      (engine->backend = new_backend (params, error)))
    return engine;
  cuhist_engine_free (engine);
  return NULL;
}

void
cuhist_engine_free (CuhistEngine *engine)
{
  if (!engine)
    return;
  /* Nothing may be left reading the caller's frames. */
  while (engine->backend && engine->n_flights > 0)
    cuhist_result_free (cuhist_receive (engine, NULL));
  cuhist_history_free (engine->history);
  if (engine->backend)
    engine->backend->calls->destroy (engine->backend);
  cuhist_work_clear (&engine->work);
  for (int i = 0; i < CUHIST_MAX_IN_FLIGHT; i++)
    free (engine->result_lists[i].data);
  free (engine->job_regions.data);
  free (engine);
}

void
cuhist_engine_release (CuhistEngine *engine, Storage *storage)
{
  if (storage->size && engine && engine->backend->calls->release)
    engine->backend->calls->release (engine->backend, storage);
  else if (storage->size)
    free ((void *) storage->address);
  *storage = (Storage){ 0 };
}

static WorkOptions
options_of (const CuhistEngine *engine)
{
  return (WorkOptions){ engine, engine->backend->calls->choose_algorithm, engine->backend };
}

bool
cuhist_engine_read (CuhistEngine *engine, const CuhistRequest *request, CuhistError *error)
{
  const Work *work = &engine->work;
  const BackendCalls *calls = engine->backend->calls;
  if (!cuhist_work_update (&engine->work, request, options_of (engine), error))
    return false;
  for (uint32_t i = 0; !calls->download && i < work->outline.n_inputs; i++) {
    if (work->inputs[i].frame.on_device)
      return INVALID (error, "the CPU back end cannot use device memory");
  }
  return true;
}

bool
cuhist_request_scratch_size (
    CuhistEngine *engine, const CuhistRequest *request, size_t *size, CuhistError *error)
{
  return cuhist_engine_scratch_size (engine, request, NULL, size, error);
}

bool
cuhist_engine_scratch_size (CuhistEngine *engine, const CuhistRequest *request,
    const CuhistDeviceCounts *output, size_t *size, CuhistError *error)
{
  Backend *backend = engine->backend;
  *size = 0;
  if (!backend->calls->scratch_size)
    return cuhist_engine_read (engine, request, error);

  /* One size serves a stream's first frame, which has no differences, and those after it. */
  WorkOptions options = options_of (engine);
  for (int history = HISTORY_AS_IT_IS; history <= HISTORY_EMPTY; history++) {
    size_t needed;
    options.history = history;
    if (!cuhist_work_update (&engine->work, request, options, error) ||
        !backend->calls->scratch_size (backend, &engine->work, output, &needed, error))
      return false;
    *size = MAX (*size, needed);
  }
  return true;
}

/* An engine that never has two in flight keeps to the first, and to that one's memory. */
static Flight *
prepare_flight (CuhistEngine *engine, CuhistError *error)
{
  const Work *work = &engine->work;
  uint32_t taken = 0;
  for (uint32_t i = 0; i < engine->n_flights; i++)
    taken |= 1u << engine->flights[(engine->first_flight + i) % CUHIST_MAX_IN_FLIGHT].number;
  const uint32_t number = (uint32_t) __builtin_ctz (~taken);
  if (!cuhist_reserve (
          &engine->result_lists[number], work->outline.n_inputs * sizeof (void *), error))
    return NULL;

  Flight *flight =
      &engine->flights[(engine->first_flight + engine->n_flights) % CUHIST_MAX_IN_FLIGHT];
  *flight = (Flight){ number, engine->result_lists[number].data,
    engine->usual_words + engine->usual_words / 16 };
  return flight;
}

bool
cuhist_send (CuhistEngine *engine, const CuhistRequest *request, CuhistError *error)
{
  if (engine->job_in_flight)
    return INVALID (error, "the last job has not been waited for");
  if (engine->n_flights == CUHIST_MAX_IN_FLIGHT)
    return INVALID (error, "at most %d requests may be in flight", CUHIST_MAX_IN_FLIGHT);
  if (!cuhist_engine_read (engine, request, error))
    return false;
  Flight *flight = prepare_flight (engine, error);
  const bool sent =
      flight && engine->backend->calls->send (engine->backend, &engine->work, flight, error);
  cuhist_engine_note_histories (engine, sent);
  if (flight && !sent)
    cuhist_flight_drop (flight);
  engine->n_flights += sent;
  return sent;
}

CuhistResult *
cuhist_receive (CuhistEngine *engine, CuhistError *error)
{
  if (engine->n_flights == 0) {
    cuhist_set_error (error, CUHIST_ERROR_INVALID, "no request is in flight");
    return NULL;
  }
  Backend *backend = engine->backend;
  Flight *flight = &engine->flights[engine->first_flight];
  CuhistResult *result = NULL;
  if (!backend->calls->receive || backend->calls->receive (backend, flight, error)) {
    result = flight->results[flight->n_received++];
    engine->usual_words = result->n_words * flight->n_results;
  } else {
    cuhist_flight_drop (flight);
  }
  if (flight->n_received == flight->n_results) {
    engine->first_flight = (engine->first_flight + 1) % CUHIST_MAX_IN_FLIGHT;
    engine->n_flights--;
    engine->job_in_flight = false;
  }
  return result;
}

bool
cuhist_paint (CuhistEngine *engine, const CuhistPainting *painting, CuhistError *error)
{
  Backend *backend = engine->backend;
  Painter painter;
  if (painting->frame.on_device && !backend->calls->paint)
    return INVALID (error, "the CPU back end cannot use device memory");
  if (!cuhist_painter_init (&painter, painting, error))
    return false;
  if (painting->frame.on_device && painter.rows > 0)
    return backend->calls->paint (backend, painting, &painter, error);
  cuhist_paint_on_host (&painter);
  return true;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The life of a scope, and the order of its steps. */

#include <stdlib.h>

#include "engine.h"
#include "request/frame.h"

CuhistScope *
cuhist_scope_new (CuhistEngine *engine, const CuhistScopeParams *params, CuhistError *error)
{
  CuhistScope *scope = cuhist_allocate (sizeof *scope, error);
  if (!scope)
    return NULL;
  scope->engine = engine;
  if (cuhist_scope_init (scope, params, error))
    return scope;
  cuhist_scope_free (scope);
  return NULL;
}

void
cuhist_scope_free (CuhistScope *scope)
{
  if (!scope)
    return;
  cuhist_engine_release (scope->engine, &scope->counts);
  cuhist_engine_release (scope->engine, &scope->device_marks);
  cuhist_engine_release (scope->engine, &scope->device_paints);
  free (scope->paints);
  free (scope->marks);
  free (scope);
}

static bool
check_frame (
    const CuhistScope *scope, CuhistFrame *frame, uint32_t x, uint32_t y, CuhistError *error)
{
  if (frame->on_device && !scope->engine->backend->calls->download)
    return INVALID (error, "the CPU back end cannot use device memory");
  if (frame->width > CUHIST_MAX_SIZE || (uint64_t) x + scope->width > frame->width ||
      (uint64_t) y + scope->height > frame->height)
    return INVALID (error,
        "the scope's picture of %ux%u at %u,%u must be inside a frame of at most %d each way",
        scope->width, scope->height, x, y, CUHIST_MAX_SIZE);
  return cuhist_frame_trim (frame, &scope->format, error);
}

bool
cuhist_scope_draw (CuhistScope *scope, const CuhistFrame *given, uint32_t x, uint32_t y,
    void *stream, CuhistError *error)
{
  Backend *backend = scope->engine->backend;
  CuhistFrame frame = *given;
  if (!check_frame (scope, &frame, x, y, error))
    return false;
  if (!frame.on_device && !scope->marks &&
      !(scope->marks = cuhist_allocate (scope->n_marks * sizeof *scope->marks, error)))
    return false;
  return backend->calls->draw_scope (backend, &(Drawing){ scope, &frame, x, y, stream }, error);
}

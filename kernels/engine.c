/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public calls: checks that hold for every back end, then the back end's own function. */

#include "engine.h"

#include <stdlib.h>

CuhistEngine *
cuhist_engine_new (const CuhistEngineParams *params, CuhistError *error)
{
  CuhistEngine *engine = NULL;
  if (params->backend == CUHIST_BACKEND_CPU)
    engine = cuhist_cpu_engine_new (params, error);
  else if (params->backend == CUHIST_BACKEND_CUDA)
    engine = cuhist_cuda_engine_new (params, error);
  else
    cuhist_set_error (
        error, CUHIST_ERROR_INVALID, "backend=%d: must be a CuhistBackend", params->backend);
  if (engine)
    engine->kind = params->backend;
  return engine;
}

void
cuhist_engine_free (CuhistEngine *engine)
{
  if (!engine)
    return;
  engine->backend->destroy (engine);
  cuhist_plan_unref (engine->plan);
  free (engine->spans.data);
  free (engine);
}

void
cuhist_engine_reset (CuhistEngine *engine)
{
  engine->history.valid = false;
}

static bool
check_output (const CuhistJob *job, const CuhistDeviceCounts *output, CuhistError *error)
{
  if (output->bits != 32 && output->bits != 64)
    return INVALID (error, "bits=%u: must be 32 or 64", output->bits);
  if (output->bits == 32 && job->frame.width * job->frame.height > UINT32_MAX)
    return INVALID (error, "bits=32: this many samples need 64-bit counts");
  if (((uintptr_t) output->counts | (uintptr_t) output->clear) % (output->bits / 8))
    return INVALID (error, "counts must be aligned to their own size");
  return true;
}

static bool
resolve (CuhistEngine *engine, const CuhistJob *job, const CuhistDeviceCounts *output,
    bool differences, Work *work, CuhistError *error)
{
  bool on_cpu = engine->kind == CUHIST_BACKEND_CPU;
  if (!job->plan)
    return INVALID (error, "the job has no plan");
  if (on_cpu && (job->frame.on_device || output))
    return INVALID (error, "the CPU back end cannot use device memory");
  WorkOptions options = { .differences = differences };
  if (engine->backend->choose_algorithm)
    options.algorithm =
        job->algorithm ? job->algorithm : engine->backend->choose_algorithm (engine, job);
  return cuhist_work_init (work, job, options, &engine->spans, error) &&
      (!output || check_output (job, output, error));
}

static bool
keep_the_same (const CuhistPlan *a, const CuhistPlan *b)
{
  return a == b ||
      (a->planes_to_keep == b->planes_to_keep && a->format.n_components == b->format.n_components &&
          memcmp (a->format.components, b->format.components,
              a->format.n_components * sizeof (CuhistComponent)) == 0);
}

static bool
submit (CuhistEngine *engine, const CuhistJob *job, const CuhistDeviceCounts *output,
    CuhistError *error)
{
  if (engine->pending)
    return INVALID (error, "the last job has not been waited for");
  bool continues = engine->history.valid && job->plan && keep_the_same (engine->plan, job->plan) &&
      engine->width == job->frame.width && engine->height == job->frame.height;
  Work work;
  if (!resolve (engine, job, output, continues, &work, error))
    return false;

  if (engine->plan != job->plan) {
    cuhist_plan_unref (engine->plan);
    engine->plan = cuhist_plan_ref (job->plan);
  }
  engine->width = job->frame.width;
  engine->height = job->frame.height;
  engine->pending_tallies = (size_t) work.n_regions * job->plan->n_tallies;
  bool submitted = engine->backend->submit (engine, job, &work, output, error);
  engine->history.valid = submitted;
  engine->pending = submitted && !output;
  return submitted;
}

bool
cuhist_submit (CuhistEngine *engine, const CuhistJob *job, CuhistError *error)
{
  return submit (engine, job, NULL, error);
}

bool
cuhist_submit_to_device (CuhistEngine *engine, const CuhistJob *job,
    const CuhistDeviceCounts *output, CuhistError *error)
{
  if (!output || !output->counts || output->counts == output->clear)
    return INVALID (error, "the output needs counts, apart from those to clear");
  return submit (engine, job, output, error);
}

bool
cuhist_wait (CuhistEngine *engine, uint64_t *tallies, bool accumulate, CuhistError *error)
{
  if (!engine->pending)
    return INVALID (error, "no job has been submitted");
  engine->pending = false;
  return engine->backend->wait (engine, tallies, accumulate, error);
}

bool
cuhist_scratch_size (CuhistEngine *engine, const CuhistJob *job, const CuhistDeviceCounts *output,
    size_t *size, CuhistError *error)
{
  Work work;
  *size = 0;
  return resolve (engine, job, output, true, &work, error) &&
      (!engine->backend->scratch_size ||
          engine->backend->scratch_size (engine, job, &work, output, size, error));
}

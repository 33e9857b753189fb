/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Jobs, as wrappers over requests. */

#include "engine.h"

/* A request, and what it points to. */
typedef struct {
  CuhistRequest request;
  CuhistInput input;
} JobRequest;

static bool
request_of_job (CuhistEngine *engine, const CuhistJob *job, JobRequest *made, CuhistError *error)
{
  /* A number past the limit is refused before any region is read. */
  const uint32_t n_rects = job->regions ? MIN (job->n_regions, CUHIST_MAX_REGIONS) : 0;
  if (!CHECK_RESERVED (job, CuhistJob, error) ||
      !cuhist_reserve (&engine->job_regions, n_rects * sizeof (CuhistRegion), error))
    return false;
  CuhistRegion *regions = engine->job_regions.data;
  for (uint32_t i = 0; i < n_rects; i++)
    regions[i] = (CuhistRegion){ sizeof (CuhistRegion), job->regions[i] };
  made->input = (CuhistInput){ sizeof (CuhistInput), job->frame, job->regions ? regions : NULL,
    job->n_regions, job->field, engine->history };
  made->request =
      (CuhistRequest){ sizeof (CuhistRequest), job->plan, &made->input, 1, CUHIST_ANSWER_TALLIES,
        job->step_x, job->step_y, job->algorithm, job->stream, job->scratch, job->scratch_size };
  return true;
}

static bool
check_nothing_in_flight (const CuhistEngine *engine, CuhistError *error)
{
  return engine->n_flights == 0 ||
      INVALID (
          error, "the last %s has not been waited for", engine->job_in_flight ? "job" : "request");
}

static bool
check_output (const CuhistEngine *engine, const CuhistJob *job, const CuhistDeviceCounts *output,
    CuhistError *error)
{
  if (!engine->backend->calls->send_to_device)
    return INVALID (error, "the CPU back end cannot use device memory");
  if (output->bits != 32 && output->bits != 64)
    return INVALID (error, "bits=%u: must be 32 or 64", output->bits);
  if (output->bits == 32 && job->frame.width * job->frame.height > UINT32_MAX)
    return INVALID (error, "bits=32: this many samples need 64-bit counts");
  if (((uintptr_t) output->counts | (uintptr_t) output->clear) % (output->bits / 8))
    return INVALID (error, "counts must be aligned to their own size");
  return CHECK_RESERVED (output, CuhistDeviceCounts, error);
}

void
cuhist_engine_reset (CuhistEngine *engine)
{
  cuhist_history_reset (engine->history);
}

bool
cuhist_submit (CuhistEngine *engine, const CuhistJob *job, CuhistError *error)
{
  JobRequest made;
  if (!check_nothing_in_flight (engine, error) || !request_of_job (engine, job, &made, error))
    return false;
  engine->job_in_flight = cuhist_send (engine, &made.request, error);
  return engine->job_in_flight;
}

bool
cuhist_wait (CuhistEngine *engine, uint64_t *tallies, bool accumulate, CuhistError *error)
{
  if (!engine->job_in_flight)
    return INVALID (error, "no job has been submitted");
  CuhistResult *result = cuhist_receive (engine, error);
  if (!result)
    return false;
  const CuhistPlan *plan = result->plan;
  for (uint32_t region = 0; region < result->n_regions; region++, tallies += plan->n_tallies) {
    if (!accumulate)
      memset (tallies, 0, plan->n_tallies * sizeof *tallies);
    for (uint32_t channel = 0; channel < plan->n_channels; channel++) {
      const Record record = cuhist_result_record (result, region, channel);
      cuhist_record_add_tallies (&record, tallies + plan->reductions[channel].tally_offset);
    }
  }
  cuhist_result_free (result);
  return true;
}

bool
cuhist_submit_to_device (CuhistEngine *engine, const CuhistJob *job,
    const CuhistDeviceCounts *output, CuhistError *error)
{
  JobRequest made;
  if (!output || !output->counts || output->counts == output->clear)
    return INVALID (error, "the output needs counts, apart from those to clear");
  if (!check_nothing_in_flight (engine, error) || !check_output (engine, job, output, error) ||
      !request_of_job (engine, job, &made, error) ||
      !cuhist_engine_read (engine, &made.request, error))
    return false;
  const bool sent =
      engine->backend->calls->send_to_device (engine->backend, &engine->work, output, error);
  cuhist_engine_note_histories (engine, sent);
  return sent;
}

bool
cuhist_scratch_size (CuhistEngine *engine, const CuhistJob *job, const CuhistDeviceCounts *output,
    size_t *size, CuhistError *error)
{
  JobRequest made;
  *size = 0;
  return (!output || check_output (engine, job, output, error)) &&
      request_of_job (engine, job, &made, error) &&
      cuhist_engine_scratch_size (engine, &made.request, output, size, error);
}

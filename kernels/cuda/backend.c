/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end. A job is, in stream order: any uploads, one counting launch, a copy of the
 * planes that differences need, and the delivery of its tallies. */

#include "backend.h"

#include "arguments.h"
#include "engine.h"
#include "mailbox.h"
#include "painting.h"
#include "schedule.h"
#include "scratch.h"

#define MOST_WORDS_FOR_ONE_BLOCK 4096

typedef struct {
  CuhistEngine base;
  Gpu gpu;
  Schedule schedule;
  Scratch scratch;
  Mailbox mailbox;
  DeviceBuffer kept_planes;
  Destination destination;
  DevicePainting layers;
} CudaEngine;

static CuhistAlgorithm
cuda_choose_algorithm (const CuhistEngine *engine, const CuhistJob *job)
{
  return cuhist_choose_algorithm (&((const CudaEngine *) engine)->gpu.tuning, job);
}

/* Where the device finds the frame, if any upload goes to @upload_base. Returns the upload size. */
static size_t
locate_frame (const Work *work, CUdeviceptr upload_base, CuhistPlane *planes)
{
  if (!work->frame.on_device)
    return cuhist_place_planes (work->frame.planes, work->plan->planes_read, upload_base, planes);
  memcpy (planes, work->frame.planes, sizeof work->frame.planes);
  return 0;
}

static Destination
destination_of (const Work *work, const CuhistDeviceCounts *output)
{
  if (!output)
    return (Destination){ .region_size = work->plan->n_tallies,
      .wide = work->most_samples > UINT32_MAX };
  return (Destination){
    .counters = output->counts,
    .clearing.words = output->clear,
    .region_size = work->plan->n_counts,
    .binned = true,
    .wide = output->bits == 64,
  };
}

static size_t
destination_words (const Destination *destination, const Work *work)
{
  return (size_t) work->n_regions * destination->region_size * (destination->wide ? 2 : 1);
}

/* Makes the schedule, and sets the scratch's sizes. */
static bool
prepare (CudaEngine *self, const Work *work, const CuhistDeviceCounts *output, CuhistError *error)
{
  const CuhistPlan *plan = work->plan;
  const Destination destination = destination_of (work, output);
  CuhistPlane planes[CUHIST_MAX_PLANES];
  size_t *sizes = memset (self->scratch.sizes, 0, sizeof self->scratch.sizes);
  sizes[AREA_FRAME] = locate_frame (work, 0, planes);
  if (!output)
    sizes[AREA_TALLIES] = (MAX (destination_words (&destination, work), 1) + 1) * sizeof (uint32_t);
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    if (plan->channels[i].info.codes == 0)
      sizes[AREA_EDGES] = plan->n_edges * sizeof *plan->edges;
    if (output && !plan->channels[i].one_bin_per_tally)
      sizes[AREA_BIN_MAP] = plan->n_tallies * sizeof *plan->count_of_tally;
  }
  const bool plain_destination = !destination.wide && sizes[AREA_BIN_MAP] == 0;
  if (!cuhist_schedule (&self->schedule, &self->gpu.tuning, work, planes, plain_destination, error))
    return false;
  sizes[AREA_QUEUE] = self->schedule.queued ? self->schedule.blocks * sizeof (Portion) : 0;
  return true;
}

static bool
copy_planes (const CuhistPlane *to, const CuhistPlane *from, bool from_device, CUstream stream,
    CuhistError *error)
{
  bool copied = true;
  for (int i = 0; copied && i < CUHIST_MAX_PLANES; i++) {
    if (to[i].size && from_device)
      copied = DRIVER (
          error, copy, (uintptr_t) to[i].data, (uintptr_t) from[i].data, to[i].size, stream);
    else if (to[i].size)
      copied = DRIVER (error, upload, (uintptr_t) to[i].data, from[i].data, to[i].size, stream);
  }
  return copied;
}

static bool
open_destination (CudaEngine *self, const Work *work, const CuhistDeviceCounts *output,
    CUstream stream, CuhistError *error)
{
  Destination *destination = &self->destination;
  *destination = destination_of (work, output);
  destination->count_of_tally = (const uint32_t *) self->scratch.addresses[AREA_BIN_MAP];
  const size_t words = destination_words (destination, work);
  if (!output)
    destination->counters = (void *) self->scratch.addresses[AREA_TALLIES];
  if (!output || words == 0)
    return true;

  destination->clearing.n_words = output->clear ? (uint32_t) words : 0;
  bool no_launch_to_clear = output->clear && work->n_spans == 0;
  return (output->accumulate ||
             DRIVER (error, fill, (uintptr_t) destination->counters, 0, words, stream)) &&
      (!no_launch_to_clear || DRIVER (error, fill, (uintptr_t) output->clear, 0, words, stream));
}

/* With a @delivery, the launch makes it too if it can, and then sets *@delivered. */
static bool
count (CudaEngine *self, const Work *work, const CuhistPlane *planes, const Delivery *delivery,
    bool *delivered, CUstream stream, CuhistError *error)
{
  const Schedule *schedule = &self->schedule;
  KernelCall call = { (Kernel) (work->algorithm - CUHIST_ALGORITHM_SHARED_ATOMIC), schedule->blocks,
    schedule->threads, schedule->shared_bytes };
  if (work->n_spans == 0)
    return true;

  if (schedule->stripe_kernel >= 0) {
    StripeLaunch launch = { .clearing = self->destination.clearing };
    cuhist_describe_stripes (&launch, schedule, work, planes, &self->destination);
    *delivered = delivery && delivery->n_words <= MOST_WORDS_FOR_ONE_BLOCK;
    if (*delivered)
      launch.delivery = *delivery;
    call.kernel = KERNEL_FIRST_STRIPES + schedule->stripe_kernel;
    call.argument = &launch;
    return cuhist_gpu_launch (&self->gpu, call, stream, error);
  }

  Launch launch = { .destination = self->destination };
  cuhist_describe_portions (&launch, schedule, work, planes, &self->base.history);
  launch.queue = schedule->queued ? (const Portion *) self->scratch.addresses[AREA_QUEUE] : NULL;
  launch.sampler.edges = (const double *) self->scratch.addresses[AREA_EDGES];
  call.argument = &launch;
  return cuhist_gpu_launch (&self->gpu, call, stream, error);
}

static bool
keep_frame (CudaEngine *self, const Work *work, const CuhistPlane *planes, CUstream stream,
    CuhistError *error)
{
  CuhistPlane *kept = self->base.history.planes;
  const uint32_t mask = work->plan->planes_to_keep;
  const size_t size = cuhist_place_planes (planes, mask, 0, kept);
  /* The launch may still be reading the memory that growing would free. */
  if (size > self->kept_planes.size && self->kept_planes.size &&
      !cuhist_gpu_finish (&self->gpu, stream, error))
    return false;
  if (!cuhist_device_reserve (&self->kept_planes, size, error))
    return false;
  cuhist_place_planes (planes, mask, self->kept_planes.address, kept);
  return copy_planes (kept, planes, true, stream, error);
}

static bool
enqueue (CudaEngine *self, const CuhistJob *job, const Work *work, const CuhistDeviceCounts *output,
    CuhistError *error)
{
  CUstream stream = job->stream;
  CuhistPlane planes[CUHIST_MAX_PLANES];
  if (!cuhist_scratch_open (&self->scratch, job, self->schedule.portions, error))
    return false;
  locate_frame (work, self->scratch.addresses[AREA_FRAME], planes);
  if (!(work->frame.on_device || copy_planes (planes, work->frame.planes, false, stream, error)) ||
      !open_destination (self, work, output, stream, error) ||
      !(output ||
          cuhist_mailbox_expect (
              &self->mailbox, &self->destination, self->base.pending_tallies, stream, error)))
    return false;

  /* Delivery tells the caller that the frame is free, so it must come after any keeping. */
  const bool may_deliver = !output && !work->plan->planes_to_keep;
  self->mailbox.follows_upload = !work->frame.on_device;
  bool delivered = false;
  return count (self, work, planes, may_deliver ? &self->mailbox.delivery : NULL, &delivered,
             stream, error) &&
      keep_frame (self, work, planes, stream, error) &&
      (output || delivered || cuhist_mailbox_fetch (&self->mailbox, &self->gpu, error));
}

/* The caller may now free the frame, so nothing may be left reading it. */
static void
abandon_job (CudaEngine *self, CUstream stream)
{
  cuhist_driver.stream_synchronize (stream);
  cuhist_scratch_forget (&self->scratch);
}

static bool
cuda_submit (CuhistEngine *engine, const CuhistJob *job, const Work *work,
    const CuhistDeviceCounts *output, CuhistError *error)
{
  CudaEngine *self = (CudaEngine *) engine;
  if (!prepare (self, work, output, error) || !cuhist_gpu_enter (&self->gpu, error))
    return false;
  bool queued = enqueue (self, job, work, output, error);
  if (!queued)
    abandon_job (self, job->stream);
  cuhist_gpu_leave ();
  return queued;
}

static bool
cuda_wait (CuhistEngine *engine, uint64_t *tallies, bool accumulate, CuhistError *error)
{
  CudaEngine *self = (CudaEngine *) engine;
  if (cuhist_mailbox_collect (&self->mailbox, &self->gpu, tallies, accumulate, error))
    return true;
  const bool entered = cuhist_gpu_enter (&self->gpu, NULL);
  abandon_job (self, self->mailbox.stream);
  if (entered)
    cuhist_gpu_leave ();
  return false;
}

static bool
cuda_scratch_size (CuhistEngine *engine, const CuhistJob *job, const Work *work,
    const CuhistDeviceCounts *output, size_t *size, CuhistError *error)
{
  CudaEngine *self = (CudaEngine *) engine;
  if (!prepare (self, work, output, error))
    return false;
  *size = cuhist_scratch_total (&self->scratch);
  return true;
}

static bool
cuda_paint (
    CuhistEngine *engine, const CuhistPainting *painting, Painter *painter, CuhistError *error)
{
  CudaEngine *self = (CudaEngine *) engine;
  if (!cuhist_gpu_enter (&self->gpu, error))
    return false;
  bool painted = cuhist_device_paint (&self->layers, &self->gpu, painting, painter, error);
  cuhist_gpu_leave ();
  return painted;
}

static void
cuda_destroy (CuhistEngine *engine)
{
  CudaEngine *self = (CudaEngine *) engine;
  bool entered = self->gpu.module && cuhist_gpu_enter (&self->gpu, NULL);
  if (entered && engine->pending)
    cuhist_driver.stream_synchronize (self->mailbox.stream);
  cuhist_scratch_release (&self->scratch);
  cuhist_device_release (&self->kept_planes);
  cuhist_mailbox_release (&self->mailbox);
  cuhist_device_painting_release (&self->layers);
  if (entered)
    cuhist_gpu_leave ();
  cuhist_gpu_close (&self->gpu);
  cuhist_schedule_clear (&self->schedule);
}

CuhistEngine *
cuhist_cuda_engine_new (const CuhistEngineParams *params, CuhistError *error)
{
  static const Backend backend = { cuda_choose_algorithm, cuda_submit, cuda_wait, cuda_scratch_size,
    cuda_paint, cuda_destroy };
  CudaEngine *self = cuhist_allocate (sizeof *self, error);
  if (!self)
    return NULL;
  self->base.backend = &backend;
  if (cuhist_gpu_open (&self->gpu, params, error))
    return &self->base;
  cuhist_engine_free (&self->base);
  return NULL;
}

Tuning *
cuhist_cuda_tuning (CuhistEngine *engine)
{
  return &((CudaEngine *) engine)->gpu.tuning;
}

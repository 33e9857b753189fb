/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end: its calls, and the memory of each flight. */

#include "backend.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "equalize/equalize.h"
#include "painting.h"
#include "reduce/host.h"
#include "scope/drawing.h"
#include "sender.h"

typedef struct {
  Scratch scratch;
  Mailbox mailbox;
  CUstream stream;
  bool follows_upload;
  Nap nap;
  uint32_t answers;
} CudaFlight;

typedef struct {
  Backend base;
  Gpu gpu;
  Sender sender;
  CudaFlight flights[CUHIST_MAX_IN_FLIGHT];
  DevicePainting painting;
  Storage upload; /* of a frame to draw on or to equalise */
} CudaBackend;

static CuhistAlgorithm
cuda_choose_algorithm (const void *backend, const Work *work)
{
  return cuhist_choose_algorithm (&((const CudaBackend *) backend)->gpu.tuning, work);
}

/* The caller may now free the frames, so nothing may be left reading them. */
static void
abandon (CudaFlight *flight)
{
  cuhist_driver.stream_synchronize (flight->stream);
  cuhist_scratch_forget (&flight->scratch);
  cuhist_mailbox_empty (&flight->mailbox);
}

static void
enter_and_abandon (CudaBackend *self, CudaFlight *flight)
{
  const bool entered = cuhist_gpu_enter (&self->gpu, NULL);
  abandon (flight);
  if (entered)
    cuhist_gpu_leave ();
}

static bool
queue_request (CudaBackend *self, const Work *work, const CuhistDeviceCounts *output,
    CudaFlight *flight, CuhistError *error)
{
  if (!cuhist_sender_prepare (&self->sender, &self->gpu, work, output, error) ||
      !cuhist_gpu_enter (&self->gpu, error))
    return false;
  flight->stream = work->stream;
  const bool queued = cuhist_sender_queue (
      &self->sender, &self->gpu, work, output, &flight->scratch, &flight->mailbox, error);
  if (!queued)
    abandon (flight);
  cuhist_gpu_leave ();
  return queued;
}

static bool
cuda_send (Backend *backend, const Work *work, Flight *flight, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  CudaFlight *ours = &self->flights[flight->number];
  if (!queue_request (self, work, NULL, ours, error))
    return false;
  if (!cuhist_flight_open (flight, work, error)) {
    enter_and_abandon (self, ours);
    return false;
  }
  ours->follows_upload = self->sender.uses[AREA_FRAMES].size > 0;
  if (ours->follows_upload)
    cuhist_nap_start (&ours->nap);
  ours->answers = work->outline.answers;
  return true;
}

static bool
cuda_send_to_device (
    Backend *backend, const Work *work, const CuhistDeviceCounts *output, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  return queue_request (self, work, output, &self->flights[0], error);
}

static bool
download (
    CudaBackend *self, void *to, uintptr_t from, size_t size, CUstream stream, CuhistError *error)
{
  if (!cuhist_gpu_enter (&self->gpu, error))
    return false;
  const bool copied = cuhist_gpu_download (to, from, size, stream, error);
  cuhist_gpu_leave ();
  return copied;
}

/* One long array, whose tallies are too large for the GPU's reduction. */
static bool
receive_wide (CudaBackend *self, CudaFlight *flight, CuhistResult *result, CuhistError *error)
{
  const CuhistPlan *plan = result->plan;
  const size_t size = plan->n_tallies * sizeof (uint64_t);
  uint64_t *tallies = cuhist_allocate (size, error);
  bool reduced = tallies &&
      download (
          self, tallies, flight->scratch.addresses[AREA_TALLIES], size, flight->stream, error);
  for (uint32_t i = 0; reduced && i < plan->n_channels; i++)
    reduced = cuhist_reduce (
        result, 0, i, flight->answers, tallies + plan->reductions[i].tally_offset, error);
  cuhist_scratch_forget (&flight->scratch);
  free (tallies);
  return reduced;
}

static bool
receive_records (CudaBackend *self, CudaFlight *ours, const Flight *flight, CuhistError *error)
{
  CuhistResult *result = flight->results[flight->n_received];
  Waiter waiter = { &self->gpu, ours->stream };
  /* The last result says that the frames are free, and with no records it has nothing to tell by.
   */
  if (result->n_regions == 0 && flight->n_received + 1 == flight->n_results)
    return cuhist_wait_for_stream (&waiter, error);

  const bool naps = ours->follows_upload && flight->n_received == 0;
  if (naps)
    cuhist_nap_take (&ours->nap);
  const bool collected = cuhist_mailbox_collect (&ours->mailbox, result, &waiter, error);
  const int64_t waited = cuhist_waiter_finish (&waiter);
  if (naps)
    cuhist_nap_steer (&ours->nap, waited);
  return collected;
}

static bool
cuda_receive (Backend *backend, Flight *flight, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  CudaFlight *ours = &self->flights[flight->number];
  if (flight->results[flight->n_received]->wide
          ? receive_wide (self, ours, flight->results[0], error)
          : receive_records (self, ours, flight, error))
    return true;
  enter_and_abandon (self, ours);
  return false;
}

static bool
cuda_scratch_size (Backend *backend, const Work *work, const CuhistDeviceCounts *output,
    size_t *size, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  if (!cuhist_sender_prepare (&self->sender, &self->gpu, work, output, error))
    return false;
  *size = cuhist_scratch_total (self->sender.uses);
  return true;
}

static bool
cuda_draw_scope (Backend *backend, const Drawing *drawing, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  if (!cuhist_gpu_enter (&self->gpu, error))
    return false;
  const bool drawn = cuhist_draw_on_gpu (drawing, &self->gpu, &self->upload, error);
  cuhist_gpu_leave ();
  return drawn;
}

static bool
cuda_equalize (Backend *backend, CuhistEqualizer *equalizer, const CuhistEqualization *equalization,
    Mapping *mapping, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  if (!cuhist_gpu_enter (&self->gpu, error))
    return false;
  const bool equalized =
      cuhist_equalize_on_gpu (equalizer, equalization, mapping, &self->gpu, &self->upload, error);
  cuhist_gpu_leave ();
  return equalized;
}

static bool
cuda_finish (Backend *backend, void *stream, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  const bool entered = cuhist_gpu_enter (&self->gpu, error),
             finished = entered && cuhist_spin_for_stream (&self->gpu, stream, error);
  /* The caller may now free the frames, so nothing may be left using them. */
  if (!finished)
    cuhist_driver.stream_synchronize (stream);
  if (entered)
    cuhist_gpu_leave ();
  return finished;
}

static bool
cuda_paint (Backend *backend, const CuhistPainting *painting, Painter *painter, CuhistError *error)
{
  CudaBackend *self = (CudaBackend *) backend;
  if (!cuhist_gpu_enter (&self->gpu, error))
    return false;
  bool painted = cuhist_device_paint (&self->painting, &self->gpu, painting, painter, error);
  cuhist_gpu_leave ();
  return painted;
}

static bool
cuda_download (Backend *backend, void *to, uintptr_t from, size_t size, CuhistError *error)
{
  return download ((CudaBackend *) backend, to, from, size, NULL, error);
}

static void
cuda_release (Backend *backend, Storage *storage)
{
  const bool entered = cuhist_gpu_enter (&((CudaBackend *) backend)->gpu, NULL);
  cuhist_device_release (storage);
  if (entered)
    cuhist_gpu_leave ();
}

static void
cuda_destroy (Backend *backend)
{
  CudaBackend *self = (CudaBackend *) backend;
  const bool entered = self->gpu.module && cuhist_gpu_enter (&self->gpu, NULL);
  for (int i = 0; i < CUHIST_MAX_IN_FLIGHT; i++) {
    cuhist_scratch_release (&self->flights[i].scratch);
    cuhist_mailbox_release (&self->flights[i].mailbox);
  }
  cuhist_sender_clear (&self->sender);
  cuhist_device_painting_release (&self->painting);
  cuhist_device_release (&self->upload);
  if (entered)
    cuhist_gpu_leave ();
  cuhist_gpu_close (&self->gpu);
  free (self);
}

Backend *
cuhist_cuda_backend_new (const CuhistEngineParams *params, CuhistError *error)
{
  static const BackendCalls calls = { cuda_choose_algorithm, cuda_send, cuda_receive,
    cuda_send_to_device, cuda_scratch_size, cuda_draw_scope, cuda_equalize, cuda_finish, cuda_paint,
    cuda_download, cuda_release, cuda_destroy };
  CudaBackend *self = cuhist_allocate (sizeof *self, error);
  if (!self)
    return NULL;
  self->base.calls = &calls;
  if (cuhist_gpu_open (&self->gpu, params, error))
    return &self->base;
  cuda_destroy (&self->base);
  return NULL;
}

Tuning *
cuhist_cuda_tuning (CuhistEngine *engine)
{
  return &((CudaBackend *) backend_of (engine))->gpu.tuning;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a back end implements. Its own state follows a Backend in memory. */

#pragma once

#include "apply/equalize/equalizer.h"
#include "apply/scope.h"
#include "flight.h"

typedef struct Backend Backend;

/* Those marked CUDA are NULL on the CPU. */
typedef struct {
  ChooseAlgorithm choose_algorithm; /* CUDA */
  /* Opens the flight. It also adds to the inputs' sums, and leaves the frames to keep in their
   * histories' planes. */
  bool (*send) (Backend *backend, const Work *work, Flight *flight, CuhistError *error);
  /* CUDA: completes the flight's next result. After a failure nothing reads its frames. */
  bool (*receive) (Backend *backend, Flight *flight, CuhistError *error);
  /* CUDA: in place of results, leaves counts in @output. */
  bool (*send_to_device) (
      Backend *backend, const Work *work, const CuhistDeviceCounts *output, CuhistError *error);
  /* CUDA: @output may be NULL. */
  bool (*scratch_size) (Backend *backend, const Work *work, const CuhistDeviceCounts *output,
      size_t *size, CuhistError *error);
  /* For a frame in host memory, the scope has its marks there. */
  bool (*draw_scope) (Backend *backend, const Drawing *drawing, CuhistError *error);
  /* It fills in @mapping's memory, from the equaliser's storage. CUDA only queues the work, but
   * after a failure nothing uses the frame. */
  bool (*equalize) (Backend *backend, CuhistEqualizer *equalizer,
      const CuhistEqualization *equalization, Mapping *mapping, CuhistError *error);
  /* CUDA: waits for the work that is on @stream. */
  bool (*finish) (Backend *backend, void *stream, CuhistError *error);
  /* CUDA: for frames on the device. */
  bool (*paint) (
      Backend *backend, const CuhistPainting *painting, Painter *painter, CuhistError *error);
  /* CUDA: copies @size bytes of its memory to the host. */
  bool (*download) (Backend *backend, void *to, uintptr_t from, size_t size, CuhistError *error);
  /* CUDA: the CPU's storage is from malloc (). */
  void (*release) (Backend *backend, Storage *storage);
  void (*destroy) (Backend *backend);
} BackendCalls;

struct Backend {
  const BackendCalls *calls;
};

/* An engine starts with this. */
static inline Backend *
backend_of (CuhistEngine *engine)
{
  return *(Backend **) engine;
}

Backend *cuhist_cpu_backend_new (const CuhistEngineParams *params, CuhistError *error);
Backend *cuhist_cuda_backend_new (const CuhistEngineParams *params, CuhistError *error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine with no GStreamer: a histogram of floats that are in device memory.
 *
 *   nvcc engine-alone.c $(pkg-config --cflags --libs cuhist) */

#include <cuda_runtime_api.h>
#include <cuhist.h>
#include <inttypes.h>
#include <stdio.h>

#define N 100000
#define BINS 4

int
main (void)
{
  static float squares[N];
  for (int i = 0; i < N; i++)
    squares[i] = (float) ((i + 0.5) * (i + 0.5) / N / N);
  void *samples;
  cudaStream_t stream;
  if (cudaMalloc (&samples, sizeof squares) || cudaStreamCreate (&stream) ||
      cudaMemcpyAsync (samples, squares, sizeof squares, cudaMemcpyHostToDevice, stream)) {
    fprintf (stderr, "%s\n", cudaGetErrorString (cudaGetLastError ()));
    return 1;
  }

  const CuhistFormat format = { { { .type = CUHIST_TYPE_FLOAT, .word_bytes = 4 } },
    .n_components = 1 };
  const CuhistChannel channel = { .bins = BINS, .lower = 0, .upper = 1 };
  CuhistError error;
  CuhistEngine *engine = cuhist_engine_new (&(CuhistEngineParams){ CUHIST_BACKEND_CUDA }, &error);
  const CuhistInput input = {
    .size = sizeof input,
    .frame = { .planes = { { samples, .size = sizeof squares } },
        .width = N,
        .height = 1,
        .on_device = true },
  };
  const CuhistRequest request = {
    .size = sizeof request,
    .plan = cuhist_plan_new (&format, &channel, 1, &error),
    .inputs = &input,
    .n_inputs = 1,
    .answers = CUHIST_ANSWER_COUNTS,
    .stream = stream,
  };
  CuhistResult *result;
  if (!engine || !request.plan || !cuhist_send (engine, &request, &error) ||
      !(result = cuhist_receive (engine, &error))) {
    fprintf (stderr, "%s\n", error.message);
    return 1;
  }

  uint64_t counts[BINS];
  cuhist_result_counts (result, 0, 0, 0, BINS, counts);
  for (int bin = 0; bin < BINS; bin++)
    printf ("%" PRIu64 "\n", counts[bin]);
  cuhist_result_free (result);
  cuhist_plan_unref (request.plan);
  cuhist_engine_free (engine);
  cudaStreamDestroy (stream);
  cudaFree (samples);
  return 0;
}

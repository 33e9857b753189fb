/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A job in a CUDA graph, on the terms that docs/libraries.md states. */

#include <random>

#include "check.cuh"
extern "C" {
#include "targets.h"
}

constexpr uint32_t WIDTH = 320, HEIGHT = 48;

static cudaGraphExec_t
capture (CuhistEngine *engine, const CuhistJob &job, const CuhistDeviceCounts &output)
{
  const cudaStream_t stream = (cudaStream_t) job.stream;
  CuhistError error;
  assert_succeeds (cuhist_submit_to_device (engine, &job, &output, &error), error);
  CHECK (cudaStreamSynchronize (stream));

  /* This mode refuses every call that is unsafe in a capture, such as allocating. */
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CHECK (cudaStreamBeginCapture (stream, cudaStreamCaptureModeGlobal));
  assert_succeeds (cuhist_submit_to_device (engine, &job, &output, &error), error);
  CHECK (cudaStreamEndCapture (stream, &graph));
  CHECK (cudaGraphInstantiateWithFlags (&replay, graph, 0));
  CHECK (cudaGraphDestroy (graph));
  return replay;
}

/* The frame is cut into @n_regions bands of rows. */
static void
check_replays (CuhistEngine *engine, const Target *target, uint32_t n_regions, uint32_t bins)
{
  CuhistFormat grey = {};
  grey.components[grey.n_components++].word_bytes = 1;
  CuhistChannel channel = {};
  channel.bins = bins;
  const uint32_t rows = HEIGHT / n_regions, n_counts = bins + CUHIST_N_OUTLIERS;
  std::vector<CuhistRect> regions;
  for (uint32_t i = 0; i < n_regions; i++)
    regions.push_back ({ 0, (int32_t) (i * rows), WIDTH, rows });

  std::vector<uint8_t> pixels (WIDTH * HEIGHT);
  DeviceArray<uint8_t> frame (pixels);
  DeviceArray<uint32_t> counts (n_regions * n_counts);
  cudaStream_t stream;
  CHECK (cudaStreamCreateWithFlags (&stream, cudaStreamNonBlocking));
  CuhistJob job = { new_plan (&grey, &channel, 1),
    { { { frame.data, WIDTH, frame.size } }, WIDTH, HEIGHT, true }, regions.data (), n_regions };
  job.algorithm = target->algorithm;
  job.stream = stream;
  const cudaGraphExec_t replay = capture (engine, job, { counts.data, 32 });

  std::mt19937 random (bins);
  for (int n = 0; n < 3; n++) {
    std::vector<uint32_t> expected (counts.size);
    for (uint32_t i = 0; i < pixels.size (); i++) {
      pixels[i] = (uint8_t) random ();
      expected[i / WIDTH / rows * n_counts + pixels[i] * bins / 256]++;
    }
    CHECK (
        cudaMemcpyAsync (frame.data, pixels.data (), frame.size, cudaMemcpyHostToDevice, stream));
    CHECK (cudaGraphLaunch (replay, stream));
    g_assert_true (counts.read () == expected);
  }
  CHECK (cudaGraphExecDestroy (replay));
  CHECK (cudaStreamDestroy (stream));
  cuhist_plan_unref (job.plan);
}

/* Many regions and coarse bins make the launch read tables in the engine's memory. */
static void
test_replays (CuhistEngine *engine, const Target *target)
{
  check_replays (engine, target, 1, 256);
  check_replays (engine, target, 24, 16);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_cuda_targets ("graph-replays-count-new-pictures", test_replays);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the equaliser on the GPU, beside a copy of the same frame, and checks it against the CPU.
 *
 * Each argument is a case, as FORMAT:WIDTHxHEIGHT:CONTENT:TASK. It prints a line of JSON for each.
 */

#include <string>

#include "gpu_timing.cuh"
extern "C" {
#include "equalizing.h"
}

static CuhistEqualizer *
new_equalizer (CuhistEngine *engine, const EqualizingCase &job)
{
  CuhistError error;
  CuhistEqualizer *equalizer = cuhist_equalizer_new (engine, &job.params, &error);
  assert_succeeds (equalizer, error);
  return equalizer;
}

static void
equalize (CuhistEqualizer *equalizer, const CuhistFrame &frame, cudaStream_t stream, bool waits)
{
  CuhistError error;
  CuhistEqualization equalization = { sizeof equalization, frame };
  equalization.stream = stream;
  equalization.queue_only = !waits;
  equalization.interval = 0.04;
  assert_succeeds (cuhist_equalize (equalizer, &equalization, &error), error);
}

static void
check_against_cpu (CuhistEqualizer *equalizer, const EqualizingCase &job, const FrameRing &ring)
{
  const CuhistEngineParams params = { CUHIST_BACKEND_CPU, 1 };
  CuhistEngine *cpu = cuhist_engine_new (&params, nullptr);
  CuhistEqualizer *twin = new_equalizer (cpu, job);
  std::vector<uint8_t> expected (job.frame->bytes, job.frame->bytes + job.frame->size),
      found (expected);
  CuhistFrame on_host = bench_frame_on_device (job.frame, expected.data ());
  on_host.on_device = false;
  equalize (twin, on_host, nullptr, true);
  equalize (equalizer, ring.frame (0), ring.stream, true);
  CHECK (cudaMemcpy (found.data (), ring.bytes.data, found.size (), cudaMemcpyDeviceToHost));
  if (found != expected)
    g_error ("the back ends differ");
  cuhist_equalizer_free (twin);
  cuhist_engine_free (cpu);
}

/* An equalised frame has other tallies, so each replay starts from the frames as they were made. */
static double
time_on_fresh_frames (const FrameRing &ring, const FrameRing &originals, const Step &step)
{
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaEvent_t start, stop;
  CHECK (cudaStreamBeginCapture (ring.stream, cudaStreamCaptureModeRelaxed));
  for (int i = 0; i < ring.length; i++)
    step (i);
  CHECK (cudaStreamEndCapture (ring.stream, &graph));
  CHECK (cudaGraphInstantiateWithFlags (&replay, graph, 0));
  CHECK (cudaEventCreate (&start));
  CHECK (cudaEventCreate (&stop));
  std::vector<double> times;
  for (int i = 0; i < 11; i++) {
    CHECK (cudaMemcpyAsync (ring.bytes.data, originals.bytes.data, ring.bytes.size,
        cudaMemcpyDeviceToDevice, ring.stream));
    CHECK (cudaEventRecord (start, ring.stream));
    CHECK (cudaGraphLaunch (replay, ring.stream));
    CHECK (cudaEventRecord (stop, ring.stream));
    CHECK (cudaEventSynchronize (stop));
    float milliseconds;
    CHECK (cudaEventElapsedTime (&milliseconds, start, stop));
    times.push_back (milliseconds * 1000 / ring.length);
  }
  cudaEventDestroy (start);
  cudaEventDestroy (stop);
  cudaGraphExecDestroy (replay);
  cudaGraphDestroy (graph);
  return median (times);
}

/* Of calls that wait for their own frames. */
static double
wall_time_on_fresh_frames (const FrameRing &ring, const FrameRing &originals, const Step &step)
{
  std::vector<double> times;
  for (int i = 0; i < 7; i++) {
    CHECK (cudaMemcpy (
        ring.bytes.data, originals.bytes.data, ring.bytes.size, cudaMemcpyDeviceToDevice));
    CHECK (cudaDeviceSynchronize ());
    times.push_back (wall_time (ring.length, step));
  }
  return median (times);
}

static void
run_case (CuhistEngine *engine, const char *name)
{
  const EqualizingCase job = equalizing_case_new (name, true);
  const FrameRing ring (*job.frame), originals (*job.frame);
  const size_t size = job.frame->size;
  CuhistEqualizer *equalizer = new_equalizer (engine, job);
  check_against_cpu (equalizer, job, ring);

  auto copy = [&] (int i) {
    CHECK (cudaMemcpyAsync (ring.bytes.data + i * size, originals.bytes.data + i * size, size,
        cudaMemcpyDeviceToDevice, ring.stream));
  };
  const double ours = time_on_fresh_frames (
      ring, originals, [&] (int i) { equalize (equalizer, ring.frame (i), ring.stream, false); });
  const double our_wall = wall_time_on_fresh_frames (
      ring, originals, [&] (int i) { equalize (equalizer, ring.frame (i), ring.stream, true); });
  const double copying = time_on_fresh_frames (ring, originals, copy);
  const double copying_wall = wall_time_on_fresh_frames (ring, originals, [&] (int i) {
    copy (i);
    CHECK (cudaStreamSynchronize (ring.stream));
  });
  printf (
      "{\"case\": \"%s\", \"gpu\": %.2f, \"copy\": %.2f, \"wall\": %.2f, \"copy wall\": %.2f}\n",
      name, ours, copying, our_wall, copying_wall);
  fflush (stdout);
  cuhist_equalizer_free (equalizer);
  bench_frame_free (job.frame);
}

int
main (int argc, char **argv)
{
  CuhistError error;
  const CuhistEngineParams params = { CUHIST_BACKEND_CUDA };
  CHECK (cudaFree (nullptr));
  CuhistEngine *engine = cuhist_engine_new (&params, &error);
  assert_succeeds (engine, error);
  for (int i = 1; i < argc; i++)
    run_case (engine, argv[i]);
  cuhist_engine_free (engine);
  return 0;
}

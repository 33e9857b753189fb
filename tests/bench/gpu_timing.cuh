/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames on the device, and the ways in which work on them is timed. Times are microseconds. */

#pragma once

#include <algorithm>
#include <chrono>
#include <functional>

#include "check.cuh"
extern "C" {
#include "frames.h"
#include "targets.h"
}

/* Copies of one frame that together far outgrow the L2 cache. There is an even number of them. */
struct FrameRing {
  const BenchFrame &host;
  const int length;
  DeviceArray<uint8_t> bytes;
  cudaStream_t stream;

  explicit FrameRing (const BenchFrame &host)
      : host (host), length (std::max<int> (8, ((256 << 20) / host.size + 2) / 2 * 2)),
        bytes (length * host.size)
  {
    CHECK (cudaStreamCreateWithFlags (&stream, cudaStreamNonBlocking));
    CHECK (cudaMemcpy (bytes.data, host.bytes, host.size, cudaMemcpyHostToDevice));
    for (int i = 1; i < length; i++)
      CHECK (
          cudaMemcpy (bytes.data + i * host.size, bytes.data, host.size, cudaMemcpyDeviceToDevice));
    CHECK (cudaDeviceSynchronize ());
  }
  ~FrameRing ()
  {
    cudaStreamDestroy (stream);
  }

  CuhistFrame frame (int index) const
  {
    return bench_frame_on_device (&host, bytes.data + index % length * host.size);
  }
};

using Step = std::function<void (int index)>;

inline double
median (std::vector<double> values)
{
  std::sort (values.begin (), values.end ());
  return values[values.size () / 2];
}

/* The median over replays of a graph that takes each frame of the ring once. */
inline double
gpu_time (const FrameRing &ring, const Step &step)
{
  step (0);
  step (1);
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
  for (double total = 0; times.size () < 3 || (times.size () < 21 && total < 20000);) {
    /* The first replay keeps the GPU busy while the timed one is queued. */
    CHECK (cudaGraphLaunch (replay, ring.stream));
    CHECK (cudaEventRecord (start, ring.stream));
    CHECK (cudaGraphLaunch (replay, ring.stream));
    CHECK (cudaEventRecord (stop, ring.stream));
    CHECK (cudaEventSynchronize (stop));
    float milliseconds;
    CHECK (cudaEventElapsedTime (&milliseconds, start, stop));
    times.push_back (milliseconds * 1000 / ring.length);
    total += milliseconds * 1000;
  }
  cudaEventDestroy (start);
  cudaEventDestroy (stop);
  cudaGraphExecDestroy (replay);
  cudaGraphDestroy (graph);
  return median (times);
}

/* The median wall time of a step that waits for its own result. */
inline double
wall_time (int repeats, const Step &step)
{
  std::vector<double> times;
  for (int i = 0; i < repeats; i++) {
    auto start = std::chrono::steady_clock::now ();
    step (i);
    times.push_back (
        std::chrono::duration<double, std::micro> (std::chrono::steady_clock::now () - start)
            .count ());
  }
  return median (times);
}

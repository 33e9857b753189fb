/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times CUB on the library's jobs: it counts every code, and the host works out the answers.
 *
 *   bench_cub JOB...     with the JOBs of workloads.h
 *
 * CUB gets unpadded rows, pinned memory and a spinning wait. It is tried with plain calls and as a
 * graph, and with its calls spread over several streams. Each JOB prints one line of JSON, with
 * median microseconds a frame for each way. */

#include "gpu_peers.cuh"
extern "C" {
#include "workloads.h"
}

class CubApplication
{
  const Workload &workload;
  const FrameRing &ring;
  const size_t n_items, codes; /* an item is a region of a frame */
  DeviceArray<uint32_t> tables;
  uint32_t *pinned;
  /* Each has its own stream and temporary storage. */
  std::vector<std::unique_ptr<Cub>> lanes;
  cudaEvent_t event;

  void follow (cudaStream_t follower, cudaStream_t leader) const
  {
    if (follower != leader) {
      CHECK (cudaEventRecord (event, leader));
      CHECK (cudaStreamWaitEvent (follower, event, 0));
    }
  }

public:
  CubApplication (const Workload &workload, const FrameRing &ring, size_t n_lanes)
      : workload (workload), ring (ring), n_items (workload.batch * workload.n_regions),
        codes (workload.frame->codes), tables (n_items * workload.n_channels * codes)
  {
    CHECK (cudaMallocHost (&pinned, tables.size * sizeof *pinned));
    CHECK (cudaEventCreateWithFlags (&event, cudaEventDisableTiming));
    for (size_t i = 0; i < n_lanes; i++) {
      lanes.push_back (
          std::make_unique<Cub> (ring, std::vector<CuhistRect>{ workload.regions[0] }, codes));
      if (i > 0)
        CHECK (cudaStreamCreateWithFlags (&lanes[i]->stream, cudaStreamNonBlocking));
      lanes[i]->run (0); /* allocates */
    }
    CHECK (cudaDeviceSynchronize ());
  }
  ~CubApplication ()
  {
    for (size_t i = 1; i < lanes.size (); i++)
      cudaStreamDestroy (lanes[i]->stream);
    cudaEventDestroy (event);
    cudaFreeHost (pinned);
  }

  void queue (int call) const
  {
    for (auto &lane : lanes)
      follow (lane->stream, ring.stream);
    for (size_t i = 0; i < n_items; i++)
      lanes[i % lanes.size ()]->run_region (call * workload.batch + i / workload.n_regions,
          workload.regions[i % workload.n_regions], tables.data + i * workload.n_channels * codes);
    for (auto &lane : lanes)
      follow (ring.stream, lane->stream);
    CHECK (cudaMemcpyAsync (
        pinned, tables.data, tables.size * sizeof *pinned, cudaMemcpyDeviceToHost, ring.stream));
  }

  /* @start queues a call's work. */
  void report (const std::string &name, const Step &start) const
  {
    const double time = wall_time (n_items > 1 ? 15 : 201, [&] (int call) {
      start (call);
      CHECK (cudaStreamSynchronize (ring.stream));
      for (size_t i = 0; i < n_items * workload.n_channels; i++)
        summarise (pinned + i * codes, codes, workload.bins, &workload.found[i]);
    });
    workload_check (&workload, name.c_str ());
    printf (", \"%s-%zu\": %.2f", name.c_str (), lanes.size (), time / workload.batch);
    memset (pinned, 0, tables.size * sizeof *pinned);
  }

  /* A graph holds its frames' addresses, so each call has its own. Large ones are slow to make. */
  void report_graphs () const
  {
    std::vector<cudaGraphExec_t> replays (n_items > 1 ? 4 : ring.length);
    for (size_t call = 0; call < replays.size (); call++) {
      cudaGraph_t graph;
      CHECK (cudaStreamBeginCapture (ring.stream, cudaStreamCaptureModeRelaxed));
      queue (call);
      CHECK (cudaStreamEndCapture (ring.stream, &graph));
      CHECK (cudaGraphInstantiateWithFlags (&replays[call], graph, 0));
      CHECK (cudaGraphDestroy (graph));
    }
    report ("cub-graph",
        [&] (int call) { CHECK (cudaGraphLaunch (replays[call % replays.size ()], ring.stream)); });
    for (cudaGraphExec_t replay : replays)
      cudaGraphExecDestroy (replay);
  }
};

static void
run_job (const char *name)
{
  Workload workload = workload_new (name, false);
  const FrameRing ring (*workload.frame);
  printf ("{\"case\": \"%s\"", name);
  for (size_t n_lanes : { 1, 8, 32 }) {
    if (n_lanes > workload.batch * workload.n_regions)
      break;
    const CubApplication application (workload, ring, n_lanes);
    application.report ("cub-calls", [&] (int call) { application.queue (call); });
    application.report_graphs ();
  }
  printf ("}\n");
  fflush (stdout);
  workload_clear (&workload);
}

int
main (int argc, char **argv)
{
  CHECK (cudaSetDeviceFlags (cudaDeviceScheduleSpin));
  for (int i = 1; i < argc; i++)
    run_job (argv[i]);
  return 0;
}

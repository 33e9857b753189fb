/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the engine beside its GPU peers, and checks everyone's counts.
 *
 *   bench_gpu CASE...    with CASE as FORMAT:WIDTHxHEIGHT:CONTENT:TASK
 *
 * TASK is frame, grid, regions, regions-x10 or derived. With "tune-" before it, launch shapes are
 * tried instead of peers. Each case prints one line of JSON. */

#include "gpu_peers.cuh"
extern "C" {
#include "cuda/backend.h"
}

struct Case {
  const FrameRing &ring;
  CuhistEngine *engine;
  std::vector<CuhistRect> regions;
  uint32_t bins;
  CuhistPlan *plan;
  std::vector<uint64_t> expected; /* by region, stored channel and bin */

  CuhistJob job (int index, CuhistAlgorithm algorithm = CUHIST_ALGORITHM_AUTO) const
  {
    return { plan, ring.frame (index), regions.data (), (uint32_t) regions.size (), 1, 1,
      CUHIST_FIELD_BOTH, algorithm, ring.stream };
  }

  /* @counts are laid out as the engine's. */
  template <typename Count>
  void check (const std::vector<Count> &counts) const
  {
    std::vector<uint64_t> stored;
    for (size_t region = 0; region < regions.size (); region++) {
      for (uint32_t i = 0; i < ring.host.format.n_components; i++) {
        auto first = counts.begin () + region * cuhist_plan_n_counts (plan) +
            cuhist_plan_channel (plan, i)->count_offset;
        stored.insert (stored.end (), first, first + bins);
      }
    }
    if (stored != expected)
      g_error ("our counts are wrong");
  }
};

static std::vector<CuhistRect>
regions_for (const BenchFrame *frame, const std::string &task)
{
  uint32_t n;
  CuhistRect *regions = bench_frame_regions (frame, task.c_str (), &n);
  const std::vector<CuhistRect> copy (regions, regions + n);
  g_free (regions);
  return copy;
}

static CuhistPlan *
derived_plan (const BenchFrame &frame)
{
  std::vector<CuhistChannel> channels;
  for (uint32_t i = 0; i < 3; i++)
    channels.push_back ({ nullptr, CUHIST_SOURCE_STORED, i });
  for (CuhistSource source : { CUHIST_SOURCE_RED, CUHIST_SOURCE_GREEN, CUHIST_SOURCE_BLUE,
           CUHIST_SOURCE_SATURATION, CUHIST_SOURCE_HUE, CUHIST_SOURCE_DIFFERENCE })
    channels.push_back ({ nullptr, source });
  return new_plan (&frame.format, channels.data (), channels.size ());
}

/* With @alternate, each launch clears the next one's output; otherwise a memset comes first. */
static double
our_gpu_time (const Case &c, CuhistAlgorithm algorithm, bool alternate = true)
{
  const size_t n = c.regions.size () * cuhist_plan_n_counts (c.plan);
  DeviceArray<uint32_t> even (n), odd (n);
  double time = gpu_time (c.ring, [&] (int i) {
    const CuhistJob job = c.job (i, algorithm);
    const CuhistDeviceCounts output = { (i % 2 ? odd : even).data, 32, alternate,
      alternate ? (i % 2 ? even : odd).data : nullptr };
    CuhistError error;
    assert_succeeds (cuhist_submit_to_device (c.engine, &job, &output, &error), error);
  });
  c.check (odd.read ());
  return time;
}

static double
our_time_to_host (const Case &c)
{
  const size_t n_tallies = cuhist_plan_n_tallies (c.plan), n_counts = cuhist_plan_n_counts (c.plan);
  std::vector<uint64_t> tallies (c.regions.size () * n_tallies),
      counts (c.regions.size () * n_counts);
  double time = wall_time (101, [&] (int i) {
    const CuhistJob job = c.job (i);
    CuhistError error;
    assert_succeeds (cuhist_submit (c.engine, &job, &error) &&
            cuhist_wait (c.engine, tallies.data (), false, &error),
        error);
  });
  for (size_t region = 0; region < c.regions.size (); region++) {
    for (uint32_t i = 0; i < c.ring.host.format.n_components; i++)
      cuhist_counts (c.plan, i, &tallies[region * n_tallies],
          &counts[region * n_counts + cuhist_plan_channel (c.plan, i)->count_offset]);
  }
  c.check (counts);
  return time;
}

static void
report (const std::string &name, double value)
{
  printf (", \"%s\": %.2f", name.c_str (), value);
}

static void
report_cub (const Case &c, const FrameRing &ring, const std::string &name)
{
  Cub cub (ring, c.regions, c.bins);
  report (name, gpu_time (ring, [&] (int i) { cub.run (i); }));
  void *pinned;
  const size_t size =
      (cub.counts.size - (4 - ring.host.format.n_components) * c.bins) * sizeof (uint32_t);
  CHECK (cudaMallocHost (&pinned, size));
  report (name + "-to-host", wall_time (c.regions.size () == 1 ? 101 : 11, [&] (int i) {
    cub.run (i);
    CHECK (cudaMemcpyAsync (pinned, cub.counts.data, size, cudaMemcpyDeviceToHost, ring.stream));
    CHECK (cudaStreamSynchronize (ring.stream));
  }));
  cudaFreeHost (pinned);
  if (cub.read () != c.expected)
    g_error ("CUB's counts are wrong");
}

/* CUB is faster on rows with no padding, so it also gets the picture in that form. */
static void
report_peers (const Case &c)
{
  if (Cub::reads (c.ring.host.format_name) && c.regions.size () < 1000)
    report_cub (c, c.ring, "cub");
  if (Cub::reads (c.ring.host.format_name) && c.regions.size () == 1) {
    BenchFrame *frame = bench_frame_new (c.ring.host.format_name, c.regions[0].width,
        c.regions[0].height, c.ring.host.content, false);
    const FrameRing unpadded (*frame);
    report_cub (c, unpadded, "cub-unpadded");
    bench_frame_free (frame);
  }
#ifdef HAVE_NPP
  if (Npp::reads (c.ring.host.format_name) && c.regions.size () == 1) {
    /* NPP does not support graph capture, so it is timed over calls made back to back. */
    Npp npp (c.ring, c.regions, c.bins);
    report ("npp", wall_time (3, [&] (int) {
      for (int i = 0; i < c.ring.length; i++)
        npp.run (i);
      CHECK (cudaStreamSynchronize (c.ring.stream));
    }) / c.ring.length);
    if (npp.read () != c.expected)
      g_error ("NPP's counts are wrong");
  }
#endif
}

static void
report_ours (const Case &c)
{
  /* The first graphs of a process replay a little faster, so the headline figure comes late. */
  report ("global-atomic", our_gpu_time (c, CUHIST_ALGORITHM_GLOBAL_ATOMIC));
  report ("sort", our_gpu_time (c, CUHIST_ALGORITHM_SORT));
  report ("with-memset", our_gpu_time (c, CUHIST_ALGORITHM_AUTO, false));
  report ("shared-atomic", our_gpu_time (c, CUHIST_ALGORITHM_SHARED_ATOMIC));
  if (c.regions.size () == 1)
    report ("read", read_time (c.ring));
  report ("auto", our_gpu_time (c, CUHIST_ALGORITHM_AUTO));
  report ("to-host", our_time_to_host (c));
}

static void
report_shapes (const Case &c)
{
  Tuning *tuning = cuhist_cuda_tuning (c.engine);
  report ("read", read_time (c.ring));
  for (auto [threads, blocks] : { std::pair (1024u, 1u), std::pair (1024u, 2u),
           std::pair (512u, 2u), std::pair (256u, 4u) }) {
    if (threads != 1024 && c.regions.size () == 1)
      continue;
    for (uint32_t kib = 16; kib * blocks * 1024 <= tuning->block_shared_bytes; kib = kib == 64 ? 96
             : kib == 96                                                                       ? 128
                         : 2 * kib) {
      tuning->portions = tuning->queue = { threads, blocks, kib * 1024 };
      tuning->stripes =
          tuning->word_stripes = { 1024, blocks, kib * 1024 }; /* its threads are fixed */
      report (std::to_string (blocks) + "x" + std::to_string (threads) + "/" + std::to_string (kib),
          our_gpu_time (c, CUHIST_ALGORITHM_SHARED_ATOMIC));
    }
  }
}

static void
run_case (const char *name)
{
  char format[16], content[16], task_name[24];
  uint32_t width, height;
  if (sscanf (name, "%15[^:]:%ux%u:%15[^:]:%23s", format, &width, &height, content, task_name) != 5)
    g_error ("\"%s\" is not FORMAT:WIDTHxHEIGHT:CONTENT:TASK", name);
  const bool tune = g_str_has_prefix (task_name, "tune-");
  const std::string task = task_name + (tune ? strlen ("tune-") : 0);

  BenchFrame *frame = bench_frame_new (format, width, height, content, true);
  const FrameRing ring (*frame);
  CuhistError error;
  const CuhistEngineParams params = { CUHIST_BACKEND_CUDA };
  Case c = { ring, cuhist_engine_new (&params, &error), regions_for (frame, task) };
  assert_succeeds (c.engine, error);
  c.bins = c.regions.size () > 1 ? 64 : frame->codes;
  c.plan = task == "derived" ? derived_plan (*frame) : bench_frame_plan (frame, c.bins);
  for (const CuhistRect &region : c.regions) {
    for (uint32_t i = 0; i < frame->format.n_components; i++) {
      c.expected.resize (c.expected.size () + c.bins);
      bench_frame_count (frame, i, region, c.bins, &c.expected[c.expected.size () - c.bins]);
    }
  }

  printf ("{\"case\": \"%s\", \"device\": \"%s\"", name, device_properties ().name);
  if (tune)
    report_shapes (c);
  else
    report_ours (c);
  if (!tune && task != "derived")
    report_peers (c);
  printf ("}\n");
  fflush (stdout);
  cuhist_plan_unref (c.plan);
  cuhist_engine_free (c.engine);
  bench_frame_free (frame);
}

int
main (int argc, char **argv)
{
  CuhistError error;
  if (!cuhist_cuda_probe (0, &error)) {
    fprintf (stderr, "%s\n", error.message);
    return 77;
  }
  for (int i = 1; i < argc; i++)
    run_case (argv[i]);
  return 0;
}

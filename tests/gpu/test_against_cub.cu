/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Agreement with CUB wherever its rule is exact: even bins of whole width, and explicit edges. */

#include <cub/device/device_histogram.cuh>
#include <random>

#include "check.cuh"
#include "cub_arrays.cuh"
extern "C" {
#include "targets.h"
}

/* The first three of four interleaved channels, in a pitched frame. */
template <typename Sample>
static void
compare (CuhistEngine *engine, const Target *target, uint32_t seed, bool use_edges)
{
  std::mt19937 random (seed);
  auto draw = [&] (int from, int to) { return from + (int) (random () % (to - from + 1)); };
  constexpr int codes = 1 << 8 * sizeof (Sample);
  const int width = draw (1, 500), height = draw (1, 60), pitch = 4 * (width + draw (0, 9));
  const int bins = draw (1, sizeof (Sample) == 1 ? 100 : 2000), bin_width = draw (1, codes / bins);
  const int lower = draw (0, codes - bins * bin_width), upper = lower + bins * bin_width;
  std::vector<int> levels (bins + 1);
  for (int i = 0; i <= bins; i++)
    levels[i] = lower + i * bin_width + (use_edges && i < bins ? draw (0, bin_width - 1) : 0);
  const std::vector<double> edges (levels.begin (), levels.end ());
  std::vector<Sample> samples ((size_t) pitch * height);
  for (Sample &sample : samples)
    sample = (Sample) (seed % 3 ? random () : lower + random () % 3);

  DeviceArray<Sample> frame (samples);
  DeviceArray<int> device_levels (levels);
  DeviceArray<uint32_t> theirs (3 * bins);
  cuda::std::array<uint32_t *, 3> outputs = { theirs.data, theirs.data + bins,
    theirs.data + 2 * bins };
  auto each = [] (auto value) {
    return cuda::std::array<decltype (value), 3>{ value, value, value };
  };
  size_t size = 0;
  auto run_cub = [&] (void *storage) {
    if (use_edges)
      return cub::DeviceHistogram::MultiHistogramRange<4, 3> (storage, size, frame.data,
          FOR_CUB (outputs), FOR_CUB (each (bins + 1)),
          FOR_CUB (each ((const int *) device_levels.data)), width, height,
          pitch * sizeof (Sample));
    return cub::DeviceHistogram::MultiHistogramEven<4, 3> (storage, size, frame.data,
        FOR_CUB (outputs), FOR_CUB (each (bins + 1)), FOR_CUB (each (lower)),
        FOR_CUB (each (upper)), width, height, pitch * sizeof (Sample));
  };
  CHECK (run_cub (nullptr));
  DeviceArray<uint8_t> storage (size);
  CHECK (run_cub (storage.data));
  const std::vector<uint32_t> expected = theirs.read ();

  CuhistFormat format = {};
  CuhistChannel channels[3] = {};
  for (uint32_t i = 0; i < 3; i++) {
    CuhistComponent &component = format.components[format.n_components++];
    component.word_bytes = sizeof (Sample);
    component.group_bytes = 4 * sizeof (Sample);
    component.offset[0] = i * sizeof (Sample);
    channels[i] = { nullptr, CUHIST_SOURCE_STORED, i, (uint32_t) bins, (double) lower,
      (double) upper, use_edges ? edges.data () : nullptr };
  }
  CuhistJob job = { new_plan (&format, channels, 3),
    { { { frame.data, pitch * sizeof (Sample), samples.size () * sizeof (Sample) } },
        (uint64_t) width, (uint32_t) height, true } };
  g_autofree uint64_t *ours = run_for_counts (engine, target, job);
  for (int i = 0; i < 3 * bins; i++)
    g_assert_cmpuint (ours[i + i / bins * CUHIST_N_OUTLIERS], ==, expected[i]);
  cuhist_plan_unref (job.plan);
}

static void
test_agrees_with_cub (CuhistEngine *engine, const Target *target)
{
  for (uint32_t seed = 0; seed < test_rounds (40); seed++) {
    compare<uint8_t> (engine, target, seed, seed % 2);
    compare<uint16_t> (engine, target, seed, seed % 2);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_cuda_targets ("agrees-with-cub", test_agrees_with_cub);
  return g_test_run ();
}

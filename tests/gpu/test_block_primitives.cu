/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The block histogram and the discontinuity flags against loops on the host. */

#include <random>

#include "check.cuh"
#include "cuda/block_histogram.cuh"
extern "C" {
#include "targets.h"
}

using namespace cuhist;

enum Content {
  CONSTANT,
  MODULO,
  RANDOM,
  N_CONTENTS
};

static std::vector<dim3>
block_shapes (unsigned threads)
{
  return { dim3 (threads), dim3 (threads / 4, 4), dim3 (threads / 8, 2, 4) };
}

template <typename T>
static std::vector<T>
make_items (size_t n, unsigned limit, int content)
{
  std::mt19937 random (n + limit);
  std::vector<T> items (n);
  for (size_t i = 0; i < n; i++)
    items[i] = (T) (content == CONSTANT ? 7
            : content == MODULO         ? i % limit
                                        : random () % (limit + 3));
  return items;
}

/* Counts one tile afresh over junk, and a second one on top of it. */
template <typename Sample, int Threads, int Items>
__global__ void
count_two_tiles (
    const Sample *input, uint32_t bins, uint32_t log2_copies, bool sort, uint32_t *output)
{
  __shared__ SortHistogramStorage<Sample, Threads, Items> storage;
  __shared__ __align__ (16) uint32_t counters[8192];
  const BlockCounts counts = { counters, bins, log2_copies };
  for (uint32_t i = thread_rank (); i < 8192; i += Threads)
    counters[i] = 0xdeadbeef;

  for (int tile = 0; tile < 2; tile++) {
    Sample samples[Items];
    for (int i = 0; i < Items; i++)
      samples[i] = input[(tile * Threads + thread_rank ()) * Items + i];
    __syncthreads ();
    if (sort)
      block_histogram_sort (storage, samples, counts, tile ? Start::OntoExisting : Start::Fresh);
    else
      block_histogram_atomic (samples, counts, tile ? Start::OntoExisting : Start::Fresh);
    __syncthreads ();
    for (uint32_t bin = thread_rank (); bin < bins; bin += Threads)
      output[tile * bins + bin] = counts.total (bin);
  }
}

template <typename Sample, int Threads, int Items>
static void
check_histogram (bool sort, uint32_t bins, int content)
{
  const std::vector<Sample> samples = make_items<Sample> (2 * Threads * Items, bins, content);
  std::vector<uint32_t> expected (2 * bins);
  for (size_t i = 0; i < samples.size (); i++) {
    if (samples[i] < bins) {
      expected[samples[i]] += i < Threads * Items;
      expected[bins + samples[i]]++;
    }
  }
  DeviceArray<Sample> input (samples);
  uint32_t log2_copies = 0;
  for (dim3 shape : block_shapes (Threads)) {
    DeviceArray<uint32_t> output (2 * bins);
    count_two_tiles<Sample, Threads, Items>
        <<<1, shape>>> (input.data, bins, log2_copies, sort, output.data);
    g_assert_true (output.read () == expected);
    log2_copies = log2_copies ? (bins > 256 ? 3 : 5) : 1;
  }
}

/* Not symmetric, so that swapped arguments would show. */
struct Rises {
  template <typename T>
  __host__ __device__ bool operator() (T a, T b) const
  {
    return b > a;
  }
};

/* The tile is input[1..], with an item on either side. Each bit of a flag is one call's answer. */
template <typename T, int Threads, int Items>
__global__ void
flag_tile (const T *input, bool has_before, bool has_after, uint8_t *output)
{
  __shared__ DiscontinuityStorage<T, Threads> storage;
  const T *before = has_before ? input : nullptr,
          *after = has_after ? input + Threads * Items + 1 : nullptr;
  T items[Items];
  bool flags[4][Items];
  for (int i = 0; i < Items; i++)
    items[i] = input[1 + thread_rank () * Items + i];
  flag_heads (storage, items, flags[0], Rises (), before);
  __syncthreads ();
  flag_tails (storage, items, flags[1], Rises (), after);
  __syncthreads ();
  flag_heads_and_tails (storage, items, flags[2], flags[3], Rises (), before, after);
  for (int i = 0; i < Items; i++)
    output[thread_rank () * Items + i] =
        flags[0][i] | flags[1][i] << 1 | flags[2][i] << 2 | flags[3][i] << 3;
}

template <typename T, int Threads, int Items>
static void
check_flags (bool has_before, bool has_after, int content)
{
  constexpr int n = Threads * Items;
  const std::vector<T> items = make_items<T> (n + 2, 3, content);
  std::vector<uint8_t> expected (n);
  for (int i = 0; i < n; i++) {
    bool head = (i == 0 && !has_before) || items[i + 1] > items[i];
    bool tail = (i == n - 1 && !has_after) || items[i + 2] > items[i + 1];
    expected[i] = head * 5 + tail * 10;
  }
  DeviceArray<T> input (items);
  for (dim3 shape : block_shapes (Threads)) {
    DeviceArray<uint8_t> output (n);
    flag_tile<T, Threads, Items><<<1, shape>>> (input.data, has_before, has_after, output.data);
    g_assert_true (output.read () == expected);
  }
}

template <typename T, int Threads, int Items>
static void
test_tile_shape ()
{
  if (skip_without_gpu ())
    return;
  for (int content = 0; content < N_CONTENTS; content++) {
    for (uint32_t bins : { 32, 256, 1024 }) {
      check_histogram<T, Threads, Items> (false, bins, content);
      check_histogram<T, Threads, Items> (true, bins, content);
    }
    for (int sides = 0; sides < 4; sides++)
      check_flags<T, Threads, Items> (sides & 1, sides & 2, content);
  }
}

template <typename T, int... Threads>
static void
add_tests ()
{
  auto add = [] (int threads, int items, GTestFunc test) {
    g_autofree char *path =
        g_strdup_printf ("/cuda/block/%zu-bit/%d-threads/%d-items", 8 * sizeof (T), threads, items);
    g_test_add_func (path, test);
  };
  (add (Threads, 1, test_tile_shape<T, Threads, 1>), ...);
  (add (Threads, 5, test_tile_shape<T, Threads, 5>), ...);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_tests<uint8_t, 32, 96, 128> ();
  add_tests<uint16_t, 32, 96, 128> ();
  return g_test_run ();
}

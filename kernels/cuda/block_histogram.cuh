/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A histogram of one block's items, in shared memory.
 *
 * A sample is its bin's number; samples past the last bin are left out. Every thread of the block
 * must call, and a barrier must come before the counts are read. */

#pragma once

#include "block_discontinuity.cuh"
#include "block_sort.cuh"

namespace cuhist
{

enum class Start {
  Fresh,
  OntoExisting,
};

/* Each bin has 2^log2_copies counters side by side. With 32, each lane of a warp has a bank to
 * itself, and no content can make atomics collide. */
struct BlockCounts {
  uint32_t *counters; /* 16-byte aligned, if there are four copies or more */
  uint32_t bins;
  uint32_t log2_copies;

  __device__ __forceinline__ uint32_t *own_counter (uint32_t bin) const
  {
    return counters + (bin << log2_copies) + (thread_rank () & ((1u << log2_copies) - 1));
  }

  __device__ __forceinline__ void clear () const
  {
    const uint32_t n = bins << log2_copies;
    if (log2_copies >= 2) {
#pragma unroll 1
      for (uint32_t i = thread_rank (); i < n / 4; i += block_threads ())
        ((uint4 *) counters)[i] = uint4{};
    } else {
#pragma unroll 1
      for (uint32_t i = thread_rank (); i < n; i += block_threads ())
        counters[i] = 0;
    }
    __syncthreads ();
  }

  /* Neighbouring threads should ask for neighbouring bins. */
  __device__ __forceinline__ uint32_t total (uint32_t bin) const
  {
    const uint32_t *copies = counters + (bin << log2_copies);
    if (log2_copies < 2)
      return copies[0] + (log2_copies ? copies[1] : 0);

    /* Each thread starts at another quad, which keeps them in different banks. */
    const uint32_t quads = 1u << (log2_copies - 2), first = bin * quads / 8;
    uint32_t sum = 0;
#pragma unroll
    for (uint32_t i = 0; i < 8; i++) {
      if (i < quads) {
        uint4 quad = ((const uint4 *) copies)[(first + i) & (quads - 1)];
        sum += quad.x + quad.y + quad.z + quad.w;
      }
    }
    return sum;
  }
};

template <typename Sample, int Items>
__device__ __forceinline__ void
block_histogram_atomic (const Sample (&samples)[Items], BlockCounts counts, Start start)
{
  if (start == Start::Fresh)
    counts.clear ();
#pragma unroll
  for (int i = 0; i < Items; i++) {
    if (samples[i] < counts.bins)
      atomicAdd (counts.own_counter (samples[i]), 1);
  }
}

template <typename Sample, int Threads, int Items>
struct SortHistogramStorage {
  SortStorage<Sample, Threads, Items> sort;
  DiscontinuityStorage<Sample, Threads> flags;
};

/* Leaves @samples sorted. The storage can be used again at once. */
template <typename Sample, int Threads, int Items>
__device__ __forceinline__ void
block_histogram_sort (SortHistogramStorage<Sample, Threads, Items> &storage,
    Sample (&samples)[Items], BlockCounts counts, Start start)
{
  if (start == Start::Fresh)
    counts.clear ();
  bool heads[Items], tails[Items];
  block_sort (storage.sort, samples);
  flag_heads_and_tails (storage.flags, samples, heads, tails, NotEqual ());

  /* A run's length is its end less its start. A bin has one run, so neither step needs atomics. */
  const uint32_t position = thread_rank () * Items;
#pragma unroll
  for (int i = 0; i < Items; i++) {
    if (heads[i] && samples[i] < counts.bins)
      counts.counters[samples[i] << counts.log2_copies] -= position + i;
  }
  __syncthreads ();
#pragma unroll
  for (int i = 0; i < Items; i++) {
    if (tails[i] && samples[i] < counts.bins)
      counts.counters[samples[i] << counts.log2_copies] += position + i + 1;
  }
}

} // namespace cuhist

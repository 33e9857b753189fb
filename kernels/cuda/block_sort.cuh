/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sorts a block's unsigned keys. A bitonic network does the same work whatever the keys are. */

#pragma once

#include "block.cuh"

namespace cuhist
{

__host__ __device__ constexpr uint32_t
next_power_of_two (uint32_t n)
{
  return n <= 1 ? 1 : 2 * next_power_of_two ((n + 1) / 2);
}

template <typename Key, int Threads, int Items>
struct SortStorage {
  static constexpr uint32_t size = next_power_of_two (Threads * Items);
  Key keys[size];
};

/* Every thread of the block must call, and the storage needs a barrier before it is used again. */
template <typename Key, int Threads, int Items>
__device__ __forceinline__ void
block_sort (SortStorage<Key, Threads, Items> &storage, Key (&items)[Items])
{
  constexpr uint32_t size = SortStorage<Key, Threads, Items>::size;
  const uint32_t rank = thread_rank ();
#pragma unroll
  for (int i = 0; i < Items; i++)
    storage.keys[i * Threads + rank] = items[i];
  for (uint32_t i = Threads * Items + rank; i < size; i += Threads)
    storage.keys[i] = (Key) UINT64_MAX;
  __syncthreads ();

#pragma unroll 1
  for (uint32_t run = 2; run <= size; run *= 2) {
#pragma unroll 1
    for (uint32_t distance = run / 2; distance > 0; distance /= 2) {
      for (uint32_t pair = rank; pair < size / 2; pair += Threads) {
        uint32_t left = 2 * pair - (pair & (distance - 1));
        Key a = storage.keys[left], b = storage.keys[left + distance];
        bool swap = (a > b) == ((left & run) == 0);
        storage.keys[left] = swap ? b : a;
        storage.keys[left + distance] = swap ? a : b;
      }
      __syncthreads ();
    }
  }
#pragma unroll
  for (int i = 0; i < Items; i++)
    items[i] = storage.keys[rank * Items + i];
}

} // namespace cuhist

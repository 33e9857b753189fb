/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Flags where neighbouring items of a block differ.
 *
 * An item is a head if differ (its predecessor, it), and a tail if differ (it, its successor). The
 * block's first item is a head unless @before gives it a predecessor; likewise the last with
 * @after. Every thread of the block must call, and the storage needs a barrier before it is used
 * again. */

#pragma once

#include "block.cuh"

namespace cuhist
{

template <typename T, int Threads>
struct DiscontinuityStorage {
  T first[Threads];
  T last[Threads];
};

struct NotEqual {
  template <typename T>
  __device__ bool operator() (const T &a, const T &b) const
  {
    return a != b;
  }
};

template <typename T, int Threads, int Items, typename Differ>
__device__ __forceinline__ void
flag_heads_and_tails (DiscontinuityStorage<T, Threads> &storage, const T (&items)[Items],
    bool (&heads)[Items], bool (&tails)[Items], Differ differ, const T *before = nullptr,
    const T *after = nullptr)
{
  const uint32_t rank = thread_rank ();
  storage.first[rank] = items[0];
  storage.last[rank] = items[Items - 1];
  __syncthreads ();

  if (rank > 0)
    heads[0] = differ (storage.last[rank - 1], items[0]);
  else
    heads[0] = !before || differ (*before, items[0]);
  if (rank < Threads - 1)
    tails[Items - 1] = differ (items[Items - 1], storage.first[rank + 1]);
  else
    tails[Items - 1] = !after || differ (items[Items - 1], *after);
#pragma unroll
  for (int i = 1; i < Items; i++)
    heads[i] = tails[i - 1] = differ (items[i - 1], items[i]);
}

template <typename T, int Threads, int Items, typename Differ>
__device__ __forceinline__ void
flag_heads (DiscontinuityStorage<T, Threads> &storage, const T (&items)[Items],
    bool (&heads)[Items], Differ differ, const T *before = nullptr)
{
  bool tails[Items];
  flag_heads_and_tails (storage, items, heads, tails, differ, before);
}

template <typename T, int Threads, int Items, typename Differ>
__device__ __forceinline__ void
flag_tails (DiscontinuityStorage<T, Threads> &storage, const T (&items)[Items],
    bool (&tails)[Items], Differ differ, const T *after = nullptr)
{
  bool heads[Items];
  flag_heads_and_tails (storage, items, heads, tails, differ, (const T *) nullptr, after);
}

} // namespace cuhist

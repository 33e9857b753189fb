/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The way from a block's counts to device memory, and from there to the host. */

#pragma once

#include "launch.h"

namespace cuhist
{

extern __shared__ __align__ (16) uint32_t shared_counters[];

__device__ __forceinline__ void
add_to_destination (const Destination &destination, uint32_t region, const Table &table, uint32_t tally, uint32_t count)
{
  uint32_t index = table.tally_offset + tally;
  if (destination.binned)
    index = table.one_bin_per_tally ? table.count_offset + tally : destination.count_of_tally[index];
  index += region * destination.region_size;
  if (destination.wide)
    atomicAdd ((unsigned long long *) destination.counters + index, count);
  else
    atomicAdd ((uint32_t *) destination.counters + index, count);
}

__device__ __forceinline__ void
clear_for_next_launch (const Clearing &clearing)
{
#pragma unroll 1
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < clearing.n_words;
       i += gridDim.x * blockDim.x)
    clearing.words[i] = 0;
}

/* The exchange is done by the time that the host sees the word, so the next job may start then. */
__device__ __forceinline__ void
deliver_words (const Delivery &delivery, uint32_t first, uint32_t step)
{
  for (uint32_t i = first; i < delivery.n_words; i += step)
    delivery.mailbox[i] = (uint64_t) delivery.ticket << 32 | atomicExch (&delivery.words[i], 0);
}

/* Every thread of the launch must call, after its last add_to_destination (). */
__device__ __forceinline__ void
deliver_if_last_block (const Delivery &delivery)
{
  __syncthreads ();
  bool is_last = false;
  if (threadIdx.x == 0) {
    __threadfence ();
    is_last = atomicInc (&delivery.words[delivery.n_words], gridDim.x - 1) == gridDim.x - 1;
    __threadfence ();
  }
  if (__syncthreads_or (is_last))
    deliver_words (delivery, threadIdx.x, blockDim.x);
}

} // namespace cuhist

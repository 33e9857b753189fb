/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The way from a block's counters to device memory. */

#pragma once

#include "launch.h"

namespace cuhist
{

extern __shared__ __align__ (16) uint32_t shared_counters[];

/* Where the table's first tally goes, if the rest follow it in 32 bits each; else NULL. */
__device__ __forceinline__ uint32_t *
plain_destination (const Destination &destination, uint32_t region, const Table &table)
{
  if (destination.wide || (destination.binned && !table.one_bin_per_tally))
    return nullptr;
  return (uint32_t *) destination.counts + region * destination.region_size +
      (destination.binned ? table.count_offset : table.tally_offset);
}

__device__ __forceinline__ void
add_to_destination (const Destination &destination, uint32_t region, const Table &table,
    uint32_t tally, uint32_t count)
{
  uint32_t index = table.tally_offset + tally;
  if (destination.binned)
    index =
        table.one_bin_per_tally ? table.count_offset + tally : destination.count_of_tally[index];
  index += region * destination.region_size;
  if (destination.wide)
    atomicAdd ((unsigned long long *) destination.counts + index, count);
  else
    atomicAdd ((uint32_t *) destination.counts + index, count);
}

__device__ __forceinline__ void
clear_for_next_launch (const Clearing &clearing)
{
#pragma unroll 1
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < clearing.n_words;
       i += gridDim.x * blockDim.x)
    clearing.words[i] = 0;
}

} // namespace cuhist

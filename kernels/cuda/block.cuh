/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A thread's place in a block of one, two or three dimensions. The block primitives use a blocked
 * arrangement: thread t holds items t * Items to (t + 1) * Items - 1 of the block's. */

#pragma once

#include <stdint.h>

namespace cuhist
{

__device__ __forceinline__ uint32_t
thread_rank ()
{
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ uint32_t
block_threads ()
{
  return blockDim.x * blockDim.y * blockDim.z;
}

} // namespace cuhist

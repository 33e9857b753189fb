/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fastest path: see Stripe. */

#pragma once

#include "block_histogram.cuh"
#include "fields.cuh"
#include "sink.cuh"

namespace cuhist
{

template <Packing Packed>
__device__ __forceinline__ void
count_stripe (const StripeLaunch &launch)
{
  uint32_t which = 0;
#pragma unroll
  for (int i = 1; i < MAX_STRIPES; i++)
    which += blockIdx.x >= launch.first_blocks[i];
  const Stripe &stripe = launch.stripes[which];
  const uint32_t block = blockIdx.x - stripe.first_block;
  const uint32_t n_vectors =
      (stripe.block_rows + (block < stripe.taller_blocks)) * stripe.row_vectors;
  auto load = [&] (uint32_t index) {
    const uint32_t row = __umulhi (index, stripe.row_vectors_reciprocal);
    return load_once (stripe.first_vector +
        (block * stripe.row_step + index * VECTOR_BYTES + row * stripe.row_gap));
  };

  /* The first load travels while the counters are cleared. */
  uint4 next = {};
  if (threadIdx.x < n_vectors)
    next = load (threadIdx.x);
  __builtin_assume (blockDim.x == STRIPE_THREADS && blockDim.y == 1 && blockDim.z == 1);
  __builtin_assume (threadIdx.y == 0 && threadIdx.z == 0);
  clear_for_next_launch (launch.sink);
  const BlockCounts counts = { shared_counters, stripe.bins, stripe.log2_copies };
  const uint32_t own = (uint32_t) __cvta_generic_to_shared (counts.own_counter (0));
  const uint32_t counter_bytes = sizeof (uint32_t) << stripe.log2_copies;
  counts.clear ();

#pragma unroll 1
  for (uint32_t index = threadIdx.x; index < n_vectors; index += STRIPE_THREADS) {
    const Fields<Packed> fields (next, stripe.byte_order, stripe.shift, stripe.depth);
    if (index + STRIPE_THREADS < n_vectors)
      next = load (index + STRIPE_THREADS);
#pragma unroll
    for (int place = 0; place < MAX_PERIOD; place++) {
      if (stripe.table_bytes[place] == NOT_COUNTED)
        continue;
#pragma unroll
      for (int field = place; field < Fields<Packed>::COUNT; field += MAX_PERIOD)
        increment_shared (fields.counter (field, own + stripe.table_bytes[place], counter_bytes));
    }
  }
  __syncthreads ();

#pragma unroll 1
  for (uint32_t bin = threadIdx.x; bin < stripe.bins; bin += STRIPE_THREADS) {
    const uint32_t count = counts.total (bin), table = bin >> stripe.depth;
    if (count)
      add_to_sink (
          launch.sink, stripe.region, stripe.tables[table], bin - (table << stripe.depth), count);
  }
  if (launch.delivery.n_words)
    deliver_if_last_block (launch.delivery);
}

} // namespace cuhist

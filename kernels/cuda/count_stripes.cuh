/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fastest path: see Stripe. */

#pragma once

#include "block_histogram.cuh"
#include "destination.cuh"
#include "overlap.cuh"
#include "slots.cuh"

namespace cuhist
{

/* Skipped is the one place in the period that is not counted, as RGBA's alpha, or else -1. */
template <Packing Packed, int Skipped, bool Saturates>
__device__ __forceinline__ void
count_stripe (const StripeLaunch &launch)
{
  constexpr int LOADS = Packed == PACKING_8 ? 2 : 1; /* in flight; more measured slower */
  uint32_t which = 0;
#pragma unroll
  for (int i = 1; i < MAX_STRIPES; i++)
    which += blockIdx.x >= launch.first_blocks[i];
  const Stripe &stripe = launch.stripes[which];
  const uint32_t block = blockIdx.x - stripe.first_block;
  const uint32_t n_vectors =
      (stripe.block_rows + (block < stripe.taller_blocks)) * stripe.row_vectors;
  const uint8_t *first = stripe.first_vector + block * stripe.row_step;
  const uint32_t reciprocal = stripe.row_vectors_reciprocal, gap = stripe.row_gap;
  uint4 loaded[LOADS];
  auto load = [&] (uint4 &vector, uint32_t index) {
    if (index < n_vectors)
      vector = load_once (first + (index * VECTOR_BYTES + __umulhi (index, reciprocal) * gap));
  };

  /* The first loads travel while the counters are cleared. */
#pragma unroll
  for (int i = 0; i < LOADS; i++)
    load (loaded[i], threadIdx.x + i * STRIPE_THREADS);
  let_next_launch_start ();
  clear_for_next_launch (launch.clearing);
  const BlockCounts counts = { shared_counters, stripe.bins, stripe.log2_copies };
  const uint32_t counter_bytes = sizeof (uint32_t) << stripe.log2_copies;
  const uint32_t own = (uint32_t) __cvta_generic_to_shared (shared_counters) +
      (threadIdx.x * sizeof (uint32_t) & (counter_bytes - 1));
  uint32_t tables[MAX_PERIOD];
#pragma unroll
  for (int place = 0; place < MAX_PERIOD; place++)
    tables[place] = own + stripe.table_bytes[place];
  const uint32_t depth = stripe.depth;
  uint32_t *counter = stripe.counts[threadIdx.x >> depth & 3] + (threadIdx.x & ((1u << depth) - 1));
#pragma unroll 1
  for (uint32_t i = threadIdx.x; i < (counts.bins << counts.log2_copies) / 4; i += STRIPE_THREADS)
    ((uint4 *) shared_counters)[i] = uint4{};
  __syncthreads ();

#pragma unroll 1
  for (uint32_t index = threadIdx.x; index < n_vectors; index += LOADS * STRIPE_THREADS) {
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      if (index + i * STRIPE_THREADS >= n_vectors)
        break;
      const Slots<Packed> slots (loaded[i], { stripe.byte_order, stripe.shift, depth, Saturates });
      load (loaded[i], index + (i + LOADS) * STRIPE_THREADS);
#pragma unroll
      for (int slot = 0; slot < Slots<Packed>::COUNT; slot++) {
        if (slot % MAX_PERIOD != Skipped)
          increment_shared (slots.counter (slot, tables[slot % MAX_PERIOD], counter_bytes));
      }
    }
  }
  __syncthreads ();

#pragma unroll 1
  for (uint32_t bin = threadIdx.x; bin < counts.bins; bin += STRIPE_THREADS) {
    if (bin >= STRIPE_THREADS)
      counter = stripe.counts[bin >> depth] + (bin & ((1u << depth) - 1));
    const uint32_t count = counts.total (bin);
    if (count)
      atomicAdd (counter, count);
  }
}

} // namespace cuhist

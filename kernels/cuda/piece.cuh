/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A *piece* is what one block counts of a portion. This has its shared counters, and their way to
 * the destination. */

#pragma once

#include "block_histogram.cuh"
#include "destination.cuh"

namespace cuhist
{

struct Piece : Portion {
  uint32_t first_row, rows; /* of the span's */
  uint32_t window_start;

  __device__ __forceinline__ explicit Piece (const Launch &launch)
  {
    if (launch.queue) {
      Portion::operator= (launch.queue[launch.entries ? launch.entries[blockIdx.x] : blockIdx.x]);
    } else {
      uint32_t index = 0;
#pragma unroll
      for (int i = 1; i < MAX_PORTIONS; i++)
        index += blockIdx.x >= launch.first_blocks[i];
      Portion::operator= (launch.portions[index]);
    }

    uint32_t chunk = blockIdx.x - first_block;
    window_start = 0;
    if (windows > 1) {
      window_start = chunk % windows * window_size;
      chunk /= windows;
    }
    first_row = chunk * chunk_rows + min (chunk, taller_chunks);
    rows = chunk_rows + (chunk < taller_chunks);
  }

  /* Of the bits in @inside, which are for positions from (@x, @y), those that any shape has. */
  __device__ __forceinline__ uint32_t within_shape (
      const Launch &launch, uint32_t inside, int32_t x, uint32_t y) const
  {
    return stencil.row_words && inside ? inside & stencil_bits (launch.stencils, stencil, x, y)
                                       : inside;
  }

  /* A bit for each of the N samples from (@x, @y) that is counted. Some must be in the span. */
  template <int N>
  __device__ __forceinline__ uint32_t columns_inside (
      const Launch &launch, uint32_t x, uint32_t y) const
  {
    constexpr uint32_t ALL = (1u << N) - 1;
    const uint32_t end = span.x + span.columns;
    return within_shape (
        launch, ALL << (max (span.x, x) - x) & ALL >> (max (x + N, end) - end), x, y);
  }

  /* The counters of @n_tables tables, from the one of this rank. */
  __device__ __forceinline__ BlockCounts counts (uint32_t rank, uint32_t n_tables = 1) const
  {
    return { shared_counters + (rank * window_size << log2_copies), n_tables * window_size,
      log2_copies };
  }
};

/* A window has tens of thousands of counters, and no copies. False if this way will not do. */
__device__ __forceinline__ bool
flush_window (const Launch &launch, const Piece &piece, const Table &table, uint32_t bins)
{
  uint32_t *counts = plain_destination (launch.destination, piece.span.region, table);
  if (!counts || piece.log2_copies > 0)
    return false;
  const uint32_t *counters = piece.counts (table.rank).counters;
#pragma unroll 4
  for (uint32_t bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (counters[bin])
      atomicAdd (counts + piece.window_start + bin, counters[bin]);
  }
  return true;
}

/* @tally is what an unclipped pass found for its table @index: see formulas/unclipped.h. */
__device__ __forceinline__ void
add_unclipped (
    const Launch &launch, const Span &span, uint32_t index, uint32_t tally, uint32_t count)
{
  const Table &table = launch.passes[span.pass].tables[index], &rider = launch.riders[index];
  if (tally < table.size)
    add_to_destination (launch.destination, span.region, table, tally, count);
  if (rides_in (&rider, &span))
    add_to_destination (launch.destination, span.region, rider, tally & (table.size - 1), count);
}

__device__ __forceinline__ void
flush_unclipped (const Launch &launch, const Piece &piece)
{
  const Pass &pass = launch.passes[piece.span.pass];
  const uint32_t bins = min (piece.window_size, pass.widest - piece.window_start);
  __syncthreads ();

  uint32_t first = threadIdx.x;
#pragma unroll 1
  for (uint32_t i = 0; i < MAX_TABLES; i++) {
#pragma unroll 1
    for (uint32_t bin = first; pass.tables[i].size && bin < bins; bin += blockDim.x) {
      const uint32_t count = piece.counts (pass.tables[i].rank).total (bin);
      if (count)
        add_unclipped (launch, piece.span, i, piece.window_start + bin, count);
    }
    first = (first - bins) & (blockDim.x - 1);
  }
}

/* For any other kind of pass. */
__device__ __forceinline__ void
flush_piece (const Launch &launch, const Piece &piece)
{
  const Pass &pass = launch.passes[piece.span.pass];
  __syncthreads ();

  /* Each table starts at another thread, so that small ones are flushed side by side. */
  uint32_t first = threadIdx.x;
#pragma unroll
  for (int i = 0; i < MAX_TABLES; i++) {
    const Table &table = pass.tables[i];
    const uint32_t bins =
        min (piece.window_size, max (table.size, piece.window_start) - piece.window_start);
    if (piece.windows > 1 && flush_window (launch, piece, table, bins))
      continue;
#pragma unroll 1
    for (uint32_t bin = first; bin < bins; bin += blockDim.x) {
      uint32_t count = piece.counts (table.rank).total (bin);
      if (count)
        add_to_destination (
            launch.destination, piece.span.region, table, piece.window_start + bin, count);
    }
    first = (first - bins) & (blockDim.x - 1);
  }
}

__device__ __forceinline__ void
flush_any_piece (const Launch &launch, const Piece &piece)
{
  if (piece.kind == PASS_UNCLIPPED)
    flush_unclipped (launch, piece);
  else
    flush_piece (launch, piece);
}

} // namespace cuhist

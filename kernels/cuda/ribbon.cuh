/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A *ribbon* is the columns that one warp walks down, a few to each lane. A lane works out once
 * where in a row its samples are, so every layout is read alike, and keeps what it needs of the
 * rows above in registers. */

#pragma once

#include "piece.cuh"
#include "slots.cuh"

namespace cuhist
{

constexpr int LANE_COLUMNS = 4;
constexpr int WARP_LANES = 32;

/* Keeps @value in a register, where the compiler would work it out again for each sample. */
__device__ __forceinline__ uint32_t
pinned (uint32_t value)
{
  asm volatile("" : "+r"(value));
  return value;
}

/* N samples of one component, each from the aligned 32-bit word that holds it. */
template <int N>
struct LaneSamples {
  struct Words {
    uint32_t of[N];
  };

  const Reader &reader;
  const uint32_t top, mask;
  uint32_t bits[N]; /* where each starts in a row */

  __device__ __forceinline__ explicit LaneSamples (const Reader &of)
      : reader (of), top ((1u << of.layout.depth) - 1),
        mask (pinned (of.layout.saturates ? ~0u >> (32 - 8 * of.layout.word_bytes) : top))
  {
  }

  __device__ __forceinline__ void locate (int i, uint32_t x)
  {
    uint32_t shift;
    bits[i] = 8 * (uint32_t) (locate_sample (&reader, x, 0, &shift) - reader.first_row) + shift;
  }

  __device__ __forceinline__ Words load (uint32_t y) const
  {
    const uint32_t *row = (const uint32_t *) (reader.first_row + y * (uint32_t) reader.row_bytes);
    Words words;
#pragma unroll
    for (int i = 0; i < N; i++)
      words.of[i] = __ldg (row + bits[i] / 32);
    return words;
  }

  __device__ __forceinline__ uint32_t code (const Words &words, int i) const
  {
    return min (__funnelshift_r (words.of[i], 0, bits[i]) & mask, top);
  }
};

/* This lane's copy of a table's counters. */
struct LaneCounters {
  const uint32_t first, bin_bytes; /* in shared memory */

  __device__ __forceinline__ explicit LaneCounters (const BlockCounts &counts)
      : first (pinned ((uint32_t) __cvta_generic_to_shared (counts.own_counter (0)))),
        bin_bytes (4u << counts.log2_copies)
  {
  }

  __device__ __forceinline__ void add_if (bool counted, uint32_t bin) const
  {
    if (counted)
      increment_shared (first + bin * bin_bytes);
  }
};

/* A Walker counts one formula. So many MARGIN_LANES at each side only serve their neighbours. It
 * can locate () its columns, load () a row, take () what that loaded, and count () the row before.
 */

/* Walks @rows rows of one field from row @y, with the row above them if the Walker asks for that,
 * and the row below. Rows are loaded well ahead of their use. */
template <typename Walker>
__device__ __forceinline__ void
walk_ribbon (const Launch &launch, const Piece &piece, const Bounds &bounds, int32_t x, uint32_t y,
    int32_t rows, uint32_t counted_columns, Walker &walker)
{
  constexpr int ahead = Walker::ROWS_AHEAD, above = Walker::ROWS_ABOVE;
  const uint32_t distance = bounds.row_distance,
                 last = row_below (&bounds, y + (rows - 1) * distance);
  typename Walker::Words loaded[ahead];
#pragma unroll
  for (int i = 0; i < ahead; i++)
    loaded[i] =
        walker.load (i < above ? row_above (&bounds, y) : min (y + (i - above) * distance, last));

#pragma unroll 1
  for (int32_t first = -above; first <= rows; first += ahead) {
#pragma unroll
    for (int i = 0; i < ahead; i++) {
      /* Each row that arrives completes the one before it. */
      const int32_t row = first + i, complete = row - 1;
      walker.take (loaded[i]);
      loaded[i] = walker.load (min (y + (row + ahead) * distance, last));
      if ((uint32_t) complete < (uint32_t) rows &&
          (launch.step_y == 1 || (y + complete * distance - piece.span.y) % launch.step_y == 0))
        walker.count (piece.within_shape (launch, counted_columns, x, y + complete * distance));
    }
  }
}

/* A bit for each of the lane's columns, from @x, that is one of @span's. */
__device__ __forceinline__ uint32_t
columns_in_span (const Span &span, uint32_t step, int32_t x)
{
  uint32_t columns = 0;
#pragma unroll
  for (int i = 0; i < LANE_COLUMNS; i++) {
    const uint32_t offset = x + i - span.x;
    columns |= (uint32_t) (offset <= (span.columns - 1) * step && (step == 1 || offset % step == 0))
        << i;
  }
  return columns;
}

/* Tall walks waste least on the rows above and below them. So a block does not take its piece's own
 * rows: the span's ribbons are laid end to end, and it takes the same share of those. */
template <typename Walker>
__device__ __forceinline__ void
walk_ribbons (const Launch &launch, const Piece &piece, uint32_t component, Walker &walker)
{
  constexpr int margin = Walker::MARGIN_LANES, width = (WARP_LANES - 2 * margin) * LANE_COLUMNS;
  const Span &span = piece.span;
  const Bounds bounds = bounds_of (&launch.sampler, component);
  const uint32_t distance = bounds.row_distance, left = span.x & ~1u,
                 ribbons = (span.x - left + (span.columns - 1) * launch.step_x) / width + 1,
                 fields = launch.step_y % 2 ? distance : 1,
                 last_row = (span.rows - 1) * launch.step_y, length = last_row / distance + 1;
  const uint32_t warps = blockDim.x / WARP_LANES, lane = threadIdx.x % WARP_LANES,
                 warp = __shfl_sync (~0u, threadIdx.x / WARP_LANES, 0);
  const uint64_t total = ribbons * fields * length,
                 share = piece.first_row * warps + warp * piece.rows;
  const uint32_t end = (uint32_t) (total * (share + piece.rows) / (span.rows * warps));

  for (uint32_t at = (uint32_t) (total * share / (span.rows * warps)); at < end;) {
    const uint32_t walk = at / length, top = at % length, rows = min (length - top, end - at),
                   first_row = walk % fields + top * distance;
    const int32_t x = left + walk / fields * width + (lane - margin) * LANE_COLUMNS;
    const bool counts = lane - margin < WARP_LANES - 2 * margin;
    at += rows;
    /* The second field may be a row shorter. */
    if (first_row > last_row)
      continue;
    walker.locate (bounds, x);
    walk_ribbon (launch, piece, bounds, x, span.y + first_row,
        min (rows, (last_row - first_row) / distance + 1),
        counts ? columns_in_span (span, launch.step_x, x) : 0, walker);
  }
}

} // namespace cuhist

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general path: any layout, step and channel, one sample at a time. */

#pragma once

#include "piece.cuh"

namespace cuhist
{

constexpr uint32_t NO_SAMPLE = UINT32_MAX;

/* A bit for each of the Items samples of @group, in row @y, that is counted. */
template <int Items>
__device__ __forceinline__ uint32_t
items_inside (const Launch &launch, const Piece &piece, uint32_t group, uint32_t y)
{
  const uint32_t first = group * Items, in_span = ~(~0u << min (piece.span.columns - first, Items));
  if (!piece.stencil.row_words || launch.step_x == 1)
    return piece.within_shape (launch, in_span, piece.span.x + first, y);
  uint32_t inside = 0;
#pragma unroll 1
  for (uint32_t item = 0; in_span >> item; item++)
    inside |= piece.within_shape (launch, 1, piece.span.x + (first + item) * launch.step_x, y)
        << item;
  return inside;
}

/* Walks the piece in rounds. In each, a thread takes Items neighbouring samples of one row, Unroll
 * of them at once; then for each table, every thread calls count (table, tallies, start). */
template <int Items, int Unroll, typename Count>
__device__ __forceinline__ void
walk_samples (const Launch &launch, const Piece &piece, PassKind kind, Access access, Count count)
{
  constexpr int tables_at_once = Unroll == Items ? MAX_TABLES : 1;
  const Pass &pass = launch.passes[piece.span.pass];
  const uint32_t columns = piece.span.columns, groups = (columns + Items - 1) / Items;
  const uint32_t rows_on = blockDim.x / groups, groups_on = blockDim.x % groups;
  uint32_t row = threadIdx.x / groups, group = threadIdx.x % groups;

  for (uint32_t done = 0; done < groups * piece.rows; done += blockDim.x) {
    /* Places outside the piece read the nearest sample inside: with no branch, the loads overlap.
     */
    const uint32_t y = piece.span.y + (piece.first_row + min (row, piece.rows - 1)) * launch.step_y;
    const uint32_t inside = row < piece.rows ? items_inside<Items> (launch, piece, group, y) : 0;
    uint32_t tallies[MAX_TABLES][Items];
#pragma unroll Unroll
    for (uint32_t item = 0; item < Items; item++) {
      const uint32_t x = piece.span.x + min (group * Items + item, columns - 1) * launch.step_x;
      uint32_t found[MAX_TABLES] = {};
      find_tallies (&launch.sampler, &pass, kind, access, x, y, found);
#pragma unroll
      for (int i = 0; i < MAX_TABLES; i++)
        tallies[i][item] = inside >> item & 1 ? found[i] - piece.window_start : NO_SAMPLE;
    }
    group += groups_on;
    row += rows_on + (group >= groups);
    group -= group >= groups ? groups : 0;

#pragma unroll tables_at_once
    for (uint32_t i = 0; i < MAX_TABLES; i++) {
      if (i < tables_of_kind (kind) && pass.tables[i].size)
        count (pass.tables[i], tallies[i], done == 0 ? Start::Fresh : Start::OntoExisting);
    }
  }
}

/* One compact loop for every kind and layout. */
template <int Items, typename Count>
__device__ __forceinline__ void
count_any (const Launch &launch, const Piece &piece, Count count)
{
  walk_samples<Items, 1> (launch, piece, (PassKind) piece.kind, ACCESS_ANY, count);
}

/* The way that shared-atomic counts. */
struct AddToShared {
  const Piece &piece;

  template <int Items>
  __device__ __forceinline__ void operator() (
      const Table &table, uint32_t (&tallies)[Items], Start start) const
  {
    block_histogram_atomic (tallies, piece.counts (table.rank), start);
  }
};

/* Unrolled loops for the common layouts. */
__device__ __forceinline__ void
count_constant_kind (const Launch &launch, const Piece &piece, PassKind kind)
{
  constexpr int items = 4;
  if (launch.sampler.access == ACCESS_BYTES)
    walk_samples<items, items> (launch, piece, kind, ACCESS_BYTES, AddToShared{ piece });
  else
    walk_samples<items, items> (launch, piece, kind, ACCESS_WORDS, AddToShared{ piece });
}

/* For every kind that is not one of JOINT_PATH_KINDS. */
__device__ __forceinline__ void
count_general (const Launch &launch, const Piece &piece)
{
#define WALK(kind)                      \
  if (!(JOINT_PATH_KINDS >> (kind) &1)) \
  count_constant_kind (launch, piece, kind)
  if (launch.sampler.access != ACCESS_ANY) {
    WALK_WITH_CONSTANT_KIND (piece.kind);
  } else if (!is_joint ((PassKind) piece.kind)) {
    count_any<1> (launch, piece, AddToShared{ piece });
  }
#undef WALK
}

} // namespace cuhist

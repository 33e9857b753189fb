/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general path: any layout, step and channel, one sample at a time. */

#pragma once

#include "tile.cuh"

namespace cuhist
{

constexpr uint32_t NO_SAMPLE = UINT32_MAX;

/* A thread's place in the tile. The block's threads move through it side by side. */
struct Walk {
  uint32_t row, column, rows_on, columns_on;

  __device__ __forceinline__ explicit Walk (const Tile &tile)
      : row (threadIdx.x / tile.span.columns), column (threadIdx.x % tile.span.columns),
        rows_on (blockDim.x / tile.span.columns), columns_on (blockDim.x % tile.span.columns)
  {
  }

  /* Finds the tallies here, relative to the window, and moves on. */
  __device__ __forceinline__ void step (const Launch &launch, const Tile &tile, PassKind kind,
      Access access, uint32_t (&tallies)[MAX_TABLES])
  {
    /* Threads past the end read the last row again: with no branch, the loads overlap. */
    const uint32_t y = tile.span.y + (tile.first_row + min (row, tile.rows - 1)) * launch.step_y;
    find_tallies (&launch.sampler, &launch.passes[tile.span.pass], kind, access,
        tile.span.x + column * launch.step_x, y, tallies);
#pragma unroll
    for (uint32_t &tally : tallies)
      tally = row < tile.rows ? tally - tile.window_start : NO_SAMPLE;
    column += columns_on;
    row += rows_on + (column >= tile.span.columns);
    column -= column >= tile.span.columns ? tile.span.columns : 0;
  }
};

/* Walks the tile in rounds of Items samples a thread, Unroll of them at once. For each round and
 * table, every thread calls count (table, tallies, start). */
template <int Items, int Unroll, typename Count>
__device__ __forceinline__ void
walk_samples (const Launch &launch, const Tile &tile, PassKind kind, Access access, Count count)
{
  const Pass &pass = launch.passes[tile.span.pass];
  constexpr int tables_at_once = Unroll == Items ? MAX_TABLES : 1;
  Walk walk (tile);
  for (uint32_t done = 0; done < tile.span.columns * tile.rows; done += Items * blockDim.x) {
    uint32_t tallies[MAX_TABLES][Items];
#pragma unroll Unroll
    for (int item = 0; item < Items; item++) {
      uint32_t found[MAX_TABLES] = {};
      walk.step (launch, tile, kind, access, found);
#pragma unroll
      for (int i = 0; i < MAX_TABLES; i++)
        tallies[i][item] = found[i];
    }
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
count_any (const Launch &launch, const Tile &tile, Count count)
{
  walk_samples<Items, 1> (launch, tile, (PassKind) tile.kind, ACCESS_ANY, count);
}

/* Unrolled loops for the common layouts. */
template <typename Count>
__device__ __forceinline__ void
count_general (const Launch &launch, const Tile &tile, Count count)
{
  constexpr int items = 4;
#define WALK(kind)                                                        \
  if (launch.sampler.access == ACCESS_BYTES)                              \
    walk_samples<items, items> (launch, tile, kind, ACCESS_BYTES, count); \
  else                                                                    \
    walk_samples<items, items> (launch, tile, kind, ACCESS_WORDS, count)
  if (launch.sampler.access == ACCESS_ANY)
    count_any<1> (launch, tile, count);
  else
    WITH_CONSTANT_KIND (tile.kind, WALK);
#undef WALK
}

} // namespace cuhist

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints one tile of a panel. */

#pragma once

#include "launch.h"

namespace cuhist
{

/* Reads for all the thread's rows before it writes any, so that the reads overlap. */
template <Access access>
__device__ __forceinline__ void
paint_column (const PlacedPanel &placed, uint32_t component, uint32_t x, uint32_t y)
{
  const SampleArea covered = placed.covered[component];
  if (x >= covered.columns || y >= covered.rows)
    return;
  uint32_t codes[PAINT_TILE_ROWS];
#pragma unroll
  for (uint32_t i = 0; i < PAINT_TILE_ROWS; i++)
    codes[i] = painted_code (&placed, access, component, x, min (y + i, covered.rows - 1));
#pragma unroll
  for (uint32_t i = 0; i < PAINT_TILE_ROWS; i++) {
    if (y + i < covered.rows)
      write_bits (&placed.readers[component], access, covered.x + x, covered.y + y + i, codes[i]);
  }
}

template <Access access>
__device__ __forceinline__ void
paint_tile (const PanelLaunch &launch)
{
  const SampleArea tile = tile_at (&launch.tiling, blockIdx.x);
  if (threadIdx.x >= tile.columns)
    return;
  if constexpr (access == ACCESS_ANY) {
    paint_panel_cell (&launch, tile.x + threadIdx.x, tile.y);
  } else {
#pragma unroll 1
    for (uint32_t i = 0; i < launch.placed.n_components; i++)
      paint_column<access> (launch.placed, i, tile.x + threadIdx.x, tile.y);
  }
}

} // namespace cuhist

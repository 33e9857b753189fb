/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints one tile of a panel. */

#pragma once

#include "launch.h"

namespace cuhist
{

/* Reads for all the thread's rows before it writes any, so that the reads overlap. */
template <Access access>
__device__ __forceinline__ void
paint_column (const PlacedPanel &placed, uint32_t component, Grain grain, SampleArea tile)
{
  const Reader reader = placed.readers[component];
  const SampleArea covered = placed.covered[component];
  const uint32_t x = tile.x + threadIdx.x;
  uint32_t codes[PAINT_TILE_ROWS];
#pragma unroll
  for (uint32_t i = 0; i < PAINT_TILE_ROWS; i++) {
    const uint32_t y = tile.y + min (i, tile.rows - 1);
    codes[i] = mix ((uint32_t) read_bits (&reader, access, covered.x + x, covered.y + y),
        opaque_code (&placed, component, grain, x, y), placed.panel.opacity);
  }
#pragma unroll
  for (uint32_t i = 0; i < PAINT_TILE_ROWS; i++) {
    if (i < tile.rows)
      write_bits (&reader, access, covered.x + x, covered.y + tile.y + i, codes[i]);
  }
}

template <Access access>
__device__ __forceinline__ void
paint_tile (const PanelLaunch &launch)
{
  SampleArea tile;
  const PlacedPanel &placed = launch.placed;
  const uint32_t component = find_tile (launch.tilings, blockIdx.x, &tile);
  const Grain grain = grain_of (&placed, component);
  if (threadIdx.x >= tile.columns)
    return;
  if constexpr (access == ACCESS_ANY)
    paint_panel_cell (&launch, tile.x + threadIdx.x, tile.y);
  else if (grain.shows_picture)
    paint_column<access> (placed, component, { true, grain.log2_x, grain.log2_y }, tile);
  else if (grain.log2_x == 0 && grain.log2_y == 0)
    paint_column<access> (placed, component, { false, 0, 0 }, tile);
  else if (grain.log2_x == 1 && grain.log2_y == 0)
    paint_column<access> (placed, component, { false, 1, 0 }, tile);
  else if (grain.log2_x == 1 && grain.log2_y == 1)
    paint_column<access> (placed, component, { false, 1, 1 }, tile);
  else
    paint_column<access> (placed, component, { false, grain.log2_x, grain.log2_y }, tile);
}

} // namespace cuhist

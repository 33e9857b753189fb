/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads one tile, and counts it for each trace of its walk. A pixel outside the block's window is
 * added straight to the table. */

#pragma once

#include "cuda/destination.cuh"
#include "launch.h"

namespace cuhist
{

constexpr uint32_t TILE_WARPS = COUNT_THREADS / COUNT_TILE_COLUMNS, ROWS_AT_ONCE = 8;

/* Shared memory has these for each trace, and then the windows' counts. */
__device__ __forceinline__ WindowPlace *
window_places ()
{
  return (WindowPlace *) shared_counters;
}

/* The first of @size things round @middle, among @n. */
__device__ __forceinline__ uint32_t
centred (uint32_t middle, uint32_t size, uint32_t n)
{
  return min (middle - min (middle, size / 2), n - size);
}

/* A warp calls this. The window goes round the tile's middle pixel. */
template <Access access>
__device__ __forceinline__ void
place_window (const CountLaunch &launch, uint32_t index, SampleArea tile)
{
  const Trace &trace = launch.traces[index];
  const Window window = launch.windows[index];
  const uint32_t lane = threadIdx.x % COUNT_TILE_COLUMNS, x = tile.x - launch.picture.x;
  uint32_t pixel[3];
  read_for_trace (&trace, &launch.picture.sampler, access, tile.x + tile.columns / 2,
      tile.y + tile.rows / 2, pixel);
  WindowPlace &place = window_places ()[index];
  place.lane_columns[lane] = column_of (&trace, pixel, x + lane);
  if (lane > 0)
    return;
  place.cell = centred (cell_of (&trace.axis, pixel), window.cells, trace.axis.cells);
  place.column = column_of (&trace, pixel, x);
  if (trace.kind == CUHIST_TRACE_POINTS)
    place.column = centred (place.column, window.columns, trace.columns);
}

/* Equal pixels outside a window are added as one, or a flat picture would queue at one address. */
struct Stray {
  uint32_t *counts, index = 0, count = 0;

  __device__ __forceinline__ void flush () const
  {
    if (count)
      atomicAdd (counts + index, count);
  }

  __device__ __forceinline__ void add (uint32_t next)
  {
    if (next != index) {
      flush ();
      index = next;
      count = 0;
    }
    count++;
  }
};

/* The first @n of a thread's pixels, which are one above another. */
struct Batch {
  uint32_t pixels[ROWS_AT_ONCE][3], n;
};

/* Bars are counted as one wide column. */
__device__ __forceinline__ void
count_batch (const CountLaunch &launch, uint32_t index, const Batch &batch, Stray &stray)
{
  const Trace &trace = launch.traces[index];
  const Window window = launch.windows[index];
  const WindowPlace &place = window_places ()[index];
  const CuhistAxis axis = trace.axis;
  const bool has_points = trace.kind == CUHIST_TRACE_POINTS;
  const uint32_t lane_column = place.lane_columns[threadIdx.x % COUNT_TILE_COLUMNS],
                 first_column = place.column, first_cell = place.cell;
  uint32_t *const counts = shared_counters + window.first_count;
  if (!has_points && window.cells == axis.cells && batch.n == ROWS_AT_ONCE) {
    uint32_t *const column = counts + (lane_column - first_column);
#pragma unroll
    for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
      atomicAdd (column + cell_of (&axis, batch.pixels[i]) * window.columns, 1);
    return;
  }
#pragma unroll
  for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
    const uint32_t cell = cell_of (&axis, batch.pixels[i]),
                   column = has_points ? cell_of (&trace.across, batch.pixels[i]) : lane_column;
    if (i >= batch.n)
      break;
    if (cell - first_cell < window.cells && column - first_column < window.columns)
      atomicAdd (counts + ((cell - first_cell) * window.columns + column - first_column), 1);
    else
      stray.add (trace.first_count + cell * trace.stride + column);
  }
}

/* The flags are constants of the loop. With @in_pairs, each odd row has the chroma of the one
 * above. */
template <Access access, bool reads_luma, bool reads_chroma, bool in_pairs = false>
__device__ __forceinline__ void
count_column (const CountLaunch &launch, const Walk &walk, SampleArea tile)
{
  const uint32_t x = tile.x + threadIdx.x % COUNT_TILE_COLUMNS, end = tile.y + tile.rows;
  Stray stray = { launch.counts };
  for (uint32_t y = tile.y + threadIdx.x / COUNT_TILE_COLUMNS * ROWS_AT_ONCE; y < end;
       y += TILE_WARPS * ROWS_AT_ONCE) {
    Batch batch;
    batch.n = min (end - y, ROWS_AT_ONCE);
#pragma unroll
    for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
      const bool has_chroma = in_pairs && i % 2;
      read_samples (&launch.picture.sampler, access, reads_luma, reads_chroma && !has_chroma, x,
          min (y + i, end - 1), batch.pixels[i]);
      for (uint32_t k = 1; has_chroma && k < 3; k++)
        batch.pixels[i][k] = batch.pixels[i - 1][k];
    }
#pragma unroll 1
    for (uint32_t i = walk.first_trace; i < walk.end_trace; i++)
      count_batch (launch, i, batch, stray);
  }
  stray.flush ();
}

__device__ __forceinline__ void
flush_window (const CountLaunch &launch, uint32_t index)
{
  const Trace &trace = launch.traces[index];
  const Window window = launch.windows[index];
  const WindowPlace &place = window_places ()[index];
  uint32_t *const corner =
      launch.counts + (trace.first_count + place.cell * trace.stride + place.column);
  for (uint32_t i = threadIdx.x; i < window.cells * window.columns; i += COUNT_THREADS) {
    if (const uint32_t count = shared_counters[window.first_count + i])
      atomicAdd (corner + (i / window.columns * trace.stride + i % window.columns), count);
  }
}

template <Access access>
__device__ __forceinline__ void
count_tile (const CountLaunch &launch)
{
  SampleArea tile;
  const Sampler &sampler = launch.picture.sampler;
  const Walk &walk = launch.walks[find_tile (launch.tilings, blockIdx.x, &tile)];
  for (uint32_t i = walk.first_trace + threadIdx.x / COUNT_TILE_COLUMNS; i < walk.end_trace;
       i += TILE_WARPS)
    place_window<access> (launch, i, tile);
  for (uint32_t i = FIRST_WINDOW_COUNT + threadIdx.x; i < walk.end_count; i += COUNT_THREADS)
    shared_counters[i] = 0;
  __syncthreads ();

  if (threadIdx.x % COUNT_TILE_COLUMNS < tile.columns) {
    if (!walk.reads_luma)
      count_column<access, false, true> (launch, walk, tile);
    else if (walk.reads_chroma && sampler.current[1].layout.log2_y > 0 &&
        !sampler.interlaced_chroma && tile.y % 2 == 0)
      count_column<access, true, true, true> (launch, walk, tile);
    else if (walk.reads_chroma)
      count_column<access, true, true> (launch, walk, tile);
    else
      count_column<access, true, false> (launch, walk, tile);
  }
  __syncthreads ();

  for (uint32_t i = walk.first_trace; i < walk.end_trace; i++)
    flush_window (launch, i);
}

} // namespace cuhist

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts one tile for one trace. A table is too large for shared memory, but a tile's pixels fall
 * in a small part of it: a block keeps that *window*, and adds any others straight to the table. */

#pragma once

#include "launch.h"

namespace cuhist
{

constexpr uint32_t WINDOW_COUNTS = 8192, WINDOW_SIDE = 90;
constexpr uint32_t TILE_WARPS = SCOPE_THREADS / COUNT_TILE_COLUMNS, ROWS_AT_ONCE = 4;

struct Window {
  uint32_t column, cell, columns, cells;
};

__device__ __forceinline__ uint32_t *
window_counts ()
{
  __shared__ uint32_t counts[WINDOW_COUNTS];
  return counts;
}

/* The first of @size things round @middle, among @n. */
__device__ __forceinline__ uint32_t
centred (uint32_t middle, uint32_t size, uint32_t n)
{
  return min (middle - min (middle, size / 2), n - size);
}

template <Access access>
__device__ __forceinline__ Window
choose_window (const Trace &trace, const Picture &picture, SampleArea tile)
{
  uint32_t pixel[3];
  read_for_trace (
      &trace, &picture.sampler, access, tile.x + tile.columns / 2, tile.y + tile.rows / 2, pixel);
  Window window;
  if (trace.kind == CUHIST_TRACE_POINTS) {
    window.columns = min (WINDOW_SIDE, trace.columns);
    window.column = centred (cell_of (&trace.across, pixel), window.columns, trace.columns);
  } else {
    window.column = column_of (&trace, pixel, tile.x - picture.x);
    window.columns =
        column_of (&trace, pixel, tile.x + tile.columns - 1 - picture.x) + 1 - window.column;
  }
  window.cells = min (WINDOW_COUNTS / window.columns, trace.axis.cells);
  window.cell = centred (cell_of (&trace.axis, pixel), window.cells, trace.axis.cells);
  return window;
}

/* Equal pixels outside the window are added as one, or a flat picture would queue at one address.
 */
struct Stray {
  uint32_t *table, index = 0, count = 0;

  __device__ __forceinline__ void flush () const
  {
    if (count)
      atomicAdd (table + index, count);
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

/* The flags are @trace's own, as constants of the loop. Bars are counted as one wide column. */
template <Access access, bool has_points, bool reads_chroma>
__device__ __forceinline__ void
count_column (Trace trace, const Picture &picture, SampleArea tile, Window window, uint32_t *table)
{
  trace.kind = has_points ? CUHIST_TRACE_POINTS : CUHIST_TRACE_COLUMNS;
  trace.reads_chroma = reads_chroma;
  const uint32_t x = tile.x + threadIdx.x % COUNT_TILE_COLUMNS, end = tile.y + tile.rows;
  Stray stray = { table };
  for (uint32_t y = tile.y + threadIdx.x / COUNT_TILE_COLUMNS * ROWS_AT_ONCE; y < end;
       y += TILE_WARPS * ROWS_AT_ONCE) {
    uint32_t pixels[ROWS_AT_ONCE][3];
#pragma unroll
    for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
      read_for_trace (&trace, &picture.sampler, access, x, min (y + i, end - 1), pixels[i]);
#pragma unroll
    for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
      const uint32_t cell = cell_of (&trace.axis, pixels[i]),
                     column = column_of (&trace, pixels[i], x - picture.x);
      if (y + i >= end)
        break;
      if (cell - window.cell < window.cells && column - window.column < window.columns)
        atomicAdd (
            window_counts () + ((cell - window.cell) * window.columns + column - window.column), 1);
      else
        stray.add (cell * trace.stride + column);
    }
  }
  stray.flush ();
}

template <Access access>
__device__ __forceinline__ void
count_tile (const TraceLaunch &launch)
{
  SampleArea tile;
  const Trace trace = *find_tile (&launch, blockIdx.x, &tile);
  const Window window = choose_window<access> (trace, launch.picture, tile);
  uint32_t *const table = launch.counts + trace.first_count, *const counts = window_counts ();
  for (uint32_t i = threadIdx.x; i < window.cells * window.columns; i += SCOPE_THREADS)
    counts[i] = 0;
  __syncthreads ();

  if (threadIdx.x % COUNT_TILE_COLUMNS < tile.columns) {
    if (trace.kind == CUHIST_TRACE_POINTS)
      count_column<access, true, true> (trace, launch.picture, tile, window, table);
    else if (trace.reads_chroma)
      count_column<access, false, true> (trace, launch.picture, tile, window, table);
    else
      count_column<access, false, false> (trace, launch.picture, tile, window, table);
  }
  __syncthreads ();

  for (uint32_t i = threadIdx.x; i < window.cells * window.columns; i += SCOPE_THREADS) {
    if (counts[i])
      atomicAdd (table +
              ((window.cell + i / window.columns) * trace.stride + window.column +
                  i % window.columns),
          counts[i]);
  }
}

} // namespace cuhist

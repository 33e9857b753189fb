/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the marks of one tile of a trace's area. */

#pragma once

#include "launch.h"

namespace cuhist
{

/* The whole block calls this. */
__device__ __forceinline__ uint32_t
find_peak (const uint32_t *table, uint32_t cells)
{
  __shared__ uint32_t peak;
  uint32_t own = 0;
  if (threadIdx.x == 0)
    peak = 0;
  for (uint32_t cell = threadIdx.x; cell < cells; cell += SCOPE_THREADS)
    own = max (own, table[cell]);
  __syncthreads ();
  atomicMax (&peak, own);
  __syncthreads ();
  return peak;
}

/* Reads for all the thread's rows before it writes any, so that the reads overlap. */
template <typename MarkOfRow>
__device__ __forceinline__ void
shade_column (const Trace &trace, SampleArea tile, uint16_t *column, MarkOfRow mark_of_row)
{
  uint32_t marks[SHADE_TILE_ROWS];
#pragma unroll
  for (uint32_t i = 0; i < SHADE_TILE_ROWS; i++)
    marks[i] = mark_of_row (tile.y + min (i, tile.rows - 1));
#pragma unroll
  for (uint32_t i = 0; i < SHADE_TILE_ROWS; i++) {
    if (i < tile.rows)
      column[(tile.y + i) * trace.marks_stride] = (uint16_t) marks[i];
  }
}

template <Access access>
__device__ __forceinline__ void
shade_tile (const ShadeLaunch &launch)
{
  SampleArea tile;
  const Trace trace = launch.traces[find_tile (launch.tilings, blockIdx.x, &tile)];
  const uint32_t *table = launch.counts + trace.first_count;
  const uint32_t peak = trace.kind == CUHIST_TRACE_BARS ? find_peak (table, trace.axis.cells) : 0;
  const uint32_t x = tile.x + threadIdx.x;
  uint16_t *column = launch.marks + (trace.first_mark + x);
  if (threadIdx.x >= tile.columns)
    return;

  if (trace.kind == CUHIST_TRACE_PICTURE && !trace.reads_chroma &&
      trace.width == launch.picture.width && trace.height == launch.picture.height) {
    /* With no branch for each row, the reads overlap. */
    shade_column (trace, tile, column, [&] (uint32_t y) {
      uint32_t pixel[3];
      read_samples (&launch.picture.sampler, access, true, false, launch.picture.x + x,
          launch.picture.y + y, pixel);
      return cell_of (&trace.axis, pixel);
    });
  } else if (trace.kind == CUHIST_TRACE_PICTURE) {
    shade_column (trace, tile, column,
        [&] (uint32_t y) { return mark_of_picture (&trace, &launch.picture, access, x, y); });
  } else if (trace.kind == CUHIST_TRACE_BARS) {
    const uint32_t height =
        height_of_bar (&trace, table[stretched (x, trace.width, trace.axis.cells)], peak);
    shade_column (
        trace, tile, column, [&] (uint32_t y) { return mark_of_bar (&trace, height, y); });
  } else {
    table += stretched (x, trace.width, trace.columns);
    shade_column (trace, tile, column, [&] (uint32_t y) {
      const uint32_t *count = table + cell_at_row (&trace, y) * trace.stride;
      return trace.kind == CUHIST_TRACE_POINTS ? mark_of_point (&trace, count)
                                               : mark_of_count (&trace, *count);
    });
  }
}

} // namespace cuhist

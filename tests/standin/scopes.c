/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Does on the CPU what the scopes' kernels are asked for, tile by tile. */

#include "scopes.h"

#define FOR_EACH_IN(tile)                                      \
  for (uint32_t y = (tile).y; y < (tile).y + (tile).rows; y++) \
    for (uint32_t x = (tile).x; x < (tile).x + (tile).columns; x++)

static void
count_sample (const CountLaunch *launch, const Walk *walk, uint32_t x, uint32_t y)
{
  const Picture *picture = &launch->picture;
  uint32_t pixel[3];
  read_samples (&picture->sampler, picture->sampler.access, walk->reads_luma, walk->reads_chroma, x,
      y, pixel);
  for (uint32_t i = walk->first_trace; i < walk->end_trace; i++) {
    const Trace *trace = &launch->traces[i];
    launch->counts[trace->first_count + cell_of (&trace->axis, pixel) * trace->stride +
        column_of (trace, pixel, x - picture->x)]++;
  }
}

void
standin_count_traces (const CountLaunch *launch, unsigned blocks)
{
  for (unsigned block = 0; block < blocks; block++) {
    SampleArea tile;
    const Walk *walk = &launch->walks[find_tile (launch->tilings, block, &tile)];
    FOR_EACH_IN (tile)
      count_sample (launch, walk, x, y);
  }
}

static uint32_t
mark_at (const ShadeLaunch *launch, const Trace *trace, uint32_t peak, uint32_t x, uint32_t y)
{
  if (trace->kind == CUHIST_TRACE_PICTURE)
    return mark_of_picture (trace, &launch->picture, launch->picture.sampler.access, x, y);
  const uint32_t *table = launch->counts + trace->first_count;
  if (trace->kind == CUHIST_TRACE_BARS)
    return mark_of_bar (trace,
        height_of_bar (trace, table[stretched (x, trace->width, trace->axis.cells)], peak), y);
  table += cell_at_row (trace, y) * trace->stride + stretched (x, trace->width, trace->columns);
  return trace->kind == CUHIST_TRACE_POINTS ? mark_of_point (trace, table)
                                            : mark_of_count (trace, *table);
}

void
standin_shade_traces (const ShadeLaunch *launch, unsigned blocks)
{
  for (unsigned block = 0; block < blocks; block++) {
    SampleArea tile;
    const Trace *trace = &launch->traces[find_tile (launch->tilings, block, &tile)];
    uint32_t peak = 0;
    for (uint32_t cell = 0; trace->kind == CUHIST_TRACE_BARS && cell < trace->axis.cells; cell++)
      peak = larger (peak, launch->counts[trace->first_count + cell]);
    FOR_EACH_IN (tile) {
      launch->marks[trace->first_mark + y * trace->marks_stride + x] =
          (uint16_t) mark_at (launch, trace, peak, x, y);
    }
  }
}

void
standin_paint_panel (const PanelLaunch *launch, unsigned blocks)
{
  for (unsigned block = 0; block < blocks; block++) {
    SampleArea tile;
    const uint32_t component = find_tile (launch->tilings, block, &tile);
    FOR_EACH_IN (tile) {
      if (launch->placed.access == ACCESS_ANY)
        paint_panel_cell (launch, x, y);
      else
        paint_sample (&launch->placed, launch->placed.access, component, x, y);
    }
  }
}

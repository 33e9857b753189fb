/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sorts traces into walks, and shares a block's memory among their windows. */

#include "walks.h"

/* More would leave a multiprocessor with a single block. */
#define WINDOW_BYTES (96u << 10)
#define POINTS_WINDOW_SIDE 90

static Window
wanted_window (const Trace *trace)
{
  if (trace->kind == CUHIST_TRACE_POINTS)
    return (Window){ MIN (trace->columns, POINTS_WINDOW_SIDE),
      MIN (trace->axis.cells, POINTS_WINDOW_SIDE) };
  const uint32_t columns = (uint32_t) divide_up (COUNT_TILE_COLUMNS - 1, trace->column_pixels) + 1;
  return (Window){ MIN (columns, trace->columns), trace->axis.cells };
}

/* Where they are too large together, each loses the same share of its cells. */
static void
fit_windows (Walk *walk, Window *windows, uint32_t shared_bytes)
{
  const uint32_t room = shared_bytes / sizeof (uint32_t) - FIRST_WINDOW_COUNT;
  uint32_t wanted = 0;
  for (uint32_t i = walk->first_trace; i < walk->end_trace; i++)
    wanted += windows[i].columns * windows[i].cells;
  for (uint32_t i = walk->first_trace; i < walk->end_trace; i++) {
    if (wanted > room)
      windows[i].cells = windows[i].cells * room / wanted;
    windows[i].first_count = walk->end_count;
    walk->end_count += windows[i].columns * windows[i].cells;
  }
}

/* The first walk is of pixels. The second has fewer samples, so its tiles are shorter. */
static void
gather_walk (const CuhistScope *scope, uint32_t index, CountLaunch *launch)
{
  const uint32_t first_trace = index ? launch->walks[0].end_trace : 0;
  Walk *walk = &launch->walks[index];
  SampleArea samples = { 0 };
  *walk = (Walk){ first_trace, first_trace, FIRST_WINDOW_COUNT, .reads_luma = index == 0 };
  for (const Trace *trace = scope->traces; trace < scope->traces + scope->n_traces; trace++) {
    if (trace->kind == CUHIST_TRACE_PICTURE || counts_chroma_samples (trace) == walk->reads_luma)
      continue;
    samples = cuhist_counted_samples (trace, &launch->picture);
    walk->reads_chroma |= trace->reads_chroma;
    launch->windows[walk->end_trace] = wanted_window (trace);
    launch->traces[walk->end_trace++] = *trace;
  }
  launch->tilings[index] = tiling_of (samples, COUNT_TILE_COLUMNS, COUNT_TILE_ROWS >> 2 * index,
      index ? launch->tilings[0].end_block : 0);
}

uint32_t
cuhist_plan_walks (const CuhistScope *scope, const Picture *picture, uint32_t most_shared_bytes,
    CountLaunch *launch)
{
  *launch = (CountLaunch){ *picture, .counts = (uint32_t *) scope->counts.address };
  for (uint32_t i = 0; i < N_WALKS; i++) {
    gather_walk (scope, i, launch);
    fit_windows (&launch->walks[i], launch->windows, MIN (most_shared_bytes, WINDOW_BYTES));
  }
  return MAX (launch->walks[0].end_count, launch->walks[1].end_count) * sizeof (uint32_t);
}

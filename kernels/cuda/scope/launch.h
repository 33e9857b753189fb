/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The arguments of the scopes' kernels. Each block has one *tile* of a rectangle. */

#pragma once

#include "apply/panel.h"

#define SCOPE_THREADS 256
/* A warp's worth of columns, and enough rows to pay for a window of counters. */
#define COUNT_TILE_COLUMNS 32
#define COUNT_TILE_ROWS 544
/* In these two, a thread has one column. */
#define SHADE_TILE_ROWS 8
#define PAINT_TILE_ROWS 8

typedef struct {
  SampleArea area;
  uint32_t tile_columns, tile_rows; /* the size of one */
  uint32_t tiles_across, end_block;
} Tiling;

typedef struct {
  Picture picture;
  Trace traces[CUHIST_MAX_TRACES];
  Tiling tilings[CUHIST_MAX_TRACES]; /* of the samples to count, or of the marks to shade */
  uint32_t *counts;
  uint16_t *marks;
} TraceLaunch;

typedef struct {
  PlacedPanel placed;
  /* With ACCESS_ANY, where samples may share words, it is of the frame's cells, which have this
   * size. Else it is of each component's covered samples. */
  Tiling tiling;
  uint32_t cell_width, cell_height;
} PanelLaunch;

PORTABLE uint32_t
smaller (uint32_t a, uint32_t b)
{
  return a < b ? a : b;
}

PORTABLE SampleArea
tile_at (const Tiling *tiling, uint32_t index)
{
  const uint32_t x = index % tiling->tiles_across * tiling->tile_columns,
                 y = index / tiling->tiles_across * tiling->tile_rows;
  const SampleArea tile = { tiling->area.x + x, tiling->area.y + y,
    smaller (tiling->area.columns - x, tiling->tile_columns),
    smaller (tiling->area.rows - y, tiling->tile_rows) };
  return tile;
}

/* Returns the trace that @block has a tile of. */
PORTABLE const Trace *
find_tile (const TraceLaunch *launch, uint32_t block, SampleArea *tile)
{
  uint32_t i = 0;
  while (block >= launch->tilings[i].end_block)
    i++;
  *tile = tile_at (&launch->tilings[i], block - (i ? launch->tilings[i - 1].end_block : 0));
  return &launch->traces[i];
}

/* Paints the covered samples in one cell of the frame. */
PORTABLE void
paint_panel_cell (const PanelLaunch *launch, uint32_t column, uint32_t row)
{
  const PlacedPanel *placed = &launch->placed;
  for (uint32_t i = 0; i < placed->n_components; i++) {
    const Reader *reader = &placed->readers[i];
    const SampleArea covered = placed->covered[i];
    const uint32_t across = launch->cell_width >> reader->layout.log2_x,
                   down = launch->cell_height >> reader->layout.log2_y;
    for (uint32_t y = row * down; y < (row + 1) * down; y++) {
      for (uint32_t x = column * across; x < (column + 1) * across; x++) {
        if (x - covered.x < covered.columns && y - covered.y < covered.rows)
          write_bits (reader, ACCESS_ANY, x, y,
              painted_code (placed, ACCESS_ANY, i, x - covered.x, y - covered.y));
      }
    }
  }
}

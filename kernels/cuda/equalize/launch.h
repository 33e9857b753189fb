/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The argument of the equaliser's kernels, and the part of it that each block takes. */

#pragma once

#include "apply/equalize/mapping.h"
#include "cuda/launch.h"

#define MAP_THREADS 256
/* A warp maps so many vectors of one row. */
#define MAP_VECTORS 32

/* How vectors of slots are mapped. Blocks keep their bays' corners in shared memory, except for
 * deep words. */
typedef enum {
  VECTORS_OF_BYTES,
  VECTORS_OF_WORDS,
  VECTORS_OF_DEEP_WORDS,
  VECTORS_OF_RGBX,
} VectorPath;

/* The columns of the picture that are in whole aligned vectors. There may be none. */
typedef struct {
  uint32_t x0, x1;
  uint32_t pixels; /* in a vector */
} VectorColumns;

/* A block counts one window of one band of a tile. With smoothing, one more follows the continuity.
 */
typedef struct {
  uint32_t bands, windows, window_codes, log2_copies;
} CountingBlocks;

/* The shared memory of that one. */
typedef struct {
  uint32_t cells[CONTINUITY_CELLS], last_cells[CONTINUITY_CELLS];
  int32_t drifts[CONTINUITY_CELLS];
  uint32_t total, last_total, n_drifting;
  CutEvidence evidence;
} ContinuityScratch;

/* A block maps MAP_VECTORS across, in one band of a row of bays. */
typedef struct {
  uint32_t columns, bands, band_rows;
  uint16_t bay_starts[CUHIST_MAX_TILES + 2];
} MappingBlocks;

/* A thread maps a group, since its samples may share words. These are of each row. */
typedef struct {
  uint32_t x0, x1;
  uint32_t first, n;
} Groups;

typedef struct {
  Mapping mapping;
  VectorColumns vectors;
  CountingBlocks counting;
  MappingBlocks mapping_blocks;
  Groups groups;
} MappingLaunch;

typedef struct {
  uint32_t tile, first_code;
  Box area;                   /* it may reach past the picture */
  uint32_t vector_x, vectors; /* in each row. Other columns are *loose*, and read one by one */
  uint32_t loose;
} CountedPiece;

PORTABLE uint32_t
n_counting_blocks (const MappingLaunch *launch)
{
  return n_tiles_of (&launch->mapping) * launch->counting.bands * launch->counting.windows;
}

PORTABLE CountedPiece
counted_piece (const MappingLaunch *launch, uint32_t block)
{
  const Mapping *mapping = &launch->mapping;
  const CountingBlocks *blocks = &launch->counting;
  const VectorColumns *all = &launch->vectors;
  const uint32_t tile = block / blocks->windows % n_tiles_of (mapping),
                 band = block / blocks->windows / n_tiles_of (mapping),
                 width = mapping->across.tile_pixels, height = mapping->down.tile_pixels,
                 left = tile % mapping->across.tiles * width,
                 top = tile / mapping->across.tiles * height;
  const uint32_t skipped = (above (left, all->x0) + all->pixels - 1) / all->pixels,
                 vector_x = all->x0 + skipped * all->pixels,
                 vectors = above (at_most (left + width, all->x1), vector_x) / all->pixels;
  const CountedPiece piece = { tile, block % blocks->windows * blocks->window_codes,
    { left, left + width, top + height * band / blocks->bands,
        top + height * (band + 1) / blocks->bands },
    vector_x, vectors, width - vectors * all->pixels };
  return piece;
}

/* Loose samples are numbered row by row. */
PORTABLE uint32_t
read_loose_luma (const LumaPicture *picture, const CountedPiece *piece, uint32_t index)
{
  const uint32_t x = piece->area.x0 + index % piece->loose,
                 y = piece->area.y0 + index / piece->loose,
                 in_vectors = piece->area.x1 - piece->area.x0 - piece->loose;
  return read_luma (picture, picture->access,
      mirrored (x < piece->vector_x ? x : x + in_vectors, picture->width),
      mirrored (y, picture->height));
}

typedef struct {
  Box area; /* it may have no rows */
  uint32_t bay_y;
} MappedPiece;

PORTABLE MappedPiece
mapped_piece (const MappingLaunch *launch, uint32_t block)
{
  const MappingBlocks *blocks = &launch->mapping_blocks;
  const uint32_t width = MAP_VECTORS * launch->vectors.pixels,
                 x = launch->vectors.x0 + block % blocks->columns * width,
                 band = block / blocks->columns % blocks->bands,
                 bay_y = block / blocks->columns / blocks->bands,
                 y = blocks->bay_starts[bay_y] + band * blocks->band_rows;
  const MappedPiece piece = { { x, at_most (x + width, launch->vectors.x1), y,
                                  at_most (y + blocks->band_rows, blocks->bay_starts[bay_y + 1]) },
    bay_y };
  return piece;
}

PORTABLE void
map_group (const MappingLaunch *launch, uint32_t thread)
{
  const LumaPicture *picture = &launch->mapping.picture;
  const Groups *groups = &launch->groups;
  const uint32_t pixels = picture->readers[0].layout.group_samples, y = thread / groups->n,
                 start = (groups->first + thread % groups->n) * pixels,
                 end = at_most (start + pixels - picture->x, groups->x1);
  if (y >= picture->height)
    return;
  for (uint32_t x = groups->x0 + above (start, picture->x + groups->x0); x < end; x++)
    map_pixel (&launch->mapping, x, y);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which samples the cells of a thumbnail read, on the CPU and on the GPU: see CuhistRegion.
 * Swatches travel as a second thumbnail of their region. */

#pragma once

#include "pass.h"
#include "stencil.h"

/* A cell reads at most so many samples across, and so many down. */
#define CELL_SIDE 8
/* Each thumbnail's first cell has a multiple of this for its number. */
#define CELL_ALIGNMENT 32
/* A cell's word has the number of its samples in so many low bits, and their sum above. */
#define CELL_SAMPLE_BITS 7

/* A thumbnail's columns, or its rows, in its channel's grid of samples. */
typedef struct {
  uint16_t first, step;
  uint16_t samples, cells; /* neither is 0 */
} Axis;

typedef struct {
  uint32_t region;     /* numbered through the whole request */
  uint32_t first_cell; /* likewise */
  Axis across, down;
  uint16_t input;
  uint8_t channel;
  uint8_t kind, component, table; /* as the channel's */
  uint8_t depth;
  bool is_swatches;
} Thumbnail;

/* One cell's part of an axis. */
typedef struct {
  uint32_t start, length; /* among the axis's samples */
  uint32_t n_read;
} Stretch;

PORTABLE uint32_t
cells_of (const Thumbnail *thumbnail)
{
  return (uint32_t) thumbnail->across.cells * thumbnail->down.cells;
}

PORTABLE Stretch
stretch_of (Axis axis, uint32_t cell)
{
  const uint32_t start = cell * axis.samples / axis.cells,
                 end = (cell + 1) * axis.samples / axis.cells,
                 length = end > start ? end - start : 1;
  const Stretch stretch = { start, length, length < CELL_SIDE ? length : CELL_SIDE };
  return stretch;
}

/* Where the @k-th sample that @stretch reads is. Past the last, it is still one of the cell's. */
PORTABLE uint32_t
place_in_stretch (Axis axis, Stretch stretch, uint32_t k)
{
  const uint32_t spread = (2 * k + 1) * stretch.length / (2 * CELL_SIDE);
  return axis.first +
      (stretch.start + (k < stretch.length && stretch.length < CELL_SIDE ? k : spread)) * axis.step;
}

PORTABLE uint32_t
read_thumbnail_code (const Sampler *sampler, const Thumbnail *thumbnail, PassKind kind,
    Access access, uint32_t x, uint32_t y)
{
  const Position at = { sampler, access, thumbnail->component, 0, x, y };
  return find_code (at, kind, thumbnail->table);
}

/* A region's shape, if its stencil has rows. */
typedef struct {
  const uint32_t *words;
  Stencil stencil;
} ThumbnailShape;

PORTABLE bool
shape_has_sample (const ThumbnailShape *shape, const Sampler *sampler, const Thumbnail *thumbnail,
    uint32_t x, uint32_t y)
{
  return !shape->stencil.rows.row_words ||
      stencil_has_sample (
          shape->words, &shape->stencil, &sampler->current[thumbnail->component].layout, x, y);
}

/* A bit for each of the samples that a cell reads in row @y, if it is inside @shape. */
PORTABLE uint32_t
samples_inside (const ThumbnailShape *shape, const Sampler *sampler, const Thumbnail *thumbnail,
    Stretch across, uint32_t y)
{
  uint32_t inside = (1u << across.n_read) - 1;
  for (uint32_t k = 0; shape->stencil.rows.row_words && k < CELL_SIDE; k++) {
    const uint32_t x = place_in_stretch (thumbnail->across, across, k);
    inside &= ~((uint32_t) !shape_has_sample (shape, sampler, thumbnail, x, y) << k);
  }
  return inside;
}

/* Where the swatch of @cell is, in the row or column @line of cells. */
PORTABLE uint32_t
place_of_swatch (Axis axis, uint32_t cell, uint32_t line)
{
  const uint32_t golden_ratio = 40503, half = 32768,
                 fraction = (golden_ratio * line + half) % 65536;
  return axis.first +
      (cell * axis.samples + fraction * axis.samples / 65536) / axis.cells * axis.step;
}

PORTABLE uint32_t
read_swatch (const Sampler *sampler, const Thumbnail *swatches, const ThumbnailShape *shape,
    uint32_t column, uint32_t row)
{
  const uint32_t x = place_of_swatch (swatches->across, column, row),
                 y = place_of_swatch (swatches->down, row, column);
  const Position at = { sampler, ACCESS_ANY, 0, 0, x, y };
  uint32_t codes[MAX_TABLES], swatch = 0;
  if (!shape_has_sample (shape, sampler, swatches, x, y))
    return CUHIST_NO_SWATCH;
  if (swatches->kind == PASS_RGB)
    rgb_codes (at, codes);
  else
    codes[0] = codes[1] = codes[2] =
        read_thumbnail_code (sampler, swatches, (PassKind) swatches->kind, ACCESS_ANY, x, y);
  for (uint32_t i = 0; i < 3; i++)
    swatch |= codes[i] << CUHIST_SWATCH_DEPTH >> swatches->depth << i * CUHIST_SWATCH_DEPTH;
  return swatch;
}

/* The words of a cell's parts add up to its own. */
PORTABLE uint32_t
cell_word (uint32_t sum, uint32_t samples)
{
  return sum << CELL_SAMPLE_BITS | samples;
}

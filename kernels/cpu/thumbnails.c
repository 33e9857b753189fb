/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sums a row of cells at a time. A thumbnail reads so little that one thread makes it. */

#include "thumbnails.h"

/* The samples that each cell of a row reads across. */
typedef struct {
  Stretch stretches[CUHIST_MAX_THUMBNAIL_SIZE];
  uint16_t places[CUHIST_MAX_THUMBNAIL_SIZE][CELL_SIDE];
} Columns;

static void
find_columns (Axis across, Columns *columns)
{
  for (uint32_t cell = 0; cell < across.cells; cell++) {
    columns->stretches[cell] = stretch_of (across, cell);
    for (uint32_t k = 0; k < CELL_SIDE; k++)
      columns->places[cell][k] = (uint16_t) place_in_stretch (across, columns->stretches[cell], k);
  }
}

/* With a constant @n_rows, the rows' addresses stay in registers. */
PORTABLE void
sum_cells (const Sampler *sampler, const Thumbnail *thumbnail, const Columns *columns, Stretch down,
    uint32_t n_rows, PassKind kind, Access access, uint32_t *restrict words)
{
  uint32_t ys[CELL_SIDE];
  for (uint32_t k = 0; k < CELL_SIDE; k++)
    ys[k] = place_in_stretch (thumbnail->down, down, k);
  for (uint32_t cell = 0; cell < thumbnail->across.cells; cell++) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < columns->stretches[cell].n_read; i++) {
      const uint32_t x = columns->places[cell][i];
      if (__builtin_constant_p (n_rows)) {
#pragma GCC unroll 8
        for (uint32_t k = 0; k < n_rows; k++)
          sum += read_thumbnail_code (sampler, thumbnail, kind, access, x, ys[k]);
        continue;
      }
      for (uint32_t k = 0; k < n_rows; k++)
        sum += read_thumbnail_code (sampler, thumbnail, kind, access, x, ys[k]);
    }
    words[cell] = cell_word (sum, columns->stretches[cell].n_read * n_rows);
  }
}

/* Stored samples and the luma of RGB, in the common layouts, have loops of their own. */
static __attribute__ ((noinline)) void
sum_row (const Sampler *sampler, const Thumbnail *thumbnail, const Columns *columns, Stretch down,
    uint32_t *restrict words)
{
  const bool bytes = sampler->access == ACCESS_BYTES,
             common = down.n_read == CELL_SIDE && sampler->access != ACCESS_ANY;
  Thumbnail luma = *thumbnail;
  luma.table = 0;
#define SUM(thumbnail, kind)                                                                   \
  (bytes ? sum_cells (sampler, thumbnail, columns, down, CELL_SIDE, kind, ACCESS_BYTES, words) \
         : sum_cells (sampler, thumbnail, columns, down, CELL_SIDE, kind, ACCESS_WORDS, words))
  if (common && thumbnail->kind == PASS_CODES)
    SUM (thumbnail, PASS_CODES);
  else if (common && thumbnail->kind == PASS_YUV && thumbnail->table == luma.table)
    SUM (&luma, PASS_YUV);
  else
    sum_cells (
        sampler, thumbnail, columns, down, down.n_read, thumbnail->kind, sampler->access, words);
#undef SUM
}

static ThumbnailShape
portable_shape (const CuhistShape *shape)
{
  return shape ? (ThumbnailShape){ shape->words, shape->stencil } : (ThumbnailShape){ 0 };
}

/* The pixels that are in each of the rows that a row of cells reads, and those in any. */
typedef struct {
  uint32_t all[CUHIST_MAX_SIZE / STENCIL_BITS], any[CUHIST_MAX_SIZE / STENCIL_BITS];
} Shadow;

static void
cast_shadow (
    const CuhistShape *shape, const CuhistComponent *c, Axis axis, Stretch down, Shadow *shadow)
{
  const Box *bounds = &shape->stencil.bounds;
  const uint32_t first = bounds->x0 / STENCIL_BITS, n = shape->stencil.rows.row_words - 2;
  memset (shadow, 0, sizeof *shadow);
  memset (shadow->all + first, 0xff, n * sizeof *shadow->all);
  for (uint32_t k = 0; k < down.n_read; k++) {
    const uint32_t y = (place_in_stretch (axis, down, k) << c->log2_y) + c->y_phase;
    const uint32_t *row =
        y >= bounds->y0 && y < bounds->y1 ? shape_word (shape, bounds->x0, y) : NULL;
    for (uint32_t i = 0; i < n; i++) {
      shadow->all[first + i] &= row ? row[i] : 0;
      shadow->any[first + i] |= row ? row[i] : 0;
    }
  }
}

/* The word of the samples that a cell reads in column @x. */
static uint32_t
sum_column (const Sampler *sampler, const Thumbnail *thumbnail, const ThumbnailShape *shape,
    uint32_t x, Stretch down)
{
  uint32_t word = 0;
  for (uint32_t k = 0; k < down.n_read; k++) {
    const uint32_t y = place_in_stretch (thumbnail->down, down, k);
    if (shape_has_sample (shape, sampler, thumbnail, x, y))
      word += cell_word (
          read_thumbnail_code (sampler, thumbnail, thumbnail->kind, sampler->access, x, y), 1);
  }
  return word;
}

/* Sums again those of a row's cells that are not wholly inside @shape. */
static void
cut_to_shape (const Sampler *sampler, const Thumbnail *thumbnail, const CuhistShape *shape,
    const Columns *columns, Stretch down, uint32_t *words)
{
  const CuhistComponent *c = &sampler->current[thumbnail->component].layout;
  const ThumbnailShape portable = portable_shape (shape);
  Shadow shadow;
  cast_shadow (shape, c, thumbnail->down, down, &shadow);
  for (uint32_t cell = 0; cell < thumbnail->across.cells; cell++) {
    const uint16_t *places = columns->places[cell];
    uint32_t all = 1, any = 0;
    for (uint32_t i = 0; i < columns->stretches[cell].n_read; i++) {
      const uint32_t x = (places[i] << c->log2_x) + c->x_phase;
      all &= shadow.all[x / STENCIL_BITS] >> x % STENCIL_BITS;
      any |= (shadow.any[x / STENCIL_BITS] >> x % STENCIL_BITS & 1) << i;
    }
    if (all)
      continue;
    for (words[cell] = 0; any; any &= any - 1)
      words[cell] += sum_column (sampler, thumbnail, &portable, places[__builtin_ctz (any)], down);
  }
}

static void
sum_rows (
    const Sampler *sampler, const Thumbnail *thumbnail, const CuhistShape *shape, uint32_t *words)
{
  Columns columns;
  find_columns (thumbnail->across, &columns);
  for (uint32_t row = 0; row < thumbnail->down.cells; row++, words += thumbnail->across.cells) {
    const Stretch down = stretch_of (thumbnail->down, row);
    sum_row (sampler, thumbnail, &columns, down, words);
    if (shape)
      cut_to_shape (sampler, thumbnail, shape, &columns, down, words);
  }
}

static void
read_swatches (const Sampler *sampler, const Thumbnail *swatches, const CuhistShape *shape,
    uint32_t *restrict words)
{
  const ThumbnailShape portable = portable_shape (shape);
  for (uint32_t row = 0; row < swatches->down.cells; row++) {
    for (uint32_t column = 0; column < swatches->across.cells; column++)
      *words++ = read_swatch (sampler, swatches, &portable, column, row);
  }
}

static bool
make_thumbnail (
    const Work *work, const Thumbnail *thumbnail, CuhistResult *result, CuhistError *error)
{
  const WorkInput *input = &work->inputs[thumbnail->input];
  uint32_t *words = cuhist_result_room (result, cells_of (thumbnail), error);
  if (!words)
    return false;
  const CuhistShape *shape = work->regions[thumbnail->region].shape;
  Sampler sampler;
  cuhist_work_sampler (work, input, input->frame.planes, input->frame.planes, &sampler);
  if (thumbnail->is_swatches)
    read_swatches (&sampler, thumbnail, shape, words);
  else
    sum_rows (&sampler, thumbnail, shape, words);
  return cuhist_result_keep_thumbnail (
      result, thumbnail->region - input->first_region, thumbnail, error);
}

bool
cuhist_make_thumbnails (const Work *work, CuhistResult **results, CuhistError *error)
{
  for (uint32_t i = 0; i < work->n_thumbnails; i++) {
    const Thumbnail *thumbnail = &work->thumbnails[i];
    if (!make_thumbnail (work, thumbnail, results[thumbnail->input], error))
      return false;
  }
  return true;
}

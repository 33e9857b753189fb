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

/* Takes the samples that are outside @shape back out of a row's @words. */
static void
cut_to_shape (const Sampler *sampler, const Thumbnail *thumbnail, const ThumbnailShape *shape,
    const Columns *columns, Stretch down, uint32_t *words)
{
  for (uint32_t cell = 0; cell < thumbnail->across.cells; cell++) {
    const uint32_t n_read = columns->stretches[cell].n_read;
    uint64_t outside = 0;
    for (uint32_t k = 0; k < down.n_read; k++) {
      const uint32_t y = place_in_stretch (thumbnail->down, down, k);
      for (uint32_t i = 0; i < n_read; i++)
        outside |=
            (uint64_t) !shape_has_sample (shape, sampler, thumbnail, columns->places[cell][i], y)
            << (k * CELL_SIDE + i);
    }
    if ((uint32_t) __builtin_popcountll (outside) == n_read * down.n_read)
      words[cell] = 0;
    for (; words[cell] && outside; outside &= outside - 1) {
      const uint32_t index = (uint32_t) __builtin_ctzll (outside);
      words[cell] -= cell_word (read_thumbnail_code (sampler, thumbnail, thumbnail->kind,
                                    sampler->access, columns->places[cell][index % CELL_SIDE],
                                    place_in_stretch (thumbnail->down, down, index / CELL_SIDE)),
          1);
    }
  }
}

static void
sum_rows (const Sampler *sampler, const Thumbnail *thumbnail, const ThumbnailShape *shape,
    uint32_t *words)
{
  Columns columns;
  find_columns (thumbnail->across, &columns);
  for (uint32_t row = 0; row < thumbnail->down.cells; row++, words += thumbnail->across.cells) {
    const Stretch down = stretch_of (thumbnail->down, row);
    sum_row (sampler, thumbnail, &columns, down, words);
    if (shape->words)
      cut_to_shape (sampler, thumbnail, shape, &columns, down, words);
  }
}

static void
read_swatches (const Sampler *sampler, const Thumbnail *swatches, const ThumbnailShape *shape,
    uint32_t *restrict words)
{
  for (uint32_t row = 0; row < swatches->down.cells; row++) {
    for (uint32_t column = 0; column < swatches->across.cells; column++)
      *words++ = read_swatch (sampler, swatches, shape, column, row);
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
  const CuhistShape *own = work->regions[thumbnail->region].shape;
  const ThumbnailShape shape =
      own ? (ThumbnailShape){ own->words, own->stencil } : (ThumbnailShape){ 0 };
  Sampler sampler;
  cuhist_work_sampler (work, input, input->frame.planes, input->frame.planes, &sampler);
  if (thumbnail->is_swatches)
    read_swatches (&sampler, thumbnail, &shape, words);
  else
    sum_rows (&sampler, thumbnail, &shape, words);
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sums cells of a thumbnail, or reads swatches, and delivers them: see ThumbnailDelivery. */

#pragma once

#include "delivery.h"

namespace cuhist
{

/* Of the samples that a cell reads in row @y and that have a bit in @inside. With Unroll, all their
 * loads overlap. */
template <int Unroll>
__device__ __forceinline__ uint32_t
sum_across (const Sampler *sampler, const Thumbnail &thumbnail, PassKind kind, Access access,
    Stretch across, uint32_t y, uint32_t inside)
{
  uint32_t sum = 0;
#pragma unroll Unroll
  for (uint32_t k = 0; k < CELL_SIDE; k++) {
    const uint32_t code = read_thumbnail_code (
        sampler, &thumbnail, kind, access, place_in_stretch (thumbnail.across, across, k), y);
    sum += inside >> k & 1 ? code : 0;
  }
  return cell_word (sum, __popc (inside));
}

/* Stored samples and the luma of RGB, in the common layouts, have loops of their own. */
__device__ __forceinline__ uint32_t
sum_cell_row (const Sampler *sampler, const Thumbnail &thumbnail, const ThumbnailShape &shape,
    Stretch across, uint32_t y)
{
  const uint32_t inside = samples_inside (&shape, sampler, &thumbnail, across, y);
  const PassKind kind = (PassKind) thumbnail.kind;
  const Access access = (Access) sampler->access;
#define SUM_IF(common_kind, common_access)            \
  if (kind == common_kind && access == common_access) \
  return sum_across<CELL_SIDE> (sampler, thumbnail, common_kind, common_access, across, y, inside)
  SUM_IF (PASS_CODES, ACCESS_BYTES);
  SUM_IF (PASS_CODES, ACCESS_WORDS);
  SUM_IF (PASS_YUV, ACCESS_BYTES);
#undef SUM_IF
  return sum_across<1> (sampler, thumbnail, kind, ACCESS_ANY, across, y, inside);
}

/* A thread takes one row of one cell. */
__device__ __forceinline__ void
deliver_cells (const ThumbnailDelivery &delivery)
{
  static_assert (CELL_SIDE * BLOCK_CELLS == DELIVERY_THREADS, "");
  __shared__ uint32_t row_sums[CELL_SIDE][BLOCK_CELLS];
  const uint32_t first_cell = (blockIdx.x - delivery.first_block) * BLOCK_CELLS,
                 place = threadIdx.x % BLOCK_CELLS, row = threadIdx.x / BLOCK_CELLS;
  const Thumbnail *found = thumbnail_with_cell (&delivery, first_cell), thumbnail = *found;
  const ThumbnailShape shape = shape_of_thumbnail (&delivery, found);
  const Sampler *sampler =
      delivery.samplers ? &delivery.samplers[thumbnail.input] : &delivery.sampler;
  const uint32_t cell = first_cell - thumbnail.first_cell + place;
  const bool exists = cell < cells_of (&thumbnail);
  if (thumbnail.is_swatches) {
    if (row == 0 && exists)
      delivery.cells[first_cell + place] = ARRIVED |
          read_swatch (sampler, &thumbnail, &shape, cell % thumbnail.across.cells,
              cell / thumbnail.across.cells);
    return;
  }
  const Stretch across = stretch_of (thumbnail.across, cell % thumbnail.across.cells),
                down = stretch_of (thumbnail.down, cell / thumbnail.across.cells);

  row_sums[row][place] = exists && row < down.n_read
      ? sum_cell_row (
            sampler, thumbnail, shape, across, place_in_stretch (thumbnail.down, down, row))
      : 0;
  __syncthreads ();
  if (row > 0 || !exists)
    return;
  uint32_t sum = 0;
#pragma unroll
  for (uint32_t k = 0; k < CELL_SIDE; k++)
    sum += row_sums[k][place];
  delivery.cells[first_cell + place] = ARRIVED | sum;
}

} // namespace cuhist

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Maps whole vectors of pixels. A thread walks down one column of them, so it works out their
 * places in their bays only once.
 *
 * Each kind of corners has a Column, for what it keeps about a pixel, and blends with that. */

#pragma once

#include "cuda/destination.cuh"
#include "cuda/overlap.cuh"
#include "vectors.cuh"

namespace cuhist
{

/* The bays that a piece touches. */
struct BayRow {
  const Mapping &mapping;
  uint32_t first, n, y;

  __device__ __forceinline__ BayRow (const Mapping &mapping, const MappedPiece &piece)
      : mapping (mapping), first (bay_of (position_of (&mapping.across, piece.area.x0))),
        n (bay_of (position_of (&mapping.across, piece.area.x1 - 1)) - first + 1), y (piece.bay_y)
  {
  }

  /* Gives @store two codes at a time: the first one's entry among all the bays', and each
   * corner's values for both. */
  template <typename Store>
  __device__ __forceinline__ void share (Store store) const
  {
    const uint32_t log2_pairs = __ffs (mapping.codes) - 2;
#pragma unroll 2
    for (uint32_t i = threadIdx.x; i < n << log2_pairs; i += MAP_THREADS) {
      uint32_t pairs[4];
#pragma unroll
      for (uint32_t corner = 0; corner < 4; corner++)
        pairs[corner] = ((const uint32_t *) table_of_corner (
            &mapping, first + (i >> log2_pairs), y, corner))[i & ((1u << log2_pairs) - 1)];
      store (i, pairs);
    }
    __syncthreads ();
  }
};

/* A code's four corners are the bytes of one shared word, and two dot products blend them. */
struct ByteCorners {
  struct Column {
    uint32_t table, weights;
  };

  static __device__ __forceinline__ Column column (const BayRow &bays, uint32_t position)
  {
    const uint32_t weight = weight_at (position, BYTE_BLEND_BITS);
    return { (uint32_t) __cvta_generic_to_shared (shared_counters) +
          (bay_of (position) - bays.first) * 256 * 4,
      weight << 16 | ((1u << BYTE_BLEND_BITS) - weight) };
  }

  static __device__ __forceinline__ void prepare (const BayRow &bays)
  {
    bays.share ([] (uint32_t pair, const uint32_t (&values)[4]) {
      const uint32_t upper = values[0] | values[1] << 8, lower = values[2] | values[3] << 8;
      ((uint2 *) shared_counters)[pair] =
          uint2{ __byte_perm (upper, lower, 0x5410), __byte_perm (upper, lower, 0x7632) };
    });
  }

  static __device__ __forceinline__ uint32_t blend (
      const BayRow &, Column column, uint32_t row_position, uint32_t luma)
  {
    const uint32_t corners = *(const uint32_t *) __cvta_shared_to_generic (column.table + 4 * luma),
                   down = weight_at (row_position, BYTE_BLEND_BITS),
                   half = 1u << (BYTE_BLEND_BITS - 1);
    return (__dp2a_lo (column.weights, corners, half) * ((1u << BYTE_BLEND_BITS) - down) +
               __dp2a_hi (column.weights, corners, half) * down) >>
        2 * BYTE_BLEND_BITS;
  }
};

/* They are two shared words. */
struct WordCorners {
  struct Column {
    uint32_t table, weight;
  };

  static __device__ __forceinline__ Column column (const BayRow &bays, uint32_t position)
  {
    return { (uint32_t) __cvta_generic_to_shared (shared_counters) +
          (bay_of (position) - bays.first) * bays.mapping.codes * 8,
      weight_at (position, ACROSS_BITS) };
  }

  static __device__ __forceinline__ void prepare (const BayRow &bays)
  {
    bays.share ([] (uint32_t pair, const uint32_t (&values)[4]) {
      ((uint4 *) shared_counters)[pair] = uint4{ __byte_perm (values[0], values[1], 0x5410),
        __byte_perm (values[2], values[3], 0x5410), __byte_perm (values[0], values[1], 0x7632),
        __byte_perm (values[2], values[3], 0x7632) };
    });
  }

  static __device__ __forceinline__ uint32_t blend (
      const BayRow &, Column column, uint32_t row_position, uint32_t luma)
  {
    const uint2 words = *(const uint2 *) __cvta_shared_to_generic (column.table + 8 * luma);
    const uint32_t corners[] = { words.x & 0xffff, words.x >> 16, words.y & 0xffff, words.y >> 16 };
    return blend_corners (corners, column.weight, weight_at (row_position, POSITION_BITS));
  }
};

/* They are read from the tables themselves. */
struct DistantCorners {
  struct Column {
    uint32_t left, right, weight;
  };

  static __device__ __forceinline__ Column column (const BayRow &bays, uint32_t position)
  {
    const Mapping &mapping = bays.mapping;
    return { tile_of_bay (&mapping.across, bay_of (position), 0) * mapping.codes,
      tile_of_bay (&mapping.across, bay_of (position), 1) * mapping.codes,
      weight_at (position, ACROSS_BITS) };
  }

  static __device__ __forceinline__ void prepare (const BayRow &)
  {
  }

  static __device__ __forceinline__ uint32_t blend (
      const BayRow &bays, Column column, uint32_t row_position, uint32_t luma)
  {
    const uint16_t *upper = table_of_corner (&bays.mapping, 0, bays.y, 0),
                   *lower = table_of_corner (&bays.mapping, 0, bays.y, 2);
    if (n_tiles_of (&bays.mapping) == 1)
      return upper[luma];
    const uint32_t corners[] = { upper[column.left + luma], upper[column.right + luma],
      lower[column.left + luma], lower[column.right + luma] };
    return blend_corners (corners, column.weight, weight_at (row_position, POSITION_BITS));
  }
};

template <LumaLayout Layout, typename Corners>
__device__ __forceinline__ void
map_vectors (const MappingLaunch &launch)
{
  using Vector = SlotVector<Layout>;
  constexpr uint32_t ROWS_ABREAST = MAP_THREADS / MAP_VECTORS;
  const Mapping &mapping = launch.mapping;
  const LumaPicture &picture = mapping.picture;
  const MappedPiece piece = mapped_piece (&launch, blockIdx.x);
  if (piece.area.y0 >= piece.area.y1)
    return;
  const BayRow bays (mapping, piece);
  const uint32_t x = piece.area.x0 + threadIdx.x % MAP_VECTORS * Vector::PIXELS,
                 top = piece.area.y0 + threadIdx.x / MAP_VECTORS,
                 end = x < piece.area.x1 ? piece.area.y1 : 0;
  auto load = [&] (Vector &vector, uint32_t y) {
    if (y < end)
      vector.load (locate_slot (&picture, Layout, x, y));
  };

  /* The launches ahead only read the picture, so this much need not wait for them. */
  Vector next, after_next;
  load (next, top);
  load (after_next, top + ROWS_ABREAST);
  typename Corners::Column columns[Vector::PIXELS];
#pragma unroll
  for (int i = 0; i < Vector::PIXELS; i++)
    columns[i] = Corners::column (bays, position_of (&mapping.across, x + i));
  wait_for_last_launch ();
  Corners::prepare (bays);

#pragma unroll 1
  for (uint32_t y = top; y < end; y += ROWS_ABREAST) {
    const Vector vector = next;
    next = after_next;
    load (after_next, y + 2 * ROWS_ABREAST);
    const uint32_t row_position = position_of (&mapping.down, y);
    uint32_t slots[Vector::PIXELS];
#pragma unroll
    for (int i = 0; i < Vector::PIXELS; i++) {
      const uint32_t luma = luma_of_slot (&picture, Layout, vector.slot (i));
      slots[i] = slot_with_luma (&picture, Layout, vector.slot (i), luma,
          Corners::blend (bays, columns[i], row_position, luma));
    }
    Vector::store (locate_slot (&picture, Layout, x, y), slots);
  }
}

} // namespace cuhist

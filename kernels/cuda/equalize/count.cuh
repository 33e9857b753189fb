/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts a piece of a tile in shared memory, and adds that to the tile's tallies. */

#pragma once

#include "continuity.cuh"
#include "cuda/block_histogram.cuh"
#include "cuda/destination.cuh"
#include "vectors.cuh"

namespace cuhist
{

/* Bytes fit any window. */
template <bool MayMiss>
__device__ __forceinline__ void
count_luma (const BlockCounts &counts, uint32_t *own, const CountedPiece &piece, uint32_t luma)
{
  const uint32_t bin = MayMiss ? luma - piece.first_code : luma;
  if (!MayMiss || bin < counts.bins)
    atomicAdd ((uint32_t *) ((uint8_t *) own + bin * (4u << counts.log2_copies)), 1);
}

/* Also clears the counters, while the first loads travel. */
template <LumaLayout Layout>
__device__ __forceinline__ void
count_vectors (const LumaPicture &picture, const CountedPiece &piece, const BlockCounts &counts)
{
  constexpr int LOADS = 4;
  const uint32_t n = piece.vectors * (piece.area.y1 - piece.area.y0);
  SlotVector<Layout> loaded[LOADS];
  auto load = [&] (SlotVector<Layout> &vector, uint32_t index) {
    if (index < n)
      vector.load (locate_slot (&picture, Layout,
          piece.vector_x + index % piece.vectors * SlotVector<Layout>::PIXELS,
          mirrored (piece.area.y0 + index / piece.vectors, picture.height)));
  };
#pragma unroll
  for (int i = 0; i < LOADS; i++)
    load (loaded[i], threadIdx.x + i * blockDim.x);
  counts.clear ();

  uint32_t *own = counts.own_counter (0);
#pragma unroll 1
  for (uint32_t index = threadIdx.x; index < n; index += LOADS * blockDim.x) {
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      if (index + i * blockDim.x >= n)
        break;
      const SlotVector<Layout> vector = loaded[i];
      load (loaded[i], index + (i + LOADS) * blockDim.x);
#pragma unroll
      for (int k = 0; k < SlotVector<Layout>::PIXELS; k++)
        count_luma<Layout == LUMA_IN_WORDS> (
            counts, own, piece, luma_of_slot (&picture, Layout, vector.slot (k)));
    }
  }
}

__device__ __forceinline__ void
count_piece_of_tile (const MappingLaunch &launch)
{
  const Mapping &mapping = launch.mapping;
  const LumaPicture &picture = mapping.picture;
  const CountedPiece piece = counted_piece (&launch, blockIdx.x - mapping.smooths);
  const BlockCounts counts = { shared_counters, launch.counting.window_codes,
    launch.counting.log2_copies };
  if (picture.layout == LUMA_IN_BYTES)
    count_vectors<LUMA_IN_BYTES> (picture, piece, counts);
  else if (picture.layout == LUMA_IN_WORDS)
    count_vectors<LUMA_IN_WORDS> (picture, piece, counts);
  else if (picture.layout == LUMA_IN_RGBX)
    count_vectors<LUMA_IN_RGBX> (picture, piece, counts);
  else
    counts.clear ();

  const uint32_t n_loose = piece.loose * (piece.area.y1 - piece.area.y0);
#pragma unroll 1
  for (uint32_t i = threadIdx.x; i < n_loose; i += blockDim.x)
    count_luma<true> (counts, counts.own_counter (0), piece, read_loose_luma (&picture, &piece, i));
  __syncthreads ();

  uint32_t *tallies = mapping.tallies + piece.tile * mapping.codes;
#pragma unroll 1
  for (uint32_t bin = threadIdx.x; bin < counts.bins; bin += blockDim.x) {
    if (const uint32_t count = counts.total (bin))
      atomicAdd (tallies + from_black (&picture, piece.first_code + bin), count);
  }
}

__device__ __forceinline__ void
count_tiles (const MappingLaunch &launch)
{
  if (launch.mapping.smooths && blockIdx.x == 0)
    follow_continuity (launch.mapping, *(ContinuityScratch *) shared_counters);
  else
    count_piece_of_tile (launch);
}

} // namespace cuhist

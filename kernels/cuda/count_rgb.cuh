/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* RGB, and what follows from it, from 4:2:0 and 4:2:2 planes: a thread takes a vector of luma, and
 * the chroma that it shares. */

#pragma once

#include "piece.cuh"
#include "slots.cuh"

namespace cuhist
{

template <Packing Packed, PassKind Kind>
class RgbCounter
{
  static constexpr uint32_t PIXELS = Slots<Packed>::COUNT;
  static constexpr Access ACCESS = Packed == PACKING_8 ? ACCESS_BYTES : ACCESS_WORDS;

  static constexpr bool IS_JOINT =
      Kind == PASS_STORED_JOINT || Kind == PASS_RGB_JOINT || Kind == PASS_HSV_JOINT;

  const Launch &launch;
  const Sampler &sampler;
  const Pass &pass;
  const Piece &piece;
  Joint joint;                 /* even, with its strides in bytes of counters */
  uint32_t tables[MAX_TABLES]; /* shared address of this lane's first counter */

  __device__ __forceinline__ Slots<Packed> slots_of (uint4 vector, int component) const
  {
    const CuhistComponent &layout = sampler.current[component].layout;
    return Slots<Packed> (
        vector, { NATIVE_HALVES, layout.shift[0], layout.depth, layout.saturates });
  }

  /* With U in its first half, and V in its second. */
  __device__ __forceinline__ uint4 load_chroma (uint32_t vector, uint32_t y) const
  {
    const Reader &u = sampler.current[1], &v = sampler.current[2];
    const uint32_t row = chroma_row (&sampler, sampler.current, y);
    if (u.layout.plane != v.layout.plane) {
      const uint2 us = __ldg ((const uint2 *) (u.first_row + row * u.row_bytes) + vector),
                  vs = __ldg ((const uint2 *) (v.first_row + row * v.row_bytes) + vector);
      return { us.x, us.y, vs.x, vs.y };
    }
    const uint4 both = __ldg ((const uint4 *) (u.first_row + row * u.row_bytes) + vector);
    const uint32_t evens = Packed == PACKING_8 ? 0x6420 : 0x5410,
                   odds = Packed == PACKING_8 ? 0x7531 : 0x7632;
    const uint32_t us = u.layout.offset[0] ? odds : evens, vs = u.layout.offset[0] ? evens : odds;
    return { __byte_perm (both.x, both.y, us), __byte_perm (both.z, both.w, us),
      __byte_perm (both.x, both.y, vs), __byte_perm (both.z, both.w, vs) };
  }

  /* @inside has a bit for each pixel. Tables past Tables are not wanted, and with Whole all is. */
  template <int Tables, bool Whole>
  __device__ __forceinline__ void count (
      const Slots<Packed> &luma, const Slots<Packed> &chroma, uint32_t inside) const
  {
    const uint32_t counter_bytes = sizeof (uint32_t) << piece.log2_copies;
#pragma unroll
    for (uint32_t i = 0; i < PIXELS; i++) {
      const uint32_t pixel[3] = { luma.code (i), chroma.code (i / 2),
        chroma.code ((PIXELS + i) / 2) };
      uint32_t codes[MAX_TABLES];
      if (Kind == PASS_STORED_JOINT)
        memcpy (codes, pixel, sizeof pixel);
      else
        rgb_of_pixel ({ &sampler, ACCESS }, pixel, codes);
      if (Kind == PASS_UNCLIPPED)
        mark_if_clipped (&sampler.clipping, codes, 3);
      if (Kind == PASS_HLG)
        codes[0] = hlg_code_of (sampler.hlg, codes);
      if (Kind == PASS_HSV || Kind == PASS_HSV_JOINT)
        hsv_of_rgb (codes, Packed == PACKING_8 ? 8 : sampler.matrix.depth);
      if (IS_JOINT)
        increment_shared_if (inside >> i & 1, tables[0] + even_cell (&joint, codes));
#pragma unroll
      for (int table = 0; table < Tables; table++) {
        if (Whole || pass.wanted >> table & 1)
          increment_shared_if (
              Whole || inside >> i & 1, tables[table] + codes[table] * counter_bytes);
      }
    }
  }

  /* Luma weighs the same in red, green and blue, so chroma alone says which is the largest. */
  __device__ __forceinline__ void count_max_rgb (
      const Slots<Packed> &luma, const Slots<Packed> &chroma) const
  {
    const uint32_t counter_bytes = sizeof (uint32_t) << piece.log2_copies;
    const MatrixRow *rows = sampler.matrix.rgb;
#pragma unroll
    for (uint32_t i = 0; i < PIXELS; i++) {
      const int32_t u = chroma.code (i / 2), v = chroma.code ((PIXELS + i) / 2);
      MatrixRow largest = { INT64_MIN, { rows[0].weights[0] } };
#pragma unroll
      for (const MatrixRow *row = rows; row < rows + 3; row++)
        largest.bias = max (largest.bias,
            row->bias + (int64_t) row->weights[1] * u + (int64_t) row->weights[2] * v);
      const uint32_t pixel[3] = { luma.code (i) };
      increment_shared (
          tables[TABLE_MAX_RGB] + convert ({ &sampler, ACCESS }, &largest, pixel) * counter_bytes);
    }
  }

public:
  __device__ __forceinline__ RgbCounter (const Launch &launch, const Piece &piece)
      : launch (launch), sampler (launch.sampler), pass (launch.passes[piece.span.pass]),
        piece (piece)
  {
    if (IS_JOINT)
      joint = *joint_of (&sampler, &pass);
#pragma unroll
    for (int i = 0; IS_JOINT && i < CUHIST_MAX_AXES; i++)
      joint.axes[i].stride *= sizeof (uint32_t) << piece.log2_copies;
#pragma unroll
    for (int i = 0; i < MAX_TABLES; i++)
      tables[i] =
          (uint32_t) __cvta_generic_to_shared (piece.counts (pass.tables[i].rank).own_counter (0));
  }

  __device__ __forceinline__ void run () const
  {
    constexpr uint32_t ALL_PIXELS = (1u << PIXELS) - 1, RED_GREEN_BLUE = 7;
    piece.counts (0, pass.n_tables).clear ();
#pragma unroll 1
    for (uint32_t index = threadIdx.x; index < piece.rows * piece.row_vectors;
         index += blockDim.x) {
      const uint32_t row = index / piece.row_vectors,
                     vector = piece.span.x / PIXELS + index % piece.row_vectors;
      const uint32_t x = vector * PIXELS,
                     y = piece.span.y + (piece.first_row + row) * launch.step_y;
      const Reader &reader = sampler.current[0];
      const Slots<Packed> luma =
          slots_of (load_once (reader.first_row + y * reader.row_bytes + vector * VECTOR_BYTES), 0);
      const Slots<Packed> chroma = slots_of (load_chroma (vector, y), 1);
      const uint32_t inside = piece.columns_inside<PIXELS> (launch, x, y);
      if (!inside)
        continue;
      if (IS_JOINT)
        count<0, false> (luma, chroma, inside);
      else if (Kind == PASS_HLG)
        count<1, false> (luma, chroma, inside);
      else if (Kind == PASS_HSV)
        count<3, false> (luma, chroma, inside);
      else if (inside == ALL_PIXELS && pass.wanted == RED_GREEN_BLUE)
        count<3, true> (luma, chroma, inside);
      else if (Kind == PASS_RGB && inside == ALL_PIXELS && pass.wanted == 1 << TABLE_MAX_RGB)
        count_max_rgb (luma, chroma);
      else
        count<Kind == PASS_RGB ? MAX_TABLES : 3, false> (luma, chroma, inside);
    }
  }
};

template <Packing Packed>
__device__ __forceinline__ void
count_packing_rgb (const Launch &launch, const Piece &piece)
{
  if (piece.kind == PASS_RGB)
    RgbCounter<Packed, PASS_RGB> (launch, piece).run ();
  else if (piece.kind == PASS_UNCLIPPED)
    RgbCounter<Packed, PASS_UNCLIPPED> (launch, piece).run ();
  else
    RgbCounter<Packed, PASS_HLG> (launch, piece).run ();
}

__device__ __forceinline__ void
count_vector_rgb (const Launch &launch, const Piece &piece)
{
  if (piece.packing == PACKING_8)
    count_packing_rgb<PACKING_8> (launch, piece);
  else
    count_packing_rgb<PACKING_16> (launch, piece);
}

} // namespace cuhist

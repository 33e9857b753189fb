/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An unclipped pass over packed colours: a thread takes a run of vectors from each *line*, which is
 * a row in memory that holds some of the colours. */

#pragma once

#include "piece.cuh"
#include "slots.cuh"

namespace cuhist
{

/* Period is the pass's: 1 for planes, 2 for a mosaic, and 3 or 4 for colours side by side. */
template <Packing Packed, int Period>
class ColorCounter
{
  static constexpr int SLOTS = Slots<Packed>::COUNT, VECTORS = RUN_VECTORS (SLOTS, Period),
                       PIXELS = VECTORS * SLOTS / Period, COLORS = Period == 2 ? 4 : 3,
                       LINE_COLORS = Period < COLORS ? Period : COLORS,
                       LINES = COLORS / LINE_COLORS;

  struct Runs {
    uint4 vectors[LINES][VECTORS];
  };

  const Launch &launch;
  const Pass &pass;
  const Piece &piece;
  uint32_t
      tables[COLORS]; /* in order of address: the shared address of this lane's first counter */

  __device__ __forceinline__ Runs load (uint32_t run, uint32_t row) const
  {
    const uint32_t y = piece.span.y + (piece.first_row + row) * launch.step_y;
    Runs runs;
#pragma unroll
    for (int line = 0; line < LINES; line++) {
      const Reader &reader = launch.sampler.current[pass.table_at[line * LINE_COLORS]];
      const uint8_t *at = reader.first_row + y * reader.row_bytes + run * VECTORS * VECTOR_BYTES;
#pragma unroll
      for (int i = 0; i < VECTORS; i++)
        runs.vectors[line][i] = VECTORS == 1 ? load_once (at) : __ldg ((const uint4 *) at + i);
    }
    return runs;
  }

  /* Brings each pixel's first colour to its first slot, past any alpha. */
  __device__ __forceinline__ uint4 skip_lead (uint4 v) const
  {
    const uint32_t bits = pass.tables[pass.table_at[0]].first_slot * (Packed == PACKING_8 ? 8 : 16);
    return { __funnelshift_r (v.x, v.y, bits), __funnelshift_r (v.y, v.z, bits),
      __funnelshift_r (v.z, v.w, bits), v.w >> bits };
  }

  /* @inside has a bit for each pixel. */
  __device__ __forceinline__ void count (const Runs &runs, uint32_t inside) const
  {
    const uint32_t counter_bytes = sizeof (uint32_t) << piece.log2_copies;
    const Halves halves = halves_of (launch.sampler.current[0].layout);
    Slots<Packed> slots[LINES][VECTORS];
#pragma unroll
    for (int i = 0; i < LINES * VECTORS; i++) {
      const uint4 vector = runs.vectors[i / VECTORS][i % VECTORS];
      slots[i / VECTORS][i % VECTORS] =
          Slots<Packed> (Period == 4 ? skip_lead (vector) : vector, halves);
    }
#pragma unroll
    for (int pixel = 0; pixel < PIXELS; pixel++) {
      uint32_t codes[COLORS];
#pragma unroll
      for (int i = 0; i < COLORS; i++) {
        const int slot = pixel * Period + i % LINE_COLORS;
        codes[i] = slots[i / LINE_COLORS][slot / SLOTS].code (slot % SLOTS);
      }
      mark_if_clipped (&launch.sampler.clipping, codes, COLORS);
#pragma unroll
      for (int i = 0; i < COLORS; i++) {
        /* Only 16-bit tables can outgrow shared memory. */
        const uint32_t bin = codes[i] - (Packed == PACKING_16 ? piece.window_start : 0);
        increment_shared_if (
            inside >> pixel & 1 && (Packed != PACKING_16 || bin < piece.window_size),
            tables[i] + bin * counter_bytes);
      }
    }
  }

public:
  __device__ __forceinline__ ColorCounter (const Launch &launch, const Piece &piece)
      : launch (launch), pass (launch.passes[piece.span.pass]), piece (piece)
  {
#pragma unroll
    for (int i = 0; i < COLORS; i++)
      tables[i] = (uint32_t) __cvta_generic_to_shared (
          piece.counts (pass.tables[pass.table_at[i]].rank).own_counter (0));
  }

  __device__ __forceinline__ void run () const
  {
    const uint32_t first_run = piece.span.x / PIXELS, row_runs = piece.row_vectors;
    const uint32_t rows_on = blockDim.x / row_runs, runs_on = blockDim.x % row_runs;
    uint32_t row = threadIdx.x / row_runs, run = threadIdx.x % row_runs;

    /* Each load travels while the one before it is counted. */
    Runs next = {};
    if (row < piece.rows)
      next = load (first_run + run, row);
    piece.counts (0, COLORS).clear ();
#pragma unroll 1
    while (row < piece.rows) {
      const Runs arrived = next;
      const uint32_t x = (first_run + run) * PIXELS,
                     y = piece.span.y + (piece.first_row + row) * launch.step_y;
      run += runs_on;
      row += rows_on + (run >= row_runs);
      run -= run >= row_runs ? row_runs : 0;
      if (row < piece.rows)
        next = load (first_run + run, row);
      count (arrived, piece.columns_inside<PIXELS> (launch, x, y));
    }
  }
};

template <Packing Packed>
__device__ __forceinline__ void
count_packing_colors (const Launch &launch, const Piece &piece)
{
  if (piece.period == 1)
    ColorCounter<Packed, 1> (launch, piece).run ();
  else if (piece.period == 2)
    ColorCounter<Packed, 2> (launch, piece).run ();
  else if (piece.period == 3)
    ColorCounter<Packed, 3> (launch, piece).run ();
  else
    ColorCounter<Packed, 4> (launch, piece).run ();
}

__device__ __forceinline__ void
count_vector_colors (const Launch &launch, const Piece &piece)
{
  if (piece.packing == PACKING_8)
    count_packing_colors<PACKING_8> (launch, piece);
  else if (piece.packing == PACKING_16)
    count_packing_colors<PACKING_16> (launch, piece);
  else
    ColorCounter<PACKING_3X10, 3> (launch, piece).run ();
}

} // namespace cuhist

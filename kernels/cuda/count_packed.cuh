/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fast path: rows of packed slots, read 16 bytes at a time into shared counters. */

#pragma once

#include "overlap.cuh"
#include "piece.cuh"
#include "slots.cuh"

namespace cuhist
{

enum class Fit {
  Whole,    /* every vector lies inside the span, and the tables fit shared memory */
  Shaped,   /* the same, but for the slots that a stencil leaves out */
  Ragged,   /* each slot is tested against the span, and any shape */
  Windowed, /* and each code against the window */
};

/* Even the test for a batch shows in the time of small regions. */
enum class Reach {
  OneInput, /* and no ragged shapes */
  AnyInput,
  Differences, /* of any input from its previous frame */
};

/* The vector at @at, with zeros for its bytes outside the plane. */
__device__ __forceinline__ uint4
load_at_plane_edge (const uint8_t *at, const uint8_t *plane, uint64_t size)
{
  uint64_t low = 0, high = 0;
#pragma unroll 1
  for (int i = VECTOR_BYTES - 1; i >= 0; i--) {
    high = high << 8 | low >> 56;
    low = low << 8 | ((uint64_t) (at + i - plane) < size ? at[i] : 0);
  }
  return { (uint32_t) low, (uint32_t) (low >> 32), (uint32_t) high, (uint32_t) (high >> 32) };
}

template <Packing Packed, int Period, Fit How, Reach What>
class PackedCounter
{
  static constexpr bool Differences = What == Reach::Differences;
  static constexpr bool Aligned = How == Fit::Whole || How == Fit::Shaped;
  static constexpr int SLOTS = Slots<Packed>::COUNT, LOADS_IN_FLIGHT = Differences ? 2 : 3;

  struct Vector {
    uint4 bits;
    uint4 previous_bits; /* these two are only for differences */
    uint4 *previous;
    int32_t first_slot;    /* in its row; negative if it starts before the row */
    uint32_t stencil_word; /* only if it is Shaped */
  };

  const Launch &launch;
  const Piece &piece;
  const uint8_t *plane, *first_row;
  uint64_t plane_size;
  ptrdiff_t to_previous;
  uint32_t tables[Period]; /* shared address of this lane's first counter */
  bool counted[Period];
  uint32_t counter_bytes;
  Halves halves;

  __device__ __forceinline__ Vector load (uint32_t index) const
  {
    const uint32_t row = __umulhi (index, piece.row_vectors_reciprocal);
    const uint8_t *start = first_row + row * piece.row_step;
    int32_t byte = piece.first_byte + (index - row * piece.row_vectors) * VECTOR_BYTES;
    if (!Aligned)
      byte -= ((uint32_t) (uintptr_t) start + byte) % VECTOR_BYTES;

    Vector vector;
    vector.first_slot = Packed == PACKING_8 ? byte
        : Packed == PACKING_16              ? byte >> 1
                                            : (byte >> 2) * 3;
    const uint8_t *at = start + byte;
    vector.previous = (uint4 *) (at + to_previous);
    if (How == Fit::Shaped)
      vector.stencil_word =
          __ldg (launch.stencils + stencil_index (piece.stencil, vector.first_slot, y_of (index)));
    if (Aligned || (at >= plane && at + VECTOR_BYTES <= plane + plane_size)) {
      vector.bits = load_once (at);
      if (Differences)
        vector.previous_bits = __ldcg (vector.previous);
    } else {
      vector.bits = load_at_plane_edge (at, plane, plane_size);
      if (Differences)
        vector.previous_bits =
            load_at_plane_edge (at + to_previous, plane + to_previous, plane_size);
    }
    return vector;
  }

  __device__ __forceinline__ uint32_t y_of (uint32_t index) const
  {
    return piece.span.y +
        (piece.first_row + __umulhi (index, piece.row_vectors_reciprocal)) * piece.step_y;
  }

  /* A bit for each of the vector's slots that is inside the span. */
  __device__ __forceinline__ uint32_t slots_inside (int32_t first_slot, uint32_t phase) const
  {
    constexpr uint32_t every_period = Period == 3 ? 0x09249249 : 0x11111111;
    uint32_t inside = 0;
#pragma unroll
    for (int place = 0; place < Period; place++) {
      uint32_t from = min (max (piece.span.begin[place] - first_slot, 0), SLOTS);
      uint32_t to = min (max (piece.span.end[place] - first_slot, 0), SLOTS);
      inside |= (~0u << from) & ~(~0u << to) & (every_period << place >> phase);
    }
    return inside;
  }

  __device__ __forceinline__ uint32_t slots_to_count (
      const Vector &vector, uint32_t index, uint32_t phase) const
  {
    if (How == Fit::Whole)
      return ~0u;
    if (How == Fit::Shaped)
      return vector.stencil_word >> vector.first_slot % (uint32_t) STENCIL_BITS &
          ((1u << SLOTS) - 1);
    const uint32_t inside = slots_inside (vector.first_slot, phase);
    return What == Reach::OneInput
        ? inside
        : piece.within_shape (launch, inside, vector.first_slot, y_of (index));
  }

  __device__ __forceinline__ void count_slot (
      const Slots<Packed> &slots, int slot, uint32_t table, bool inside) const
  {
    if (How == Fit::Windowed) {
      const uint32_t bin = slots.code (slot) - piece.window_start;
      if (inside && bin < piece.window_size)
        increment_shared (table + bin * counter_bytes);
    } else {
      increment_shared_if (inside, slots.counter (slot, table, counter_bytes));
    }
  }

  __device__ __forceinline__ void count (const Vector &vector, uint32_t index) const
  {
    Slots<Packed> slots (vector.bits, halves);
    if (Differences)
      slots.subtract (Slots<Packed> (vector.previous_bits, halves));
    if (Differences && Aligned && piece.keeps)
      *vector.previous = vector.bits;
    constexpr bool always_in_phase = Aligned && SLOTS % Period == 0;
    const uint32_t phase = always_in_phase ? 0 : (uint32_t) (vector.first_slot + 48) % Period;
    const uint32_t inside = slots_to_count (vector, index, phase);
    if (!inside)
      return;
#pragma unroll
    for (int first = 0; first < Period; first++) {
      uint32_t table = tables[first];
#pragma unroll
      for (int turn = 1; turn < Period; turn++)
        table = phase == turn ? tables[(first + turn) % Period] : table;
      if (always_in_phase && !counted[first])
        continue;
#pragma unroll
      for (int slot = first; slot < SLOTS; slot += Period)
        count_slot (slots, slot, table, inside >> slot & 1);
    }
  }

  __device__ __forceinline__ void prepare_counters ()
  {
    const Pass &pass = launch.passes[piece.span.pass];
    counter_bytes = sizeof (uint32_t) << piece.log2_copies;
    halves = halves_of (launch.sampler.current[pass.component].layout);
#pragma unroll
    for (int place = 0; place < Period; place++) {
      counted[place] = pass.table_at[place] != NO_TABLE;
      tables[place] = (uint32_t) __cvta_generic_to_shared (
          piece.counts (counted[place] ? pass.table_at[place] : 0).own_counter (0));
    }
    piece.counts (0, pass.n_tables).clear ();
  }

public:
  __device__ __forceinline__ PackedCounter (const Launch &launch, const Piece &piece)
      : launch (launch), piece (piece)
  {
    const uint8_t *previous;
    if (What != Reach::OneInput && launch.inputs) {
      plane = launch.inputs[piece.input].planes[piece.plane];
      plane_size = launch.inputs[piece.input].sizes[piece.plane];
      previous = launch.inputs[piece.input].previous[piece.plane];
    } else {
      plane = launch.input.planes[piece.plane];
      plane_size = launch.input.sizes[piece.plane];
      previous = launch.input.previous[piece.plane];
    }
    to_previous = previous - plane;
    first_row = plane + piece.first_row_offset + piece.first_row * piece.row_step;
  }

  __device__ __forceinline__ void run ()
  {
    const uint32_t n_vectors = piece.rows * piece.row_vectors, round = LOADS_IN_FLIGHT * blockDim.x;
    Vector vectors[LOADS_IN_FLIGHT];

    /* The first loads travel while the counters are cleared. */
#pragma unroll
    for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
      if (threadIdx.x + i * blockDim.x < n_vectors)
        vectors[i] = load (threadIdx.x + i * blockDim.x);
    }
    let_next_launch_start ();
    clear_for_next_launch (launch.destination.clearing);
    prepare_counters ();

    for (uint32_t first = threadIdx.x; first < n_vectors; first += round) {
#pragma unroll
      for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
        const uint32_t index = first + i * blockDim.x;
        if (index >= n_vectors)
          break;
        const Vector arrived = vectors[i];
        if (index + round < n_vectors)
          vectors[i] = load (index + round);
        count (arrived, index);
      }
    }
  }
};

template <Packing Packed, int Period, Reach What>
__device__ __forceinline__ void
count_period (const Launch &launch, const Piece &piece)
{
  if constexpr (Packed == PACKING_16) {
    if (piece.windows > 1)
      return PackedCounter<Packed, Period, Fit::Windowed, What> (launch, piece).run ();
  }
  if constexpr (SUITS_STENCILS (Packed, Period)) {
    if (!piece.ragged && piece.stencil.row_words)
      return PackedCounter<Packed, Period, Fit::Shaped, What> (launch, piece).run ();
  }
  /* Differences with a period of 3 are too rare to have a second loop. */
  if (piece.ragged || (What == Reach::Differences && Period == 3))
    PackedCounter<Packed, Period, Fit::Ragged, What> (launch, piece).run ();
  else
    PackedCounter<Packed, Period, Fit::Whole, What> (launch, piece).run ();
}

template <Packing Packed, Reach What>
__device__ __forceinline__ void
count_packing (const Launch &launch, const Piece &piece)
{
  if (piece.period == 4)
    count_period<Packed, 4, What> (launch, piece);
  else
    count_period<Packed, 3, What> (launch, piece);
}

template <Reach What>
__device__ __forceinline__ void
count_packed (const Launch &launch, const Piece &piece)
{
  if (piece.packing == PACKING_8)
    count_packing<PACKING_8, What> (launch, piece);
  else if (piece.packing == PACKING_16)
    count_packing<PACKING_16, What> (launch, piece);
  else
    count_packing<PACKING_3X10, What> (launch, piece);
}

} // namespace cuhist

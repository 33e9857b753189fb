/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The packed slots of one 16-byte vector. */

#pragma once

#include "launch.h"

namespace cuhist
{

/* Shared counters leave little room for the L1 cache, and a frame is read only once. */
__device__ __forceinline__ uint4
load_once (const uint8_t *at)
{
  uint4 vector;
  asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
               : "l"(at));
  return vector;
}

__device__ __forceinline__ void
increment_shared (uint32_t address)
{
  atomicAdd ((uint32_t *) __cvta_shared_to_generic (address), 1);
}

/* A branch around an atomic costs six instructions, and choosing its address one. */
__device__ __forceinline__ void
increment_shared_if (bool wanted, uint32_t address)
{
  __shared__ __align__ (SINK_BYTES) uint32_t sinks[SINK_BYTES / sizeof (uint32_t)];
  increment_shared (
      wanted ? address : (uint32_t) __cvta_generic_to_shared (&sinks[threadIdx.x % 32]));
}

/* How 16-bit slots hold their codes. */
struct Halves {
  uint32_t byte_order, shift, depth;
  bool saturates;
};

__device__ __forceinline__ Halves
halves_of (const CuhistComponent &layout)
{
  return { (uint32_t) (layout.big_endian ? SWAPPED_HALVES : NATIVE_HALVES), layout.shift[0],
    layout.depth, layout.saturates };
}

template <Packing Packed>
class Slots
{
  uint32_t words[4];

public:
  static constexpr int COUNT = VECTOR_SLOTS (Packed);

  Slots () = default;

  __device__ __forceinline__ Slots (uint4 vector, const Halves &halves)
      : words{ vector.x, vector.y, vector.z, vector.w }
  {
    if (Packed == PACKING_16) {
      const uint32_t tops = ((1u << halves.depth) - 1) * 0x10001;
#pragma unroll
      for (uint32_t &word : words) {
        word = __byte_perm (word, 0, halves.byte_order);
        word = halves.saturates ? __vminu2 (word, tops) : word >> halves.shift & tops;
      }
    }
  }

  /* Each slot becomes its distance from @other's. */
  __device__ __forceinline__ void subtract (const Slots &other)
  {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      if (Packed == PACKING_8) {
        words[i] = __vabsdiffu4 (words[i], other.words[i]);
      } else if (Packed == PACKING_16) {
        words[i] = __vabsdiffu2 (words[i], other.words[i]);
      } else {
        uint32_t word = 0;
#pragma unroll
        for (int k = 0; k < 3; k++)
          word |= __usad (code (3 * i + k), other.code (3 * i + k), 0) << 10 * k;
        words[i] = word;
      }
    }
  }

  __device__ __forceinline__ uint32_t code (int slot) const
  {
    constexpr int bits = Packed == PACKING_8 ? 8
        : Packed == PACKING_16               ? 16
                                             : 10,
                  in_a_word = COUNT / 4;
    return words[slot / in_a_word] >> slot % in_a_word * bits & ((1u << bits) - 1);
  }

  /* A dot product picks a byte or a half out of a word, scales it and adds the table in one step.
   */
  __device__ __forceinline__ uint32_t counter (
      int slot, uint32_t table, uint32_t counter_bytes) const
  {
    if (Packed == PACKING_8)
      return __dp4a (words[slot / 4], counter_bytes << slot % 4 * 8, table);
    if (Packed == PACKING_16)
      return __dp2a_lo (words[slot / 2], counter_bytes << slot % 2 * 8, table);
    return table + code (slot) * counter_bytes;
  }
};

} // namespace cuhist

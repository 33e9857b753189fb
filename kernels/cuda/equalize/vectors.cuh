/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The slots of a vector of pixels. */

#pragma once

#include "launch.h"

namespace cuhist
{

template <LumaLayout Layout>
struct SlotVector {
  static constexpr int BITS = 8 << Layout, PER_WORD = 32 / BITS, PIXELS = 4 * PER_WORD;
  uint32_t words[4];

  __device__ __forceinline__ void load (const uint8_t *at)
  {
    const uint4 vector = __ldcg ((const uint4 *) at);
    words[0] = vector.x;
    words[1] = vector.y;
    words[2] = vector.z;
    words[3] = vector.w;
  }

  __device__ __forceinline__ uint32_t slot (int index) const
  {
    const uint32_t word = words[index / PER_WORD], place = index % PER_WORD;
    if (Layout == LUMA_IN_BYTES)
      return __byte_perm (word, 0, 0x4440 + place);
    return Layout == LUMA_IN_WORDS ? __byte_perm (word, 0, place ? 0x4432 : 0x4410) : word;
  }

  static __device__ __forceinline__ void store (uint8_t *at, const uint32_t (&slots)[PIXELS])
  {
    uint32_t packed[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const uint32_t *own = slots + i * PER_WORD;
      if constexpr (Layout == LUMA_IN_BYTES)
        packed[i] = __byte_perm (
            __byte_perm (own[0], own[1], 0x40), __byte_perm (own[2], own[3], 0x40), 0x5410);
      else if constexpr (Layout == LUMA_IN_WORDS)
        packed[i] = __byte_perm (own[0], own[1], 0x5410);
      else
        packed[i] = own[0];
    }
    *(uint4 *) at = uint4{ packed[0], packed[1], packed[2], packed[3] };
  }
};

} // namespace cuhist

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Unpacks slots: most of each row with AVX2 where it can, and the rest in plain C. */

#include "unpack.h"

#include "simd.h"

PORTABLE uint32_t
read_slot (const Slots *slots, Packing packing, const uint8_t *row, size_t slot)
{
  const uint8_t *at = row + slot_offset (packing, slot);
  if (packing == PACKING_8)
    return *at;
  if (packing == PACKING_3X10)
    return (at[0] | at[1] << 8 | at[2] << 16 | (uint32_t) at[3] << 24) >> slot % 3 * 10 & 1023;
  const uint16_t word = (uint16_t) (at[0] | at[1] << 8);
  return (slots->big_endian ? __builtin_bswap16 (word) : word) >> slots->shift & slots->mask;
}

PORTABLE void
unpack_plainly (
    Slots slots, Packing packing, size_t spacing, size_t y, size_t from, uint8_t *restrict to)
{
  const size_t row = y * slots.row_bytes;
  for (size_t x = from; x < slots.columns; x++) {
    const size_t slot = slots.first + x * spacing;
    uint32_t code = read_slot (&slots, packing, slots.now + row, slot);
    if (slots.before) {
      const uint32_t before = read_slot (&slots, packing, slots.before + row, slot);
      code = MAX (code, before) - MIN (code, before);
    }
    if (packing == PACKING_8)
      to[x] = (uint8_t) code;
    else
      ((uint16_t *) to)[x] = (uint16_t) code;
  }
}

/* Runs the caller's macro UNPACK (packing, spacing) with constants, which specialise its loop. */
#define UNPACK_WITH_SPACING(packing, spacing)    \
  ((spacing) == 1          ? UNPACK (packing, 1) \
          : (spacing) == 2 ? UNPACK (packing, 2) \
          : (spacing) == 3 ? UNPACK (packing, 3) \
                           : UNPACK (packing, 4))
#define UNPACK_WITH_CONSTANTS(slots)                                                            \
  ((slots)->packing == PACKING_8           ? UNPACK_WITH_SPACING (PACKING_8, (slots)->spacing)  \
          : (slots)->packing == PACKING_16 ? UNPACK_WITH_SPACING (PACKING_16, (slots)->spacing) \
                                           : UNPACK_WITH_SPACING (PACKING_3X10, (slots)->spacing))

/* Row @y, from column @from. */
static void
finish_row (const Slots *slots, size_t y, size_t from, uint8_t *to)
{
#define UNPACK(packing, spacing) unpack_plainly (*slots, packing, spacing, y, from, to)
  UNPACK_WITH_CONSTANTS (slots);
#undef UNPACK
}

Block
cuhist_unpack (const Slots *slots, Unpacked *room)
{
  for (size_t y = 0; y < slots->rows; y++)
    finish_row (slots, y, 0, room->rows[y]);
  return (Block){ room->rows[0], UNPACKED_ROW_BYTES, slots->columns, slots->rows,
    slots->packing != PACKING_8 };
}

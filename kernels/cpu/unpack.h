/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Unpacks one table's slots, or their differences from the previous frame's, into a patch. */

#pragma once

#include "plan/pass.h"
#include "tiles.h"

/* Few enough for a patch of words and the rows that it is from to share the first cache. */
#define UNPACKED_COLUMNS 384
/* With room for vectors to overrun the last column. */
#define UNPACKED_ROW_BYTES (2 * UNPACKED_COLUMNS + 64)

/* Room for one patch. */
typedef struct {
  _Alignas(64) uint8_t rows[TILE_ROWS][UNPACKED_ROW_BYTES];
} Unpacked;

/* A rectangle of one table's slots. */
typedef struct {
  Packing packing;
  uint32_t spacing;
  uint32_t shift, mask; /* of a sample in its slot, for PACKING_16 */
  bool big_endian, saturates;
  const uint8_t *now;    /* the start of its first row */
  const uint8_t *before; /* the same in the previous frame; NULL: no differences are taken */
  bool keeps;            /* the slots replace those there. Only for a spacing of 1 in whole words */
  size_t row_bytes;
  size_t readable; /* bytes from either of those */
  size_t first;    /* slot in each row */
  uint32_t columns, rows;
} Slots;

/* Where in its row the word is that holds @slot. */
static inline size_t
slot_offset (Packing packing, size_t slot)
{
  return packing == PACKING_8 ? slot : packing == PACKING_16 ? 2 * slot : slot / 3 * 4;
}

/* @slots has at most UNPACKED_COLUMNS columns and TILE_ROWS rows. */
Patch cuhist_unpack (const Slots *slots, Unpacked *room);

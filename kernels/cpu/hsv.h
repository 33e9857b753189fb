/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a row of red, green and blue into hue, saturation and value. */

#pragma once

#include "unpack.h"

/* Loops over a row take so many samples at a time, and so overrun its end. */
#define ROW_VECTOR 16
_Static_assert(UNPACKED_COLUMNS % ROW_VECTOR == 0, "the overrun stays in the row");

/* One row of a patch, in three channels. */
typedef struct {
  const uint8_t *starts[3];
  size_t n;
  bool words;
  uint32_t depth;
} Row;

PORTABLE uint32_t
code_in_row (const Row *row, int channel, size_t i, bool words)
{
  return code_at (row->starts[channel] + (i << words), words);
}

/* Returns a row of the bytes that it has written to @to. */
Row cuhist_row_to_hsv (const Row *rgb, uint8_t *const to[3]);

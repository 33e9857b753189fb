/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A *block* is a rectangle of one channel's codes, side by side: in the frame if it has them that
 * way, and else unpacked from it. This counts a block's samples one by one. */

#pragma once

#include <string.h>

#include "base/portable.h"
#include "counters.h"

typedef struct {
  const uint8_t *start;
  size_t row_bytes;
  uint32_t columns, rows;
  /* Aligned 16-bit words in place of bytes. Bits past the table's size are to be ignored. */
  bool words;
} Block;

void cuhist_count_block_plainly (const Block *block, Counters *counters);

/* These two leave the counters' ranges to the caller. */

PORTABLE void
count_byte_row (const uint8_t *row, size_t n, uint32_t *lanes)
{
  size_t i = 0;
#pragma GCC unroll 8
  for (; i + 4 <= n; i += 4) {
    uint32_t bytes, *four = lanes + i % BYTE_LANES * BYTE_LANE_SIZE;
    memcpy (&bytes, row + i, sizeof bytes);
    four[bytes & 255]++;
    (four + BYTE_LANE_SIZE)[bytes >> 8 & 255]++;
    (four + (size_t) 2 * BYTE_LANE_SIZE)[bytes >> 16 & 255]++;
    (four + (size_t) 3 * BYTE_LANE_SIZE)[bytes >> 24]++;
  }
  for (; i < n; i++)
    lanes[row[i]]++;
}

PORTABLE void
count_word_row (const uint16_t *row, size_t n, uint32_t mask, uint32_t *lanes, size_t lane_step)
{
  size_t i = 0;
#pragma GCC unroll 8
  for (; i + WORD_LANES <= n; i += WORD_LANES) {
    for (size_t lane = 0; lane < WORD_LANES; lane++)
      (lanes + lane * lane_step)[row[i + lane] & mask]++;
  }
  for (; i < n; i++)
    lanes[row[i] & mask]++;
}

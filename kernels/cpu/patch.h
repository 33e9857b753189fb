/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A *patch* is a rectangle of one channel's codes, side by side: in the frame if it has them that
 * way, and else unpacked from it. This counts a patch's samples one by one. */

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
} Patch;

PORTABLE uint32_t
code_at (const uint8_t *at, bool words)
{
  return words ? *(const uint16_t *) at : *at;
}

void cuhist_count_patch_plainly (const Patch *patch, Counters *counters);

typedef struct {
  uint32_t *starts[WORD_LANES];
} WordLanes;

PORTABLE WordLanes
word_lanes (const Counters *counters)
{
  WordLanes lanes;
  for (size_t i = 0; i < WORD_LANES; i++) {
    lanes.starts[i] = counters->lanes + i * counters->lane_step;
    /* Keeps each in a register, where the compiler would add the step for every sample. */
    __asm__("" : "+r"(lanes.starts[i]));
  }
  return lanes;
}

/* These two count a run of up to so many samples, and leave the counters' ranges to the caller. */
#define RUN 32

PORTABLE void
count_byte_run (const uint8_t *row, size_t n, uint32_t *lanes)
{
#pragma GCC unroll 8
  for (size_t i = 0; i < RUN; i += 4) {
    if (i + 4 > n)
      break;
    uint32_t bytes, *four = lanes + i % BYTE_LANES * BYTE_LANE_SIZE;
    memcpy (&bytes, row + i, sizeof bytes);
    four[bytes & 255]++;
    (four + BYTE_LANE_SIZE)[bytes >> 8 & 255]++;
    (four + (size_t) 2 * BYTE_LANE_SIZE)[bytes >> 16 & 255]++;
    (four + (size_t) 3 * BYTE_LANE_SIZE)[bytes >> 24]++;
  }
  for (size_t i = n / 4 * 4; i < n; i++)
    lanes[row[i]]++;
}

PORTABLE void
count_word_run (const uint16_t *row, size_t n, uint32_t mask, WordLanes lanes)
{
#pragma GCC unroll 8
  for (size_t i = 0; i < RUN; i += WORD_LANES) {
    if (i + WORD_LANES > n)
      break;
    for (size_t lane = 0; lane < WORD_LANES; lane++)
      lanes.starts[lane][row[i + lane] & mask]++;
  }
  for (size_t i = n / WORD_LANES * WORD_LANES; i < n; i++)
    lanes.starts[0][row[i] & mask]++;
}

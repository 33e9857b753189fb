/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts a block in plain C. */

#include "block.h"

static void
count_bytes (const Block *block, Counters *counters)
{
  uint32_t *const lanes = counters->lanes;
  const size_t columns = block->columns;
  for (size_t y = 0; y < block->rows; y++) {
    const uint8_t *row = block->start + y * block->row_bytes;
    size_t x = 0;
    for (; x + RUN <= columns; x += RUN)
      count_byte_run (row + x, RUN, lanes);
    count_byte_run (row + x, columns - x, lanes);
  }
  note_spread (counters, (CodeRange){ 0, BYTE_CODES });
}

static void
count_words (const Block *block, Counters *counters)
{
  const uint16_t mask = (uint16_t) (counters->size - 1);
  const WordLanes lanes = word_lanes (counters);
  uint16_t lowest = mask, highest = 0;
  for (size_t y = 0; y < block->rows; y++) {
    const uint16_t *row = (const uint16_t *) (block->start + y * block->row_bytes);
    for (size_t x = 0; x < block->columns; x++) {
      const uint16_t code = row[x] & mask;
      lowest = MIN (lowest, code);
      highest = MAX (highest, code);
    }
    for (size_t x = 0; x < block->columns; x += RUN)
      count_word_run (row + x, MIN (block->columns - x, RUN), mask, lanes);
  }
  note_spread (counters, (CodeRange){ lowest, highest + 1u });
}

void
cuhist_count_block_plainly (const Block *block, Counters *counters)
{
  if (block->words)
    count_words (block, counters);
  else
    count_bytes (block, counters);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts a patch in plain C. */

#include "patch.h"

static void
count_bytes (const Patch *patch, Counters *counters)
{
  uint32_t *const lanes = counters->lanes;
  const size_t columns = patch->columns;
  for (size_t y = 0; y < patch->rows; y++) {
    const uint8_t *row = patch->start + y * patch->row_bytes;
    size_t x = 0;
    for (; x + RUN <= columns; x += RUN)
      count_byte_run (row + x, RUN, lanes);
    count_byte_run (row + x, columns - x, lanes);
  }
  note_spread (counters, (CodeRange){ 0, BYTE_CODES });
}

static void
count_words (const Patch *patch, Counters *counters)
{
  const uint16_t mask = (uint16_t) (counters->size - 1);
  const WordLanes lanes = word_lanes (counters);
  uint16_t lowest = mask, highest = 0;
  for (size_t y = 0; y < patch->rows; y++) {
    const uint16_t *row = (const uint16_t *) (patch->start + y * patch->row_bytes);
    for (size_t x = 0; x < patch->columns; x++) {
      const uint16_t code = row[x] & mask;
      lowest = MIN (lowest, code);
      highest = MAX (highest, code);
    }
    for (size_t x = 0; x < patch->columns; x += RUN)
      count_word_run (row + x, MIN (patch->columns - x, RUN), mask, lanes);
  }
  note_spread (counters, (CodeRange){ lowest, highest + 1u });
}

void
cuhist_count_patch_plainly (const Patch *patch, Counters *counters)
{
  if (patch->words)
    count_words (patch, counters);
  else
    count_bytes (patch, counters);
}

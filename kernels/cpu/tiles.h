/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts a patch in *tiles*, with AVX2. A small tile of real footage holds only a few neighbouring
 * codes, and looking for those in all its samples at once beats counting them one by one. */

#pragma once

#include "patch.h"

#define TILE_ROWS 12
#define TILE_COLUMNS 32

/* Memory that is wanted soon, to fetch a little with each tile: the processor does not foresee a
 * walk in tiles. It may lie past the frame, which is harmless. */
typedef struct {
  uintptr_t next;
  size_t lines, line_step; /* for each tile */
  size_t tile_step;
  uintptr_t to_previous; /* from the frame to the previous one; 0: that is not wanted */
} Lookahead;

/* @patch has at most TILE_ROWS rows. Where there is no AVX2, it is counted plainly. */
void cuhist_count_patch (const Patch *patch, Lookahead *lookahead, Counters *counters);
/* Counts how far @patch's bytes are from those at @before, which with @keeps they replace. It takes
 * only whole tiles, and returns how many columns that was. */
uint32_t cuhist_count_byte_differences (
    const Patch *patch, uint8_t *before, bool keeps, Lookahead *lookahead, Counters *counters);

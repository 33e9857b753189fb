/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts a block in *tiles*, with AVX2. A small tile of real footage holds only a few neighbouring
 * codes, and looking for those in all its samples at once beats counting them one by one. */

#pragma once

#include "block.h"

#ifndef TILE_ROWS
#define TILE_ROWS 12
#endif
#define TILE_COLUMNS 32

/* Memory that is wanted soon: TILE_ROWS rows, to fetch a little at a time while tiles are counted.
 * It may lie past the frame, which is harmless. */
typedef struct {
  uintptr_t starts[2]; /* in the frame, and in the previous one; 0: none */
  size_t row_bytes;
  size_t tile_bytes; /* how far along those rows each tile takes it */
} Lookahead;

/* @block has at most TILE_ROWS rows. Where there is no AVX2, it is counted plainly. */
void cuhist_count_block (const Block *block, const Lookahead *lookahead, Counters *counters);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A shortcut for bytes. A small tile of real footage holds only a few neighbouring codes, and
 * comparing all its samples with each of those is quicker than counting them one by one. */

#pragma once

#include "plan/pass.h"

#define TILE_ROWS 8
#define TILE_COLUMNS 32
/* The counters must have room for this many past the last code. Nothing is added to them. */
#define TILE_OVERRUN 3

typedef struct {
  size_t row_bytes;
  uint32_t spacing;               /* how many channels take turns in a row */
  uint32_t *counters[MAX_PERIOD]; /* of each; NULL: it is not counted */
} Tiling;

/* Whether this processor has the instructions. Call it before the next. */
bool cuhist_tiles_available (void);

/* Counts whole tiles among the first @n_bytes of TILE_ROWS rows, until one has too wide a range.
 * Returns how many bytes of each row that was. */
size_t cuhist_count_smooth_tiles (const Tiling *tiling, const uint8_t *start, size_t n_bytes);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grid of single pixels that colour bars and flashes are found in: see CuhistRegion. It covers
 * the whole region, black bars included. */

#pragma once

#include "detector.h"

#define SWATCH_COLUMNS 96
#define SWATCH_ROWS 54
#define N_SWATCHES (SWATCH_COLUMNS * SWATCH_ROWS)
#define N_SWATCH_CODES (1 << CUHIST_SWATCH_DEPTH)

void need_swatches (const Asking *asking);

/* Row by row; NULL until the need is met. */
const guint32 *observed_swatches (const Observation *seen);
/* How many of them are inside the region's shape, but at least 1. The others read as black. */
guint count_swatches (const Observation *seen, const guint32 *swatches);
/* The codes of black and white in them, once there are some. */
Range observed_swatch_range (const Observation *seen);

/* @color is 0 for red, 1 for green or 2 for blue. Video with no colour has all three alike. */
static inline guint
swatch_code (guint32 swatch, guint color)
{
  return swatch >> color * CUHIST_SWATCH_DEPTH & (N_SWATCH_CODES - 1);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The colours of the pixels that have none clipped.
 *
 * Its pass gives a clipped pixel its codes plus the size of the table, and leaves those out of its
 * own channels. So it has seen every sample, and can also count its *riders*: the channels of the
 * same colours in all pixels, which then need no pass of their own. */

#pragma once

#include "rgb.h"

static inline Formula
unclipped_formula (void)
{
  const Formula formula = { { { CUHIST_SOURCE_UNCLIPPED }, { CUHIST_SOURCE_UNCLIPPED },
                                { CUHIST_SOURCE_UNCLIPPED }, { CUHIST_SOURCE_UNCLIPPED } },
    READS_COLORS, 10 };
  return formula;
}

/* Of three colours, the largest comes again as the fourth. */
PORTABLE void
colors_at (Position at, uint32_t colors[MAX_TABLES])
{
  if (!at.sampler->clipping.of_cells) {
    rgb_codes (at, colors);
    return;
  }
  for (int i = 0; i < MAX_TABLES; i++)
    colors[i] = (uint32_t) read_bits (&at.sampler->current[i], at.access, at.x, at.y);
}

PORTABLE bool
is_clipped (const Clipping *clipping, const uint32_t *colors, int n_colors)
{
  uint32_t lowest = colors[0], highest = colors[0];
  for (int i = 1; i < n_colors; i++) {
    lowest = colors[i] < lowest ? colors[i] : lowest;
    highest = colors[i] > highest ? colors[i] : highest;
  }
  return lowest < clipping->lowest || highest > clipping->highest;
}

PORTABLE void
mark_if_clipped (const Clipping *clipping, uint32_t *colors, int n_colors)
{
  const uint32_t mark = is_clipped (clipping, colors, n_colors) ? clipping->codes : 0;
  for (int i = 0; i < n_colors; i++)
    colors[i] += mark;
}

PORTABLE void
unclipped_codes (Position at, uint32_t codes[MAX_TABLES])
{
  colors_at (at, codes);
  mark_if_clipped (&at.sampler->clipping, codes, MAX_TABLES);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The bands of false colour, and the engine's table for them. */

#include "falsecolor.h"

#include <math.h>

const Band false_color_bands[N_BANDS] = {
  { 0.99, INFINITY, 0xf02020, "99+ white" },
  { 0.93, 0.99, 0xf0e020, "93\u201399" },
  { 0.52, 0.56, 0xff8cb4, "52\u201356 skin" },
  { 0.38, 0.42, 0x28c840, "38\u201342 grey" },
  { 0.025, 0.08, 0x2860f0, "2.5\u20138" },
  { -INFINITY, 0.025, 0x8020c0, "<2.5 black" },
};

void
false_color_table (const Lane *luma, guint depth, guint32 table[CUHIST_FALSE_COLORS])
{
  /* Full range ends at the last code, wherever that falls on the scale of SCOPE_CODES. */
  Lane exact = *luma;
  if (luma->black == 0)
    exact.white = SCOPE_CODES - ldexp (SCOPE_CODES, -(int) depth);
  for (guint i = 0; i < CUHIST_FALSE_COLORS; i++) {
    const gdouble level = lane_level (&exact, (gdouble) i * SCOPE_CODES / CUHIST_FALSE_COLORS);
    table[i] = (guint32) lround (CLAMP (level, 0, 1) * 255) * 0x010101;
    for (const Band *band = false_color_bands; band < false_color_bands + N_BANDS; band++) {
      if (level >= band->from && level < band->to)
        table[i] = band->color;
    }
    table[i] |= 0xff000000;
  }
}

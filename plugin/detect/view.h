/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A *view* is the cells of a region's thumbnail that are clear of black bars. */

#pragma once

#include "cells.h"
#include "detector.h"

typedef struct {
  guint columns, rows; /* neither is 0 */
  /* What to scale a limit on small differences by: 1, or less for a deep sensor whose picture uses
   * few of its codes. */
  gfloat scale;
  gfloat levels[N_CELLS]; /* SDR levels, row by row with no gaps; NaN outside the shape */
  guint n_inside;         /* not 0 */
  gfloat inside[N_CELLS]; /* the levels that are not NaN */
} View;

void need_view (const Asking *asking);
/* FALSE if the result has no thumbnail, or none of its cells is in the shape. */
gboolean observed_view (const Observation *seen, View *view);

/* These two take from 1 to so many values. */
#define MOST_VALUES (2 * N_CELLS)
gfloat mean_of_values (const gfloat *values, guint n);
/* The least that @share of them do not exceed, to within 1/16384 of their range. */
gfloat quantile_of (const gfloat *values, guint n, gfloat share);
/* From the lower quartile of its levels to the upper. */
gfloat view_spread (const View *view);

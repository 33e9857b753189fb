/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The thumbnail that cuts and freezes share, and the comparisons that are quick enough for every
 * frame. */

#pragma once

#include <glib.h>
#include <math.h>
#include <string.h>

#define CELL_COLUMNS 32
#define CELL_ROWS 18
#define N_CELLS (CELL_COLUMNS * CELL_ROWS)

/* Those outside a region's shape are NaN, and are no part of anything that is worked out. */
typedef struct {
  union {
    gfloat levels[CELL_ROWS][CELL_COLUMNS];
    gfloat all[N_CELLS];
  };
  guint n_outside;
} Cells;

/* For a term of a sum that may have read a cell outside. GCC would not vectorise a product with a
 * choice in it. */
static inline gfloat
or_zero (gfloat term)
{
  guint32 bits;
  memcpy (&bits, &term, sizeof bits);
  bits &= -(guint32) !isnan (term);
  memcpy (&term, &bits, sizeof bits);
  return term;
}

/* How many are inside, but at least 1. */
static inline guint
cells_count (const Cells *cells)
{
  return MAX (N_CELLS - cells->n_outside, 1);
}

/* From the darkest cell to the brightest. Most pictures have this much or more. */
#define ORDINARY_CONTRAST 0.5f
gfloat cells_contrast (const Cells *cells);

/* Video with more codes than this from black to white may be a sensor's, and use few of them. */
#define MOST_SHALLOW_SPAN 1024
/* However few it uses, a level is a share of at least so many. */
#define LEAST_SCALED_SPAN 256

/* The mean over @cells, given a total for each column. */
gfloat cells_mean_of (const Cells *cells, const gfloat totals[CELL_COLUMNS]);

/* Means over all cells: of the size of the change; of the change with its sign; and of its size
 * where that is above @tolerance. */
gfloat cells_change (const Cells *from, const Cells *to);
gfloat cells_shift (const Cells *from, const Cells *to);
gfloat cells_change_beyond (const Cells *from, const Cells *to, gfloat tolerance);

/* The share of cells that are not black in both. Dividing a mean by it leaves black bars out. It is
 * at least 1/16, so that a speck on black does not pass for a picture. */
gfloat cells_lit_share (const Cells *a, const Cells *b);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares thumbnails cell by cell. Each loop keeps a total for each column, since a compiler may
 * not reorder a sum of floats to vectorise it. */

#include "cells.h"

#define LIT_LEVEL 0.01f
#define LEAST_LIT_SHARE (1.0f / 16)

gfloat
cells_contrast (const Cells *cells)
{
  gfloat darkest[CELL_COLUMNS], brightest[CELL_COLUMNS];
  for (guint x = 0; x < CELL_COLUMNS; x++) {
    darkest[x] = INFINITY;
    brightest[x] = -INFINITY;
    /* Given a NaN first, these two macros choose the other. */
    for (guint y = 0; y < CELL_ROWS; y++) {
      darkest[x] = MIN (cells->levels[y][x], darkest[x]);
      brightest[x] = MAX (cells->levels[y][x], brightest[x]);
    }
  }
  for (guint half = CELL_COLUMNS / 2; half > 0; half /= 2) {
    for (guint x = 0; x < half; x++) {
      darkest[x] = MIN (darkest[x], darkest[x + half]);
      brightest[x] = MAX (brightest[x], brightest[x + half]);
    }
  }
  return MAX (brightest[0] - darkest[0], 0);
}

gfloat
cells_mean_of (const Cells *cells, const gfloat totals[CELL_COLUMNS])
{
  gfloat sum = 0;
  for (guint x = 0; x < CELL_COLUMNS; x += 4)
    sum += (totals[x] + totals[x + 1]) + (totals[x + 2] + totals[x + 3]);
  return sum / (gfloat) cells_count (cells);
}

gfloat
cells_change (const Cells *from, const Cells *to)
{
  gfloat totals[CELL_COLUMNS] = { 0 };
  for (guint y = 0; y < CELL_ROWS; y++) {
    for (guint x = 0; x < CELL_COLUMNS; x++)
      totals[x] += or_zero (fabsf (to->levels[y][x] - from->levels[y][x]));
  }
  return cells_mean_of (to, totals);
}

gfloat
cells_shift (const Cells *from, const Cells *to)
{
  gfloat totals[CELL_COLUMNS] = { 0 };
  for (guint y = 0; y < CELL_ROWS; y++) {
    for (guint x = 0; x < CELL_COLUMNS; x++)
      totals[x] += or_zero (to->levels[y][x] - from->levels[y][x]);
  }
  return cells_mean_of (to, totals);
}

gfloat
cells_change_beyond (const Cells *from, const Cells *to, gfloat tolerance)
{
  gfloat totals[CELL_COLUMNS] = { 0 };
  for (guint y = 0; y < CELL_ROWS; y++) {
    for (guint x = 0; x < CELL_COLUMNS; x++) {
      const gfloat size = fabsf (to->levels[y][x] - from->levels[y][x]);
      totals[x] += size > tolerance ? size : 0;
    }
  }
  return cells_mean_of (to, totals);
}

gfloat
cells_lit_share (const Cells *a, const Cells *b)
{
  gint lit = 0;
  for (guint y = 0; y < CELL_ROWS; y++) {
    for (guint x = 0; x < CELL_COLUMNS; x++)
      lit += (a->levels[y][x] > LIT_LEVEL) | (b->levels[y][x] > LIT_LEVEL);
  }
  return MAX ((gfloat) lit / (gfloat) cells_count (a), LEAST_LIT_SHARE);
}

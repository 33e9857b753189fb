/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the smooth cells of a view, and joins them up. */

#include "field.h"

#define LEAST_SHARE 0.5
/* The bend that banding may give a cell, and how many times its median that of noise may reach. */
#define BANDING 0.006f
#define NOISE_MEDIANS 4
/* The mottle that coding may leave in a gradient, and that of noise for each of its median bend. */
#define CODED_MOTTLE 0.012f
#define NOISE_MOTTLE 4.8f
/* Black bars may leave too few lines of cells for mottle across them to be told from noise. */
#define LEAST_MOTTLE_LINES 13

/* A bit for each cell of a view, and a word for each row, with an empty one above and below. */
typedef struct {
  guint32 rows[CELL_ROWS + 2];
} CellSet;

G_STATIC_ASSERT (CELL_COLUMNS <= 32);

/* How far a cell is from the line between its neighbours, @stride away on each side. */
static inline gfloat
bend_at (const gfloat *cell, gssize stride)
{
  return cell[0] - (cell[-stride] + cell[stride]) / 2;
}

/* The median bend that noise gives. A bend across of the bends down is the measure, since a
 * picture's own lines and gradients leave little in that. */
static gfloat
noise_of (const View *view)
{
  /* Bending twice makes noise this much larger. */
  const gfloat gain = sqrtf (1.5f);
  const gssize stride = view->columns;
  gfloat sizes[N_CELLS];
  guint n = 0;
  for (guint y = 1; y + 1 < view->rows; y++) {
    for (guint x = 1; x + 1 < view->columns; x++) {
      const gfloat *cell = &view->levels[y * stride + x];
      sizes[n] = fabsf (
          bend_at (cell, stride) - (bend_at (cell - 1, stride) + bend_at (cell + 1, stride)) / 2);
      n += !isnan (sizes[n]);
    }
  }
  return n > 0 ? quantile_of (sizes, n, 0.5f) / gain : 0;
}

/* Of those inside the shape, at whose edge a cell has no bend, as at the picture's. */
static CellSet
smooth_cells (const View *view, gfloat tolerance)
{
  CellSet smooth = { 0 };
  for (guint y = 0; y < view->rows; y++) {
    for (guint x = 0; x < view->columns; x++) {
      const gfloat *cell = &view->levels[y * view->columns + x];
      const gfloat across = x > 0 && x + 1 < view->columns ? bend_at (cell, 1) : 0,
                   down = y > 0 && y + 1 < view->rows ? bend_at (cell, view->columns) : 0;
      smooth.rows[y + 1] |= (guint32) (!isnan (*cell) && or_zero (fabsf (across)) <= tolerance &&
                                or_zero (fabsf (down)) <= tolerance)
          << x;
    }
  }
  return smooth;
}

/* Takes out of @cells all that are joined to the first one in @row. */
static CellSet
take_joined (CellSet *cells, guint row)
{
  CellSet field = { 0 };
  field.rows[row] = cells->rows[row] & -cells->rows[row];
  for (guint32 grown = 1; grown;) {
    grown = 0;
    for (guint y = row; y <= CELL_ROWS; y++) {
      const guint32 own = field.rows[y];
      field.rows[y] =
          (own | own << 1 | own >> 1 | field.rows[y - 1] | field.rows[y + 1]) & cells->rows[y];
      grown |= field.rows[y] ^ own;
    }
  }
  for (guint y = row; y <= CELL_ROWS; y++)
    cells->rows[y] &= ~field.rows[y];
  return field;
}

static guint
size_of (CellSet cells)
{
  guint n = 0;
  for (guint y = 1; y <= CELL_ROWS; y++)
    n += (guint) __builtin_popcount (cells.rows[y]);
  return n;
}

/* A caption leaves the field round it whole, and an edge across the picture parts it in two. */
static guint
largest_field (CellSet smooth)
{
  guint largest = 0;
  for (guint row = 1; row <= CELL_ROWS; row++) {
    while (smooth.rows[row]) {
      const guint size = size_of (take_joined (&smooth, row));
      largest = MAX (largest, size);
    }
  }
  return largest;
}

/* A shape may be in several parts, and each has its own. */
static guint
largest_fields (const View *view, const CellSet *smooth)
{
  if (view->n_inside == view->columns * view->rows)
    return largest_field (*smooth);
  CellSet inside = smooth_cells (view, INFINITY);
  guint total = 0;
  for (guint row = 1; row <= CELL_ROWS; row++) {
    while (inside.rows[row]) {
      CellSet part = take_joined (&inside, row);
      for (guint y = row; y <= CELL_ROWS; y++)
        part.rows[y] &= smooth->rows[y];
      total += largest_field (part);
    }
  }
  return total;
}

/* The mean size of the fourth differences of every other one of @means, @across and @down apart. A
 * gradient leaves nothing in them, even if it curves. Those that take in a NaN are left out. */
static gfloat
mottle_along (const Cells *means, const View *view, guint across, guint down)
{
  const gsize step = across + (gsize) down * CELL_COLUMNS;
  if ((across ? view->columns : view->rows) < LEAST_MOTTLE_LINES)
    return 0;
  gfloat sum = 0;
  guint n = 0;
  for (guint y = 0; y + 4 * down + 1 < view->rows; y++) {
    for (guint x = 0; x + 4 * across + 1 < view->columns; x++) {
      const gfloat *m = &means->all[y * CELL_COLUMNS + x],
                   size =
                       fabsf (m[0] - 4 * (m[step] + m[3 * step]) + 6 * m[2 * step] + m[4 * step]);
      sum += isnan (size) ? 0 : size;
      n += !isnan (size);
    }
  }
  return sum / (gfloat) MAX (n, 1);
}

/* Patches too soft to have edges show in the means of two cells by two. */
static gfloat
mottle_of (const View *view, const CellSet *smooth)
{
  Cells means;
  for (gsize y = 0; y + 1 < view->rows; y++) {
    const gfloat *upper = &view->levels[y * view->columns], *lower = upper + view->columns;
    const guint32 both = smooth->rows[y + 1] & smooth->rows[y + 2];
    for (gsize x = 0; x + 1 < view->columns; x++) {
      const gfloat sum = upper[x] + upper[x + 1] + lower[x] + lower[x + 1];
      means.levels[y][x] = (both >> x & 3) == 3 ? sum / 4 : NAN;
    }
  }
  return fmaxf (mottle_along (&means, view, 2, 0), mottle_along (&means, view, 0, 2));
}

gdouble
field_share (const View *view)
{
  const gfloat noise = noise_of (view);
  const CellSet smooth = smooth_cells (view, fmaxf (BANDING * view->scale, NOISE_MEDIANS * noise));
  const gdouble share = (gdouble) largest_fields (view, &smooth) / view->n_inside;
  if (share < LEAST_SHARE)
    return 0;
  const gfloat allowed = fmaxf (CODED_MOTTLE * view->scale, NOISE_MOTTLE * noise);
  return share * allowed / fmaxf (mottle_of (view, &smooth), allowed);
}

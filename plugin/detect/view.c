/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes a view from a result, and sums up its cells in ways that a few odd ones do not change. */

#include "view.h"

#include <string.h>

#include "base/vectors.h"

#define N_STEPS 16384
/* A compiler may not reorder a sum of floats to vectorise it, so there are this many. */
#define LANES 16
/* Few pictures that use the whole range have less spread than this. */
#define FAINT_SPREAD 0.1f

/* Some of a thumbnail's columns, or of its rows. */
typedef struct {
  guint first, n;
} Lines;

/* Values as whole steps from the lowest. */
typedef struct {
  gfloat lowest, step;
  guint n;
  gint16 steps[MOST_VALUES];
} Ranking;

void
need_view (const Asking *asking)
{
  need_thumbnail (asking);
}

/* Those of a region from @start that lie wholly inside the bars; all of them if none do. */
static Lines
lines_inside (guint lines, gdouble start, gdouble length, gdouble inside, gdouble inside_length)
{
  const gdouble first = fmax (ceil ((inside - start) * lines / length), 0),
                end = fmin (floor ((inside + inside_length - start) * lines / length), lines);
  return end > first ? (Lines){ (guint) first, (guint) (end - first) } : (Lines){ 0, lines };
}

static gfloat
scale_of (const View *view, const Channel *luma)
{
  const gfloat span = (gfloat) (luma->range.white - luma->range.black);
  if (span <= MOST_SHALLOW_SPAN)
    return 1;
  return fminf (fmaxf (view_spread (view) / FAINT_SPREAD, LEAST_SCALED_SPAN / span), 1);
}

/* FALSE if none is inside the shape. */
static gboolean
take_cells (View *view, const Cells *cells, Lines across, Lines down)
{
  view->columns = across.n;
  view->rows = down.n;
  for (gsize y = 0; y < down.n; y++) {
    memcpy (&view->levels[y * across.n], &cells->levels[down.first + y][across.first],
        across.n * sizeof (gfloat));
  }
  guint n = 0;
  for (guint i = 0; i < across.n * down.n; i++) {
    view->inside[n] = view->levels[i];
    n += !isnan (view->levels[i]);
  }
  view->n_inside = n;
  return n > 0;
}

gboolean
observed_view (const Observation *seen, View *view)
{
  Cells cells;
  const Channel *luma = observed_luma (seen);
  if (!luma || !observed_thumbnail (seen, &cells))
    return FALSE;
  const CuhistRect *inside = &seen->result->header.inside,
                   *rect = &g_array_index (seen->result->regions, Region, seen->region).rect;
  const Lines across = lines_inside (CELL_COLUMNS, rect->x, rect->width, inside->x, inside->width),
              down = lines_inside (CELL_ROWS, rect->y, rect->height, inside->y, inside->height);
  if (!take_cells (view, &cells, across, down) &&
      !take_cells (view, &cells, (Lines){ 0, CELL_COLUMNS }, (Lines){ 0, CELL_ROWS }))
    return FALSE;
  view->scale = scale_of (view, luma);
  return TRUE;
}

gfloat
mean_of_values (const gfloat *values, guint n)
{
  gfloat totals[LANES] = { 0 }, sum = 0;
  gsize i = 0;
  for (; i + LANES <= n; i += LANES) {
    for (guint lane = 0; lane < LANES; lane++)
      totals[lane] += values[i + lane];
  }
  for (; i < n; i++)
    sum += values[i];
  for (guint lane = 0; lane < LANES; lane++)
    sum += totals[lane];
  return sum / (gfloat) n;
}

static void
find_ends (const gfloat *values, guint n, gfloat *lowest, gfloat *highest)
{
  gfloat low[LANES], high[LANES];
  for (guint lane = 0; lane < LANES; lane++)
    low[lane] = high[lane] = values[n - 1 - MIN (lane, n - 1)];
  for (gsize i = 0; i + LANES <= n; i += LANES) {
#pragma GCC unroll 1
    for (guint lane = 0; lane < LANES; lane++) {
      low[lane] = MIN (low[lane], values[i + lane]);
      high[lane] = MAX (high[lane], values[i + lane]);
    }
  }
  *lowest = low[0];
  *highest = high[0];
  for (guint lane = 1; lane < LANES; lane++) {
    *lowest = MIN (*lowest, low[lane]);
    *highest = MAX (*highest, high[lane]);
  }
}

WIDE_VECTORS static void
rank_values (Ranking *ranking, const gfloat *values, guint n)
{
  gfloat highest;
  find_ends (values, n, &ranking->lowest, &highest);
  ranking->n = n;
  ranking->step = fmaxf (highest - ranking->lowest, FLT_EPSILON) / (N_STEPS - 1);
  const gfloat lowest = ranking->lowest, per_step = 1 / ranking->step;
  for (guint i = 0; i < n; i++)
    ranking->steps[i] = (gint16) ((values[i] - lowest) * per_step + 0.5f);
}

/* Counting short integers is vectorised and has no branches, so this beats a partial sort. */
WIDE_VECTORS static gfloat
value_reaching (const Ranking *ranking, gfloat share)
{
  gint found = 0;
  for (gint bit = N_STEPS / 2; bit > 0; bit /= 2) {
    const gint16 middle = (gint16) (found + bit);
    gint16 below = 0;
    for (guint i = 0; i < ranking->n; i++)
      below = (gint16) (below + (ranking->steps[i] < middle));
    found += (gfloat) below < share * (gfloat) ranking->n ? bit : 0;
  }
  return ranking->lowest + (gfloat) found * ranking->step;
}

gfloat
quantile_of (const gfloat *values, guint n, gfloat share)
{
  Ranking ranking;
  rank_values (&ranking, values, n);
  return value_reaching (&ranking, share);
}

gfloat
view_spread (const View *view)
{
  Ranking ranking;
  rank_values (&ranking, view->inside, view->n_inside);
  return value_reaching (&ranking, 0.75f) - value_reaching (&ranking, 0.25f);
}

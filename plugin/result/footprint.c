/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Probes a shape on a lattice, since asking for each pixel of a large one would hold up a frame. */

#include "footprint.h"

/* Each way. A cell's are where the thumbnail reads it. */
#define CELL_PROBES 8
#define BAR_PROBES 256

/* The share of @rect that is in @shape. */
static gdouble
cover_of (const CuhistShape *shape, CuhistRect rect, guint most_probes)
{
  const guint across = MIN (rect.width, most_probes), down = MIN (rect.height, most_probes);
  guint inside = 0;
  for (guint j = 0; j < down; j++) {
    const gint y = rect.y + (gint) ((2 * j + 1) * rect.height / (2 * down));
    for (guint i = 0; i < across; i++)
      inside += cuhist_shape_contains (
          shape, rect.x + (gint) ((2 * i + 1) * rect.width / (2 * across)), y);
  }
  return inside > 0 ? (gdouble) inside / (across * down) : 0;
}

static gdouble
area_in (const CuhistShape *shape, gint left, gint top, gint right, gint bottom)
{
  const CuhistRect rect = { left, top, (guint) (right - left), (guint) (bottom - top) };
  return cover_of (shape, rect, BAR_PROBES) * rect.width * rect.height;
}

static gdouble
bar_share_of (const CuhistShape *shape, CuhistRect inside)
{
  const CuhistRect bounds = cuhist_shape_bounds (shape);
  const gint left = bounds.x, right = left + (gint) bounds.width, top = bounds.y,
             bottom = top + (gint) bounds.height;
  const gint x0 = CLAMP (inside.x, left, right),
             x1 = CLAMP (inside.x + (gint) inside.width, x0, right),
             y0 = CLAMP (inside.y, top, bottom),
             y1 = CLAMP (inside.y + (gint) inside.height, y0, bottom);
  const gdouble bars = area_in (shape, left, top, right, y0) +
      area_in (shape, left, y1, right, bottom) + area_in (shape, left, y0, x0, y1) +
      area_in (shape, x1, y0, right, y1);
  const gdouble picture = bars > 0 ? area_in (shape, x0, y0, x1, y1) : 0;
  return picture > 0 ? bars / (bars + picture) : 0;
}

static CuhistRect
cell_at (CuhistRect bounds, guint column, guint row)
{
  const guint x = column * bounds.width / FOOTPRINT_COLUMNS,
              y = row * bounds.height / FOOTPRINT_ROWS,
              right = (column + 1) * bounds.width / FOOTPRINT_COLUMNS,
              bottom = (row + 1) * bounds.height / FOOTPRINT_ROWS;
  return (CuhistRect){ bounds.x + (gint) x, bounds.y + (gint) y, MAX (right - x, 1),
    MAX (bottom - y, 1) };
}

static void
find_cells (Footprint *footprint, const CuhistShape *shape)
{
  const CuhistRect bounds = cuhist_shape_bounds (shape);
  gfloat covers[FOOTPRINT_ROWS][FOOTPRINT_COLUMNS], fullest = 0;
  for (guint y = 0; y < FOOTPRINT_ROWS; y++) {
    for (guint x = 0; x < FOOTPRINT_COLUMNS; x++) {
      covers[y][x] = (gfloat) cover_of (shape, cell_at (bounds, x, y), CELL_PROBES);
      fullest = MAX (fullest, covers[y][x]);
    }
  }
  footprint->least_cover = fullest;
  for (guint y = 0; fullest > 0 && y < FOOTPRINT_ROWS; y++) {
    for (guint x = 0; x < FOOTPRINT_COLUMNS; x++) {
      if (2 * covers[y][x] >= fullest) {
        footprint->cells[y] |= 1u << x;
        footprint->least_cover = MIN (footprint->least_cover, covers[y][x]);
      }
    }
  }
}

Footprint
footprint_of (const CuhistShape *shape, guint hash, CuhistRect inside, gboolean with_cells)
{
  Footprint footprint = { MAX (hash, 1), .bar_share = bar_share_of (shape, inside) };
  if (with_cells)
    find_cells (&footprint, shape);
  return footprint;
}

gboolean
footprint_is_valid (const Footprint *footprint)
{
  return footprint->least_cover >= 0 && footprint->least_cover <= 1 && footprint->bar_share >= 0 &&
      footprint->bar_share < 1;
}

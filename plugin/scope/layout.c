/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One overlay goes where it is told, several go round the edges, and tiles fill the picture. */

#include "layout.h"

#include <math.h>

/* Several overlays are each this much of `size`, and this much of the height from the edges. */
#define SHARED_SIZE 0.75
#define MARGIN 0.015

/* Places in one row, or in two with any odd one on top. */
typedef struct {
  guint column, columns, row, rows;
} Slot;

static Slot
slot_of (guint index, guint n)
{
  const guint on_top = n <= 2 ? n : (n + 1) / 2, rows = n <= 2 ? 1 : 2;
  return index < on_top ? (Slot){ index, on_top, 0, rows }
                        : (Slot){ index - on_top, n - on_top, 1, rows };
}

/* Panels start on a sample of chroma, or their edges would bleed. */
static gint
even (gdouble position)
{
  return (gint) position & ~1;
}

static gint
tile_edge (guint index, guint n, guint size)
{
  return index == n ? (gint) size : even ((gdouble) size * index / n);
}

static CuhistRect
place_tile (Slot slot, Shape shape)
{
  const gint x = tile_edge (slot.column, slot.columns, shape.width),
             y = tile_edge (slot.row, slot.rows, shape.height);
  return (CuhistRect){ x, y, (guint) (tile_edge (slot.column + 1, slot.columns, shape.width) - x),
    (guint) (tile_edge (slot.row + 1, slot.rows, shape.height) - y) };
}

static CuhistRect
size_overlay (ScopeMode mode, Shape shape, gdouble most_width, gdouble most_height)
{
  static const gdouble proportions[N_MODES] = { [MODE_HISTOGRAM] = 1.4,
    [MODE_WAVEFORM] = 1.7,
    [MODE_PARADE] = 2,
    [MODE_VECTORSCOPE] = 1,
    [MODE_FALSE_COLOR] = 0.6 };
  const gdouble proportion = proportions[mode] / shape.aspect,
                height = MIN (most_height, most_width / proportion);
  return (CuhistRect){ 0, 0, CLAMP ((guint) (height * proportion), 1, shape.width),
    MAX ((guint) height, 1) };
}

static CuhistRect
place_lone_overlay (const Style *style, Shape shape)
{
  CuhistRect panel = size_overlay (style->modes[0], shape, shape.width, style->size * shape.height);
  panel.x = even (round (style->position_x * (shape.width - panel.width)));
  panel.y = even (round (style->position_y * (shape.height - panel.height)));
  return panel;
}

static CuhistRect
place_shared_overlay (const Style *style, ScopeMode mode, Slot slot, Shape shape)
{
  const gdouble down = MARGIN * MIN (shape.height, shape.width * shape.aspect),
                across = down / shape.aspect;
  const gdouble room_across = (shape.width - across) / slot.columns - across,
                room_down = (shape.height - down) / slot.rows - down;
  CuhistRect panel = size_overlay (
      mode, shape, room_across, MIN (SHARED_SIZE * style->size * shape.height, room_down));
  const gdouble rightward = slot.columns > 1 ? slot.column / (slot.columns - 1.0) : 0.5;
  panel.x = even (MAX (across + rightward * (shape.width - panel.width - 2 * across), 0));
  panel.y = even (slot.row + 1 < slot.rows ? down : MAX (shape.height - panel.height - down, 0));
  return panel;
}

gboolean
is_tiled (const Style *style)
{
  return style->display == DISPLAY_SCOPE &&
      (style->n_modes > 1 || style->modes[0] != MODE_FALSE_COLOR);
}

CuhistRect
place_panel (const Style *style, guint index, Shape shape)
{
  const Slot slot = slot_of (index, style->n_modes);
  if (is_tiled (style))
    return place_tile (slot, shape);
  return style->n_modes == 1 ? place_lone_overlay (style, shape)
                             : place_shared_overlay (style, style->modes[index], slot, shape);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Axes: how levels and chroma become the engine's cells.
 *
 * A cell has a whole number of codes, or a smooth picture would show stripes. A *position* counts
 * cells from an axis's low end. */

#pragma once

#include "signal/levels.h"

/* What is plotted, as a sum of the levels of red, green and blue. None of them is clamped. */
typedef struct {
  gdouble red, green, blue;
} Quantity;

Quantity luma_quantity (const Signal *signal);
/* From -0.5 to 0.5 for legal colours. */
Quantity u_quantity (const Signal *signal);
Quantity v_quantity (const Signal *signal);

static inline gdouble
quantity_of (Quantity quantity, gdouble red, gdouble green, gdouble blue)
{
  return quantity.red * red + quantity.green * green + quantity.blue * blue;
}

typedef struct {
  guint cells;
  gdouble scale;          /* cells to a unit of the quantity */
  gdouble white_position; /* of a white pixel */
} Axis;

/* The codes of black and white that scopes go by. */
Range scope_range (const Signal *signal);
/* Levels from @lowest to @highest, in at most @pixels cells. The code above white starts a cell. */
Axis level_axis (const Signal *signal, gdouble lowest, gdouble highest, guint pixels);
/* Neutral is the middle cell. A unit of chroma is to take @unit_pixels, and the axis at most
 * @pixels.
 */
Axis chroma_axis (const Signal *signal, gdouble unit_pixels, guint pixels);
CuhistAxis engine_axis (const Axis *axis, const Signal *signal, Quantity quantity);

static inline gdouble
position_of_level (const Axis *axis, gdouble level)
{
  return axis->white_position + (level - 1) * axis->scale;
}

static inline gdouble
level_at_position (const Axis *axis, gdouble position)
{
  return 1 + (position - axis->white_position) / axis->scale;
}

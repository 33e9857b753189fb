/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fits axes to a signal's codes, and works out their weights. */

#include "axis.h"

#include <math.h>

/* The engine's weights are in these parts of a cell. */
#define CELL 65536.0
/* Limited-range codes reach this far from neutral. */
#define CHROMA_REACH (128.0 / 224)

Quantity
luma_quantity (const Signal *signal)
{
  const CuhistFormat *format = &signal->layout.format;
  return (Quantity){ format->kr, 1 - format->kr - format->kb, format->kb };
}

Quantity
u_quantity (const Signal *signal)
{
  const Quantity luma = luma_quantity (signal);
  return (Quantity){ -luma.red / (2 - 2 * luma.blue), -luma.green / (2 - 2 * luma.blue), 0.5 };
}

Quantity
v_quantity (const Signal *signal)
{
  const Quantity luma = luma_quantity (signal);
  return (Quantity){ 0.5, -luma.green / (2 - 2 * luma.red), -luma.blue / (2 - 2 * luma.red) };
}

static gboolean
is_chroma (const Signal *signal, guint component)
{
  return component > 0 && signal->layout.format.model == CUHIST_MODEL_YUV;
}

static Range
range_of (const Signal *signal, guint component)
{
  return nominal_range (signal, is_chroma (signal, component) ? SCALE_OF_CHROMA : SCALE_OF_LIGHT,
      TRUE, 1u << signal->layout.format.components[component].depth);
}

static gdouble
span_of (Range range)
{
  return range.white - range.black;
}

/* Where RGB's components differ in depth, green is the deepest. */
Range
scope_range (const Signal *signal)
{
  return range_of (signal, signal->layout.format.model == CUHIST_MODEL_RGB);
}

/* A code weighs a whole number of parts. */
static gdouble
scale_for (gdouble span, gdouble cell_codes)
{
  return span * MAX (round (CELL / cell_codes), 1) / CELL;
}

Axis
level_axis (const Signal *signal, gdouble lowest, gdouble highest, guint pixels)
{
  const gdouble span = span_of (scope_range (signal)), room = MIN (pixels, CUHIST_MAX_CELLS);
  const gdouble cell_codes = ceil (span * (highest - lowest) / room);
  const gdouble scale = scale_for (span, cell_codes);
  return (Axis){ (guint) CLAMP (round ((highest - lowest) * scale), 1, room), scale,
    round ((1 - lowest) * scale) - 0.5 / cell_codes };
}

Axis
chroma_axis (const Signal *signal, gdouble unit_pixels, guint pixels)
{
  const gdouble span = span_of (range_of (signal, 1));
  const gdouble cell_codes = ceil (span / MIN (unit_pixels, CUHIST_MAX_CELLS / 1.2));
  const gdouble scale = scale_for (span, cell_codes);
  const gdouble room = MIN (pixels * scale / unit_pixels, pixels);
  const guint half = (guint) MAX (MIN (ceil (CHROMA_REACH * scale), (room - 1) / 2), 0);
  /* A little off centre, so that no code lies on the edge of a cell. */
  return (Axis){ 2 * half + 1, scale, half + 0.5 + 0.25 / cell_codes };
}

/* How @quantity follows the level of each stored component. */
static void
find_slopes (const Signal *signal, Quantity quantity, gdouble slopes[3])
{
  const Quantity luma = luma_quantity (signal);
  const gdouble red = 2 - 2 * luma.red, blue = 2 - 2 * luma.blue;
  const gboolean is_rgb = signal->layout.format.model == CUHIST_MODEL_RGB;
  slopes[0] = is_rgb ? quantity.red : quantity_of (quantity, 1, 1, 1);
  slopes[1] =
      is_rgb ? quantity.green : quantity_of (quantity, 0, -luma.blue * blue / luma.green, blue);
  slopes[2] = is_rgb ? quantity.blue : quantity_of (quantity, red, -luma.red * red / luma.green, 0);
}

CuhistAxis
engine_axis (const Axis *axis, const Signal *signal, Quantity quantity)
{
  const CuhistFormat *format = &signal->layout.format;
  CuhistAxis made = { .cells = axis->cells };
  gdouble slopes[3], offset = round (axis->white_position * CELL);
  find_slopes (signal, quantity, slopes);
  for (guint i = 0; i < (format->model == CUHIST_MODEL_NONE ? 1 : 3); i++) {
    const Range range = range_of (signal, i);
    const gdouble white =
        is_chroma (signal, i) ? 1u << (format->components[i].depth - 1) : range.white;
    made.weights[i] = (int32_t) lround (CELL * axis->scale * slopes[i] / span_of (range));
    offset -= made.weights[i] * white;
  }
  made.offset = (int32_t) offset;
  return made;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The graticule of the waveform, the parade and the histogram. */

#include <math.h>

#include "graticule.h"
#include "ticks.h"

#define ILLEGAL_GROUND 0x240e0e
#define REFERENCE_LINE 0x3c8ca0
#define REFERENCE_TEXT 0x68bcd0

static gboolean
is_sideways (const View *view)
{
  return view->mode == MODE_HISTOGRAM;
}

static gdouble
cell_of_level (const View *view, gdouble level)
{
  return floor (position_of_level (&view->axis, level));
}

static void
fill_zone (Canvas *canvas, gdouble from_position, gdouble to_position)
{
  const View *view = canvas->view;
  const CuhistRect plot = view->plot;
  const gdouble from = view_locate (view, CLAMP (from_position, 0, view->axis.cells)),
                to = view_locate (view, CLAMP (to_position, 0, view->axis.cells));
  if (is_sideways (view))
    canvas_fill (canvas, ILLEGAL_GROUND, from, plot.y, to - from, plot.height);
  else
    canvas_fill (canvas, ILLEGAL_GROUND, plot.x, to, plot.width, from - to);
}

/* Beside the plot, at column or row @at. */
static gboolean
label_axis (Canvas *canvas, guint32 color, const char *text, gdouble at, gdouble anchor)
{
  const View *view = canvas->view;
  const CuhistRect plot = view->plot;
  if (is_sideways (view))
    return canvas_label (
        canvas, color, text, at, plot.y + (gint) plot.height + 0.85 * view->text_size, anchor);
  return canvas_label (
      canvas, color, text, plot.x - view->text_size / view->shape.aspect / 3, at, 1);
}

static void
draw_tick (Canvas *canvas, const Tick *tick)
{
  static const guint32 colors[] = { [TICK_FAINT] = FAINT_LINE,
    [TICK_PLAIN] = LINE,
    [TICK_LEGAL] = LEGAL_LINE,
    [TICK_REFERENCE_WHITE] = REFERENCE_LINE };
  const View *view = canvas->view;
  const CuhistRect plot = view->plot;
  const gdouble cell = cell_of_level (view, tick->level), at = view_locate (view, cell + 0.5);
  if (cell < 0 || cell >= view->axis.cells)
    return;
  g_autofree char *name = name_level (view->signal, view->style->units, tick->level);
  const gboolean is_named = tick->is_labelled &&
      label_axis (
          canvas, tick->kind == TICK_REFERENCE_WHITE ? REFERENCE_TEXT : TEXT, name, at, 0.5);
  /* Only tenths can be read with no names. */
  if (!is_named && tick->kind < TICK_LEGAL && view->style->units != UNITS_PERCENT)
    return;
  /* Lesser lines come later, and must not cover those before. */
  cairo_set_operator (
      canvas->cr, tick->kind < TICK_LEGAL ? CAIRO_OPERATOR_LIGHTEN : CAIRO_OPERATOR_OVER);
  if (is_sideways (view))
    canvas_rule (canvas, colors[tick->kind], at, plot.y, 0, plot.height);
  else
    canvas_rule (canvas, colors[tick->kind], plot.x, at, plot.width, 0);
  cairo_set_operator (canvas->cr, CAIRO_OPERATOR_OVER);
}

static void
label_units (Canvas *canvas)
{
  const View *view = canvas->view;
  label_axis (canvas, TEXT, name_units (view->style->units),
      is_sideways (view) ? view->text_size / 3 : 0.6 * view->text_size, 0);
}

static void
draw_ticks (Canvas *canvas)
{
  const View *view = canvas->view;
  const gdouble label_pixels = is_sideways (view)
      ? (tick_width (view->signal, view->style->units) + 0.6) * view->text_size / view->shape.aspect
      : 1.4 * view->text_size;
  const gdouble level_pixels = fabs (view_locate (view, view->axis.scale) - view_locate (view, 0));
  g_autoptr (GArray) ticks =
      list_ticks (view->signal, view->style->units, label_pixels / MAX (level_pixels, 1));
  const Tick *tick = (const Tick *) ticks->data, *end = tick + ticks->len;
  for (; tick < end && tick->kind >= TICK_LEGAL; tick++)
    draw_tick (canvas, tick);
  label_units (canvas);
  for (; tick < end; tick++)
    draw_tick (canvas, tick);
}

static void
draw_lane (Canvas *canvas, const Lane *lane)
{
  const View *view = canvas->view;
  const CuhistRect area = lane->area;
  const gdouble text = view->text_size, bottom = area.y + (gint) area.height;
  if (is_sideways (view)) {
    canvas_rule (canvas, LINE, area.x, bottom + 0.5, area.width, 0);
    canvas_label (canvas, lane->color, lane->label, area.x / 2.0, bottom - area.height / 2.0, 0.5);
  } else {
    canvas_rule (canvas, LINE, area.x, area.y, 0, area.height);
    canvas_label (canvas, lane->color, lane->label, area.x + text / view->shape.aspect / 2,
        area.y + 0.7 * text, 0);
  }
}

static void
label_reference_white (Canvas *canvas)
{
  const View *view = canvas->view;
  const gdouble text = view->text_size, gap = text / view->shape.aspect / 3;
  const gdouble at = view_locate (
      view, position_of_level (&view->axis, level_of_nits (view->signal, REFERENCE_WHITE_NITS)));
  if (is_sideways (view))
    canvas_label (canvas, REFERENCE_TEXT, "ref white", at - gap, view->plot.y + 0.7 * text, 1);
  else
    canvas_label (canvas, REFERENCE_TEXT, "ref white", view->plot.x + (gint) view->plot.width - gap,
        at - 0.7 * text, 1);
}

void
draw_level_graticule (Canvas *ground, Canvas *ink)
{
  const View *view = ground->view;
  const CuhistRect plot = view->plot;
  if (plot.width == 0 || plot.height == 0)
    return;
  fill_zone (ground, 0, cell_of_level (view, 0));
  fill_zone (ground, cell_of_level (view, 1) + 1, view->axis.cells);
  draw_ticks (ground);
  for (const Lane *lane = view->lanes; lane < view->lanes + view->n_lanes; lane++) {
    draw_lane (ground, lane);
    canvas_fill (ink, lane->color, lane->area.x, lane->area.y, lane->area.width, lane->area.height);
  }
  if (is_sideways (view) && view->style->scale == SCALE_LOG)
    canvas_label (ground, TEXT, "log", plot.x + (gint) plot.width - view->text_size / 3,
        plot.y + 0.7 * view->text_size, 1);
  if (signal_is_hdr (view->signal) && plot.height > 12 * view->text_size)
    label_reference_white (ground);
}

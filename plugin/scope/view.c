/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lays out a view's plot and lanes, and describes its traces to the engine. */

#include "view.h"

#include <math.h>
#include <string.h>

#include "ticks.h"

#define SMALLEST_TEXT 8
#define WAVEFORM_COLOR 0x9cffb4
/* The room that axes leave for illegal levels. RGB that comes from YUV goes much further. */
#define LOWEST_LEVEL (-0.1)
#define HIGHEST_LEVEL 1.1
#define LOWEST_DERIVED_LEVEL (-0.2)
#define HIGHEST_DERIVED_LEVEL 1.5
#define VECTORSCOPE_RADIUS 0.38
#define BAR_HEIGHT 0.92
/* Of a false colour tile's width. */
#define LEGEND_SHARE 0.24
/* On the linear scale, these shares of a column and of a picture get all the ink, when they lie in
 * one 8-bit code. On the logarithmic scale, a quarter does. */
#define WAVEFORM_FULL_SHARE 0.03
#define VECTORSCOPE_FULL_SHARE 0.001
#define LOG_FULL_SHARE 0.25
#define CODE_LEVEL (1 / 220.0)
#define FEWEST_FULL 4

static void
choose_lanes (View *view)
{
  const Lane lanes[MAX_LANES] = {
    { "Y", view->mode == MODE_WAVEFORM ? WAVEFORM_COLOR : 0xd8d8d8, luma_quantity (view->signal) },
    { "R", 0xff4a44, { 1, 0, 0 } },
    { "G", 0x48e860, { 0, 1, 0 } },
    { "B", 0x5a8cff, { 0, 0, 1 } },
  };
  const gboolean shows_rgb = view->signal->layout.format.model != CUHIST_MODEL_NONE &&
      (view->mode == MODE_HISTOGRAM || view->mode == MODE_PARADE);
  const guint first = view->mode == MODE_PARADE;
  view->n_lanes = shows_rgb ? MAX_LANES - first : 1;
  memcpy (view->lanes, lanes + first, view->n_lanes * sizeof *lanes);
}

static void
place_level_plot (View *view)
{
  const guint width = view->panel.width, height = view->panel.height;
  const gdouble text = view->text_size, text_across = text / view->shape.aspect;
  const gboolean is_sideways = view->mode == MODE_HISTOGRAM;
  const gdouble label_width =
      is_sideways ? 1.8 : 0.7 + tick_width (view->signal, view->style->units);
  const guint left = (guint) MIN (label_width * text_across, width / 3.0),
              right = (guint) MIN (text_across / 2, width / 8.0),
              top = (guint) MIN (text / 2, height / 8.0),
              bottom = is_sideways ? (guint) MIN (1.7 * text, height / 4.0) : top;
  view->plot = (CuhistRect){ (gint) left, (gint) top, width - left - right, height - top - bottom };
}

static void
place_lanes (View *view)
{
  const CuhistRect plot = view->plot;
  const guint width = plot.width / view->n_lanes, height = plot.height / view->n_lanes,
              bars = (guint) ceil (BAR_HEIGHT * height);
  for (guint i = 0; i < view->n_lanes; i++)
    view->lanes[i].area = view->mode == MODE_HISTOGRAM
        ? (CuhistRect){ plot.x, plot.y + (gint) ((i + 1) * height - bars), plot.width, bars }
        : (CuhistRect){ plot.x + (gint) (i * width), plot.y, width, plot.height };
  if (view->mode == MODE_HISTOGRAM)
    view->plot.height = height * view->n_lanes;
  else
    view->plot.width = width * view->n_lanes;
}

static void
lay_out_levels (View *view)
{
  const gboolean is_derived =
      view->n_lanes > 1 && view->signal->layout.format.model == CUHIST_MODEL_YUV;
  place_level_plot (view);
  view->axis = level_axis (view->signal, is_derived ? LOWEST_DERIVED_LEVEL : LOWEST_LEVEL,
      is_derived ? HIGHEST_DERIVED_LEVEL : HIGHEST_LEVEL,
      view->mode == MODE_HISTOGRAM ? view->plot.width : view->plot.height);
  place_lanes (view);
}

static guint
pixels_for (const Axis *axis, gdouble unit_pixels, guint most)
{
  return CLAMP ((guint) lround (axis->cells * unit_pixels / axis->scale), axis->cells, most);
}

static void
lay_out_vectorscope (View *view)
{
  const guint width = view->panel.width, height = view->panel.height;
  view->radius = VECTORSCOPE_RADIUS * MIN (width * view->shape.aspect, height);
  const gdouble unit_rows = 2 * view->radius, unit_columns = unit_rows / view->shape.aspect;
  view->axis = chroma_axis (view->signal, unit_rows, height);
  view->across = chroma_axis (view->signal, unit_columns, width);
  const guint columns = pixels_for (&view->across, unit_columns, width),
              rows = pixels_for (&view->axis, unit_rows, height);
  view->plot = view->lanes[0].area =
      (CuhistRect){ (gint) (width - columns) / 2, (gint) (height - rows) / 2, columns, rows };
}

/* In a tile, the picture shrinks to stand beside the legend. */
static void
lay_out_false_color (View *view)
{
  const CuhistRect panel = view->panel;
  const Shape shape = view->shape;
  view->axis = level_axis (view->signal, LOWEST_LEVEL, HIGHEST_LEVEL, CUHIST_MAX_CELLS);
  view->plot = (CuhistRect){ 0, 0, shape.width, shape.height };
  if (is_tiled (view->style)) {
    const gdouble zoom =
        MIN ((1 - LEGEND_SHARE) * panel.width / shape.width, (gdouble) panel.height / shape.height);
    const guint width = (guint) (zoom * shape.width), height = (guint) (zoom * shape.height);
    view->plot = (CuhistRect){ (panel.x + (gint) (panel.width - width)) & ~1,
      (panel.y + (gint) (panel.height - height) / 2) & ~1, width, height };
  }
  view->lanes[0].area = (CuhistRect){ 0, 0, view->plot.width, view->plot.height };
}

static void
lay_out (View *view)
{
  const gdouble side = MIN (view->panel.width * view->shape.aspect, view->panel.height);
  view->text_size = MAX (side / (is_tiled (view->style) ? 36 : 25), SMALLEST_TEXT);
  choose_lanes (view);
  if (view->mode == MODE_VECTORSCOPE)
    lay_out_vectorscope (view);
  else if (view->mode == MODE_FALSE_COLOR)
    lay_out_false_color (view);
  else
    lay_out_levels (view);
}

void
views_init (View views[N_MODES], const Signal *signal, const Style *style, Shape shape)
{
  View *of_mode[N_MODES] = { NULL };
  for (guint i = 0; i < style->n_modes; i++) {
    views[i] = (View){ signal, style, shape, style->modes[i], place_panel (style, i, shape) };
    if (views[i].panel.width == 0 || views[i].panel.height == 0)
      continue;
    lay_out (&views[i]);
    of_mode[views[i].mode] = &views[i];
  }
  /* On one axis, the CPU gets the histogram's colours from the parade's counts. */
  View *histogram = of_mode[MODE_HISTOGRAM], *parade = of_mode[MODE_PARADE];
  if (histogram && parade && parade->axis.cells <= histogram->plot.width)
    histogram->axis = parade->axis;
}

static guint32
full_count (const View *view, const Lane *lane)
{
  const CuhistComponent *chroma = &view->signal->layout.format.components[1];
  const gdouble cell_codes = 1 / (view->axis.scale * CODE_LEVEL);
  gdouble samples, share;
  if (view->mode == MODE_VECTORSCOPE) {
    samples =
        ldexp ((gdouble) view->shape.width * view->shape.height, -chroma->log2_x - chroma->log2_y);
    share = VECTORSCOPE_FULL_SHARE * cell_codes / (view->across.scale * CODE_LEVEL);
  } else {
    samples = ceil ((gdouble) view->shape.width / lane->area.width) * view->shape.height;
    share = WAVEFORM_FULL_SHARE * cell_codes;
  }
  share = view->style->scale == SCALE_LOG ? LOG_FULL_SHARE : MIN (share, LOG_FULL_SHARE);
  return (guint32) MAX (samples * share, MIN (samples, FEWEST_FULL));
}

guint
view_traces (const View *view, CuhistTrace traces[MAX_LANES])
{
  static const CuhistTraceKind kinds[N_MODES] = { [MODE_HISTOGRAM] = CUHIST_TRACE_BARS,
    [MODE_WAVEFORM] = CUHIST_TRACE_COLUMNS,
    [MODE_PARADE] = CUHIST_TRACE_COLUMNS,
    [MODE_VECTORSCOPE] = CUHIST_TRACE_POINTS,
    [MODE_FALSE_COLOR] = CUHIST_TRACE_PICTURE };
  const Signal *signal = view->signal;
  const gboolean is_chroma = view->mode == MODE_VECTORSCOPE;
  guint n = 0;
  for (const Lane *lane = view->lanes; lane < view->lanes + view->n_lanes; lane++) {
    if (lane->area.width == 0 || lane->area.height == 0)
      continue;
    traces[n++] = (CuhistTrace){ sizeof (CuhistTrace), kinds[view->mode], lane->area,
      engine_axis (&view->axis, signal, is_chroma ? v_quantity (signal) : lane->quantity),
      engine_axis (&view->across, signal, u_quantity (signal)), full_count (view, lane),
      view->style->scale == SCALE_LOG };
  }
  return n;
}

gdouble
view_locate (const View *view, gdouble position)
{
  const gdouble share = position / view->axis.cells;
  return view->mode == MODE_HISTOGRAM ? view->plot.x + share * view->plot.width
                                      : view->plot.y + (1 - share) * view->plot.height;
}

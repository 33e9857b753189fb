/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The bands of false colour, their colours and their legend. */

#include "falsecolor.h"

#include <math.h>

#include "graticule.h"
#include "ticks.h"

#define MOST_BANDS 7
#define CLIPPED_LEVEL 0.99
#define LEGEND_TEXT 0xd8d8d8
#define SMALLEST_LEGEND_TEXT 6
/* The swatch and the longest label, in sizes of the text. */
#define LEGEND_WIDTH 11.5

typedef struct {
  gdouble from, to;
  guint32 color;
  const char *name;
} Band;

/* In SDR levels. */
static const Band sdr_bands[] = {
  { CLIPPED_LEVEL, INFINITY, 0xf02020, "white" },
  { 0.93, CLIPPED_LEVEL, 0xf0e020, "" },
  { 0.52, 0.56, 0xff8cb4, "skin" },
  { 0.38, 0.42, 0x28c840, "grey" },
  { 0.025, 0.08, 0x2860f0, "" },
  { -INFINITY, 0.025, 0x8020c0, "black" },
};

/* In nits. Reference white, light skin and the grey card are as ITU-R BT.2408 has them. */
static const Band hdr_bands[MOST_BANDS] = {
  { 1000, INFINITY, 0xf02020, "peak" },
  { 400, 1000, 0xf0e020, "" },
  { 180, 230, 0x28d8e8, "white" },
  { 65, 110, 0xff8cb4, "skin" },
  { 22, 30, 0x28c840, "grey" },
  { 0.03, 0.5, 0x2860f0, "" },
  { -INFINITY, 0.03, 0x8020c0, "black" },
};

static gdouble
level_of_edge (const Signal *signal, gdouble edge)
{
  if (isinf (edge))
    return edge;
  return signal_is_hdr (signal) ? MIN (level_of_nits (signal, edge), CLIPPED_LEVEL)
                                : code_at_sdr_level (signal, (Range){ 0, 1 }, edge);
}

/* In the signal's levels. Returns how many there are. */
static guint
list_bands (const Signal *signal, Band bands[MOST_BANDS])
{
  const gboolean is_hdr = signal_is_hdr (signal);
  const guint n = is_hdr ? G_N_ELEMENTS (hdr_bands) : G_N_ELEMENTS (sdr_bands);
  for (guint i = 0; i < n; i++) {
    bands[i] = is_hdr ? hdr_bands[i] : sdr_bands[i];
    bands[i].from = level_of_edge (signal, bands[i].from);
    bands[i].to = level_of_edge (signal, bands[i].to);
  }
  return n;
}

guint32 *
false_colors (const View *view)
{
  Band bands[MOST_BANDS];
  const guint n_bands = list_bands (view->signal, bands);
  guint32 *colors = g_new (guint32, view->axis.cells);
  for (guint cell = 0; cell < view->axis.cells; cell++) {
    const gdouble level = level_at_position (&view->axis, cell + 0.5);
    colors[cell] = (guint32) lround (CLAMP (level, 0, 1) * 255) * 0x010101;
    for (const Band *band = bands; band < bands + n_bands; band++) {
      if (level >= band->from && level < band->to)
        colors[cell] = shown_color (view->signal, band->color);
    }
  }
  return colors;
}

static char *
name_range (const View *view, const Band *band)
{
  g_autofree char *from = name_level (view->signal, view->style->units, MAX (band->from, 0));
  g_autofree char *to = name_level (view->signal, view->style->units, MIN (band->to, 1));
  if (isinf (band->from))
    return g_strconcat ("<", to, NULL);
  return isinf (band->to) ? g_strconcat (from, "+", NULL) : g_strconcat (from, "\u2013", to, NULL);
}

/* As much of the band's range and name as there is room for. */
static void
label_band (Canvas *canvas, const Band *band, gdouble x, gdouble y)
{
  g_autofree char *range = name_range (canvas->view, band);
  g_autofree char *whole = g_strconcat (range, " ", band->name, NULL);
  if (!canvas_label (canvas, LEGEND_TEXT, whole, x, y, 0))
    canvas_label (canvas, LEGEND_TEXT, range, x, y, 0);
}

void
draw_false_color_legend (Canvas *ground)
{
  const View *view = ground->view;
  const gdouble aspect = view->shape.aspect, height = view->panel.height,
                width = is_tiled (view->style) ? view->plot.x - view->panel.x
                                               : (gint) view->panel.width;
  Band bands[MOST_BANDS];
  const guint n_bands = list_bands (view->signal, bands);
  const gdouble text = MAX (
      MIN (height / (n_bands + 1.3) / 2.2, width * aspect / LEGEND_WIDTH), SMALLEST_LEGEND_TEXT);
  const gdouble row = MIN (height / (n_bands + 1.3), 3 * text),
                top = (height - (n_bands + 1.3) * row) / 2, margin = text / aspect / 2,
                swatch = MIN (1.5 * text / aspect, width / 5);
  g_autofree char *title = g_strconcat ("Luma, ", name_units (view->style->units), NULL);
  canvas_keep_text_off (ground, (cairo_rectangle_t){ width, 0, view->panel.width, height });
  canvas_set_text_size (ground, text);
  canvas_label (ground, TEXT, title, margin, top + 0.6 * row, 0);
  for (guint i = 0; i < n_bands; i++) {
    canvas_fill (ground, bands[i].color, margin, top + (i + 1.2) * row, swatch, 0.8 * row);
    label_band (ground, &bands[i], 2 * margin + swatch, top + (i + 1.6) * row);
  }
}

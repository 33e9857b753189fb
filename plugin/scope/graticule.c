/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws each scope's graticule with Cairo. */

#include "graticule.h"

#include <math.h>

#include "falsecolor.h"

#define GROUND 0x0a0b0d
#define ILLEGAL_GROUND 0x240e0e
#define FAINT_LINE 0x2c2a22
#define LINE 0x5a5238
#define LEGAL_LINE 0xb08a2c
#define TEXT 0xc0a868
/* Skin of every shade lies near this angle from the U axis. */
#define SKIN_DEGREES 123

static void
set_color (cairo_t *cr, guint32 rgb)
{
  cairo_set_source_rgb (cr, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
}

static void
fill (cairo_t *cr, guint32 color, gdouble x, gdouble y, gdouble width, gdouble height)
{
  set_color (cr, color);
  cairo_rectangle (
      cr, round (x), round (y), round (x + width) - round (x), round (y + height) - round (y));
  cairo_fill (cr);
}

/* Level or upright, on whole pixels. */
static void
rule (cairo_t *cr, guint32 color, gdouble x, gdouble y, gdouble width, gdouble height)
{
  const gdouble thickness = cairo_get_line_width (cr);
  if (height == 0)
    fill (cr, color, x, y - thickness / 2, width, thickness);
  else
    fill (cr, color, x - thickness / 2, y, thickness, height);
}

/* Centred on @y; @anchor is 0 to start at @x, 1 to end there. */
static void
label (cairo_t *cr, guint32 color, const char *text, gdouble x, gdouble y, gdouble anchor)
{
  cairo_text_extents_t extents, capital;
  cairo_text_extents (cr, text, &extents);
  cairo_text_extents (cr, "0", &capital);
  set_color (cr, color);
  cairo_move_to (cr, round (x - anchor * extents.x_advance), round (y + capital.height / 2));
  cairo_show_text (cr, text);
  cairo_new_path (cr);
}

/* Tenths of the range, or fewer where their labels would touch. */
static int
label_step (gdouble pixels_per_tenth, gdouble label_size)
{
  return pixels_per_tenth >= label_size ? 1 : 2 * pixels_per_tenth >= label_size ? 2 : 5;
}

static guint32
line_color (int tenth)
{
  return tenth % 10 == 0 ? LEGAL_LINE : tenth == 5 ? LINE : FAINT_LINE;
}

static void
draw_waveform (cairo_t *cr, const View *view)
{
  const Area plot = view->plot;
  const gdouble top = view_level_y (view, 1), bottom = view_level_y (view, 0);
  fill (cr, ILLEGAL_GROUND, plot.x, plot.y, plot.width, top - plot.y);
  fill (cr, ILLEGAL_GROUND, plot.x, bottom, plot.width, plot.y + plot.height - bottom);
  for (int tenth = 0; tenth <= 10; tenth++) {
    const gdouble y = view_level_y (view, tenth / 10.0);
    g_autofree char *percent = g_strdup_printf ("%d", 10 * tenth);
    rule (cr, line_color (tenth), plot.x, y, plot.width, 0);
    if (tenth % label_step ((bottom - top) / 10, 1.4 * view->text_size) == 0)
      label (cr, TEXT, percent, plot.x - view->text_size / 3, y, 1);
  }
  for (guint i = 0; i < view->n_lanes; i++) {
    const gdouble x = plot.x + plot.width * i / view->n_lanes;
    rule (cr, LINE, x, plot.y, 0, plot.height);
    label (cr, view->lanes[i].color, view->lanes[i].label, x + view->text_size / 2,
        (plot.y + top) / 2, 0);
  }
  label (cr, TEXT, "%", plot.x - view->text_size / 3, plot.y + view->text_size / 2, 1);
}

static void
draw_histogram (cairo_t *cr, const View *view)
{
  const Area plot = view->plot;
  const gdouble left = view_level_x (view, 0), right = view_level_x (view, 1),
                text_y = plot.y + plot.height + view->text_size;
  fill (cr, ILLEGAL_GROUND, plot.x, plot.y, left - plot.x, plot.height);
  fill (cr, ILLEGAL_GROUND, right, plot.y, plot.x + plot.width - right, plot.height);
  for (int tenth = 0; tenth <= 10; tenth++) {
    const gdouble x = view_level_x (view, tenth / 10.0);
    g_autofree char *percent = g_strdup_printf ("%d", 10 * tenth);
    rule (cr, line_color (tenth), x, plot.y, 0, plot.height);
    if (tenth % label_step ((right - left) / 10, 2.4 * view->text_size) == 0)
      label (cr, TEXT, percent, x, text_y, 0.5);
  }
  for (guint i = 0; i < view->n_lanes; i++) {
    const gdouble height = plot.height / view->n_lanes, base = plot.y + (i + 1) * height;
    rule (cr, LINE, plot.x, base, plot.width, 0);
    label (cr, view->lanes[i].color, view->lanes[i].label, plot.x / 2, base - height / 2, 0.5);
  }
  label (cr, TEXT, view->scale == SCALE_LOG ? "log" : "%", plot.x + plot.width, text_y, 1);
}

/* The origin is at neutral, and @radius is half of the chroma range. */
static void
draw_color_targets (cairo_t *cr, const View *view, gdouble radius)
{
  static const char *const names[] = { NULL, "B", "G", "Cy", "R", "Mg", "Yl" };
  for (guint bits = 1; bits < 7; bits++) {
    const gdouble red = bits >> 2, green = bits >> 1 & 1, blue = bits & 1;
    const gdouble luma = view->kr * red + (1 - view->kr - view->kb) * green + view->kb * blue;
    const gdouble x = radius * (blue - luma) / (1 - view->kb),
                  y = -radius * (red - luma) / (1 - view->kr);
    const guint32 color =
        0x505050 + (bits >> 2) * 0x900000 + (bits >> 1 & 1) * 0x9000 + (bits & 1) * 0xa0;
    const gdouble box = radius * 0.05,
                  outward = 0.75 - (box + 1.3 * view->text_size) / hypot (x, y);
    set_color (cr, color);
    cairo_rectangle (cr, 0.75 * x - box, 0.75 * y - box, 2 * box, 2 * box);
    cairo_new_sub_path (cr);
    cairo_arc (cr, x, y, 0.7 * box, 0, 2 * G_PI);
    cairo_stroke (cr);
    label (cr, color, names[bits], outward * x, outward * y, 0.5);
  }
}

static void
draw_vectorscope (cairo_t *cr, const View *view)
{
  const gdouble code = view->plot.width / SCOPE_CODES, radius = view->chroma_span / 2 * code;
  const gdouble ring = 1.22 * radius, skin = SKIN_DEGREES * G_PI / 180;
  label (
      cr, TEXT, "\u25a1 75%", view->text_size / 2, view->panel.height - 2.1 * view->text_size, 0);
  label (
      cr, TEXT, "\u25cb 100%", view->text_size / 2, view->panel.height - 0.9 * view->text_size, 0);
  cairo_translate (cr, view->plot.x + 128.5 * code, view->plot.y + 127.5 * code);

  /* The square is the legal range of U and V. */
  set_color (cr, FAINT_LINE);
  for (int quarter = 1; quarter < 4; quarter++) {
    cairo_new_sub_path (cr);
    cairo_arc (cr, 0, 0, quarter * radius / 4, 0, 2 * G_PI);
  }
  cairo_rectangle (cr, -radius, -radius, 2 * radius, 2 * radius);
  cairo_stroke (cr);

  set_color (cr, LINE);
  cairo_arc (cr, 0, 0, ring, 0, 2 * G_PI);
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const gdouble angle = degrees * G_PI / 180,
                  from = degrees % 90 == 0 ? 0
        : degrees % 30 == 0                ? 0.94
                                           : 0.97;
    cairo_move_to (cr, from * ring * cos (angle), from * ring * sin (angle));
    cairo_line_to (cr, ring * cos (angle), ring * sin (angle));
  }
  cairo_stroke (cr);
  label (cr, TEXT, "U", 0.9 * ring, -0.8 * view->text_size, 0.5);
  label (cr, TEXT, "V", 0.8 * view->text_size, -0.9 * ring, 0.5);

  set_color (cr, LEGAL_LINE);
  cairo_move_to (cr, 0, 0);
  cairo_line_to (cr, 0.85 * radius * cos (skin), -0.85 * radius * sin (skin));
  cairo_stroke (cr);
  label (cr, TEXT, "skin", 0.93 * radius * cos (skin), -0.93 * radius * sin (skin), 0.8);
  draw_color_targets (cr, view, radius);
}

static void
draw_legend (cairo_t *cr, const View *view)
{
  const gdouble row = view->panel.height / (N_BANDS + 1.3), margin = row / 5;
  cairo_set_font_size (cr, row / 2.6);
  label (cr, TEXT, "Luma, %", margin, 0.6 * row, 0);
  for (int i = 0; i < N_BANDS; i++) {
    fill (cr, false_color_bands[i].color, margin, (i + 1.2) * row, 0.8 * row, 0.8 * row);
    label (cr, 0xd8d8d8, false_color_bands[i].label, 2 * margin + 0.8 * row, (i + 1.6) * row, 0);
  }
}

cairo_surface_t *
graticule_draw (const View *view)
{
  cairo_surface_t *image = cairo_image_surface_create (
      CAIRO_FORMAT_ARGB32, (int) view->panel.width, (int) view->panel.height);
  cairo_t *cr = cairo_create (image);
  cairo_select_font_face (cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (cr, view->text_size);
  cairo_set_line_width (cr, MAX (1, round (view->text_size / 16)));
  fill (cr, GROUND, 0, 0, view->panel.width, view->panel.height);

  if (view->mode == MODE_HISTOGRAM)
    draw_histogram (cr, view);
  else if (view->mode == MODE_VECTORSCOPE)
    draw_vectorscope (cr, view);
  else if (view->mode == MODE_FALSE_COLOR)
    draw_legend (cr, view);
  else
    draw_waveform (cr, view);
  cairo_destroy (cr);

  cairo_surface_flush (image);
  if (cairo_surface_status (image) != CAIRO_STATUS_SUCCESS)
    g_clear_pointer (&image, cairo_surface_destroy);
  return image;
}

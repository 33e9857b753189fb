/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vectorscope's graticule, and the tints of its ink. */

#include <math.h>

#include "graticule.h"

/* Skin of every shade lies near this angle from the U axis. */
#define SKIN_DEGREES 123
/* These are in radii, which are half a unit of chroma. */
#define RING 1.22
#define TARGET 0.05
#define BARS_LEVEL 0.75

/* A point of the panel. */
typedef struct {
  gdouble x, y;
} Point;

/* @u and @v are in radii. */
static Point
locate (const View *view, gdouble u, gdouble v)
{
  return (Point){ view->plot.x + view->plot.width / 2.0 + u * view->radius / view->shape.aspect,
    view->plot.y + view->plot.height / 2.0 - v * view->radius };
}

/* Until the next stroke, paths are in radii. */
static void
start_path (Canvas *canvas)
{
  const View *view = canvas->view;
  const Point centre = locate (view, 0, 0);
  cairo_translate (canvas->cr, centre.x, centre.y);
  cairo_scale (canvas->cr, view->radius / view->shape.aspect, -view->radius);
}

static void
stroke (Canvas *canvas, guint32 color)
{
  cairo_identity_matrix (canvas->cr);
  canvas_set_color (canvas, color);
  cairo_stroke (canvas->cr);
}

static void
add_circle (cairo_t *cr, gdouble u, gdouble v, gdouble radius)
{
  cairo_new_sub_path (cr);
  cairo_arc (cr, u, v, radius, 0, 2 * G_PI);
}

static void
add_ray (cairo_t *cr, int degrees, gdouble from, gdouble to)
{
  const gdouble angle = degrees * G_PI / 180;
  cairo_move_to (cr, from * cos (angle), from * sin (angle));
  cairo_line_to (cr, to * cos (angle), to * sin (angle));
}

static void
label_at (Canvas *canvas, guint32 color, const char *text, gdouble u, gdouble v)
{
  const Point at = locate (canvas->view, u, v);
  canvas_label (canvas, color, text, at.x, at.y, 0.5);
}

static void
draw_dial (Canvas *canvas)
{
  cairo_t *cr = canvas->cr;
  /* The square is the legal range of U and V. */
  start_path (canvas);
  for (int quarter = 1; quarter < 4; quarter++)
    add_circle (cr, 0, 0, quarter / 4.0);
  cairo_rectangle (cr, -1, -1, 2, 2);
  stroke (canvas, FAINT_LINE);

  start_path (canvas);
  add_circle (cr, 0, 0, RING);
  for (int degrees = 0; degrees < 360; degrees += 10)
    add_ray (cr, degrees, RING * (degrees % 90 == 0 ? 0 : degrees % 30 == 0 ? 0.94 : 0.97), RING);
  stroke (canvas, LINE);

  start_path (canvas);
  add_ray (cr, SKIN_DEGREES, 0, 0.85);
  stroke (canvas, LEGAL_LINE);
}

static void
keep_text_off_target (Canvas *canvas, gdouble u, gdouble v)
{
  const Point first = locate (canvas->view, u - TARGET, v + TARGET),
              last = locate (canvas->view, u + TARGET, v - TARGET);
  canvas_keep_text_off (
      canvas, (cairo_rectangle_t){ first.x, first.y, last.x - first.x, last.y - first.y });
}

/* Of the colour whose red, green and blue are the three low @bits. */
static void
draw_target (Canvas *canvas, guint bits)
{
  static const char *const names[] = { NULL, "B", "G", "Cy", "R", "Mg", "Yl" };
  const View *view = canvas->view;
  const guint red = bits >> 2, green = bits >> 1 & 1, blue = bits & 1;
  const guint32 color = 0x505050 + red * 0x900000 + green * 0x9000 + blue * 0xa0;
  const gdouble u = 2 * quantity_of (u_quantity (view->signal), red, green, blue),
                v = 2 * quantity_of (v_quantity (view->signal), red, green, blue);
  start_path (canvas);
  cairo_rectangle (
      canvas->cr, BARS_LEVEL * u - TARGET, BARS_LEVEL * v - TARGET, 2 * TARGET, 2 * TARGET);
  add_circle (canvas->cr, u, v, 0.7 * TARGET);
  stroke (canvas, color);
  keep_text_off_target (canvas, BARS_LEVEL * u, BARS_LEVEL * v);
  keep_text_off_target (canvas, u, v);
  const gdouble inward = (TARGET + 1.2 * view->text_size / view->radius) / hypot (u, v);
  if (inward < BARS_LEVEL / 2)
    label_at (canvas, color, names[bits], (BARS_LEVEL - inward) * u, (BARS_LEVEL - inward) * v);
}

static void
draw_captions (Canvas *canvas)
{
  const View *view = canvas->view;
  const gdouble text = view->text_size, skin = SKIN_DEGREES * G_PI / 180;
  const gdouble left = text / view->shape.aspect / 3, bottom = view->panel.height;
  if (view->radius < 6 * text)
    return;
  label_at (canvas, TEXT, "U", 0.9 * RING, 0.8 * text / view->radius);
  label_at (canvas, TEXT, "V", 0.8 * text / view->radius, 0.9 * RING);
  label_at (canvas, TEXT, "skin", cos (skin), 0.93 * sin (skin));
  canvas_label (canvas, TEXT, "\u25a1 75%", left, bottom - 2.2 * text, 0);
  canvas_label (canvas, TEXT, "\u25cb 100%", left, bottom - 0.8 * text, 0);
}

/* A pale version of the colour that lies there. */
static guint32
tint_at (Quantity luma, gdouble u, gdouble v)
{
  const gdouble blue = (1 - luma.blue) * u, red = (1 - luma.red) * v;
  const gdouble offsets[] = { red, -(luma.red * red + luma.blue * blue) / luma.green, blue };
  guint32 rgb = 0;
  for (int i = 0; i < 3; i++)
    rgb = rgb << 8 | (guint32) CLAMP (225 + 336 * offsets[i], 110, 255);
  return rgb;
}

static void
tint_ink (Canvas *ink)
{
  const View *view = ink->view;
  const CuhistRect plot = view->plot;
  const Quantity luma = luma_quantity (view->signal);
  const Point centre = locate (view, 0, 0);
  guint32 *pixels = canvas_pixels (ink);
  for (gint y = plot.y; y < plot.y + (gint) plot.height; y++) {
    for (gint x = plot.x; x < plot.x + (gint) plot.width; x++)
      pixels[(gsize) y * view->panel.width + (gsize) x] = shown_color (view->signal,
          tint_at (luma, (x + 0.5 - centre.x) * view->shape.aspect / view->radius,
              (centre.y - y - 0.5) / view->radius));
  }
}

void
draw_vector_graticule (Canvas *ground, Canvas *ink)
{
  draw_dial (ground);
  for (guint bits = 1; bits < 7; bits++)
    draw_target (ground, bits);
  draw_captions (ground);
  tint_ink (ink);
}

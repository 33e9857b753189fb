/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Colours, lines and labels. */

#include "canvas.h"

#include <math.h>

/* HLG's reference white, and 1000 nits of PQ. Dimmer ink is hard to read with no tone mapping. */
#define BRIGHTEST_IN_HDR 191
/* Round a label, in heights of a digit. */
#define LABEL_GAP_ACROSS 0.35
#define LABEL_GAP_DOWN 0.2

gboolean
canvas_init (Canvas *canvas, const View *view)
{
  cairo_surface_t *image = cairo_image_surface_create (
      CAIRO_FORMAT_RGB24, (int) view->panel.width, (int) view->panel.height);
  *canvas = (Canvas){ image, cairo_create (image), view,
    g_array_new (FALSE, FALSE, sizeof (cairo_rectangle_t)) };
  cairo_font_options_t *options = cairo_font_options_create ();
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options (canvas->cr, options);
  cairo_font_options_destroy (options);
  cairo_select_font_face (
      canvas->cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  canvas_set_text_size (canvas, view->text_size);
  cairo_set_line_width (canvas->cr, MAX (1, round (view->text_size / 16)));
  return cairo_surface_status (image) == CAIRO_STATUS_SUCCESS;
}

void
canvas_clear (Canvas *canvas)
{
  g_clear_pointer (&canvas->cr, cairo_destroy);
  g_clear_pointer (&canvas->image, cairo_surface_destroy);
  g_clear_pointer (&canvas->taken, g_array_unref);
}

guint32 *
canvas_pixels (Canvas *canvas)
{
  cairo_surface_flush (canvas->image);
  return (guint32 *) cairo_image_surface_get_data (canvas->image);
}

guint32
shown_color (const Signal *signal, guint32 rgb)
{
  const guint32 red = rgb >> 16 & 255, green = rgb >> 8 & 255, blue = rgb & 255,
                most = MAX (MAX (red, green), blue);
  if (most <= BRIGHTEST_IN_HDR || !signal_is_hdr (signal))
    return rgb;
  return red * BRIGHTEST_IN_HDR / most << 16 | green * BRIGHTEST_IN_HDR / most << 8 |
      blue * BRIGHTEST_IN_HDR / most;
}

void
canvas_set_color (Canvas *canvas, guint32 rgb)
{
  rgb = shown_color (canvas->view->signal, rgb);
  cairo_set_source_rgb (
      canvas->cr, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
}

void
canvas_set_text_size (Canvas *canvas, gdouble rows)
{
  cairo_set_font_matrix (
      canvas->cr, &(cairo_matrix_t){ .xx = rows / canvas->view->shape.aspect, .yy = rows });
}

void
canvas_fill (Canvas *canvas, guint32 color, gdouble x, gdouble y, gdouble width, gdouble height)
{
  canvas_set_color (canvas, color);
  cairo_rectangle (canvas->cr, round (x), round (y), round (x + width) - round (x),
      round (y + height) - round (y));
  cairo_fill (canvas->cr);
}

void
canvas_rule (Canvas *canvas, guint32 color, gdouble x, gdouble y, gdouble width, gdouble height)
{
  const gdouble thickness = cairo_get_line_width (canvas->cr);
  if (height == 0)
    canvas_fill (canvas, color, x, y - thickness / 2, width, thickness);
  else
    canvas_fill (canvas, color, x - thickness / 2, y, thickness, height);
}

void
canvas_keep_text_off (Canvas *canvas, cairo_rectangle_t area)
{
  g_array_append_val (canvas->taken, area);
}

static gboolean
has_room (const Canvas *canvas, cairo_rectangle_t a)
{
  const CuhistRect panel = canvas->view->panel;
  if (a.x < 0 || a.y < 0 || a.x + a.width > panel.width || a.y + a.height > panel.height)
    return FALSE;
  for (guint i = 0; i < canvas->taken->len; i++) {
    const cairo_rectangle_t b = g_array_index (canvas->taken, cairo_rectangle_t, i);
    if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height)
      return FALSE;
  }
  return TRUE;
}

gboolean
canvas_label (Canvas *canvas, guint32 color, const char *text, gdouble x, gdouble y, gdouble anchor)
{
  cairo_text_extents_t extents, digit;
  cairo_text_extents (canvas->cr, text, &extents);
  cairo_text_extents (canvas->cr, "0", &digit);
  const gdouble left = round (x - anchor * extents.x_advance), base = round (y + digit.height / 2);
  const gdouble across = 2 * LABEL_GAP_ACROSS * digit.height / canvas->view->shape.aspect,
                down = 2 * LABEL_GAP_DOWN * digit.height;
  const cairo_rectangle_t ink = { left + extents.x_bearing, base + extents.y_bearing, extents.width,
    extents.height };
  if (!has_room (canvas, ink))
    return FALSE;
  canvas_keep_text_off (canvas,
      (cairo_rectangle_t){
          ink.x - across, ink.y - down, ink.width + 2 * across, ink.height + 2 * down });
  canvas_set_color (canvas, color);
  cairo_move_to (canvas->cr, left, base);
  cairo_show_text (canvas->cr, text);
  cairo_new_path (canvas->cr);
  return TRUE;
}

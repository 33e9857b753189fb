/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An image of a panel, drawn with Cairo. Text keeps its shape on any pixels, and never collides. */

#pragma once

#include <cairo.h>

#include "view.h"

typedef struct {
  cairo_surface_t *image;
  cairo_t *cr;
  const View *view;
  GArray *taken; /* rectangles that text must keep off */
} Canvas;

/* As large as the view's panel. Clear it even if this fails, for lack of memory. */
gboolean canvas_init (Canvas *canvas, const View *view);
void canvas_clear (Canvas *canvas);
/* Its rows have no padding. */
guint32 *canvas_pixels (Canvas *canvas);

/* @rgb, no brighter than is easy on the eye on this signal. */
guint32 shown_color (const Signal *signal, guint32 rgb);
void canvas_set_color (Canvas *canvas, guint32 rgb);
void canvas_set_text_size (Canvas *canvas, gdouble rows);
/* On whole pixels. */
void canvas_fill (
    Canvas *canvas, guint32 color, gdouble x, gdouble y, gdouble width, gdouble height);
/* A level line if @height is 0, and else an upright one. */
void canvas_rule (
    Canvas *canvas, guint32 color, gdouble x, gdouble y, gdouble width, gdouble height);
void canvas_keep_text_off (Canvas *canvas, cairo_rectangle_t area);
/* Centred on @y; @anchor is 0 to start at @x, 1 to end there. Where there is no room it draws
 * nothing, and returns FALSE. */
gboolean canvas_label (
    Canvas *canvas, guint32 color, const char *text, gdouble x, gdouble y, gdouble anchor);

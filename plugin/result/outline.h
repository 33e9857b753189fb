/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An outline: where the settings put a named region, whatever the picture. It is a rectangle, a
 * polygon or a mask's file, or the rest of the picture. */

#pragma once

#include <gst/gst.h>

#include "cuhist.h"

typedef struct {
  char *where;     /* for errors */
  gdouble box[4];  /* x, y, width and height; a size of NaN reaches the picture's edge */
  GArray *polygon; /* a gdouble for x and for y of each corner; or NULL */
  char *mask;      /* a path, or NULL */
  gboolean in_fractions, is_inverted;
} Outline;

/* It opens no file. Clear @outline even if this fails. */
gboolean outline_read (Outline *outline, const GstStructure *structure, GError **error);
void outline_clear (Outline *outline);
gboolean outlines_are_equal (const Outline *a, const Outline *b);

/* Whether it takes a CuhistShape to count it. */
static inline gboolean
outline_is_shaped (const Outline *outline)
{
  return outline->polygon || outline->mask || outline->is_inverted;
}

/* Its rectangle in a picture of this size, clipped to that. */
CuhistRect outline_rect (const Outline *outline, guint width, guint height);
/* Whether that rectangle lies wholly outside. */
gboolean outline_misses (const Outline *outline, guint width, guint height);
/* Its polygon's corners in pixels of such a picture, or else its rectangle's. */
GArray *outline_corners (const Outline *outline, guint width, guint height);

/* A rectangle that holds its shape there. */
CuhistRect outline_reach (const Outline *outline, guint width, guint height);

/* From (@x0, @y0) to before (@x1, @y1), clipped to a picture of this size. */
static inline CuhistRect
rect_clipped (gint64 x0, gint64 y0, gint64 x1, gint64 y1, gint64 width, gint64 height)
{
  x0 = CLAMP (x0, 0, width);
  y0 = CLAMP (y0, 0, height);
  return (CuhistRect){ (int32_t) x0, (int32_t) y0, CLAMP (x1, x0, width) - x0,
    CLAMP (y1, y0, height) - y0 };
}

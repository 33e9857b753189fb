/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each panel goes in the picture. */

#pragma once

#include "style.h"

/* The picture that is drawn on: in alternate video, one field. */
typedef struct {
  guint width, height;
  gdouble aspect; /* a pixel's width over its height, on the display */
} Shape;

/* Whether the panels fill the picture. */
gboolean is_tiled (const Style *style);
/* Of the style's mode @index. It may be empty in a picture of very few pixels. */
CuhistRect place_panel (const Style *style, guint index, Shape shape);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the black bars around a picture. What is inside them only grows. */

#pragma once

#include "levels.h"

/* Has the engine measure @regions of the frame with @plan. Their rectangles are in the picture, and
 * it may change them. */
typedef CuhistResult *(*BarsProbe) (
    CuhistPlan *plan, CuhistRegion *regions, guint n_regions, gpointer data, CuhistError *error);

enum {
  LEFT,
  TOP,
  RIGHT,
  BOTTOM,
  N_SIDES
};

typedef struct {
  guint size[2]; /* of the picture: its width and height */
  guint unit[2]; /* the pixels in a *line*, which has a sample of luma; 2 in Bayer and in fields */
  CuhistPlan *plan;
  gfloat lit_code;
  enum {
    BARS_UNKNOWN,
    BARS_FOUND,
    BARS_ABSENT
  } state;
  gboolean has_lit;
  guint dark_lines[N_SIDES]; /* from each side, that have never been lit */
} Bars;

/* @bars is zeroed, or has been started before. */
void bars_start (Bars *bars, const Signal *signal, guint width, guint height);
void bars_clear (Bars *bars);

/* Looks at one more frame. A @thorough look is slower, and can also find that bars are gone. */
bool bars_look (Bars *bars, gboolean thorough, BarsProbe probe, gpointer data, CuhistError *error);
/* The whole picture, until bars have been found. */
CuhistRect bars_inside (const Bars *bars);

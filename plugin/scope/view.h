/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A view: one mode of a scope, on one kind of picture. It has a panel, and in that a *plot*. */

#pragma once

#include "axis.h"
#include "layout.h"

#define MAX_LANES 4

/* One quantity on display. */
typedef struct {
  const char *label;
  guint32 color;
  Quantity quantity;
  CuhistRect area; /* in the panel; it may be empty */
} Lane;

typedef struct {
  const Signal *signal;
  const Style *style;
  Shape shape;
  ScopeMode mode;

  CuhistRect panel;  /* in the picture */
  CuhistRect plot;   /* in the panel. For false colour it is the picture's, and in the picture */
  gdouble text_size; /* in rows */
  Axis axis, across;
  gdouble radius; /* of a vectorscope: half a unit of chroma, in rows */
  Lane lanes[MAX_LANES];
  guint n_lanes;
} View;

/* Makes a view of each of the style's modes. They point to @signal and @style. */
void views_init (View views[N_MODES], const Signal *signal, const Style *style, Shape shape);
/* Returns how many there are. */
guint view_traces (const View *view, CuhistTrace traces[MAX_LANES]);
/* Where a position on the axis lies in the panel: a column in a histogram, and else a row. */
gdouble view_locate (const View *view, gdouble position);

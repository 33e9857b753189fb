/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of a scope that moves: a small image of the counts, which is stretched over the plot. */

#pragma once

#include "view.h"

typedef struct {
  guint32 *pixels; /* premultiplied ARGB */
  guint width, height;
  guint pool;      /* codes to a pixel, so that none is lost where the plot is small */
  CuhistRect area; /* in the panel */
} Trace;

void trace_init (Trace *trace, const View *view);
void trace_clear (Trace *trace);
void trace_draw (Trace *trace, const View *view, const guint64 *tallies);

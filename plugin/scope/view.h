/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One scope for one kind of picture: what it counts, and where its parts go. */

#pragma once

#include "result/channels.h"

typedef enum {
  MODE_HISTOGRAM,
  MODE_WAVEFORM,
  MODE_PARADE,
  MODE_VECTORSCOPE,
  MODE_FALSE_COLOR,
} ScopeMode;

typedef enum {
  DISPLAY_OVERLAY,
  DISPLAY_SCOPE,
} ScopeDisplay;

typedef enum {
  SCALE_LINEAR,
  SCALE_LOG,
} ScopeScale;

/* Level axes leave room for what is outside the legal range. */
#define LOWEST_LEVEL (-0.1)
#define HIGHEST_LEVEL 1.1
/* Scopes count at up to 8 bits, which is all that a screen shows. */
#define SCOPE_CODES 256
#define MAX_LANES 4

/* One channel on display. Its codes are scaled to SCOPE_CODES. */
typedef struct {
  const char *label;
  guint32 color;
  gdouble black, white;
  const CuhistChannelInfo *info;
} Lane;

typedef struct {
  gdouble x, y, width, height;
} Area;

typedef struct {
  ScopeMode mode;
  ScopeDisplay display;
  ScopeScale scale;
  gdouble opacity;
  guint width, height; /* of the picture */

  CuhistPlan *plan; /* NULL for false colour */
  Lane lanes[MAX_LANES];
  guint n_lanes;
  guint n_columns; /* regions side by side */
  gdouble chroma_span, kr, kb;

  CuhistRect panel; /* in the picture */
  Area plot;        /* in the panel */
  gdouble text_size;
} View;

/* Clear @view even if this fails. */
gboolean view_init (View *view, const Signal *signal, guint width, guint height,
    const GstStructure *settings, GError **error);
void view_clear (View *view);

/* Where in the panel a level lies, on the vertical and on the horizontal axis. */
gdouble view_level_y (const View *view, gdouble level);
gdouble view_level_x (const View *view, gdouble level);

static inline gdouble
lane_level (const Lane *lane, gdouble code)
{
  return (code - lane->black) / (lane->white - lane->black);
}

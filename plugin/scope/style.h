/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the user has asked a scope to show. */

#pragma once

#include "signal/signal.h"

typedef enum {
  MODE_HISTOGRAM,
  MODE_WAVEFORM,
  MODE_PARADE,
  MODE_VECTORSCOPE,
  MODE_FALSE_COLOR,
  N_MODES,
} ScopeMode;

typedef enum {
  DISPLAY_OVERLAY,
  DISPLAY_SCOPE,
} ScopeDisplay;

typedef enum {
  SCALE_LINEAR,
  SCALE_LOG,
} ScopeScale;

typedef enum {
  UNITS_AUTO,
  UNITS_PERCENT,
  UNITS_CODES,
  UNITS_NITS,
} ScopeUnits;

typedef struct {
  ScopeMode modes[N_MODES];
  guint n_modes;
  ScopeDisplay display;
  ScopeScale scale;
  ScopeUnits units; /* never auto */
  gdouble opacity, size, position_x, position_y;
} Style;

/* In the order of ScopeMode. */
extern const GEnumValue scope_modes[N_MODES + 1];

gboolean style_read (
    Style *style, const GstStructure *settings, const Signal *signal, GError **error);

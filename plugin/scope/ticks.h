/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The levels that a graticule marks, and their names in each of the units. */

#pragma once

#include "style.h"

typedef enum {
  TICK_FAINT,
  TICK_PLAIN,
  TICK_LEGAL,
  TICK_REFERENCE_WHITE,
} TickKind;

typedef struct {
  gdouble level;
  TickKind kind;
  gboolean is_labelled;
} Tick;

/* The most important come first, and some may be off the axis. Labels need @spacing, in levels. */
GArray *list_ticks (const Signal *signal, ScopeUnits units, gdouble spacing);
char *name_level (const Signal *signal, ScopeUnits units, gdouble level);
const char *name_units (ScopeUnits units);
/* Of the widest name, in sizes of its text. */
gdouble tick_width (const Signal *signal, ScopeUnits units);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Picks round numbers in percent, codes and nits. */

#include "ticks.h"

#include <math.h>
#include <string.h>

#include "axis.h"

#define DIGIT_WIDTH 0.64

static void
add_tick (GArray *ticks, gdouble level, TickKind kind, gboolean is_labelled)
{
  const Tick tick = { level, kind, is_labelled };
  g_array_append_val (ticks, tick);
}

static void
add_percents (GArray *ticks, gdouble spacing)
{
  const int step = spacing <= 0.1 ? 1 : spacing <= 0.2 ? 2 : 5;
  for (int tenth = -1; tenth < 15; tenth++) {
    if (tenth % 10 != 0 && (spacing < 0.3 || tenth % 5 == 0))
      add_tick (ticks, tenth / 10.0, tenth == 5 ? TICK_PLAIN : TICK_FAINT, tenth % step == 0);
  }
}

static void
add_codes (GArray *ticks, Range range, gdouble spacing)
{
  const gdouble span = range.white - range.black;
  const gdouble step = exp2 (ceil (log2 (MAX (MAX (spacing, 1 / 16.0) * span, 1))));
  for (int i = -4; i < 32; i++)
    add_tick (ticks, level_of_code (range, i * step), TICK_FAINT, TRUE);
}

static void
add_nits (GArray *ticks, const Signal *signal)
{
  static const gdouble nits[] = { 1000, 10, 100, 1, 0.1, 4000, 400, 50, 20, 5, 2000, 600, 2, 75 };
  for (guint i = 0; i < G_N_ELEMENTS (nits); i++) {
    if (nits[i] < 0.99 * nits_at_level (signal, 1))
      add_tick (ticks, level_of_nits (signal, nits[i]), i < 5 ? TICK_PLAIN : TICK_FAINT, TRUE);
  }
}

GArray *
list_ticks (const Signal *signal, ScopeUnits units, gdouble spacing)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  add_tick (ticks, 1, TICK_LEGAL, TRUE);
  add_tick (ticks, 0, TICK_LEGAL, TRUE);
  if (signal_is_hdr (signal))
    add_tick (ticks, level_of_nits (signal, REFERENCE_WHITE_NITS), TICK_REFERENCE_WHITE, TRUE);
  if (units == UNITS_PERCENT)
    add_percents (ticks, spacing);
  else if (units == UNITS_CODES)
    add_codes (ticks, scope_range (signal), spacing);
  else
    add_nits (ticks, signal);
  return ticks;
}

/* Small numbers keep two figures. The point is a point in every locale. */
static char *
name_number (gdouble number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (number >= 9500)
    return g_strdup_printf ("%ldk", lround (number / 1000));
  if (fabs (number) >= 9.95 || fabs (number) < 0.001)
    return g_strdup_printf ("%ld", lround (number));
  return g_strdup (g_ascii_formatd (text, sizeof text, "%.2g", number));
}

char *
name_level (const Signal *signal, ScopeUnits units, gdouble level)
{
  if (units == UNITS_CODES)
    return g_strdup_printf ("%ld", lround (code_at_level (scope_range (signal), level)));
  return name_number (units == UNITS_NITS ? nits_at_level (signal, level) : 100 * level);
}

const char *
name_units (ScopeUnits units)
{
  return units == UNITS_CODES ? "code" : units == UNITS_NITS ? "nits" : "%";
}

gdouble
tick_width (const Signal *signal, ScopeUnits units)
{
  g_autofree char *highest = name_level (signal, units, 1.1);
  return DIGIT_WIDTH * (gdouble) (units == UNITS_PERCENT ? 3 : MAX (strlen (highest), 4));
}

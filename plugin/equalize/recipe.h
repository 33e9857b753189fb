/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns histogramequalize's properties into the engine's parameters, for one signal. */

#pragma once

#include "signal/signal.h"

/* It must stay where it was filled in. */
typedef struct {
  Signal signal;                /* corrected */
  CuhistEqualizerParams params; /* whose format is that signal's */
} Recipe;

gboolean layout_can_be_equalized (const PixelLayout *layout);
/* The same, with an error that says what to do. */
gboolean check_equalizable (const Signal *signal, GError **error);
gboolean recipe_read (Recipe *recipe, const Signal *signal, const GstStructure *settings,
    gboolean to_bytes, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads colorimetry, and decides the parts that nobody has stated. */

#pragma once

#include "signal.h"

/* Takes a name or four numbers. FALSE if any part makes no sense; that part is then unknown. */
gboolean colorimetry_parse (const char *text, GstVideoColorimetry *color);
/* Gives each unknown part of @color the value in @fallback. */
void colorimetry_fill (GstVideoColorimetry *color, const GstVideoColorimetry *fallback);
/* Sets all of @signal that follows from its stated colorimetry. */
void colorimetry_resolve (Signal *signal);

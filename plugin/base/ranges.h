/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ranges of numeric properties. GObject drops a value that is out of range, with only a line
 * on the console, and the element would then run with a value that nobody asked for. */

#pragma once

#include <gst/gst.h>

/* Takes @property, and returns its like. If it is numeric, GObject hands that one every value. */
GParamSpec *range_take_over (GParamSpec *property);
/* Passes any value of a property that is not numeric. */
gboolean range_check (GParamSpec *property, const GValue *value, GError **error);
/* Sets @value, which has the numeric @property's type, from @text. */
gboolean range_read (
    const char *where, GParamSpec *property, const char *text, GValue *value, GError **error);

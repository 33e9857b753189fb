/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writing to a log's descriptor, whatever is behind it. */

#pragma once

#include <gst/gst.h>

/* The location that stands for standard output. */
#define STANDARD_OUTPUT "-"

/* Waits until all is written, and returns how much was. If that is less, it sets errno, and raises
 * no signal. */
gsize output_write (int descriptor, const char *text, gsize length);
/* The @location, as messages give it. */
const char *output_name (const char *location);
/* Describes errno, and returns FALSE. */
gboolean output_failed (const char *location, GstResourceError code, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Temporary logs, and enough of a reader to look into their lines. */

#pragma once

#include <glib.h>

char *log_path_new (void);
/* The lines, without their newlines. The file is removed. */
GStrv log_take_lines (const char *path);
/* The value of each @key in a line of JSON, in order, as doubles; NaN for null. */
GArray *json_numbers (const char *line, const char *key);
/* The first of them. */
gdouble json_number (const char *line, const char *key);
gboolean json_has_text (const char *line, const char *key, const char *text);

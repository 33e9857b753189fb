/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the names and structures that users type into properties. Names are matched without
 * regard to letter case, and @where is the property that errors name. */

#pragma once

#include <gst/gst.h>

/* The index of @name in the NULL-terminated @valid, or -1 and an error that lists them. */
gint find_name (const char *where, const char *kind, const char *name, const char *const *valid,
    GError **error);

/* Item @index of an array property, or NULL and an error. */
const GstStructure *structure_at (
    const char *where, const GValue *array, guint index, GError **error);

/* Sets values[i] to the field named valid[i], or to NULL. Any other field is an error. */
gboolean read_fields (const char *where, const GstStructure *structure, const char *const *valid,
    const GValue **values, GError **error);

/* A number of any type from @lowest to @highest. With no @value, @number keeps its default. */
gboolean read_number (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, gdouble *number, GError **error);
gboolean read_whole_number (const char *where, const char *name, const GValue *value,
    gdouble lowest, gdouble highest, gdouble *number, GError **error);
/* An array of numbers, or NULL and an error. */
GArray *read_numbers (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, GError **error);
/* The text of a value that may have been read as a number or a truth value. */
char *value_text (const GValue *value);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the names and structures that users type into properties. Names are matched without
 * regard to letter case, and @where is the property that errors name. Any value may be text, as it
 * is when it comes from a settings file. */

#pragma once

#include <gst/gst.h>

/* A value that borrows @text. */
#define TEXT_VALUE(text) (&(const GValue){ G_TYPE_STRING, { { .v_pointer = (gpointer) (text) } } })

/* The index of @name in the NULL-terminated @valid, or -1 and an error that lists them. */
gint find_name (const char *where, const char *kind, const char *name, const char *const *valid,
    GError **error);

/* Item @index of an array property, or NULL and an error. */
const GstStructure *structure_at (
    const char *where, const GValue *array, guint index, GError **error);

/* The @where of an item: "regions, for door". A field called `name` goes before its own name. */
char *where_is_item (const char *property, const GstStructure *item);

/* Sets values[i] to the field named valid[i], or to NULL. Any other field is an error, and so is
 * one that is there in two letter cases. */
gboolean read_fields (const char *where, const GstStructure *structure, const char *const *valid,
    const GValue **values, GError **error);

/* A number of any type from @lowest to @highest. With no @value, @number keeps its default. */
gboolean read_number (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, gdouble *number, GError **error);
gboolean read_whole_number (const char *where, const char *name, const GValue *value,
    gdouble lowest, gdouble highest, gdouble *number, GError **error);
/* With no @value, @truth keeps its default. */
gboolean read_truth (
    const char *where, const char *name, const GValue *value, gboolean *truth, GError **error);
/* An array of numbers, or NULL and an error. Text has commas or semicolons between them. */
GArray *read_numbers (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, GError **error);
/* Adds the @numbers that read_numbers () gave to an @array value, and returns that. */
GValue *append_numbers (GValue *array, const GArray *numbers);
/* The text of a value that may have been read as a number or a truth value. */
char *value_text (const GValue *value);

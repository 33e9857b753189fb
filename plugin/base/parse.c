/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads names, structures and numbers, with errors that say what is allowed. */

#include "parse.h"

#include <math.h>

#include "errors.h"

gint
find_name (
    const char *where, const char *kind, const char *name, const char *const *valid, GError **error)
{
  for (gint i = 0; valid[i]; i++) {
    if (g_ascii_strcasecmp (name, valid[i]) == 0)
      return i;
  }
  g_autofree char *list = g_strjoinv (", ", (char **) valid);
  (void) BAD_SETTING (error, "%s: there is no %s \"%s\"; choose from: %s", where, kind, name, list);
  return -1;
}

const GstStructure *
structure_at (const char *where, const GValue *array, guint index, GError **error)
{
  const GValue *item = gst_value_array_get_value (array, index);
  const GstStructure *structure =
      GST_VALUE_HOLDS_STRUCTURE (item) ? gst_value_get_structure (item) : NULL;
  if (!structure)
    (void) BAD_SETTING (
        error, "%s: item %u must be a structure, written [name,field=value]", where, index + 1);
  return structure;
}

gboolean
read_fields (const char *where, const GstStructure *structure, const char *const *valid,
    const GValue **values, GError **error)
{
  for (gint i = 0; valid[i]; i++)
    values[i] = NULL;
  for (gint i = 0; i < gst_structure_n_fields (structure); i++) {
    const char *name = gst_structure_nth_field_name (structure, (guint) i);
    gint index = find_name (where, "field", name, valid, error);
    if (index < 0)
      return FALSE;
    values[index] = gst_structure_get_value (structure, name);
  }
  return TRUE;
}

char *
value_text (const GValue *value)
{
  char *text =
      G_VALUE_HOLDS_STRING (value) ? g_value_dup_string (value) : gst_value_serialize (value);
  return text ? text : g_strdup ("");
}

static gdouble
number_or_nan (const GValue *value)
{
  GValue number = G_VALUE_INIT;
  g_value_init (&number, G_TYPE_DOUBLE);
  return !G_VALUE_HOLDS_BOOLEAN (value) && g_value_transform (value, &number)
      ? g_value_get_double (&number)
      : NAN;
}

static gboolean
read_in_range (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, gboolean whole, gdouble *number, GError **error)
{
  if (!value)
    return TRUE;
  gdouble found = number_or_nan (value);
  if (found >= lowest && found <= highest && (!whole || found == floor (found))) {
    *number = found;
    return TRUE;
  }
  g_autofree char *text = value_text (value);
  if (highest == G_MAXDOUBLE)
    return BAD_SETTING (error, "%s: %s=%s must be a finite number", where, name, text);
  return BAD_SETTING (error, "%s: %s=%s must be a %snumber from %.10g to %.10g", where, name, text,
      whole ? "whole " : "", lowest, highest);
}

gboolean
read_number (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, gdouble *number, GError **error)
{
  return read_in_range (where, name, value, lowest, highest, FALSE, number, error);
}

gboolean
read_whole_number (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, gdouble *number, GError **error)
{
  return read_in_range (where, name, value, lowest, highest, TRUE, number, error);
}

GArray *
read_numbers (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, GError **error)
{
  if (!GST_VALUE_HOLDS_ARRAY (value)) {
    (void) BAD_SETTING (error, "%s: %s must be an array, written <1,2,3>", where, name);
    return NULL;
  }
  g_autoptr (GArray) numbers = g_array_new (FALSE, TRUE, sizeof (gdouble));
  g_array_set_size (numbers, gst_value_array_get_size (value));
  for (guint i = 0; i < numbers->len; i++) {
    if (!read_number (where, name, gst_value_array_get_value (value, i), lowest, highest,
            &g_array_index (numbers, gdouble, i), error))
      return NULL;
  }
  return g_steal_pointer (&numbers);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads names, structures and numbers, with errors that say what is allowed. */

#include "parse.h"

#include <math.h>
#include <string.h>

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
  (void) BAD_SETTING (
      error, "%s: there is no %s \"%.80s\"; choose from: %s", where, kind, name, list);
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

char *
where_is_item (const char *property, const GstStructure *item)
{
  const GValue *field = gst_structure_get_value (item, "name");
  g_autofree char *name = field ? value_text (field) : g_strdup (gst_structure_get_name (item));
  return g_strdup_printf ("%s, for %s", property, name);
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
    if (values[index])
      return BAD_SETTING (error, "%s: the field %s comes twice", where, valid[index]);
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

/* strtod () alone would take hexadecimal too. */
static gdouble
decimal_or_nan (const char *text)
{
  char *end = NULL;
  if (!text || !*text || text[strspn (text, G_CSET_DIGITS "+-.eE")])
    return NAN;
  const gdouble number = g_ascii_strtod (text, &end);
  return *end ? NAN : number;
}

static gdouble
number_or_nan (const GValue *value)
{
  if (G_VALUE_HOLDS_STRING (value))
    return decimal_or_nan (g_value_get_string (value));
  GValue number = G_VALUE_INIT;
  g_value_init (&number, G_TYPE_DOUBLE);
  return !G_VALUE_HOLDS_BOOLEAN (value) && g_value_transform (value, &number)
      ? g_value_get_double (&number)
      : NAN;
}

/* What is likely to be wrong with text that is no number. */
static const char *
hint_for (const GValue *value)
{
  const char *text = G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value) : NULL;
  if (!text || !*text || !isnan (decimal_or_nan (text)))
    return "";
  if (strpbrk (text, "#;"))
    return "; a comment needs a line of its own";
  return "; write it like 1234.5, with no unit, space or comma";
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
  g_autofree char *range = highest == G_MAXDOUBLE
      ? g_strdup ("finite number")
      : g_strdup_printf ("%snumber from %.10g to %.10g", whole ? "whole " : "", lowest, highest);
  return BAD_SETTING (error, "%s%s%s=%.80s must be a %s%s", where ? where : "", where ? ": " : "",
      name, text, range, hint_for (value));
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

gboolean
read_truth (
    const char *where, const char *name, const GValue *value, gboolean *truth, GError **error)
{
  static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };
  if (!value)
    return TRUE;
  g_autofree char *text = value_text (value);
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++) {
    if (g_ascii_strcasecmp (text, words[i]) == 0) {
      *truth = i % 2 == 1;
      return TRUE;
    }
  }
  return BAD_SETTING (error, "%s: %s=%.80s must be true or false", where, name, text);
}

/* As in "2,5; 50" and "2,5, 50", where something else parts the numbers too. */
static gboolean
may_have_decimal_comma (const char *list)
{
  gboolean between_digits = FALSE;
  for (const char *comma = strchr (list, ','); comma; comma = strchr (comma + 1, ','))
    between_digits |= comma > list && g_ascii_isdigit (comma[-1]) && g_ascii_isdigit (comma[1]);
  return between_digits && (strchr (list, ';') || strstr (list, ", "));
}

static GArray *
read_list (const char *where, const char *name, const char *list, gdouble lowest, gdouble highest,
    GError **error)
{
  if (may_have_decimal_comma (list)) {
    (void) BAD_SETTING (error,
        "%s: %s=%.80s may have a decimal comma; write a point, or part all the numbers alike",
        where, name, list);
    return NULL;
  }
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_auto (GStrv) items = g_strsplit_set (list, ",;", -1);
  for (char **item = items; *item; item++) {
    gdouble number = 0;
    /* GKeyFile ends a list with a separator. */
    if (!*g_strstrip (*item) && !item[1])
      break;
    if (!read_number (where, name, TEXT_VALUE (*item), lowest, highest, &number, error))
      return NULL;
    g_array_append_val (numbers, number);
  }
  return g_steal_pointer (&numbers);
}

GArray *
read_numbers (const char *where, const char *name, const GValue *value, gdouble lowest,
    gdouble highest, GError **error)
{
  if (G_VALUE_HOLDS_STRING (value) && g_value_get_string (value))
    return read_list (where, name, g_value_get_string (value), lowest, highest, error);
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

GValue *
append_numbers (GValue *array, const GArray *numbers)
{
  for (guint i = 0; i < numbers->len; i++) {
    GValue item = G_VALUE_INIT;
    g_value_set_double (g_value_init (&item, G_TYPE_DOUBLE), g_array_index (numbers, gdouble, i));
    gst_value_array_append_and_take_value (array, &item);
  }
  return array;
}

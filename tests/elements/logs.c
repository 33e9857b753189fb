/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Temporary logs, and enough of a reader to look into their lines. */

#include "logs.h"

#include <glib/gstdio.h>
#include <math.h>

char *
log_path_new (void)
{
  char *path = NULL;
  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  return path;
}

GStrv
log_take_lines (const char *path)
{
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_unlink (path);
  g_assert_true (g_str_has_suffix (text, "\n"));
  text[strlen (text) - 1] = '\0';
  return g_strsplit (text, "\n", -1);
}

GArray *
json_numbers (const char *line, const char *key)
{
  g_autofree char *start = g_strdup_printf ("\"%s\": ", key);
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
  while ((line = strstr (line, start))) {
    line += strlen (start);
    const gdouble number = strncmp (line, "null", 4) == 0 ? NAN : g_ascii_strtod (line, NULL);
    g_array_append_val (numbers, number);
  }
  return numbers;
}

gdouble
json_number (const char *line, const char *key)
{
  g_autoptr (GArray) numbers = json_numbers (line, key);
  g_assert_cmpuint (numbers->len, >, 0);
  return g_array_index (numbers, gdouble, 0);
}

gboolean
json_has_text (const char *line, const char *key, const char *text)
{
  g_autofree char *pair = g_strdup_printf ("\"%s\": \"%s\"", key, text);
  return strstr (line, pair) != NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares a header's separator, its quoting and then its names. */

#include "csvheader.h"

#include <string.h>

#define SEPARATORS ",;\t|"

static const char *
separator_name (char separator)
{
  return separator == ';' ? "semicolons" : separator == '\t' ? "tabs" : "vertical bars";
}

static GStrv
split_names (const char *line, char separator)
{
  g_autoptr (GString) bare = g_string_new (line);
  g_string_replace (bare, "\"", "", 0);
  return g_strsplit (bare->str, (const char[]){ separator, '\0' }, -1);
}

static gboolean
is_an_edition (GStrv names, const char *const *headers)
{
  g_autofree char *header = g_strjoinv (",", names);
  return g_strv_contains (headers, header);
}

/* Of @names that are not those of any edition. */
static char *
first_wrong_column (GStrv names, const char *header)
{
  g_auto (GStrv) ours = g_strsplit (header, ",", -1);
  guint i = 0;
  while (names[i] && g_strcmp0 (names[i], ours[i]) == 0)
    i++;
  if (!names[i])
    return g_strdup_printf ("column %u, \"%s\", is missing", i + 1, ours[i]);
  if (!ours[i])
    return g_strdup_printf ("column %u, \"%.60s\", has been added", i + 1, names[i]);
  return g_strdup_printf ("column %u is \"%.60s\" in place of \"%s\"", i + 1, names[i], ours[i]);
}

/* A title, a note or an empty row has hardly any of our names. */
static gboolean
is_a_header (GStrv names, const char *header)
{
  g_auto (GStrv) ours = g_strsplit (header, ",", -1);
  guint n_known = 0;
  for (; *names; names++) {
    g_autofree char *name = g_strstrip (g_ascii_strdown (*names, -1));
    n_known += g_strv_contains ((const char *const *) ours, name);
  }
  return n_known >= 2;
}

char *
csv_header_difference (const char *line, const char *const *headers)
{
  const char *first_separator = strpbrk (line, SEPARATORS);
  const char separator = *(first_separator ? first_separator : ",");
  g_auto (GStrv) names = split_names (line, separator);
  if (!is_a_header (names, headers[0]))
    return g_strdup_printf ("its first line is \"%.60s\", and not the header", line);

  g_autoptr (GPtrArray) differences = g_ptr_array_new_with_free_func (g_free);
  if (separator != ',')
    g_ptr_array_add (differences,
        g_strdup_printf ("its separators are %s, not commas", separator_name (separator)));
  if (strchr (line, '"'))
    g_ptr_array_add (differences, g_strdup ("its header's names are in quotes"));
  if (!is_an_edition (names, headers))
    g_ptr_array_add (differences, first_wrong_column (names, headers[0]));
  g_ptr_array_add (differences, NULL);
  return g_strjoinv (", and ", (char **) differences->pdata);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* JSON Lines. It is written as a stream, because a tree of nodes for thousands of counts would take
 * many times as long as counting them. */

#include "logformat.h"
#include "text.h"

static void
append_escaped (GString *text, const char *string)
{
  g_autofree char *valid = g_utf8_make_valid (string, -1);
  for (const char *at = valid; *at; at = g_utf8_next_char (at)) {
    const gunichar c = g_utf8_get_char (at);
    if (c == '"' || c == '\\')
      g_string_append_printf (text, "\\%c", (char) c);
    else if (g_unichar_iscntrl (c) || c == 0x2028 || c == 0x2029)
      g_string_append_printf (text, "\\u%04x", c);
    else
      g_string_append_unichar (text, c);
  }
}

static void
append_string (GString *text, const char *string)
{
  const char *rest = string;
  while (g_ascii_isprint (*rest) && *rest != '"' && *rest != '\\')
    rest++;
  APPEND_LITERAL (text, "\"");
  append_bytes (text, string, (gsize) (rest - string));
  if (*rest)
    append_escaped (text, rest);
  APPEND_LITERAL (text, "\"");
}

/* Keys are our own, and need no escapes. */
static void
append_key (GString *text, const char *key, gsize length)
{
  if (text->str[text->len - 1] == '{')
    APPEND_LITERAL (text, "\"");
  else
    APPEND_LITERAL (text, ", \"");
  append_bytes (text, key, length);
  APPEND_LITERAL (text, "\": ");
}

static void
append_value (GString *text, FieldType type, Value value)
{
  if (value.is_null)
    APPEND_LITERAL (text, "null");
  else if (type == TYPE_TEXT)
    append_string (text, value.text);
  else
    append_number (text, type, value);
}

static void
append_field (GString *text, const Column *column, const Result *result, guint region)
{
  Spare spare;
  append_key (text, column->key, column->key_length);
  if (column->read) {
    append_value (text, column->type, column_read (column, result, region, &spare));
    return;
  }
  APPEND_LITERAL (text, "[");
  append_array (text, column, result, region, TRUE);
  APPEND_LITERAL (text, "]");
}

static void
append_region (GString *text, const Result *result, guint region, gboolean with_counts)
{
  const GArray *columns = result->schema->columns;
  APPEND_LITERAL (text, "{");
  for (guint i = 0; i < columns->len; i++) {
    const Column *column = &g_array_index (columns, Column, i);
    if (column->type == TYPE_OPEN) {
      append_key (text, column->key, column->key_length);
      APPEND_LITERAL (text, "{");
    } else if (column->type == TYPE_CLOSE) {
      APPEND_LITERAL (text, "}");
    } else if (!(column->flags & COLUMN_OF_FRAME) && column_applies (column, result, region) &&
        (with_counts || column->type != TYPE_COUNTS)) {
      append_field (text, column, result, region);
    }
  }
  APPEND_LITERAL (text, "}");
}

static void
json_write (GString *text, LogStyle style, const LogRecord *record)
{
  APPEND_LITERAL (text, "{");
  for (const Entry *entry = record->entries; entry < record->entries + record->n_entries; entry++) {
    append_key (text, entry->key, strlen (entry->key));
    append_value (text, entry->type, entry->value);
  }
  if (record->result) {
    APPEND_LITERAL (text, ", \"regions\": [");
    for (guint i = 0; i < record->result->regions->len; i++) {
      if (i > 0)
        APPEND_LITERAL (text, ", ");
      append_region (text, record->result, i, style.with_counts);
    }
    APPEND_LITERAL (text, "]");
  }
  APPEND_LITERAL (text, "}\n");
}

static gboolean
json_is_whole (const char *line, gsize length, guint edition)
{
  gboolean in_string = FALSE;
  gssize depth = 0;
  for (gsize i = 0; i < length; i++) {
    if (in_string && line[i] == '\\')
      i++;
    else if (line[i] == '"')
      in_string = !in_string;
    else if (!in_string)
      depth += (line[i] == '{') - (line[i] == '}');
  }
  return line[0] == '{' && depth == 0;
}

static char *
json_explain (const char *line)
{
  if (g_str_has_prefix (line, "type,"))
    return g_strdup ("it looks like CSV");
  return g_strdup (line[strspn (line, " \t")] ? "its first line does not begin with {\"type\":"
                                              : "its first line is empty");
}

static const char *const *
json_starts (void)
{
  static const char *const starts[] = { "{\"type\":", NULL };
  return starts;
}

const LogFormat json_lines_format = { "JSON Lines", json_starts, FALSE, { "{" }, json_is_whole,
  json_explain, json_write };

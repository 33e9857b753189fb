/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* JSON Lines. It is written as a stream, because a tree of nodes for thousands of counts would take
 * many times as long as counting them. */

#include "logformat.h"

typedef struct {
  RecordWriter writer;
  GString *text;
} JsonWriter;

/* @string is valid UTF-8. */
static void
append_string (GString *text, const char *string)
{
  g_string_append_c (text, '"');
  for (; *string; string = g_utf8_next_char (string)) {
    const gunichar c = g_utf8_get_char (string);
    if (c == '"' || c == '\\')
      g_string_append_printf (text, "\\%c", (char) c);
    else if (g_unichar_iscntrl (c) || c == 0x2028 || c == 0x2029)
      g_string_append_printf (text, "\\u%04x", c);
    else
      g_string_append_unichar (text, c);
  }
  g_string_append_c (text, '"');
}

static GString *
begin_member (RecordWriter *writer, const char *key)
{
  GString *text = ((JsonWriter *) writer)->text;
  const char last = text->str[text->len - 1];
  if (last != '{' && last != '[')
    g_string_append (text, ", ");
  if (key) {
    append_string (text, key);
    g_string_append (text, ": ");
  }
  return text;
}

static void
json_open (RecordWriter *writer, GroupKind kind, const char *key, const char *prefix)
{
  if (kind != GROUP_INLINE)
    g_string_append (begin_member (writer, key), kind == GROUP_LIST ? "[" : "{");
}

static void
json_close (RecordWriter *writer, GroupKind kind)
{
  if (kind != GROUP_INLINE)
    g_string_append (((JsonWriter *) writer)->text, kind == GROUP_LIST ? "]" : "}");
}

static void
json_field (RecordWriter *writer, const char *name, Field field)
{
  GString *text = begin_member (writer, name);
  if (field.type == FIELD_NULL) {
    g_string_append (text, "null");
  } else if (field.type == FIELD_TEXT) {
    append_string (text, field.text);
  } else {
    g_string_append (text, field.length ? "[" : "");
    append_numeric_field (text, field, ", ");
    g_string_append (text, field.length ? "]" : "");
  }
}

static RecordWriter *
json_begin (GString *text, gboolean with_counts)
{
  JsonWriter *self = g_new (JsonWriter, 1);
  *self = (JsonWriter){ { json_open, json_close, json_field, with_counts },
    g_string_append (text, "{") };
  return &self->writer;
}

static void
json_end (RecordWriter *writer)
{
  g_string_append (((JsonWriter *) writer)->text, "}\n");
  g_free (writer);
}

static const char *
json_start (void)
{
  return "{\"type\":";
}

static gboolean
json_is_whole (const char *line, gsize length)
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

const LogFormat json_lines_format = { "JSON Lines", json_start, FALSE, { "{" }, json_is_whole,
  json_begin, json_end };

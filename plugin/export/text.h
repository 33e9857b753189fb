/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Appends numbers to a log's text. A grid has tens of thousands of them in each record. */

#pragma once

#include <string.h>

#include "result/column.h"

/* Where to write up to @size more bytes. Then say where they end. */
static inline char *
text_room (GString *text, gsize size)
{
  if (text->len + size >= text->allocated_len) {
    const gsize length = text->len;
    g_string_truncate (g_string_set_size (text, length + size), length);
  }
  return text->str + text->len;
}

static inline void
text_end (GString *text, char *end)
{
  *end = '\0';
  text->len = (gsize) (end - text->str);
}

static inline void
append_bytes (GString *text, const char *bytes, gsize length)
{
  text_end (text, (char *) memcpy (text_room (text, length), bytes, length) + length);
}

#define APPEND_LITERAL(text, literal) append_bytes (text, literal, sizeof (literal) - 1)

/* @value is a number of this @type, and not null. */
void append_number (GString *text, FieldType type, Value value);
/* The items of an array column, with a space between them, and with @commas a comma too. */
void append_array (
    GString *text, const Column *column, const Result *result, guint region, gboolean commas);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The text of a log. Numbers are the same in every locale. */

#pragma once

#include "result/record.h"

#define LOG_VERSION 1

typedef struct {
  const char *name;
  /* The text that a log starts with: a whole header line if @has_header. */
  const char *(*start) (void);
  gboolean has_header;
  const char *record_starts[4]; /* each record begins with one; ends with NULL */
  /* Whether a last line that has no newline is a whole record all the same. */
  gboolean (*is_whole) (const char *line, gsize length);
  /* A writer of one record onto @text. */
  RecordWriter *(*begin) (GString *text, gboolean with_counts);
  void (*end) (RecordWriter *writer);
} LogFormat;

extern const LogFormat json_lines_format, csv_format;

/* Appends a field that is neither text nor null; the items of an array stand between @separators.
 */
void append_numeric_field (GString *text, Field field, const char *separator);

void format_result (GString *text, const LogFormat *format, const char *type, const Result *result,
    gboolean with_counts);
/* @alarm has the fields of a histogram-alarm message. */
void format_alarm (GString *text, const LogFormat *format, const GstStructure *alarm);

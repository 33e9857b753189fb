/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The text of a log, in each format. Numbers are the same in every locale. */

#pragma once

#include "result/column.h"

#define LOG_VERSION 1

typedef struct {
  const char *key;
  FieldType type;
  Value value;
} Entry;

/* A record: its own fields, and then any result's regions. */
typedef struct {
  const Entry *entries;
  guint n_entries;
  const Result *result;
} LogRecord;

typedef struct LogFormat LogFormat;

typedef struct {
  const LogFormat *format;
  guint edition; /* which of its starts the log has */
  gboolean with_counts;
} LogStyle;

struct LogFormat {
  const char *name;
  /* The text that each edition starts with, from today's back, and then NULL. It is a whole header
   * line if @has_header. */
  const char *const *(*starts) (void);
  gboolean has_header;
  const char *record_starts[4]; /* each record begins with one; ends with NULL */
  /* Whether a last line that has no newline is a whole record all the same. */
  gboolean (*is_whole) (const char *line, gsize length, guint edition);
  /* Says what is wrong with a first @line that has none of the starts. */
  char *(*explain) (const char *line);
  /* Appends whole lines. */
  void (*write) (GString *text, LogStyle style, const LogRecord *record);
};

extern const LogFormat json_lines_format, csv_format;

void format_result (GString *text, LogStyle style, const Result *result);
/* @alarm has the fields of a histogram-alarm message. */
void format_alarm (GString *text, LogStyle style, const GstStructure *alarm);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The file or pipe that a log goes to. It only ever holds whole lines. */

#pragma once

#include "logformat.h"

typedef struct {
  char *path; /* "-" is standard output */
  const LogFormat *format;
  gboolean append;
  guint edition; /* of the format: an old log keeps its own */
  int descriptor;
  gboolean is_regular; /* and ours to cut short */
  gboolean begun;
  gsize torn_bytes; /* of an unfinished last line that appending removed */
} LogFile;

/* Checks that the file can be written, and changes nothing in it: an old log survives a pipeline
 * that fails to start. Close it even if this fails. */
gboolean log_file_open (
    LogFile *file, const char *path, const LogFormat *format, gboolean append, GError **error);
/* The first call, even with no @lines, replaces an old log or prepares it for appending. */
gboolean log_file_write (LogFile *file, const GString *lines, GError **error);
void log_file_close (LogFile *file);

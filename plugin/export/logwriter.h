/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A writer: one element's way into a destination. It keeps alarms in whole pairs, and posts that
 * element's errors and warnings. Calls on one must not overlap, except where noted. */

#pragma once

#include "destination.h"

typedef struct {
  GstPad *pad;              /* the element's sink pad */
  Destination *destination; /* NULL while it is closed */
  Sender sender;
  GString *text;
  GArray *open_alarms;
  guint edition;
  gboolean with_counts;
  gboolean failed; /* an error has been posted, and nothing more is written */
  gboolean knows_source, source_is_live;
  Losses losses;
  guint64 n_reported; /* of the records lost */
  gint64 next_report;
} LogWriter;

void log_writer_init (LogWriter *writer, GstPad *pad);
void log_writer_clear (LogWriter *writer);

/* Changes nothing in an old log. A NULL @location is standard output. */
gboolean log_writer_open (
    LogWriter *writer, const char *location, const LogFormat *format, gboolean append);
/* Does nothing if it is closed. Never waits for long. */
void log_writer_close (LogWriter *writer);

/* Replaces an old log and writes any header, as the first record would. */
void log_writer_begin (LogWriter *writer);
void log_writer_add_result (LogWriter *writer, const Result *result);
void log_writer_add_alarm (LogWriter *writer, GstEvent *event);
gboolean log_writer_has_open_alarms (const LogWriter *writer);
/* At the end of the stream, waits for a pipe's reader: not for long, if the source is live. */
void log_writer_drain (LogWriter *writer);
/* Takes @error, and posts it. */
void log_writer_fail (LogWriter *writer, GError *error);

/* Makes it ask again whether the source is live. */
void log_writer_forget_source (LogWriter *writer);
/* May be called from any thread, at any time. */
void log_writer_set_hurry (LogWriter *writer, Hurry hurry, gboolean applies);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A log that is written at once, since it never waits for a reader: a file, or a device such as
 * /dev/null. It only ever holds whole lines, though other processes may append to it, empty it,
 * rename it or delete it. Calls on one must not overlap. */

#pragma once

#include <sys/stat.h>

#include "logformat.h"

typedef struct {
  const char *location;
  char *path; /* from the root; NULL unless it is a regular file that we opened, and so can cut */
  const LogFormat *format;
  int descriptor;
  struct stat status;
  gboolean keeps; /* what the file holds, and other processes know that */
  guint edition;  /* of the format: an old log keeps its own */
  off_t end;      /* where we last left it, or NOT_BEGUN */
  gboolean is_locked, lock_is_stuck, is_astray;
  GError *warning; /* for the caller to take and post */
  const char *consequence;
} LogFile;

/* Takes @descriptor; @location must outlive it. This changes nothing in the file, so an old log
 * survives a pipeline that fails to start. */
void log_file_init (LogFile *file, const char *location, int descriptor, const LogFormat *format);
/* Keeps what the file holds, if that is a log in this format. */
gboolean log_file_keep (LogFile *file, GError **error);
/* Whether another process is logging to it, or is about to append. */
gboolean log_file_is_kept_by_another (const LogFile *file);
/* Whether it is the file of that @status, or will be once it has followed a rotation. */
gboolean log_file_is (const LogFile *file, const struct stat *status);

/* Gets ready for a write, and settles the edition. The first call replaces an old log that nobody
 * keeps, or prepares it for appending. Other processes may wait until log_file_release (). */
gboolean log_file_claim (LogFile *file, GError **error);
gboolean log_file_write (LogFile *file, const GString *lines, GError **error);
void log_file_release (LogFile *file);
void log_file_clear (LogFile *file);

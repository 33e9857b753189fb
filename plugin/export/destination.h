/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A destination: the file or pipe that a location leads to. All in a process whose locations lead
 * to the same one share it, so it is replaced only once, and has one header. */

#pragma once

#include "logfile.h"
#include "logpipe.h"

typedef struct {
  char *location; /* as its first user gave it */
  const LogFormat *format;
  LogPipe *pipe; /* if NULL, it is @file */
  GMutex lock;   /* of @file */
  LogFile file;
  struct stat status;
  guint n_users;
} Destination;

/* Never waits for a reader. If any of its users will @append, an old log is kept. */
Destination *destination_open (
    const char *location, const LogFormat *format, gboolean append, GError **error);
void destination_close (Destination *destination);

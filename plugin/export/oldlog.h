/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Looks at what a file holds already, to tell whether and where a log can go on in it. */

#pragma once

#include <sys/types.h>

#include "logformat.h"

typedef struct {
  guint edition;
  off_t kept;             /* how many of its bytes should stay */
  gsize torn_bytes;       /* of an unfinished record after those */
  gboolean lacks_newline; /* after those that stay */
} OldLog;

/* Changes nothing. Returns NULL, or why the file cannot be read or is not a log in this @format. */
char *old_log_examine (int descriptor, off_t size, const LogFormat *format, OldLog *log);

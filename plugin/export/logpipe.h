/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A log whose reader may stall: a pipe, a FIFO, a socket or a terminal. Records wait in a bounded
 * queue for a thread of the pipe's own, so the descriptor can stay in blocking mode for others who
 * share it. Any thread may make these calls. */

#pragma once

#include <glib.h>

typedef struct LogPipe LogPipe;

typedef enum {
  PRIORITY_FRAMES, /* the first to be left out */
  PRIORITY_SUMMARY,
  PRIORITY_ALARM,
  PRIORITY_END, /* of an alarm whose start was sent; there is always room */
} Priority;

typedef struct {
  guint64 records, alarms; /* the first includes the second */
} Losses;

typedef enum {
  HURRY_TO_PREROLL = 1, /* it may run ahead of the reader, far enough for a sink to preroll */
  HURRY_TO_FLUSH = 2,   /* with either of these, it does not wait at all */
  HURRY_TO_STOP = 4,
} Hurry;

/* One of those who send to a pipe. It starts zeroed, and only these calls may touch it. */
typedef struct {
  guint hurries;
  gsize grace; /* bytes that it may yet send to preroll */
  guint n_queued;
  Losses losses;
} Sender;

/* Takes @descriptor. If that is -1, @fifo is opened once it has a reader. @header may be NULL. */
LogPipe *log_pipe_new (int descriptor, const char *fifo, const char *header, GError **error);
/* Never waits for the reader. Each sender must have given up first. */
void log_pipe_free (LogPipe *pipe);
/* The errno of the failure that ended it, or 0. */
int log_pipe_failure (LogPipe *pipe);

/* Waits for room unless it @is_live. Returns FALSE if the record is left out. */
gboolean log_pipe_send (
    LogPipe *pipe, Sender *sender, const GString *text, Priority priority, gboolean is_live);
/* Waits until the reader has all of the sender's records. */
void log_pipe_wait (LogPipe *pipe, Sender *sender);
/* Waits for a few seconds at most, while the reader makes headway. What remains is left out. */
void log_pipe_give_up (LogPipe *pipe, Sender *sender);

void sender_set_hurry (Sender *sender, Hurry hurry, gboolean applies);
/* Counts a record that it has not sent. */
void sender_leave_out (Sender *sender, Priority priority);
/* Those since the last call. */
Losses sender_take_losses (Sender *sender);

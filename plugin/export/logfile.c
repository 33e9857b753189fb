/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Opens, checks and writes a log, without ever leaving part of a line. */

#include "logfile.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static gboolean
failed (const LogFile *file, GstResourceError code, GError **error)
{
  const int cause = errno;
  g_set_error (error, GST_RESOURCE_ERROR, cause == ENOSPC ? GST_RESOURCE_ERROR_NO_SPACE_LEFT : code,
      "The log cannot be written to %s: %s",
      g_str_equal (file->path, "-") ? "standard output" : file->path, g_strerror (cause));
  return FALSE;
}

/* An editor or a spreadsheet may have added a byte order mark. */
static gboolean
check_is_a_log (LogFile *file, GError **error)
{
  char head[1024] = { 0 };
  if (pread (file->descriptor, head, sizeof head - 1, 0) < 0)
    return failed (file, GST_RESOURCE_ERROR_OPEN_READ_WRITE, error);
  const char *start =
      head + (g_str_has_prefix (head, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  const LogFormat *format = file->format;
  for (guint edition = 0; format->starts[edition]; edition++) {
    if (g_str_has_prefix (start, format->starts[edition]) &&
        (!format->has_header || strchr ("\r\n", start[strlen (format->starts[edition])]))) {
      file->edition = edition;
      return TRUE;
    }
  }
  const gboolean is_torn_start = g_str_has_prefix (format->starts[0], start) &&
      lseek (file->descriptor, 0, SEEK_END) == (off_t) strlen (head);
  if (is_torn_start)
    return TRUE;
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_WRITE,
      "append=true: %s does not start like a %s log from histogramlog; choose another location or "
      "format",
      file->path, file->format->name);
  return FALSE;
}

gboolean
log_file_open (
    LogFile *file, const char *path, const LogFormat *format, gboolean append, GError **error)
{
  *file = (LogFile){ g_strdup (path ? path : "-"), format, append };
  if (g_str_equal (file->path, "-")) {
    file->descriptor = fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return file->descriptor >= 0 || failed (file, GST_RESOURCE_ERROR_OPEN_WRITE, error);
  }

  /* Holding a pipe's reading end would hide that its reader has gone. */
  struct stat status;
  file->is_regular = stat (file->path, &status) != 0 || S_ISREG (status.st_mode);
  const gboolean reads = append && file->is_regular;
  file->descriptor =
      open (file->path, (reads ? O_RDWR : O_WRONLY) | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file->descriptor < 0)
    return failed (file, GST_RESOURCE_ERROR_OPEN_WRITE, error);
  return !reads || check_is_a_log (file, error);
}

/* Sets errno on failure. */
static gboolean
write_all (int descriptor, const char *text, gsize length)
{
  while (length > 0) {
    const ssize_t written = write (descriptor, text, length);
    if (written >= 0) {
      text += written;
      length -= (gsize) written;
    } else if (errno == EAGAIN) {
      poll (&(struct pollfd){ descriptor, POLLOUT }, 1, -1);
    } else if (errno != EINTR) {
      return FALSE;
    }
  }
  return TRUE;
}

/* A closed pipe or a size limit must be an error, and not a signal that ends the application. */
static gboolean
write_without_signals (int descriptor, const char *text, gsize length)
{
  sigset_t fatal, before;
  sigemptyset (&fatal);
  sigaddset (&fatal, SIGPIPE);
  sigaddset (&fatal, SIGXFSZ);
  pthread_sigmask (SIG_BLOCK, &fatal, &before);
  const gboolean written = write_all (descriptor, text, length);
  const int cause = errno;
  if (!written && (cause == EPIPE || cause == EFBIG))
    sigtimedwait (&fatal, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  errno = cause;
  return written;
}

static gboolean
write_lines (LogFile *file, const char *text, gsize length, GError **error)
{
  const off_t end = file->is_regular ? lseek (file->descriptor, 0, SEEK_END) : -1;
  if (!file->is_regular)
    fflush (stdout);
  if (write_without_signals (file->descriptor, text, length))
    return TRUE;
  failed (file, GST_RESOURCE_ERROR_WRITE, error);
  if (end >= 0 && ftruncate (file->descriptor, end) != 0)
    g_prefix_error (error, "The log's last line is incomplete. ");
  return FALSE;
}

/* Whatever follows the last line end, or NULL if it cannot be read. Some spreadsheets end lines
 * with a return alone. */
static GString *
read_tail (const LogFile *file, off_t size)
{
  g_autoptr (GString) tail = g_string_new (NULL);
  for (off_t length = 4096;; length *= 4) {
    g_string_set_size (tail, (gsize) MIN (length, size));
    if (pread (file->descriptor, tail->str, tail->len, size - (off_t) tail->len) !=
        (ssize_t) tail->len)
      return NULL;
    gsize start = tail->len;
    while (start > 0 && tail->str[start - 1] != '\n' && tail->str[start - 1] != '\r')
      start--;
    if (start > 0 || length >= size)
      return g_string_erase (g_steal_pointer (&tail), 0, (gssize) start);
  }
}

/* Only what a cut-off write could have left is torn; any other line is the user's. */
static gboolean
is_torn (const LogFile *file, const GString *tail, off_t file_size)
{
  const LogFormat *format = file->format;
  if (tail->len == 0 || format->is_whole (tail->str, tail->len, file->edition))
    return FALSE;
  /* A power cut can leave zeros, so the text ends at the first. */
  for (const char *const *start = format->record_starts; *start; start++) {
    if (g_str_has_prefix (tail->str, *start) || g_str_has_prefix (*start, tail->str))
      return TRUE;
  }
  return (off_t) tail->len == file_size;
}

static gboolean
begin (LogFile *file, GError **error)
{
  off_t kept = file->is_regular && file->append ? lseek (file->descriptor, 0, SEEK_END) : 0;
  g_autoptr (GString) tail = kept > 0 ? read_tail (file, kept) : g_string_new (NULL);
  if (!tail)
    return failed (file, GST_RESOURCE_ERROR_READ, error);
  file->torn_bytes = is_torn (file, tail, kept) ? tail->len : 0;
  const gboolean lacks_newline = tail->len > file->torn_bytes;
  kept -= (off_t) file->torn_bytes;
  if (file->is_regular && (!file->append || file->torn_bytes) &&
      ftruncate (file->descriptor, kept) != 0)
    return failed (file, GST_RESOURCE_ERROR_WRITE, error);

  const gboolean needs_header = kept == 0 && file->format->has_header;
  g_autofree char *opening = g_strconcat (needs_header ? file->format->starts[file->edition] : "",
      needs_header || lacks_newline ? "\n" : "", NULL);
  file->begun = write_lines (file, opening, strlen (opening), error);
  return file->begun;
}

gboolean
log_file_write (LogFile *file, const GString *lines, GError **error)
{
  return (file->begun || begin (file, error)) && write_lines (file, lines->str, lines->len, error);
}

void
log_file_close (LogFile *file)
{
  if (file->path && file->descriptor >= 0)
    close (file->descriptor);
  g_clear_pointer (&file->path, g_free);
}

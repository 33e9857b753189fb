/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a log's edition from its first line, and a torn record from its last. */

#include "oldlog.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define HEAD_BYTES 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* -1 if @start is that of no edition. */
static gint
find_edition (const LogFormat *format, const char *start)
{
  for (gint edition = 0; format->starts ()[edition]; edition++) {
    if (g_str_has_prefix (start, format->starts ()[edition]) &&
        (!format->has_header || strchr ("\r\n", start[strlen (format->starts ()[edition])])))
      return edition;
  }
  return -1;
}

static char *
explain_start (const LogFormat *format, const char *start, gboolean has_zeros)
{
  if (g_str_has_prefix (start, "\xff\xfe") || g_str_has_prefix (start, "\xfe\xff"))
    return g_strdup ("its byte-order mark says that it is UTF-16 or UTF-32, not UTF-8");
  if (has_zeros)
    return g_strdup ("it is not UTF-8 text");
  g_autofree char *line = g_strndup (start, strcspn (start, "\r\n"));
  return format->explain (line);
}

/* Whatever follows the last line end, or NULL if it cannot be read. Some spreadsheets end lines
 * with a return alone. */
static GString *
read_tail (int descriptor, off_t size)
{
  g_autoptr (GString) tail = g_string_new (NULL);
  for (off_t length = 256;; length *= 4) {
    g_string_set_size (tail, (gsize) MIN (length, size));
    if (pread (descriptor, tail->str, tail->len, size - (off_t) tail->len) != (ssize_t) tail->len)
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
is_torn (const LogFormat *format, guint edition, const GString *tail, off_t file_size)
{
  if (tail->len == 0 || format->is_whole (tail->str, tail->len, edition))
    return FALSE;
  /* A power cut can leave zeros, so the text ends at the first. */
  for (const char *const *start = format->record_starts; *start; start++) {
    if (g_str_has_prefix (tail->str, *start) || g_str_has_prefix (*start, tail->str))
      return TRUE;
  }
  return (off_t) tail->len == file_size;
}

static char *
examine_tail (int descriptor, off_t size, const LogFormat *format, OldLog *log)
{
  g_autoptr (GString) tail = read_tail (descriptor, size);
  if (!tail)
    return g_strdup ("its end cannot be read");
  log->torn_bytes = is_torn (format, log->edition, tail, size) ? tail->len : 0;
  log->lacks_newline = tail->len > log->torn_bytes;
  log->kept = size - (off_t) log->torn_bytes;
  return NULL;
}

char *
old_log_examine (int descriptor, off_t size, const LogFormat *format, OldLog *log)
{
  *log = (OldLog){ 0 };
  char head[HEAD_BYTES] = { 0 };
  const ssize_t length = pread (descriptor, head, sizeof head - 1, 0);
  if (length < 0)
    return g_strdup (g_strerror (errno));

  /* An editor or a spreadsheet may have added a byte order mark. */
  const char *start =
      head + (g_str_has_prefix (head, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  const gboolean has_zeros = strlen (head) < (gsize) length;
  const gboolean is_all = length >= size && !has_zeros;
  /* People empty a file with `echo >`. */
  if (length == 0 || (is_all && !start[strspn (start, " \t\r\n")]))
    return NULL;

  const gint edition = find_edition (format, start);
  const gboolean is_torn_start = is_all && g_str_has_prefix (format->starts ()[0], start);
  if (edition < 0 && !is_torn_start)
    return explain_start (format, start, has_zeros);
  log->edition = (guint) MAX (edition, 0);
  return examine_tail (descriptor, size, format, log);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Appending to a file of any bytes, and of pieces of a real log, never loses a whole line. */

#include <glib/gstdio.h>

#include "input.h"
#include "logs.h"

static char *header;

/* Opens the log and ends the stream. Returns FALSE if it is refused. */
static gboolean
append_nothing (const char *path, const char *format)
{
  g_autoptr (GstElement) log =
      gst_object_ref_sink (gst_element_factory_make ("histogramlog", NULL));
  g_object_set (log, "location", path, "append", TRUE, NULL);
  gst_util_set_object_arg (G_OBJECT (log), "format", format);
  const gboolean opened = gst_element_set_state (log, GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE;
  if (opened)
    gst_pad_send_event (log->sinkpads->data, gst_event_new_eos ());
  gst_element_set_state (log, GST_STATE_NULL);
  return opened;
}

/* Removes the file. */
static GBytes *
take_file (const char *path)
{
  char *text = NULL;
  gsize length;
  g_assert_true (g_file_get_contents (path, &text, &length, NULL));
  g_unlink (path);
  return g_bytes_new_take (text, length);
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  start_fuzzing ();
  g_autofree char *path = log_path_new ();
  g_assert_true (append_nothing (path, "csv"));
  g_auto (GStrv) lines = log_take_lines (path);
  header = g_strdup (lines[0]);
  return 0;
}

static GString *
take_contents (Input *input)
{
  const char *const pieces[] = { header, "{\"type\":", "histogram,", "alarm,", "type;frame;", "\n",
    "\r", "\"", "}", "\\", ",,,,,,,,", "\xef\xbb\xbf" };
  GString *text = g_string_new (NULL);
  while (input->size > 0) {
    const guint byte = take_byte (input);
    if (byte < 128)
      g_string_append (text, pieces[byte % G_N_ELEMENTS (pieces)]);
    else if (byte < 144)
      g_string_truncate (text, text->len - MIN (text->len, take_byte (input)));
    else
      g_string_append_c (text, (char) take_byte (input));
  }
  return text;
}

/* Up to the last line end; none of a file that is blank. */
static gsize
whole_lines_in (const GString *text)
{
  gsize length = strspn (text->str, " \t\r\n\xef\xbb\xbf") == text->len ? 0 : text->len;
  while (length > 0 && text->str[length - 1] != '\n' && text->str[length - 1] != '\r')
    length--;
  return length;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  Input input = { data, size };
  const char *format = take_byte (&input) % 2 ? "csv" : "jsonl";
  g_autoptr (GString) before = take_contents (&input);
  g_autofree char *path = log_path_new ();
  g_assert_true (g_file_set_contents_full (
      path, before->str, (gssize) before->len, G_FILE_SET_CONTENTS_NONE, 0600, NULL));

  const gboolean opened = append_nothing (path, format);
  g_autoptr (GBytes) bytes = take_file (path);
  gsize length;
  const char *after = g_bytes_get_data (bytes, &length);
  const gsize kept = opened ? whole_lines_in (before) : before->len;
  g_assert_cmpmem (after, opened ? MIN (length, kept) : length, before->str, kept);
  g_assert_true (!opened || length == 0 || after[length - 1] == '\n' || after[length - 1] == '\r');
  return 0;
}

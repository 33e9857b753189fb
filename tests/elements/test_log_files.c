/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Log files that are shared, rotated, emptied or cut short while an application runs. */

#include <glib/gstdio.h>
#include <unistd.h>

#include "logs.h"
#include "rig.h"

#define N_WRITERS 3

static Rig *
writer_new (guint number, const char *path, const char *format, gboolean append)
{
  g_autofree char *description =
      g_strdup_printf ("cudahistogram post-messages=false channels=y bins=2 stream-name=cam%u ! "
                       "histogramlog location=%s format=%s append=%d",
          number, path, format, append);
  return rig_new (description, "GRAY8 8x8");
}

static void
write_file (const char *path, const char *text, gssize length)
{
  g_unlink (path);
  g_assert_true (g_file_set_contents (path, text, length, NULL));
}

static void
describe_csv_rows (GString *found, GStrv lines)
{
  g_auto (GStrv) names = g_strsplit (lines[0], ",", -1);
  g_assert_cmpstr (names[0], ==, "type");
  guint stream = 0;
  while (!g_str_equal (names[stream], "stream"))
    stream++;
  while (*++lines) {
    g_auto (GStrv) cells = g_strsplit (*lines, ",", -1);
    g_assert_cmpuint (g_strv_length (cells), ==, g_strv_length (names));
    g_assert_true (
        g_regex_match_simple ("^(\"[^\"]*\"|)$", cells[g_strv_length (cells) - 1], 0, 0));
    g_string_append_printf (found, "%s/%s ", cells[stream], cells[1]);
  }
}

static void
describe_json_lines (GString *found, GStrv lines)
{
  for (; *lines; lines++) {
    g_auto (GStrv) parts = g_regex_split_simple ("\"stream\": \"(\\w+)\"", *lines, 0, 0);
    g_assert_cmpuint (g_strv_length (parts), ==, 3);
    g_assert_true (g_str_has_prefix (*lines, "{\"type\"") && g_str_has_suffix (*lines, "}]}"));
    g_string_append_printf (found, "%s/%g ", parts[1], json_number (*lines, "frame"));
  }
}

/* @expected has "STREAM/FRAME " for each record. */
static void
assert_holds (const char *path, const char *format, const char *expected)
{
  g_autofree char *text = NULL;
  g_autoptr (GString) found = g_string_new (NULL);
  if (g_file_get_contents (path, &text, NULL, NULL) && *text) {
    g_assert_true (g_str_has_suffix (text, "\n"));
    g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
    (g_str_equal (format, "csv") ? describe_csv_rows : describe_json_lines) (found, lines);
  }
  g_assert_cmpstr (found->str, ==, expected);
}

typedef enum {
  TRUNCATE,
  RENAME,
  RENAME_AND_CREATE,
  DELETE,
  N_ROTATIONS
} Rotation;

static void
rotate (Rotation rotation, const char *path, const char *old_path)
{
  if (rotation == TRUNCATE)
    g_assert_no_errno (truncate (path, 0));
  else
    g_assert_no_errno (rotation == DELETE ? g_unlink (path) : g_rename (path, old_path));
  if (rotation == RENAME_AND_CREATE)
    write_file (path, "", 0);
}

/* Whatever happens, each file holds just what was logged while it had the name. */
static void
test_writers_and_rotations (gconstpointer format)
{
  g_autofree char *path = log_path_new (), *old_path = g_strconcat (path, ".1", NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (11);
  g_autoptr (GString) expected = g_string_new (NULL), expected_in_old = g_string_new (NULL);
  Rig *rigs[N_WRITERS];
  for (guint i = 0; i < N_WRITERS; i++)
    rigs[i] = writer_new (i, path, format, i == 1);

  for (int step = 0; step < 300; step++) {
    const guint i = (guint) g_rand_int_range (random, 0, N_WRITERS);
    const Rotation rotation = (Rotation) g_rand_int_range (random, 0, 4 * N_ROTATIONS);
    if (rotation < N_ROTATIONS && step > 0) {
      rotate (rotation, path, old_path);
      if (rotation == RENAME || rotation == RENAME_AND_CREATE)
        g_string_assign (expected_in_old, expected->str);
      g_string_truncate (expected, 0);
    }
    if (g_rand_int_range (random, 0, 10) == 0) {
      rig_free (rigs[i]);
      rigs[i] = writer_new (i, path, format, g_rand_boolean (random));
    }
    g_string_append_printf (expected, "cam%u/%u ", i, (guint) rigs[i]->n_pushed);
    rig_push (rigs[i], rig_frame (rigs[i], 0));
    assert_no_message (rigs[i]);
    assert_holds (path, format, expected->str);
    assert_holds (old_path, format, expected_in_old->str);
  }
  for (guint i = 0; i < N_WRITERS; i++)
    rig_free (rigs[i]);
  g_unlink (path);
  g_unlink (old_path);
}

static void
test_name_taken_by_another_file (gconstpointer format)
{
  g_autofree char *path = log_path_new (), *old_path = g_strconcat (path, ".1", NULL);
  g_autoptr (Rig) rig = writer_new (0, path, format, FALSE);
  rig_push (rig, rig_frame (rig, 0));
  rotate (RENAME, path, old_path);
  write_file (path, "notes\n", -1);
  rig_push (rig, rig_frame (rig, 0));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "records go on to the file that had that name");
  rig_push (rig, rig_frame (rig, 0));
  assert_no_message (rig);
  g_auto (GStrv) notes = log_take_lines (path);
  g_assert_cmpstrv (notes, ((const char *[]){ "notes", NULL }));

  rig_push (rig, rig_frame (rig, 0));
  assert_holds (old_path, format, "cam0/0 cam0/1 cam0/2 ");
  assert_holds (path, format, "cam0/3 ");
  g_unlink (path);
  g_unlink (old_path);
}

static void
log_one_frame (guint number, const char *path, const char *format)
{
  g_autoptr (Rig) rig = writer_new (number, path, format, TRUE);
  rig_push (rig, rig_frame (rig, 0));
}

/* A row that lacks only its last cell, which is empty, has lost nothing. */
static void
test_cut_at_any_byte (gconstpointer format)
{
  g_autofree char *path = log_path_new (), *whole = NULL;
  gsize length;
  log_one_frame (0, path, format);
  g_assert_true (g_file_get_contents (path, &whole, &length, NULL));
  for (gsize cut = 0; cut <= length; cut += cut < 12 || cut + 200 > length ? 1 : 13) {
    write_file (path, whole, (gssize) cut);
    log_one_frame (1, path, format);
    const gboolean survives = cut + 1 >= length || g_str_equal (whole + cut, "\"\"\n");
    assert_holds (path, format, survives ? "cam0/0 cam1/0 " : "cam1/0 ");
  }
  g_unlink (path);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_data_func ("/jsonl/writers-and-rotations", "jsonl", test_writers_and_rotations);
  g_test_add_data_func ("/csv/writers-and-rotations", "csv", test_writers_and_rotations);
  g_test_add_data_func ("/jsonl/name-taken", "jsonl", test_name_taken_by_another_file);
  g_test_add_data_func ("/csv/name-taken", "csv", test_name_taken_by_another_file);
  g_test_add_data_func ("/jsonl/cut-at-any-byte", "jsonl", test_cut_at_any_byte);
  g_test_add_data_func ("/csv/cut-at-any-byte", "csv", test_cut_at_any_byte);
  return rig_run ();
}

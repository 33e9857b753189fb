/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Logs into a FIFO whose reader stalls, comes late or never comes. A hang is the usual failure. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "logs.h"
#include "rig.h"

/* Each record is about 200 kB. */
#define MEASURE "cudahistogram post-messages=false channels=y bins=65536"
#define CAPS "video/x-raw,format=GRAY16_LE,width=8,height=8"
#define RECORDS_IN_QUEUE 22 /* of 4 MiB */
#define RECORDS_IN_PIPE 5   /* of 1 MiB */

typedef struct {
  char *path;
  int reader; /* or -1 */
  GThread *thread;
} Fifo;

static void
open_reader (Fifo *fifo)
{
  if (fifo->reader < 0)
    fifo->reader = open (fifo->path, O_RDONLY | O_NONBLOCK);
  g_assert_no_errno (fcntl (fifo->reader, F_SETFL, 0));
}

static Fifo
fifo_new (gboolean is_open)
{
  Fifo fifo = { log_path_new (), -1 };
  g_unlink (fifo.path);
  g_assert_no_errno (mkfifo (fifo.path, 0600));
  if (is_open)
    open_reader (&fifo);
  return fifo;
}

static gpointer
read_to_end (gpointer data)
{
  Fifo *fifo = data;
  GString *text = g_string_new (NULL);
  char block[1 << 16];
  for (ssize_t length; (length = read (fifo->reader, block, sizeof block)) > 0;)
    g_string_append_len (text, block, length);
  return g_string_free (text, FALSE);
}

static void
start_reading (Fifo *fifo)
{
  if (fifo->reader < 0)
    fifo->reader = open (fifo->path, O_RDONLY);
  fifo->thread = g_thread_new ("reader", read_to_end, fifo);
}

/* Removes it, once its writers have stopped, and returns the lines that it carried. */
static GStrv
fifo_finish (Fifo *fifo)
{
  if (!fifo->thread)
    open_reader (fifo);
  g_autofree char *text = fifo->thread ? g_thread_join (fifo->thread) : read_to_end (fifo);
  close (fifo->reader);
  g_unlink (fifo->path);
  g_free (fifo->path);
  g_assert_true (!*text || g_str_has_suffix (text, "}\n"));
  return g_strsplit (g_strchomp (text), "\n", -1);
}

/* The count in the last warning, or 0. */
static guint
records_left_out (GstBus *bus)
{
  guint count = 0;
  for (GstMessage *message; (message = gst_bus_pop_filtered (bus, GST_MESSAGE_WARNING));
       gst_message_unref (message)) {
    g_autoptr (GError) warning = NULL;
    gst_message_parse_warning (message, &warning, NULL);
    const char *words = strstr (warning->message, "records left out so far: ");
    g_assert_nonnull (words);
    count = (guint) g_ascii_strtoull (strchr (words, ':') + 1, NULL, 10);
  }
  return count;
}

static void
assert_frames_count_up (GStrv lines, guint n)
{
  for (guint i = 0; i < n; i++)
    g_assert_cmpfloat (json_number (lines[i], "frame"), ==, i);
}

/* Live video */

static Rig *
live_rig_new (const Fifo *fifo)
{
  g_autofree char *description = g_strdup_printf (MEASURE
      " ! histogramalarm alarms=<[overexposed,hold=0]> ! histogramlog location=%s",
      fifo->path);
  Rig *rig = rig_new (description, "GRAY16_LE 8x8");
  gst_harness_set_live (rig->harness, TRUE);
  return rig;
}

/* Frames 40 to 44 raise an alarm, when the queue is full. */
static void
push_50_frames (Rig *rig)
{
  for (int i = 0; i < 50; i++)
    rig_push (rig, rig_frame (rig, i >= 40 && i < 45 ? 255 : 128));
}

static void
test_live_and_never_read (gconstpointer is_open)
{
  Fifo fifo = fifo_new (is_open != NULL);
  g_autoptr (Rig) rig = live_rig_new (&fifo);
  push_50_frames (rig);
  g_assert_cmpuint (records_left_out (rig->bus), >, 0);
  g_assert_true (gst_harness_push_event (rig->harness, gst_event_new_eos ()));
  gst_element_set_state (rig->harness->element, GST_STATE_NULL);

  g_auto (GStrv) lines = fifo_finish (&fifo);
  const guint n = g_strv_length (lines);
  g_assert_cmpuint (n + records_left_out (rig->bus), ==, 52);
  if (!is_open)
    return;
  assert_frames_count_up (lines, n - 2);
  g_assert_true (json_has_text (lines[n - 2], "state", "start"));
  g_assert_true (json_has_text (lines[n - 1], "state", "end"));
}

static void
test_live_and_read_late (gconstpointer is_open)
{
  Fifo fifo = fifo_new (is_open != NULL);
  g_autoptr (Rig) rig = live_rig_new (&fifo);
  push_50_frames (rig);
  start_reading (&fifo);
  gst_element_set_state (rig->harness->element, GST_STATE_NULL);

  g_auto (GStrv) lines = fifo_finish (&fifo);
  const guint n = g_strv_length (lines);
  g_assert_cmpuint (n + records_left_out (rig->bus), ==, 52);
  g_assert_cmpuint (n - 2, <=, RECORDS_IN_QUEUE + RECORDS_IN_PIPE);
  g_assert_cmpuint (n - 2, >=, RECORDS_IN_QUEUE - 1);
  assert_frames_count_up (lines, n - 2);
  g_assert_true (json_has_text (lines[n - 2], "state", "start"));
  g_assert_true (json_has_text (lines[n - 1], "state", "end"));
}

/* Video that is not live */

typedef struct {
  GstElement *pipeline;
  GstBus *bus;
  gint n_frames; /* that have reached the log */
} Player;

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer player)
{
  g_atomic_int_inc (&((Player *) player)->n_frames);
  return GST_PAD_PROBE_OK;
}

static void
set_state_and_wait (const Player *player, GstState state)
{
  gst_element_set_state (player->pipeline, state);
  g_assert_cmpint (gst_element_get_state (player->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE), ==,
      GST_STATE_CHANGE_SUCCESS);
}

static void
assert_waits (const Player *player)
{
  g_assert_null (gst_bus_timed_pop_filtered (
      player->bus, 150 * GST_MSECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));
}

static void
play_until_stalled (Player *player, const Fifo *fifo, guint n_frames)
{
  g_autofree char *description =
      g_strdup_printf ("videotestsrc num-buffers=%u ! " CAPS " ! " MEASURE
                       " ! histogramlog name=log location=%s ! fakesink",
          n_frames, fifo->path);
  *player = (Player){ gst_parse_launch (description, NULL) };
  player->bus = gst_element_get_bus (player->pipeline);
  gst_pipeline_set_auto_flush_bus (GST_PIPELINE (player->pipeline), FALSE);
  g_autoptr (GstElement) log = gst_bin_get_by_name (GST_BIN (player->pipeline), "log");
  gst_pad_add_probe (log->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, player, NULL);
  set_state_and_wait (player, GST_STATE_PLAYING);
  assert_waits (player);
  g_assert_cmpint (g_atomic_int_get (&player->n_frames), <=, RECORDS_IN_QUEUE + RECORDS_IN_PIPE);
}

/* Returns how many records it says that it left out. */
static guint
stop (Player *player)
{
  set_state_and_wait (player, GST_STATE_NULL);
  const guint n_left_out = records_left_out (player->bus);
  gst_bus_set_flushing (player->bus, TRUE);
  gst_object_unref (player->bus);
  gst_object_unref (player->pipeline);
  return n_left_out;
}

/* A single frame fits the queue, so it is the EOS that must wait. */
static void
test_file_loses_nothing (gconstpointer is_open)
{
  const guint n_frames = is_open ? 50 : 1;
  Fifo fifo = fifo_new (is_open != NULL);
  Player player;
  play_until_stalled (&player, &fifo, n_frames);
  start_reading (&fifo);
  gst_message_unref (gst_bus_timed_pop_filtered (player.bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS));
  g_assert_cmpuint (stop (&player), ==, 0);
  g_auto (GStrv) lines = fifo_finish (&fifo);
  g_assert_cmpuint (g_strv_length (lines), ==, n_frames);
  assert_frames_count_up (lines, n_frames);
}

static void
test_file_pauses_seeks_and_stops (gconstpointer is_open)
{
  Fifo fifo = fifo_new (is_open != NULL);
  Player player;
  play_until_stalled (&player, &fifo, 1000);
  set_state_and_wait (&player, GST_STATE_PAUSED);
  set_state_and_wait (&player, GST_STATE_PLAYING);
  assert_waits (&player);
  g_assert_true (
      gst_element_seek_simple (player.pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  assert_waits (&player);
  const guint n_left_out = stop (&player);
  g_auto (GStrv) lines = fifo_finish (&fifo);
  g_assert_cmpuint (n_left_out, >, 0);
  /* The seek and the stop may each turn a frame away at the log's pad. */
  g_assert_cmpuint (g_strv_length (lines) + n_left_out, <=, (guint) player.n_frames);
  g_assert_cmpuint (g_strv_length (lines) + n_left_out + 2, >=, (guint) player.n_frames);
}

static void
add_for_each_fifo (const char *name, GTestDataFunc test)
{
  g_autofree char *opened = g_strconcat ("/opened/", name, NULL);
  g_autofree char *unopened = g_strconcat ("/unopened/", name, NULL);
  g_test_add_data_func (opened, "", test);
  g_test_add_data_func (unopened, NULL, test);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_fifo ("live-and-never-read", test_live_and_never_read);
  add_for_each_fifo ("live-and-read-late", test_live_and_read_late);
  add_for_each_fifo ("file-loses-nothing", test_file_loses_nothing);
  add_for_each_fifo ("file-pauses-seeks-and-stops", test_file_pauses_seeks_and_stops);
  return rig_run ();
}

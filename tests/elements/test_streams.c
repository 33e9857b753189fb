/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams have names, and elements that serve several keep their state apart. */

#include "logs.h"
#include "rig.h"

#define N_FRAMES 12
#define FRAME_TIME (GST_SECOND / 25)

static void
assert_stream_is (Rig *rig, const char *name)
{
  rig_set_caps (rig, "GRAY8 8x8");
  g_autoptr (GstBuffer) buffer = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 0));
  assert_text (meta_of (buffer), "stream", name);
  guint seen = 0;
  for (GstStructure *message; (message = rig_message (rig)); gst_structure_free (message)) {
    assert_text (message, "stream", name);
    seen |= gst_structure_has_name (message, "histogram") ? 1 : 2;
  }
  for (GstEvent *event; (event = gst_harness_try_pull_event (rig->harness));
       gst_event_unref (event)) {
    if (gst_event_has_name (event, "histogram-alarm")) {
      assert_text (gst_event_get_structure (event), "stream", name);
      seen |= 4;
    }
  }
  g_assert_cmpuint (seen, ==, 7);
}

static void
test_name_is_read_at_the_start (void)
{
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram name=porch ! histogramalarm alarms=<[black,hold=0]>", NULL);
  assert_stream_is (rig, "porch");
  rig_set (rig, "stream-name", "yard");
  g_autoptr (GstStructure) unchanged = rig_measure (rig, rig_frame (rig, 0));
  assert_text (unchanged, "stream", "porch");

  rig_restart (rig);
  g_autoptr (GstStructure) end = rig_message (rig);
  assert_text (end, "state", "end");
  assert_text (end, "stream", "porch");
  assert_stream_is (rig, "yard");
}

static void
add_ghost_pad (GstElement *bin, const char *child_name, const char *pad_name)
{
  g_autoptr (GstElement) child = gst_bin_get_by_name (GST_BIN (bin), child_name);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (child, pad_name);
  gst_element_add_pad (bin, gst_ghost_pad_new (child_name, pad));
}

/* Stream a is black for frames 2 to 7. Stream b stands still from frame 4, and its clock is ahead.
 */
static GstBuffer *
frame_of (guint stream, guint frame, gsize size)
{
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, size, NULL);
  const guint shown = stream == 0 ? frame : MIN (frame, 4);
  const guint8 byte = stream == 0 && frame >= 2 && frame < 8 ? 0 : 80 + shown % 2 * 80;
  gst_buffer_memset (buffer, 0, byte, size);
  GST_BUFFER_PTS (buffer) = frame * FRAME_TIME + 7 * GST_SECOND * stream;
  GST_BUFFER_DURATION (buffer) = FRAME_TIME;
  return buffer;
}

/* Plays the @streams, a bit for each, by turns through one funnel. */
static GStrv
log_of_streams (
    guint streams, const char *caps_of_b, const char *settings_of_b, const char *log_settings)
{
  g_autofree char
      *path = log_path_new (),
      *description = g_strdup_printf (
          "funnel name=both ! histogramalarm alarms=<[black,hold=0.1],[freeze,hold=0.1]> ! "
          "histogramlog name=out location=%s %s "
          "cudahistogram name=a backend=%s post-messages=false bins=4 ! both. "
          "cudahistogram name=b backend=%s post-messages=false bins=4 %s ! both.",
          path, log_settings, current_backend (), current_backend (), settings_of_b);
  g_autoptr (GstElement) bin =
      gst_object_ref_sink (gst_parse_bin_from_description (description, FALSE, NULL));
  add_ghost_pad (bin, "a", "sink");
  add_ghost_pad (bin, "b", "sink");
  add_ghost_pad (bin, "out", "src");
  GstHarness *inputs[2];
  inputs[0] = gst_harness_new_with_element (bin, "a", "out");
  inputs[1] = gst_harness_new_with_element (bin, "b", NULL);
  /* Live frames have a wall time, which differs from run to run. */
  for (int i = 0; i < 2; i++)
    gst_harness_set_live (inputs[i], FALSE);
  gst_harness_set_src_caps_str (
      inputs[0], "video/x-raw,format=GRAY8,width=16,height=8,framerate=25/1");
  g_autofree char *caps = g_strconcat ("video/x-raw,framerate=25/1,", caps_of_b, NULL);
  gst_harness_set_src_caps_str (inputs[1], caps);

  for (guint i = 0; i < 2 * N_FRAMES; i++) {
    if (streams >> i % 2 & 1)
      g_assert_cmpint (
          gst_harness_push (inputs[i % 2], frame_of (i % 2, i / 2, 1024)), ==, GST_FLOW_OK);
  }
  for (int i = 0; i < 2; i++)
    gst_harness_push_event (inputs[i], gst_event_new_eos ());
  gst_harness_teardown (inputs[1]);
  gst_harness_teardown (inputs[0]);
  return log_take_lines (path);
}

/* Such as "black start 2, summary 12, ". */
static char *
events_in (GStrv lines)
{
  GString *events = g_string_new (NULL);
  for (; *lines; lines++) {
    if (json_has_text (*lines, "type", "alarm"))
      g_string_append_printf (events, "%s %s %g, ",
          json_has_text (*lines, "alarm", "black") ? "black" : "freeze",
          json_has_text (*lines, "state", "start") ? "start" : "end",
          json_number (*lines, "frame"));
    if (json_has_text (*lines, "type", "summary"))
      g_string_append_printf (events, "summary %g, ", json_number (*lines, "frames"));
  }
  return g_string_free (events, FALSE);
}

static void
check_kept_apart (const char *caps_of_b, const char *settings_of_b, const char *log_settings)
{
  static const char *const names[] = { "a", "b" },
                           *const events[] = { "black start 2, black end 8, summary 12, ",
                             "freeze start 5, freeze end 12, summary 12, " };
  g_auto (GStrv) together = log_of_streams (3, caps_of_b, settings_of_b, log_settings);
  guint n_lines = 0;
  for (guint stream = 0; stream < 2; stream++) {
    g_auto (GStrv) alone = log_of_streams (1 << stream, caps_of_b, settings_of_b, log_settings);
    g_autofree char *found = events_in (alone);
    g_assert_cmpstr (found, ==, events[stream]);
    GStrv next = alone;
    for (GStrv line = together; *line; line++) {
      if (json_has_text (*line, "stream", names[stream])) {
        g_assert_cmpstr (*line, ==, *next);
        next++;
      }
    }
    g_assert_null (*next);
    n_lines += g_strv_length (alone);
  }
  g_assert_cmpuint (g_strv_length (together), ==, n_lines);
}

static void
test_alike_streams_through_a_funnel (void)
{
  check_kept_apart ("format=GRAY8,width=16,height=8", "", "summary=true");
  check_kept_apart ("format=GRAY8,width=16,height=8", "", "summary=true interval=200000000");
}

static void
test_unlike_streams_through_a_funnel (void)
{
  check_kept_apart (
      "format=P010_10LE,width=24,height=12", "grid-rows=2", "summary=true interval=200000000");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("name-is-read-at-the-start", test_name_is_read_at_the_start);
  add_for_each_backend ("alike-streams-through-a-funnel", test_alike_streams_through_a_funnel);
  add_for_each_backend ("unlike-streams-through-a-funnel", test_unlike_streams_through_a_funnel);
  return rig_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The alarm, the log and the scope, where they need an application to drive them. */

#include <glib/gstdio.h>

#include "rig.h"

static void
expect_alarm (Rig *rig, const char *alarm, const char *state, guint frame)
{
  g_autoptr (GstStructure) message = rig_message (rig);
  g_assert_true (message && gst_structure_has_name (message, "histogram-alarm"));
  assert_text (message, "alarm", alarm);
  assert_text (message, "state", state);
  assert_number (message, "frame", frame);
  assert_number (message, "timestamp", frame * 4e7);

  gboolean went_downstream = FALSE;
  for (GstEvent *event; !went_downstream && (event = gst_harness_try_pull_event (rig->harness));
       gst_event_unref (event))
    went_downstream = GST_EVENT_IS_SERIALIZED (event) &&
        gst_event_has_name (event, "histogram-alarm") &&
        gst_structure_is_equal (gst_event_get_structure (event), message);
  g_assert_true (went_downstream);
}

static void
test_open_alarms_end (void)
{
  g_autoptr (Rig) rig = rig_new (
      "cudahistogram post-messages=false ! histogramalarm alarms=<[black,hold=0.08]>", "GRAY8 8x8");
  for (guint first = 0; first <= 2; first += 2) {
    rig_push (rig, rig_frame (rig, 0));
    assert_no_message (rig);
    rig_push (rig, rig_frame (rig, 0));
    expect_alarm (rig, "black", "start", first);
    if (first == 0)
      rig_flush (rig);
    else
      gst_harness_push_event (rig->harness, gst_event_new_eos ());
    expect_alarm (rig, "black", "end", first + 2);
  }
}

static void
test_rules_change_while_playing (void)
{
  g_autoptr (Rig) rig = rig_new (
      "cudahistogram post-messages=false ! histogramalarm name=a alarms=<[overexposed,hold=0]>",
      "GRAY8 8x8");
  g_autoptr (GstElement) alarm = gst_bin_get_by_name (GST_BIN (rig->harness->element), "a");
  rig->element = alarm;
  rig_push (rig, rig_frame (rig, 255));
  expect_alarm (rig, "overexposed", "start", 0);

  /* The new rule needs a channel that has not been counted so far. */
  rig_set (rig, "alarms", "<[freeze,hold=0],[overexposed,hold=0]>");
  rig_push (rig, rig_frame (rig, 255));
  assert_no_message (rig);
  rig_push (rig, rig_frame (rig, 255));
  expect_alarm (rig, "freeze", "start", 2);

  rig_set (rig, "alarms", "<[black,region=nowhere]>");
  rig_push (rig, rig_frame (rig, 255));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "keeping the last good settings");
  rig_push (rig, rig_frame (rig, 0));
  expect_alarm (rig, "freeze", "end", 4);
  expect_alarm (rig, "overexposed", "end", 4);
  rig_push (rig, rig_frame (rig, 100));
  rig_push (rig, rig_frame (rig, 100));
  expect_alarm (rig, "freeze", "start", 6);

  rig_set (rig, "alarms", "<[cut]>");
  rig_push (rig, rig_frame (rig, 100));
  expect_alarm (rig, "freeze", "end", 7);
}

static void
test_watched_region_goes_and_returns (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram post-messages=false regions=<[all],[face]> ! "
                                 "histogramalarm alarms=<[black,region=face,hold=0]>",
      "GRAY8 8x8");
  rig_push (rig, rig_frame (rig, 0));
  expect_alarm (rig, "black", "start", 0);

  rig_set (rig, "regions", "<[all]>");
  rig_push (rig, rig_frame (rig, 0));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "no region \"face\"");
  expect_alarm (rig, "black", "end", 1);
  rig_set (rig, "bins", "4");
  rig_push (rig, rig_frame (rig, 0));
  assert_no_message (rig);

  rig_set (rig, "regions", "<[face]>");
  rig_push (rig, rig_frame (rig, 0));
  expect_alarm (rig, "black", "start", 3);
}

static void
test_watched_colour_goes_and_returns (void)
{
  /* With every byte at 200, YUV is far from grey. */
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram post-messages=false ! histogramalarm alarms=<[color-cast,hold=0]>",
          "Y444 8x8");
  rig_push (rig, rig_frame (rig, 200));
  expect_alarm (rig, "color-cast", "start", 0);

  rig_set_caps (rig, "GRAY8 8x8");
  rig_push (rig, rig_frame (rig, 200));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "GRAY8 video has no colour");
  expect_alarm (rig, "color-cast", "end", 1);

  rig_set_caps (rig, "Y444 8x8");
  rig_push (rig, rig_frame (rig, 200));
  expect_alarm (rig, "color-cast", "start", 2);
}

static void
test_bad_scope_change_with_new_caps (void)
{
  g_autoptr (Rig) rig = rig_new ("histogramscope mode=waveform display=scope", "GRAY8 64x64");
  rig_push (rig, rig_frame (rig, 0));
  rig_set (rig, "mode", "vectorscope");
  rig_set_caps (rig, "GRAY16_LE 64x64");
  g_autoptr (GstBuffer) drawn = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 128));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "keeping the last good settings");

  g_autoptr (Rig) fresh = rig_new ("histogramscope mode=waveform display=scope", "GRAY16_LE 64x64");
  g_autoptr (GstBuffer) usual = gst_harness_push_and_pull (fresh->harness, rig_frame (fresh, 128));
  g_autofree guint8 *expected = g_malloc (rig->info.size);
  gst_buffer_extract (usual, 0, expected, rig->info.size);
  g_assert_cmpint (gst_buffer_memcmp (drawn, 0, expected, rig->info.size), ==, 0);
}

/* The rig is freed without an EOS, as a live pipeline would be. */
static char *
log_with_label (const char *settings, const char *label)
{
  g_autofree char *path = NULL, *text = NULL;
  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_autofree char *description = g_strdup_printf (
      "cudahistogram roi-meta=true post-messages=false ! histogramlog location=%s %s", path,
      settings);
  Rig *rig = rig_new (description, "GRAY8 8x8");
  GstBuffer *buffer = rig_frame (rig, 0);
  gst_buffer_add_video_region_of_interest_meta (buffer, label, 0, 0, 2, 2)->id = -3;
  rig_push (rig, buffer);
  rig_free (rig);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_unlink (path);
  return g_steal_pointer (&text);
}

static void
test_labels_stay_text (void)
{
  static const char *const cases[][3] = {
    { "a \"b\", c", "\"a \\\"b\\\", c\"", ",\"a \"\"b\"\", c\"," },
    { "one\ntwo\\n\r", "\"one\\u000atwo\\\\n\\u000d\"", ",one\\ntwo\\\\n\\r," },
    { "caf\xe9 \xc3\xa9", "\"caf\xef\xbf\xbd \xc3\xa9\"", ",caf\xef\xbf\xbd \xc3\xa9," },
    { "=1+1", "\"=1+1\"", ",-3,'=1+1," },
    { " @SUM(A1,A2)", "\" @SUM(A1,A2)\"", ",\"' @SUM(A1,A2)\"," },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *json = log_with_label ("", cases[i][0]),
                    *csv = log_with_label ("format=csv", cases[i][0]);
    g_assert_nonnull (strstr (json, cases[i][1]));
    g_assert_nonnull (strstr (csv, cases[i][2]));
    g_assert_cmpstr (strchr (json, '\n'), ==, "\n");
  }
}

static void
test_sums_are_written_without_an_eos (void)
{
  g_autofree char *text = log_with_label ("interval=9000000000 summary=true", "dog");
  g_assert_true (g_str_has_prefix (text, "{\"type\": \"histogram\""));
  g_assert_true (g_str_has_prefix (strchr (text, '\n'), "\n{\"type\": \"summary\""));
  g_assert_null (strstr (text, "dog"));
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("open-alarms-end", test_open_alarms_end);
  add_for_each_backend ("rules-change-while-playing", test_rules_change_while_playing);
  g_test_add_func ("/watched-region-goes-and-returns", test_watched_region_goes_and_returns);
  g_test_add_func ("/watched-colour-goes-and-returns", test_watched_colour_goes_and_returns);
  g_test_add_func ("/bad-scope-change-with-new-caps", test_bad_scope_change_with_new_caps);
  g_test_add_func ("/labels-stay-text", test_labels_stay_text);
  g_test_add_func ("/sums-are-written-without-an-eos", test_sums_are_written_without_an_eos);
  return rig_run ();
}

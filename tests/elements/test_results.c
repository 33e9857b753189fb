/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Messages, the meta, intervals, and what the stream does to them. */

#include "rig.h"

static void
test_message_fields (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram percentiles=\"<50,99.9>\"", "GRAY8 4x2");
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = 5 * GST_SECOND;
  segment.base = 7 * GST_SECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  gst_structure_free (rig_measure (rig, rig_frame (rig, 0)));
  GstBuffer *buffer = rig_frame (rig, 10);
  gst_buffer_memset (buffer, 4, 20, 4);
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);

  static const char *const first_fields[] = { "timestamp", "stream-time", "running-time",
    "duration", "frame", "frames" };
  static const gdouble first_values[] = { 4e7, 504e7, 704e7, 4e7, 1, 1 };
  g_assert_cmpstr (gst_structure_get_name (fields), ==, "histogram");
  for (guint i = 0; i < G_N_ELEMENTS (first_fields); i++) {
    g_assert_cmpstr (gst_structure_nth_field_name (fields, i), ==, first_fields[i]);
    assert_number (fields, first_fields[i], first_values[i]);
  }
  assert_text (fields, "format", "GRAY8");
  assert_text (fields, "backend", current_backend ());
  assert_text (fields, "region-name", "frame");
  assert_number (fields, "y-min", 10);
  assert_number (fields, "y-max", 20);
  assert_number (fields, "y-mean", 15);
  assert_number (fields, "y-stddev", 5);
  assert_number (fields, "y-entropy", 1);
  assert_number (fields, "y-p50", 10);
  assert_number (fields, "y-p99.9", 20);
  g_assert_cmpuint (
      gst_value_array_get_size (gst_structure_get_value (fields, "y-counts")), ==, 256);
  g_assert_cmpuint (count_of (fields, "y-counts", 20), ==, 4);

  gint active;
  g_object_get (rig->element, "active-backend", &active, NULL);
  g_assert_cmpint (active, ==, g_str_equal (current_backend (), "cuda") ? 1 : 2);
}

static void
test_message_and_meta_agree (void)
{
  static const char *const styles[] = { "array", "packed", "none" };
  const GType types[] = { GST_TYPE_ARRAY, G_TYPE_BYTES, G_TYPE_INVALID };
  g_autoptr (Rig) rig = rig_new ("cudahistogram", "GRAY8 8x8");
  for (int i = 0; i < 3; i++) {
    rig_set (rig, "message-counts", styles[i]);
    g_autoptr (GstBuffer) buffer = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 33));
    g_autoptr (GstStructure) message = rig_message (rig);
    g_autoptr (GstStructure) meta = gst_structure_copy (meta_of (buffer));
    g_assert_cmpuint (gst_structure_get_field_type (message, "y-counts"), ==, types[i]);
    g_assert_cmpuint (gst_structure_get_field_type (meta, "y-counts"), ==, G_TYPE_BYTES);
    g_assert_cmpuint (count_of (meta, "y-counts", 33), ==, 64);
    gst_structure_remove_field (message, "y-counts");
    gst_structure_remove_field (meta, "y-counts");
    gst_structure_set_name (meta, "histogram");
    g_assert_true (gst_structure_is_equal (message, meta));
  }

  g_object_set (rig->element, "post-messages", FALSE, "attach-meta", FALSE, NULL);
  g_autoptr (GstBuffer) bare = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 33));
  g_assert_null (meta_of (bare));
  assert_no_message (rig);
}

static void
test_metas_survive_conversion (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram bins=1 ! cudahistogram bins=2 ! videoconvert ! "
                                 "videoscale ! capsfilter caps=video/x-raw,format=RGB,width=8",
      "GRAY8 16x16");
  g_autoptr (GstBuffer) buffer = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 200));
  const GType api = gst_meta_get_info ("GstHistogramMeta")->api;
  g_assert_cmpuint (gst_buffer_get_n_meta (buffer, api), ==, 2);
  g_assert_cmpstrv (gst_meta_api_type_get_tags (api), ((const char *[]){ "video", NULL }));
  g_assert_cmpuint (count_of (meta_of (buffer), "y-counts", 1), ==, 256);
}

static void
expect_sum (Rig *rig, guint first, guint frames, gdouble mean)
{
  g_autoptr (GstStructure) fields = rig_message (rig);
  g_assert_nonnull (fields);
  assert_number (fields, "frame", first);
  assert_number (fields, "frames", frames);
  assert_number (fields, "timestamp", first * 4e7);
  assert_number (fields, "duration", frames * 4e7);
  assert_number (fields, "y-mean", mean);
  assert_number (fields, "n-regions", 1);
  assert_no_message (rig);
}

static void
push_numbered (Rig *rig, guint n)
{
  for (guint i = 0; i < n; i++) {
    GstBuffer *buffer = rig_frame (rig, (guint8) rig->n_pushed);
    gst_buffer_add_video_region_of_interest_meta (buffer, "left-out-of-sums", 0, 0, 2, 2);
    g_autoptr (GstBuffer) out = gst_harness_push_and_pull (rig->harness, buffer);
    assert_number (meta_of (out), "y-mean", (gdouble) rig->n_pushed - 1);
  }
}

static void
test_intervals (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram interval=200000000 roi-meta=true", "GRAY8 8x8");
  push_numbered (rig, 5);
  expect_sum (rig, 0, 5, 2);
  push_numbered (rig, 2);
  rig_set_caps (rig, "GRAY8 16x16");
  expect_sum (rig, 5, 2, 5.5);
  push_numbered (rig, 1);
  rig_set (rig, "bins", "4");
  push_numbered (rig, 3);
  expect_sum (rig, 7, 1, 7);
  rig_flush (rig);
  expect_sum (rig, 8, 3, 9);
  push_numbered (rig, 2);
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  expect_sum (rig, 11, 2, 11.5);
}

static void
test_buffers_without_times (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram interval=120000000", "GRAY8 8x8");
  for (int i = 0; i < 3; i++) {
    assert_no_message (rig);
    GstBuffer *buffer = rig_frame (rig, 1);
    GST_BUFFER_PTS (buffer) = GST_BUFFER_DURATION (buffer) = GST_CLOCK_TIME_NONE;
    rig_push (rig, buffer);
  }
  g_autoptr (GstStructure) fields = rig_message (rig);
  assert_number (fields, "frames", 3);
  assert_number (fields, "timestamp", (gdouble) GST_CLOCK_TIME_NONE);
}

static void
test_reverse_playback (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram interval=200000000", "GRAY8 8x8");
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.rate = -1;
  segment.stop = 400 * GST_MSECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  for (int frame = 9; frame >= 0; frame--) {
    rig->n_pushed = (guint64) frame;
    rig_push (rig, rig_frame (rig, (guint8) frame));
    if (frame % 5)
      continue;
    g_autoptr (GstStructure) fields = rig_message (rig);
    assert_number (fields, "timestamp", frame * 4e7);
    assert_number (fields, "duration", 2e8);
    assert_number (fields, "y-mean", frame + 2);
  }
}

static void
test_frame_step_and_gaps (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram frame-step=3", "GRAY8 8x8");
  GstBuffer *gap = gst_buffer_new ();
  GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
  rig_push (rig, gap);
  for (guint i = 1; i < 9; i++) {
    g_autoptr (GstBuffer) buffer = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 1));
    g_autoptr (GstStructure) fields = rig_message (rig);
    g_assert_cmpint (fields != NULL, ==, i % 3 == 1);
    g_assert_cmpint (meta_of (buffer) != NULL, ==, i % 3 == 1);
    if (fields)
      assert_number (fields, "frame", i);
  }
}

static void
expect_difference (Rig *rig, guint8 byte, guint samples)
{
  g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, byte));
  assert_number (fields, "diff-samples", samples);
  g_assert_cmpuint (count_of (fields, "diff-counts", 10), ==, samples);
}

static void
test_differences_restart (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram channels=diff", "NV12 8x8");
  expect_difference (rig, 50, 0);
  expect_difference (rig, 40, 64);
  rig_set (rig, "regions", "<[half,width=4]>");
  expect_difference (rig, 30, 32);
  rig_flush (rig);
  expect_difference (rig, 20, 0);
  rig_set_caps (rig, "NV12 8x8,colorimetry=bt2020");
  expect_difference (rig, 10, 0);
  expect_difference (rig, 20, 32);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("message-fields", test_message_fields);
  add_for_each_backend ("message-and-meta-agree", test_message_and_meta_agree);
  add_for_each_backend ("metas-survive-conversion", test_metas_survive_conversion);
  add_for_each_backend ("intervals", test_intervals);
  add_for_each_backend ("buffers-without-times", test_buffers_without_times);
  add_for_each_backend ("reverse-playback", test_reverse_playback);
  add_for_each_backend ("frame-step-and-gaps", test_frame_step_and_gaps);
  add_for_each_backend ("differences-restart", test_differences_restart);
  return rig_run ();
}

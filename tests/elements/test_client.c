/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The library of typed accessors. */

#include <gst/histogram/histogram.h>
#include <math.h>

#include "rig.h"

static void
check_channels (GstHistogramRegion *region)
{
  g_autolist (GstHistogramChannel) channels = gst_histogram_region_list_channels (region);
  g_assert_cmpuint (g_list_length (channels), ==, 2);
  g_assert_cmpstr (gst_histogram_channel_get_name (channels->next->data), ==, "diff");
  g_assert_true (isnan (gst_histogram_channel_get_mean (channels->next->data)));
  g_assert_null (gst_histogram_region_get_channel (region, "u"));

  g_autoptr (GstHistogramChannel) luma = gst_histogram_region_get_channel (region, "y");
  g_autoptr (GBytes) counts = gst_histogram_channel_get_counts (luma);
  const guint64 expected[] = { GUINT64_TO_LE (3), GUINT64_TO_LE (3) };
  g_assert_cmpmem (
      g_bytes_get_data (counts, NULL), g_bytes_get_size (counts), expected, sizeof expected);
  g_assert_cmpuint (gst_histogram_channel_get_samples (luma), ==, 6);
  g_assert_cmpfloat (gst_histogram_channel_get_min (luma), ==, 55);
  g_assert_cmpfloat (gst_histogram_channel_get_max (luma), ==, 255);
  g_assert_cmpfloat (gst_histogram_channel_get_mean (luma), ==, 155);
  g_assert_cmpfloat (gst_histogram_channel_get_stddev (luma), ==, 100);
  g_assert_cmpfloat (gst_histogram_channel_get_number (luma, "p50"), ==, 55);
}

static void
check_report (GstHistogramReport *report)
{
  g_assert_cmpuint (gst_histogram_report_get_frame (report), ==, 0);
  g_assert_cmpuint (gst_histogram_report_get_frames (report), ==, 1);
  g_assert_cmpuint (gst_histogram_report_get_timestamp (report), ==, GST_SECOND);
  g_assert_cmpuint (gst_histogram_report_get_duration (report), ==, GST_SECOND / 25);
  g_assert_cmpstr (gst_histogram_report_get_backend (report), ==, "cpu");
  g_assert_cmpuint (gst_histogram_report_get_n_regions (report), ==, 2);
  g_assert_null (gst_histogram_report_get_region (report, 2));

  g_autoptr (GstHistogramRegion) frame = gst_histogram_report_get_region (report, 0),
                                 dog = gst_histogram_report_get_region (report, 1);
  guint rect[4];
  gint id;
  const char *label;
  g_assert_cmpstr (gst_histogram_region_get_name (frame), ==, "frame");
  g_assert_false (gst_histogram_region_get_detection (frame, &id, &label));
  g_assert_true (gst_histogram_region_get_detection (dog, &id, &label));
  g_assert_cmpint (id, ==, 7);
  g_assert_cmpstr (label, ==, "dog");
  gst_histogram_region_get_rectangle (dog, &rect[0], &rect[1], &rect[2], &rect[3]);
  g_assert_cmpmem (rect, sizeof rect, ((guint[]){ 4, 1, 3, 2 }), sizeof rect);
  g_assert_cmpfloat (gst_histogram_region_get_number (dog, "exposure-highlights-clipped"), ==, 0.5);
  g_assert_true (isnan (gst_histogram_region_get_number (dog, "light-max-nits")));
  check_channels (dog);
  g_object_unref (report);
}

static void
test_message_and_meta (void)
{
  g_autoptr (Rig) rig = rig_new (
      "cudahistogram channels=y,diff bins=2 roi-meta=true message-counts=none", "GRAY8 8x4");
  rig->n_pushed = 25;
  GstBuffer *buffer = rig_frame (rig, 55);
  gst_buffer_memset (buffer, 16, 255, 16);
  gst_buffer_add_video_region_of_interest_meta (buffer, "dog", 4, 1, 3, 2)->id = 7;
  g_assert_null (gst_histogram_report_from_buffer (buffer));
  g_autoptr (GstBuffer) measured = gst_harness_push_and_pull (rig->harness, buffer);
  g_autoptr (GstMessage) other = gst_bus_pop (rig->bus),
                         message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
  g_assert_null (gst_histogram_report_from_message (other));
  check_report (gst_histogram_report_from_message (message));
  check_report (gst_histogram_report_from_buffer (measured));
}

static GstHistogramRegion *
first_region (const char *description, const char *caps, GstStructure **fields)
{
  g_autoptr (Rig) rig = rig_new (description, caps);
  g_autoptr (GstBuffer) measured = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 100));
  g_autoptr (GstHistogramReport) report = gst_histogram_report_from_buffer (measured);
  if (fields)
    *fields = region_of (meta_of (measured), 0);
  return gst_histogram_report_get_region (report, 0);
}

static void
test_misspelt_fields (void)
{
  static const char *const cases[][2] = {
    { "y-maen", "There is no field \"y-maen\"*" },
    { "y_mean", "There is no field \"y_mean\"*" },
    { "y-p95", "There is no field \"y-p95\"*" },
    { "u-mean", "There is no field \"u-mean\"*" },
    { "light-max-nit", "There is no field \"light-max-nit\"*" },
    { "y-counts", "The field \"y-counts\" is not a number" },
    { "region-name", "The field \"region-name\" is not a number" },
  };
  g_autoptr (GstHistogramRegion) region = first_region ("cudahistogram", "GRAY8 8x4", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_test_expect_message ("GstHistogram", G_LOG_LEVEL_WARNING, cases[i][1]);
    g_assert_true (isnan (gst_histogram_region_get_number (region, cases[i][0])));
    g_test_assert_expected_messages ();
  }
  g_autoptr (GstHistogramChannel) luma = gst_histogram_region_get_channel (region, "y");
  g_test_expect_message ("GstHistogram", G_LOG_LEVEL_WARNING, "*\"y-entrpy\"*");
  g_assert_true (isnan (gst_histogram_channel_get_number (luma, "entrpy")));
  g_test_assert_expected_messages ();
  g_assert_cmpfloat (gst_histogram_channel_get_number (luma, "Mean"), ==, 100);
}

/* Any warning would end the test. */
static void
test_nulls_are_silent (void)
{
  g_autoptr (GstStructure) richest = NULL;
  g_object_unref (first_region (
      "cudahistogram channels=y,r,g,b,maxrgb", "I420 8x4,colorimetry=bt2100-pq", &richest));
  g_assert_true (gst_structure_has_field (richest, "light-max-nits"));
  g_autoptr (GstHistogramRegion) first_difference =
      first_region ("cudahistogram channels=diff", "GRAY8 8x4", NULL);
  for (gint i = 0; i < gst_structure_n_fields (richest); i++) {
    const char *name = gst_structure_nth_field_name (richest, (guint) i);
    if (!g_regex_match_simple ("^(y|r|g|b|maxrgb|region)-", name, 0, 0))
      g_assert_true (isnan (gst_histogram_region_get_number (first_difference, name)));
  }
  for (int round = 0; round < 2; round++)
    g_assert_true (isnan (gst_histogram_region_get_number (first_difference, "diff-p99")));
}

/* White has no saturation, so all of it is in the cell of the last value. */
static void
check_joint_channel (GstHistogramReport *report)
{
  g_autoptr (GstHistogramRegion) dog = gst_histogram_report_get_region (report, 1);
  g_autoptr (GstHistogramChannel) joint = gst_histogram_region_get_channel (dog, "hsv-v+hsv-s"),
                                  red = gst_histogram_region_get_channel (dog, "r");
  guint n_axes;
  g_autofree guint *of_joint = gst_histogram_channel_get_axis_bins (joint, &n_axes);
  g_assert_cmpmem (of_joint, n_axes * sizeof (guint), ((guint[]){ 2, 3 }), 2 * sizeof (guint));
  g_autofree guint *of_red = gst_histogram_channel_get_axis_bins (red, &n_axes);
  g_assert_cmpmem (of_red, n_axes * sizeof (guint), ((guint[]){ 2 }), sizeof (guint));
  g_assert_cmpuint (gst_histogram_channel_get_samples (joint), ==, 6);

  const guint64 cells[2][6] = { { [3] = GUINT64_TO_LE (32) }, { [3] = GUINT64_TO_LE (6) } };
  g_autoptr (GBytes) column = gst_histogram_report_get_column (report, "hsv-v+hsv-s-counts"),
                     bins = gst_histogram_report_get_column (report, "hsv-v+hsv-s-axis-bins"),
                     of_frame = g_bytes_new_from_bytes (column, 0, sizeof *cells),
                     of_dog = gst_histogram_channel_get_counts (joint);
  g_assert_cmpmem (g_bytes_get_data (column, NULL), g_bytes_get_size (column), cells, sizeof cells);
  g_assert_cmpmem (g_bytes_get_data (bins, NULL), g_bytes_get_size (bins),
      ((gdouble[]){ 2, 3, 2, 3 }), 4 * sizeof (gdouble));
  const GstHistogramComparison how = GST_HISTOGRAM_COMPARISON_INTERSECTION;
  g_assert_cmpfloat (gst_histogram_compare (of_frame, of_dog, how, FALSE), ==, 6);
  g_assert_cmpfloat (gst_histogram_compare (of_frame, of_dog, how, TRUE), ==, 1);
  g_test_expect_message ("GstHistogram", G_LOG_LEVEL_WARNING, "Histograms of 96 and 48 bytes*");
  g_assert_true (isnan (gst_histogram_compare (column, of_dog, how, TRUE)));
  g_test_assert_expected_messages ();
  g_object_unref (report);
}

static void
test_joint_channels (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram channels=hsv-v+hsv-s,r roi-meta=true bins=2 "
                                 "channel-bins=\"<[hsv-s,bins=3]>\"",
      "RGB 8x4");
  GstBuffer *buffer = rig_frame (rig, 255);
  gst_buffer_add_video_region_of_interest_meta (buffer, "dog", 4, 1, 3, 2);
  g_autoptr (GstBuffer) measured = gst_harness_push_and_pull (rig->harness, buffer);
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
  check_joint_channel (gst_histogram_report_from_message (message));
  check_joint_channel (gst_histogram_report_from_buffer (measured));

  /* GStreamer's own text has room for the + in a name. */
  g_autoptr (GstStructure) fields = gst_structure_copy (gst_message_get_structure (message));
  gst_structure_remove_field (fields, "result");
  g_autofree char *text = gst_structure_to_string (fields);
  g_autoptr (GstStructure) parsed = gst_structure_from_string (text, NULL);
  g_assert_cmpuint (count_of (parsed, "hsv-v+hsv-s-counts", 3), ==, 32);
}

static void
test_numbers_of_the_frame (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram metering=spot channels=y,diff", "GRAY8 10x10");
  g_autoptr (GstBuffer) measured = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 0));
  g_autoptr (GstHistogramReport) report = gst_histogram_report_from_buffer (measured);
  g_assert_cmpfloat (gst_histogram_report_get_number (report, "Metered-Level"), ==, 0);
  g_assert_cmpfloat (gst_histogram_report_get_number (report, "y-samples"), ==, 100);
  g_assert_true (isnan (gst_histogram_report_get_number (report, "metered-ev-error")));
  g_assert_true (isnan (gst_histogram_report_get_number (report, "diff-mean")));
  g_test_expect_message ("GstHistogram", G_LOG_LEVEL_WARNING, "There is no field \"metered\"*");
  g_assert_true (isnan (gst_histogram_report_get_number (report, "metered")));
  g_test_assert_expected_messages ();
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_func ("/client/message-and-meta", test_message_and_meta);
  g_test_add_func ("/client/misspelt-fields", test_misspelt_fields);
  g_test_add_func ("/client/nulls-are-silent", test_nulls_are_silent);
  add_for_each_backend ("joint-channels", test_joint_channels);
  g_test_add_func ("/client/numbers-of-the-frame", test_numbers_of_the_frame);
  return rig_run ();
}

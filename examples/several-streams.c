/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Several streams in one pipeline. Its elements share one CUDA context, and one bus serves all.
 *
 *   cc several-streams.c $(pkg-config --cflags --libs gstreamer-histogram-1.0) */

#include <gst/histogram/histogram.h>

int
main (int argc, char **argv)
{
  static const char *const patterns[] = { "black", "white", "red", "smpte" };
  gst_init (&argc, &argv);
  g_autoptr (GString) description = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    g_string_append_printf (description,
        "videotestsrc pattern=%s num-buffers=60 ! video/x-raw,format=NV12 ! "
        "cudahistogram stream-name=%s interval=1000000000 message-counts=none ! fakesink ",
        patterns[i], patterns[i]);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (description->str, &failure);
  if (failure) {
    g_printerr ("%s\n", failure->message);
    return 1;
  }
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  GstMessageType type = GST_MESSAGE_ELEMENT;
  while (type == GST_MESSAGE_ELEMENT) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
        GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    g_autoptr (GstHistogramReport) report = gst_histogram_report_from_message (message);
    type = GST_MESSAGE_TYPE (message);
    if (type == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, &failure, NULL);
    if (!report)
      continue;
    g_autoptr (GstHistogramRegion) frame = gst_histogram_report_get_region (report, 0);
    g_autoptr (GstHistogramChannel) luma = gst_histogram_region_get_channel (frame, "y");
    g_print ("%s: %" G_GUINT64_FORMAT " frames, mean luma %.1f, on %s\n",
        gst_histogram_report_get_stream (report), gst_histogram_report_get_frames (report),
        gst_histogram_channel_get_mean (luma), gst_histogram_report_get_backend (report));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (failure)
    g_printerr ("%s\n", failure->message);
  return failure != NULL;
}

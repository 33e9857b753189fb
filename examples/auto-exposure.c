/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An auto-exposure loop: each frame's centre-weighted error in stops corrects a simulated camera's
 * next exposure.
 *
 *   cc auto-exposure.c $(pkg-config --cflags --libs gstreamer-histogram-1.0) -lm */

#include <gst/histogram/histogram.h>
#include <math.h>

#define WIDTH 320
#define HEIGHT 240
/* Less than a whole correction each frame keeps a real camera from overshooting. */
#define DAMPING 0.6

/* A linear sensor that clips, looking at a scene with a range of five stops. */
static GstBuffer *
capture (double stops)
{
  guint8 *pixels = g_malloc ((gsize) WIDTH * HEIGHT);
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    pixels[i] = (guint8) fmin (255, exp2 (stops + 5.0 * (i % WIDTH) / WIDTH));
  return gst_buffer_new_wrapped (pixels, (gsize) WIDTH * HEIGHT);
}

/* NaN if the pipeline fails. */
static double
next_error (GstElement *pipeline)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR);
  g_autoptr (GstHistogramReport) report = gst_histogram_report_from_message (message);
  return report ? gst_histogram_report_get_number (report, "metered-ev-error") : NAN;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "appsrc name=camera caps=video/x-raw,format=GRAY8,width=320,height=240,framerate=30/1 ! "
      "cudahistogram colorimetry=0:0:1:0 " /* the sensor is linear */
      "metering=center ! fakesink",
      &failure);
  if (failure) {
    g_printerr ("%s\n", failure->message);
    return 1;
  }
  g_autoptr (GstElement) camera = gst_bin_get_by_name (GST_BIN (pipeline), "camera");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  double stops = 8, error = INFINITY;
  for (int frame = 0; frame < 30 && fabs (error) > 0.02; frame++) {
    g_autoptr (GstBuffer) buffer = capture (stops);
    GstFlowReturn flow;
    g_signal_emit_by_name (camera, "push-buffer", buffer, &flow);
    error = next_error (pipeline);
    g_print ("frame %d: exposure %+.2f, error %+.2f EV\n", frame, stops, error);
    stops -= DAMPING * error;
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return fabs (error) <= 0.02 ? 0 : 1;
}

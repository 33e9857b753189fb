/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the element on frames that come from system memory, beside a bare copy, and from NVDEC.
 *
 *   bench_element TASK...    from: host streams
 *
 * Each case prints one line of JSON. Times are median microseconds a frame. */

#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "frames.h"
#include "rig.h"

#define ELEMENT "cudahistogram message-counts=packed"
#define RING_LENGTH 8
#define N_STREAMS 16

/* Frames that take turns. */
typedef struct {
  BenchFrame *frame;
  char *caps;
  GstBuffer *buffers[RING_LENGTH];
  guint length;
  gdouble mean_luma;
} Ring;

static void
report (const char *name, gdouble value)
{
  g_print (", \"%s\": %.2f", name, value);
}

static Ring
ring_new (const char *task, const char *format, guint width, guint height, const char *content,
    guint length)
{
  Ring ring = { bench_frame_new (format, width, height, content, false),
    g_strdup_printf ("%s %ux%u", format, width, height), .length = length };
  for (guint i = 0; i < length; i++)
    ring.buffers[i] = gst_buffer_new_memdup (ring.frame->bytes, ring.frame->size);
  for (gsize i = 0; i < (gsize) width * height; i++)
    ring.mean_luma += ring.frame->samples[0][i];
  ring.mean_luma /= width * height;
  g_print ("{\"case\": \"%s:%ux%u:%s:%s\"", format, width, height, content, task);
  return ring;
}

static void
ring_finish (Ring *ring)
{
  for (guint i = 0; i < ring->length; i++)
    gst_buffer_unref (ring->buffers[i]);
  bench_frame_free (ring->frame);
  g_free (ring->caps);
  g_print ("}\n");
}

static gdouble
microseconds (void)
{
  return (gdouble) gst_util_get_timestamp () / GST_USECOND;
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const gdouble *) a > *(const gdouble *) b) -
      (*(const gdouble *) a < *(const gdouble *) b);
}

static gdouble
median (gdouble *times, guint n)
{
  qsort (times, n, sizeof *times, compare_times);
  return times[n / 2];
}

static gboolean
remove_meta (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if (gst_meta_info_is_custom ((*meta)->info))
    *meta = NULL;
  return TRUE;
}

static void
check_message (const Ring *ring, const GstStructure *fields)
{
  guint64 expected[256] = { 0 };
  bench_frame_count (ring->frame, 2,
      (CuhistRect){ 0, 0, ring->frame->frame.width, ring->frame->frame.height }, 256, expected);
  assert_near (fields, "y-mean", ring->mean_luma, 1e-6);
  for (guint i = 0; i < 256; i++)
    g_assert_cmpuint (count_of (fields, "v-counts", i), ==, expected[i]);
}

/* The time includes taking the message off the bus, and freeing it and the meta. */
static gdouble
time_element (Ring *ring, const char *description, guint frames)
{
  g_autoptr (Rig) rig = rig_new (description, ring->caps);
  g_autofree gdouble *times = g_new (gdouble, frames);
  for (guint i = 0; i < frames; i++) {
    GstBuffer **buffer = &ring->buffers[i % ring->length];
    const gdouble start = microseconds ();
    *buffer = gst_harness_push_and_pull (rig->harness, *buffer);
    gst_buffer_foreach_meta (*buffer, remove_meta, NULL);
    GstMessage *message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
    if (message && i + 1 == frames)
      check_message (ring, gst_message_get_structure (message));
    gst_clear_message (&message);
    times[i] = microseconds () - start;
  }
  return median (times, frames);
}

static gdouble
time_bare_copy (Ring *ring)
{
  gdouble times[101];
  void *device = device_new (ring->frame->size, 0);
  for (guint i = 0; i < G_N_ELEMENTS (times); i++) {
    GstMapInfo map;
    gst_buffer_map (ring->buffers[i % ring->length], &map, GST_MAP_READ);
    const gdouble start = microseconds ();
    device_write (device, map.data, map.size);
    times[i] = microseconds () - start;
    gst_buffer_unmap (ring->buffers[i % ring->length], &map);
  }
  device_free (device);
  return median (times, G_N_ELEMENTS (times));
}

static void
bench_host (void)
{
  Ring ring = ring_new ("host", "NV12", 3840, 2160, "footage", RING_LENGTH);
  device_open ();
  report ("copy-pageable", time_bare_copy (&ring));
  report ("ours-pageable", time_element (&ring, ELEMENT, 101));

  g_autoptr (Rig) rig = rig_new (ELEMENT, ring.caps);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  gst_pad_peer_query (rig->harness->srcpad, query);
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  gst_buffer_pool_set_active (pool, TRUE);
  for (guint i = 0; i < ring.length; i++) {
    gst_buffer_unref (ring.buffers[i]);
    gst_buffer_pool_acquire_buffer (pool, &ring.buffers[i], NULL);
    gst_buffer_fill (ring.buffers[i], 0, ring.frame->bytes, ring.frame->size);
  }
  report ("copy-pinned", time_bare_copy (&ring));
  report ("ours-pinned", time_element (&ring, ELEMENT, 301));
  ring_finish (&ring);
  gst_buffer_pool_set_active (pool, FALSE);
}

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer frames)
{
  g_atomic_int_inc ((gint *) frames);
  return GST_PAD_PROBE_OK;
}

/* Frames a second of all streams together, once they are running. */
static gdouble
decoding_rate (const char *element)
{
  g_autoptr (GString) description = g_string_new (NULL);
  for (int i = 0; i < N_STREAMS; i++)
    g_string_append_printf (description,
        "multifilesrc location=\"%s\" loop=true caps=video/x-h264,stream-format=byte-stream ! "
        "h264parse ! nvh264dec ! " ON_DEVICE " ! %s ! fakesink name=sink%d ",
        g_getenv ("BENCH_STREAM"), element, i);
  g_autoptr (GstElement) pipeline = gst_parse_launch (description->str, NULL);
  gint frames = 0;
  for (const GList *child = GST_BIN (pipeline)->children; child; child = child->next) {
    if (g_str_has_prefix (GST_OBJECT_NAME (child->data), "sink"))
      gst_pad_add_probe (GST_ELEMENT (child->data)->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
          count_frame, &frames, NULL);
  }
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_assert_cmpint (
      gst_element_get_state (pipeline, NULL, NULL, 60 * GST_SECOND), ==, GST_STATE_CHANGE_SUCCESS);

  const gdouble warm = microseconds () + 3e5, end = warm + 15e5;
  gint at_warm = 0;
  for (gdouble now; (now = microseconds ()) < end;) {
    at_warm = now < warm ? g_atomic_int_get (&frames) : at_warm;
    g_assert_null (
        gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));
    g_usleep (500);
  }
  const gdouble rate = (g_atomic_int_get (&frames) - at_warm) / (end - warm) * 1e6;
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return rate;
}

static void
bench_streams (void)
{
  gdouble without[3], with[3];
  for (int i = 0; i < 3; i++) {
    without[i] = decoding_rate ("identity");
    with[i] = decoding_rate (ELEMENT " backend=cuda");
  }
  g_print ("{\"case\": \"NV12:1920x1080:footage:streams\"");
  report ("identity-fps", median (without, 3));
  report ("ours-fps", median (with, 3));
  g_print ("}\n");
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  rig_use_backend ("cuda");
  if (g_strv_contains ((const char *const *) argv, "host"))
    bench_host ();
  if (g_strv_contains ((const char *const *) argv, "streams"))
    bench_streams ();
  return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times whole elements beside their peers, and checks their results.
 *
 *   bench_element TASK...    from: device host scopes streams cpu threads
 *
 * Each case prints one line of JSON. Times are median microseconds a frame. */

#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "frames.h"
#include "rig.h"

#define ELEMENT "cudahistogram message-counts=packed"
#define RING_LENGTH 22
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
  if (gst_structure_has_field (fields, "luma-average")) {
    assert_near (fields, "luma-average", ring->mean_luma / 255, 1e-3);
    return;
  }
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

static void
bench_cpu (void)
{
  static const char *const contents[] = { "footage", "noise", "flat", "two-valued" };
  for (gsize i = 0; i < G_N_ELEMENTS (contents); i++) {
    Ring ring = ring_new ("cpu", "I420", 1920, 1080, contents[i], 4);
    report ("ours", time_element (&ring, ELEMENT " backend=cpu", 201));
    report ("videoanalyse", time_element (&ring, "videoanalyse", 51));
    report ("ours-derived",
        time_element (&ring, ELEMENT " backend=cpu channels=y,u,v,sat,hue,diff", 51));
    ring_finish (&ring);
  }
}

static void
bench_threads (void)
{
  Ring ring = ring_new ("threads", "I420", 3840, 2160, "footage", 4);
  for (guint threads = 1; threads <= MIN (g_get_num_processors (), 8); threads *= 2) {
    g_autofree char *description = g_strdup_printf (ELEMENT " backend=cpu n-threads=%u", threads);
    report (strrchr (description, '=') + 1, time_element (&ring, description, 101));
  }
  ring_finish (&ring);
}

#ifdef HAVE_CUDA
static void
move_to_device (Ring *ring)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, ring->caps);
  for (guint i = 0; i < ring->length; i++)
    ring->buffers[i] = gst_harness_push_and_pull (uploader->harness, ring->buffers[i]);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (uploader->harness->sinkpad);
  g_free (ring->caps);
  ring->caps = gst_caps_to_string (caps);
}

/* What is free while a chain of @n elements, which share one context, has measured a frame. */
static gdouble
free_mebibytes (const Ring *ring, guint n)
{
  g_autoptr (GString) chain = g_string_new (UPLOADER);
  for (guint i = 0; i < n; i++)
    g_string_append (chain, " ! " ELEMENT);
  g_autoptr (Rig) rig = rig_new (chain->str, "NV12 3840x2160");
  rig_push (rig, rig_frame (rig, 0));
  return (gdouble) free_device_bytes (ring->buffers[0]) / (1 << 20);
}

static void
bench_device (void)
{
  Ring ring = ring_new ("device", "NV12", 3840, 2160, "footage", RING_LENGTH);
  move_to_device (&ring);
  report ("identity", time_element (&ring, "identity", 1001));
  report ("ours", time_element (&ring, ELEMENT, 1001));
  report ("ours-array", time_element (&ring, "cudahistogram", 1001));
  report ("ours-grid", time_element (&ring, ELEMENT " grid-columns=16 grid-rows=9", 301));
  report ("device-mib", (free_mebibytes (&ring, 1) - free_mebibytes (&ring, 17)) / 16);
  ring_finish (&ring);
}

static void
bench_scopes (void)
{
  static const char *const modes[] = { "histogram", "waveform", "parade", "vectorscope",
    "false-color" };
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++) {
    /* A scope changes its frames, so each is drawn on once. */
    g_autofree char *task = g_strconcat ("scope-", modes[i], NULL),
                    *description = g_strconcat ("histogramscope mode=", modes[i], NULL);
    Ring ring = ring_new (task, "NV12", 3840, 2160, "footage", RING_LENGTH);
    move_to_device (&ring);
    report ("identity", time_element (&ring, "identity", RING_LENGTH));
    report ("ours", time_element (&ring, description, RING_LENGTH));
    ring_finish (&ring);
  }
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
  Ring ring = ring_new ("host", "NV12", 3840, 2160, "footage", 8);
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
#endif

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*run) (void);
  } tasks[] = {
    { "cpu", bench_cpu },
    { "threads", bench_threads },
#ifdef HAVE_CUDA
    { "device", bench_device },
    { "host", bench_host },
    { "scopes", bench_scopes },
    { "streams", bench_streams },
#endif
  };
  gst_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (tasks); i++) {
    rig_use_backend (i < 2 ? "cpu" : "cuda");
    if (g_strv_contains ((const char *const *) argv, tasks[i].name))
      tasks[i].run ();
  }
  return 0;
}

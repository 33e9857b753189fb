/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Measures what a frame costs in a running pipeline, as its application sees it.
 *
 *   bench_pipeline [OPTION...] SOURCE ELEMENTS
 *
 * SOURCE's frames are kept where it leaves them, and played through ELEMENTS forwards and
 * backwards. Each line of input is the seconds that one round lasts, so that the caller can let
 * several processes take turns. At the end of input, frames 0 and 1 are played, and the messages
 * about frame 1 are printed for the caller to check. All output is lines of JSON. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "reader.h"
#include "rig.h"

#define FRAME_RATE 30
#define WARM_UP_FRAMES 10
#define N_DETECTIONS 100

typedef struct {
  GstPad *output;
  GstElement *sink;
  GPtrArray *frames;
  guint64 n_played;
} Stream;

static gint n_streams = 1;
static gboolean draws, live, reads_regions;
static char *column_to_read, *detection_size;

/* The main thread sets these while the streams wait at the barrier. */
static pthread_barrier_t barrier;
static void (*task) (Stream *stream);
static gint64 round_start, round_end;
static gboolean checking;

/* They move from frame to frame, as real ones do. */
static void
add_detections (GstBuffer *buffer, guint64 frame)
{
  const GstVideoMeta *video = gst_buffer_get_video_meta (buffer);
  char *rest;
  const guint width = strtoul (detection_size, &rest, 10), height = strtoul (rest + 1, NULL, 10);
  const GQuark label = g_quark_from_static_string ("person");
  for (guint64 i = 0; i < N_DETECTIONS; i++)
    gst_buffer_add_video_region_of_interest_meta_id (buffer, label,
        (i * 1234 + frame) % (video->width - width), (i * 778 + frame) % (video->height - height),
        width, height);
}

static void
play (Stream *stream, guint index)
{
  GstBuffer *frame = stream->frames->pdata[index], *buffer;
  GstMapInfo map;
  /* An element that works in place, as videoanalyse does, would copy memory that is shared. One
   * that draws must, or it would meet its own ink next time. */
  if (!draws && gst_memory_is_type (gst_buffer_peek_memory (frame, 0), GST_ALLOCATOR_SYSMEM) &&
      gst_buffer_map (frame, &map, GST_MAP_READ)) {
    buffer = gst_buffer_new_wrapped_full (0, map.data, map.size, 0, map.size, NULL, NULL);
    gst_buffer_unmap (frame, &map);
  } else {
    buffer = gst_buffer_copy (frame);
  }
  if (detection_size)
    add_detections (buffer, stream->n_played);
  GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_DISCONT);
  GST_BUFFER_DURATION (buffer) = GST_SECOND / FRAME_RATE;
  GST_BUFFER_PTS (buffer) = stream->n_played++ * GST_BUFFER_DURATION (buffer);
  const GstFlowReturn flow = gst_pad_push (stream->output, buffer);
  if (flow != GST_FLOW_OK) {
    g_printerr ("the stream stopped: %s\n", gst_flow_get_name (flow));
    _Exit (1);
  }
}

/* Turning round at each end keeps every frame a true neighbour of the last. */
static void
play_next (Stream *stream)
{
  const guint period = 2 * (stream->frames->len - 1), phase = stream->n_played % period;
  play (stream, MIN (phase, period - phase));
}

static void
warm_up (Stream *stream)
{
  for (guint i = 0; i < WARM_UP_FRAMES; i++)
    play_next (stream);
}

static void
play_round (Stream *stream)
{
  gint64 due = round_start;
  do {
    play_next (stream);
    due += G_USEC_PER_SEC / FRAME_RATE;
    const gint64 early = live ? due - g_get_monotonic_time () : 0;
    if (early > 0)
      g_usleep (early);
  } while (g_get_monotonic_time () < round_end);
}

static void
play_first (Stream *stream)
{
  play (stream, 0);
}

static void
play_second (Stream *stream)
{
  play (stream, 1);
}

/* Keeps the source's frames, and at their end takes over its thread for good. */
static GstPadProbeReturn
on_source_data (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;
  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    g_ptr_array_add (stream->frames, info->data);
    return GST_PAD_PROBE_HANDLED;
  }
  if (GST_EVENT_TYPE (info->data) != GST_EVENT_EOS)
    return GST_PAD_PROBE_OK;
  g_assert_cmpuint (stream->frames->len, >=, 2);
  for (;;) {
    pthread_barrier_wait (&barrier);
    pthread_barrier_wait (&barrier);
    task (stream);
  }
}

static void
run_on_streams (void (*next) (Stream *stream))
{
  task = next;
  pthread_barrier_wait (&barrier);
  pthread_barrier_wait (&barrier);
}

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer unused)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    GError *error;
    gst_message_parse_error (message, &error, NULL);
    g_printerr ("%s\n", error->message);
    _Exit (1);
  }
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ELEMENT &&
      !gst_message_has_name (message, "histogram-alarm")) {
    if (checking)
      print_message (gst_message_get_structure (message));
    else if (reads_regions)
      read_luma (gst_message_get_structure (message));
    else if (column_to_read)
      read_column (gst_message_get_structure (message), column_to_read);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static Stream *
start_streams (const char *source, const char *elements)
{
  g_autoptr (GString) description = g_string_new (NULL);
  for (gint i = 0; i < n_streams; i++)
    g_string_append_printf (description,
        "%s ! identity name=replay%d ! %s ! fakesink name=sink%d sync=false async=false ", source,
        i, elements, i);
  GError *error = NULL;
  GstElement *pipeline = gst_parse_launch (description->str, &error);
  g_assert_no_error (error);

  Stream *streams = g_new0 (Stream, n_streams);
  for (gint i = 0; i < n_streams; i++) {
    g_autofree char *replay_name = g_strdup_printf ("replay%d", i),
                    *sink_name = g_strdup_printf ("sink%d", i);
    g_autoptr (GstElement) replay = gst_bin_get_by_name (GST_BIN (pipeline), replay_name);
    streams[i] = (Stream){ replay->srcpads->data,
      gst_bin_get_by_name (GST_BIN (pipeline), sink_name), g_ptr_array_new () };
    gst_pad_add_probe (replay->sinkpads->data,
        GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_source_data,
        &streams[i], NULL);
  }
  pthread_barrier_init (&barrier, NULL, n_streams + 1);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), on_message, NULL, NULL);
  g_assert_cmpint (
      gst_element_set_state (pipeline, GST_STATE_PLAYING), !=, GST_STATE_CHANGE_FAILURE);
  pthread_barrier_wait (&barrier);
  return streams;
}

static gdouble
cpu_microseconds (void)
{
  struct timespec time;
  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return (gdouble) GST_TIMESPEC_TO_TIME (time) / GST_USECOND;
}

/* getrusage () comes second, because its peak may be that of the process that started this one. */
static gdouble
peak_mebibytes (void)
{
  g_autofree char *status = NULL;
  g_file_get_contents ("/proc/self/status", &status, NULL, NULL);
  const char *line = status ? strstr (status, "VmHWM:") : NULL;
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return (line ? g_ascii_strtod (line + strlen ("VmHWM:"), NULL) : (gdouble) usage.ru_maxrss) /
      1024;
}

static guint64
frames_played (const Stream *streams)
{
  guint64 frames = 0;
  for (gint i = 0; i < n_streams; i++)
    frames += streams[i].n_played;
  return frames;
}

static void
time_round (const Stream *streams, gdouble seconds)
{
  static gdouble device_bytes;
  if (frames_played (streams) == 0) {
    device_bytes = (gdouble) free_device_bytes (streams->frames->pdata[0]);
    run_on_streams (warm_up);
    device_bytes -= (gdouble) free_device_bytes (streams->frames->pdata[0]);
  }
  const guint64 frames_before = frames_played (streams);
  const gdouble cpu_before = cpu_microseconds ();
  round_start = g_get_monotonic_time ();
  round_end = round_start + (gint64) (seconds * G_USEC_PER_SEC);
  run_on_streams (play_round);
  const gdouble wall = (gdouble) (g_get_monotonic_time () - round_start),
                cpu = cpu_microseconds () - cpu_before,
                frames = (gdouble) (frames_played (streams) - frames_before);
  g_print ("{\"wall\": %.2f, \"cpu\": %.2f, \"host-mib\": %.1f, \"device-mib\": %.1f}\n",
      wall / frames, cpu / frames, peak_mebibytes (), device_bytes / (1 << 20));
}

static gboolean
second_frame_was_painted (const Stream *stream)
{
  g_autoptr (GstSample) sample = NULL;
  g_object_get (stream->sink, "last-sample", &sample, NULL);
  GstMapInfo map;
  g_assert_true (gst_buffer_map (stream->frames->pdata[1], &map, GST_MAP_READ));
  const gboolean painted =
      gst_buffer_memcmp (gst_sample_get_buffer (sample), 0, map.data, map.size) != 0;
  gst_buffer_unmap (stream->frames->pdata[1], &map);
  return painted;
}

int
main (int argc, char **argv)
{
  const GOptionEntry entries[] = {
    { "streams", .arg = G_OPTION_ARG_INT, &n_streams, "How many run side by side", "N" },
    { "live", .arg = G_OPTION_ARG_NONE, &live, "Play at 30 frames a second" },
    { "read", .arg = G_OPTION_ARG_NONE, &reads_regions, "Read each region's mean luma and bins" },
    { "read-column", .arg = G_OPTION_ARG_STRING, &column_to_read, "Read this of each result",
        "FIELD" },
    { "detections", .arg = G_OPTION_ARG_STRING, &detection_size,
        "Add 100 to each frame in CUDA memory", "WIDTHxHEIGHT" },
    { "draws", .arg = G_OPTION_ARG_NONE, &draws, "The element draws on the frames" },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new ("SOURCE ELEMENTS");
  g_option_context_add_main_entries (options, entries, NULL);
  if (!g_option_context_parse (options, &argc, &argv, NULL) || argc != 3 || n_streams < 1) {
    g_printerr ("%s", g_option_context_get_help (options, TRUE, NULL));
    return 2;
  }
  gst_init (NULL, NULL);
  const Stream *streams = start_streams (argv[1], argv[2]);
  g_autoptr (GstPlugin) plugin = gst_registry_find_plugin (gst_registry_get (), "cudahistogram");
  g_print ("{\"plugin\": \"%s\"}\n", gst_plugin_get_filename (plugin));

  for (char line[64]; fgets (line, sizeof line, stdin);)
    time_round (streams, g_ascii_strtod (line, NULL));
  run_on_streams (play_first);
  checking = TRUE;
  run_on_streams (play_second);
  g_print ("{\"painted\": %s}\n", second_frame_was_painted (streams) ? "true" : "false");
  /* The streams' threads never return, so there is no orderly end. */
  fflush (stdout);
  _Exit (0);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each source of a batch has its own results and state, through every element. */

#include <gst-nvevent.h>
#include <gst/histogram/histogram.h>
#include <math.h>

#include "batches.h"
#include "logs.h"

#define NEED_SURFACES()         \
  if (skip_without_surfaces ()) \
  return

#define PAD(source) ((source) + PAD_OFFSET)

static void
send_event (Rig *rig, GstEvent *event)
{
  g_assert_true (gst_harness_push_event (rig->harness, event));
}

static GstStructure *
next_of (Rig *rig, const char *stream)
{
  GstStructure *fields = rig_message (rig);
  g_assert_nonnull (fields);
  assert_text (fields, "stream", stream);
  return fields;
}

/* A @change of NaN is none to be had. */
static void
expect_change (Rig *rig, const char *stream, guint number, gdouble change)
{
  g_autoptr (GstStructure) fields = next_of (rig, stream);
  assert_number (fields, "frame", number);
  assert_number (fields, "timestamp", number * PERIOD);
  if (isnan (change))
    assert_number (fields, "diff-samples", 0);
  else
    assert_number (fields, "diff-mean", change);
}

static void
test_sources_come_and_go (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram stream-name=cam channels=y,diff", NVMM_CAPS);
  rig_push (rig, BATCH ({ 7, 0, 10 }, { 2, 50, 100, .width = 32, .height = 16 }));
  expect_change (rig, "cam/7", 0, NAN);
  expect_change (rig, "cam/2", 50, NAN);

  rig_push (rig, BATCH ({ 3, 0, 200 }, { 7, 1, 11 }));
  expect_change (rig, "cam/3", 0, NAN);
  expect_change (rig, "cam/7", 1, 1);

  rig_push (rig, BATCH ({ 2, 51, 105, .width = 32, .height = 16 }, { 7, 2, 13 }, { 7, 3, 16 }));
  expect_change (rig, "cam/2", 51, 5);
  expect_change (rig, "cam/7", 2, 2);
  expect_change (rig, "cam/7", 3, 3);

  send_event (rig, gst_nvevent_new_stream_eos (PAD (7)));
  send_event (rig, gst_nvevent_new_stream_reset (PAD (2)));
  rig_push (rig, BATCH ({ 7, 0, 20 }, { 2, 0, 1, .width = 32, .height = 16 }, { 3, 1, 207 }));
  expect_change (rig, "cam/7", 0, NAN);
  expect_change (rig, "cam/2", 0, NAN);
  expect_change (rig, "cam/3", 1, 7);

  send_event (rig, gst_nvevent_new_pad_deleted (PAD (3)));
  rig_push (rig, BATCH ({ 3, 2, 200 }, { 7, 1, 20, .format = NVBUF_COLOR_FORMAT_NV12_ER }));
  expect_change (rig, "cam/3", 2, NAN);
  expect_change (rig, "cam/7", 1, NAN);
  assert_no_message (rig);
}

static void
test_each_source_has_its_own_time (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=c interval=200000000", NVMM_CAPS);
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 100 * PERIOD;
  send_event (rig, gst_nvevent_new_stream_segment (PAD (1), &segment));
  g_autoptr (GstStructure) slow = gst_structure_from_string ("video/x-raw,framerate=5/1", NULL);
  send_event (rig, gst_nvevent_new_update_caps (PAD (2), 64, 48, slow, "slow", FALSE));

  rig_push (rig, BATCH ({ 1, 100, 10 }, { 2, 0, 90 }));
  g_autoptr (GstStructure) one_slow_frame = next_of (rig, "c/2");
  assert_number (one_slow_frame, "duration", 2e8);
  for (guint i = 1; i < 7; i++)
    rig_push (rig, BATCH ({ 1, 100 + i, 10 + i }));
  g_autoptr (GstStructure) sum = next_of (rig, "c/1");
  assert_number (sum, "frames", 5);
  assert_number (sum, "running-time", 0);
  assert_number (sum, "y-mean", 12);
  assert_no_message (rig);

  send_event (rig, gst_nvevent_new_stream_eos (PAD (1)));
  g_autoptr (GstStructure) rest = next_of (rig, "c/1");
  assert_number (rest, "source-id", 1);
  assert_number (rest, "y-mean", 15.5);
}

static void
test_frame_step (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=c frame-step=2 channels=diff", NVMM_CAPS);
  rig_push (rig, BATCH ({ 0, 0, 1 }));
  for (guint i = 1; i < 4; i++)
    rig_push (rig, BATCH ({ 0, i, 1 + i }, { 1, i, 10 * i }));
  expect_change (rig, "c/0", 0, NAN);
  expect_change (rig, "c/1", 1, NAN);
  expect_change (rig, "c/0", 2, 2);
  expect_change (rig, "c/1", 3, 20);
  assert_no_message (rig);
}

/* There are more sizes than the element keeps shapes for, and each source comes twice. */
static void
test_shapes_fit_each_frame (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram "
               "regions=\"<[corner,unit=fraction,polygon=<0,0,1,0,1,0.5,0.5,0.5,0.5,1,0,1>]>\"",
          NVMM_CAPS);
  Shot shots[24];
  for (guint i = 0; i < G_N_ELEMENTS (shots); i++)
    shots[i] = (Shot){ i % 12, i / 12, 10, .width = 16 + 4 * i, .height = 20 };
  rig_push (rig, batch_new (shots, G_N_ELEMENTS (shots), usual_memory ()));
  for (guint i = 0; i < G_N_ELEMENTS (shots); i++) {
    g_autoptr (GstStructure) fields = rig_message (rig);
    assert_number (fields, "y-samples", 0.75 * shots[i].width * shots[i].height);
  }
}

static void
test_views_of_a_dewarper (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=c channels=diff", NVMM_CAPS);
  for (guint i = 0; i < 2; i++) {
    GstBuffer *batch = BATCH ({ 4, i, 10 + i }, { 4, i, 90 + 3 * i });
    frame_meta_at (batch, 0)->num_surfaces_per_frame = 2;
    frame_meta_at (batch, 1)->num_surfaces_per_frame = 2;
    rig_push (rig, batch);
    expect_change (rig, "c/4/0", i, i ? 1 : NAN);
    expect_change (rig, "c/4/1", i, i ? 3 : NAN);
  }
}

static void
test_tiled_batch (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=wall roi-meta=true", NVMM_CAPS);
  for (guint n_tiles = 2; n_tiles > 0; n_tiles--) {
    GstBuffer *tiled = surfaces_new (&(Shot){ .byte = 60 }, 1, usual_memory ());
    surfaces_in (tiled)->batchSize = 1;
    batch_add_meta (tiled, (Shot[]){ { 0 }, { 1 } }, n_tiles);
    for (guint i = 0; i < n_tiles; i++)
      add_object (frame_meta_at (tiled, i), 32.f * (gfloat) i, 0, 8, 8);
    rig_push (rig, tiled);
    g_autoptr (GstStructure) fields = next_of (rig, "wall");
    assert_number (fields, "n-regions", 1 + n_tiles);
    assert_no_message (rig);
  }
}

static void
test_many_sources_and_regions (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new (
      "cudahistogram name=c channels=y,diff grid-columns=16 grid-rows=8 message-counts=none",
      NVMM_CAPS);
  Shot shots[64];
  for (guint round = 0; round < 18; round++) {
    /* Source 0 is always there, and outlasts more than a thousand others. */
    for (guint i = 0; i < G_N_ELEMENTS (shots); i++)
      shots[i] = (Shot){ i ? round * 64 + i : 0, round, round + i, .width = 16, .height = 8 };
    rig_push (rig, batch_new (shots, G_N_ELEMENTS (shots), NVBUF_MEM_SYSTEM));
    expect_change (rig, "c/0", round, round ? 1 : NAN);
    for (guint i = 1; i < G_N_ELEMENTS (shots); i++) {
      g_autoptr (GstStructure) fields = rig_message (rig);
      g_autoptr (GstStructure) zone = region_of (fields, 128);
      assert_number (zone, "y-mean", round + i);
    }
  }
}

static GstStructure *
detection_with_id (const GstStructure *fields, gint id)
{
  for (guint i = 1;; i++) {
    g_autoptr (GstStructure) region = region_of (fields, i);
    g_assert_nonnull (region);
    if (number_of (region, "region-id") == id)
      return g_steal_pointer (&region);
  }
}

static void
test_detections (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=c roi-meta=true", NVMM_CAPS);
  GstBuffer *batch = BATCH ({ 0, .seed = 1 }, { 1, .byte = 5 }, { 2, .byte = 9 });
  g_autofree guint8 *bytes = surface_read (batch, 0);
  const gsize pitch = surfaces_in (batch)->surfaceList->pitch;
  NvDsObjectMeta *car = add_object (frame_meta_at (batch, 0), 3.4f, 6.6f, 10, 5);
  car->object_id = G_GUINT64_CONSTANT (0xabcdef0100000029);
  strcpy (car->obj_label, "car \"7\"");
  NvDsObjectMeta *beyond = add_object (frame_meta_at (batch, 0), -5, 40, 1e30f, 20);
  memset (beyond->obj_label, 'x', sizeof beyond->obj_label);
  add_object (frame_meta_at (batch, 2), NAN, INFINITY, -3, NAN)->object_id = 0;
  rig_push (rig, batch);

  gdouble sum = 0;
  for (gsize y = 7; y < 12; y++) {
    for (gsize x = 3; x < 13; x++)
      sum += bytes[y * pitch + x];
  }
  g_autoptr (GstStructure) first = next_of (rig, "c/0");
  g_autoptr (GstStructure) tracked = detection_with_id (first, 0x29);
  g_autoptr (GstStructure) untracked = detection_with_id (first, -1);
  assert_number (first, "n-regions", 3);
  assert_text (tracked, "region-label", "car \"7\"");
  assert_near (tracked, "y-mean", sum / 50, 1e-9);
  assert_number (untracked, "y-samples", 64 * 8);
  g_assert_cmpuint (
      strlen (gst_structure_get_string (untracked, "region-label")), ==, MAX_LABEL_SIZE);

  g_autoptr (GstStructure) second = next_of (rig, "c/1");
  assert_number (second, "n-regions", 1);
  g_autoptr (GstStructure) third = next_of (rig, "c/2");
  g_autoptr (GstStructure) nowhere = detection_with_id (third, 0);
  assert_number (nowhere, "y-samples", 0);
  g_assert_false (gst_structure_has_field (nowhere, "region-label"));
}

static GstBuffer *
carrier_of (const NvDsFrameMeta *frame)
{
  g_assert_cmpuint (g_list_length (frame->frame_user_meta_list), ==, 1);
  const NvDsUserMeta *user_meta = frame->frame_user_meta_list->data;
  g_assert_cmpint (user_meta->base_meta.meta_type, ==, (gint) NVDS_BUFFER_GST_AS_FRAME_USER_META);
  return user_meta->user_meta_data;
}

static void
expect_report (GstBuffer *buffer, const char *stream, gint source, gdouble mean)
{
  g_autoptr (GstHistogramReport) report = gst_histogram_report_from_stream (buffer, stream);
  g_autoptr (GstHistogramRegion) region = gst_histogram_report_get_region (report, 0);
  g_assert_cmpint (gst_histogram_report_get_source_id (report), ==, source);
  g_assert_cmpfloat (gst_histogram_region_get_number (region, "y-mean"), ==, mean);
}

/* Batches that are held must keep their results while later ones are made. */
static void
test_user_meta (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=far ! cudahistogram name=near", NVMM_CAPS);
  g_autoptr (Rig) single = rig_new ("cudahistogram name=near", NVMM_CAPS);
  g_autoptr (GPtrArray) held =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);
  for (guint i = 0; i < 24; i++) {
    GstBuffer *batch = BATCH ({ 5, i, i }, { 6, i, 100 + i });
    g_autoptr (GstBuffer) other_branch = i % 3 ? NULL : gst_buffer_ref (batch);
    g_ptr_array_add (held, gst_harness_push_and_pull ((i % 2 ? rig : single)->harness, batch));
    if (other_branch) {
      g_assert_null (gst_histogram_report_from_stream (other_branch, "near/5"));
      g_assert_null (frame_meta_at (other_branch, 0)->frame_user_meta_list);
    }
  }
  for (guint i = 0; i < held->len; i++) {
    g_autoptr (GstBuffer) frame = batch_take_apart (held->pdata[i], 1);
    GstBuffer *carrier = carrier_of (frame_meta_at (frame, 0));
    assert_text (meta_of (carrier), "stream", "near/6");
    expect_report (held->pdata[i], "near/6", 6, 100 + i);
    expect_report (carrier, i % 2 ? "far/6" : "near/6", 6, 100 + i);
    expect_report (held->pdata[i], i % 2 ? "far/5" : "near/5", 5, i);
    g_assert_null (gst_histogram_report_from_stream (carrier, "near/5"));
  }
}

static void
test_batch_that_comes_round_again (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=c post-messages=false", NVMM_CAPS);
  g_autoptr (GstBuffer) batch = BATCH ({ 0, .byte = 1 }, { 1, .byte = 2 });
  for (guint round = 0; round < 3; round++) {
    frame_meta_at (batch, 1)->frame_num = (gint) round;
    batch = gst_harness_push_and_pull (rig->harness, batch);
    g_autoptr (GstHistogramReport) report = gst_histogram_report_from_stream (batch, "c/1");
    g_assert_cmpuint (gst_histogram_report_get_frame (report), ==, round);
    assert_number (meta_of (carrier_of (frame_meta_at (batch, 1))), "frame", round);
  }

  g_autoptr (GstBuffer) lone =
      gst_harness_push_and_pull (rig->harness, batch_take_apart (batch, 1));
  assert_number (meta_of (lone), "y-mean", 2);
}

/* Its lines as TYPE STREAM FRAME, with an alarm's state in place of its type. */
static char *
outline_of_log (const char *path)
{
  g_auto (GStrv) lines = log_take_lines (path);
  g_autoptr (GRegex) fields =
      g_regex_new ("^(?=.*\"(?:state|type)\": \"(?!alarm)(\\w+))(?=.*\"stream\": "
                   "\"([^\"]*))(?=.*?\"frame\": (\\d+)).*",
          0, 0, NULL);
  for (char **line = lines; *line; line++) {
    g_autofree char *whole = *line;
    *line = g_regex_replace (fields, whole, -1, 0, "\\1 \\2 \\3", 0, NULL);
    const char *source = strchr (*line, '/');
    if (source)
      g_assert_cmpfloat (json_number (whole, "source-id"), ==, g_ascii_strtod (source + 1, NULL));
  }
  return g_strjoinv (", ", lines);
}

#define BLACK_ALARM "histogramalarm alarms=\"<[black,hold=0.08]>\""

static Rig *
rig_with_log (const char *elements, const char *settings, const char *path)
{
  g_autofree char *description =
      g_strdup_printf ("%s ! histogramlog location=%s %s", elements, path, settings);
  return rig_new (description, NVMM_CAPS);
}

static void
test_alarms_and_summaries (void)
{
  NEED_SURFACES ();
  g_autofree char *path = log_path_new ();
  Rig *rig = rig_with_log ("cudahistogram name=c post-messages=false ! " BLACK_ALARM,
      "summary=true interval=10000000000", path);
  rig_push (rig, BATCH ({ 0, 0, 16 }, { 1, 0, 128 }, { 2, 0, 16 }));
  rig_push (rig, BATCH ({ 1, 1, 16 }, { 2, 1, 128 }));
  rig_push (rig, BATCH ({ 0, 1, 16 }, { 1, 2, 16 }, { 2, 2, 16 }));
  g_autoptr (GstStructure) start = next_of (rig, "c/0");
  assert_number (start, "source-id", 0);
  send_event (rig, gst_nvevent_new_stream_eos (PAD (0)));
  rig_push (rig, BATCH ({ 1, 3, 128 }));
  send_event (rig, gst_event_new_eos ());
  rig_free (rig);
  g_autofree char *outline = outline_of_log (path);
  g_assert_cmpstr (outline, ==,
      "start c/0 0, start c/1 1, end c/0 2, histogram c/0 0, summary c/0 0, end c/1 3, "
      "histogram c/1 0, summary c/1 0, histogram c/2 0, summary c/2 0");
}

/* Keeps source 1 alive until the next event about another, which must be like this. */
static void
expect_outage (Rig *rig, const char *stream, const char *state, guint *n_frames)
{
  g_autoptr (GstStructure) event = NULL;
  while (!event || g_str_equal (gst_structure_get_string (event, "stream"), "c/1") ||
      !gst_structure_has_field (event, "source-id")) {
    g_assert_cmpuint (*n_frames, <, 6000);
    gst_structure_take (&event, rig_message (rig));
    if (!event) {
      rig_push (rig, BATCH ({ 1, (*n_frames)++, 128 }));
      g_usleep (10000);
    }
  }
  assert_text (event, "stream", stream);
  assert_text (event, "state", state);
}

static void
test_no_signal (void)
{
  NEED_SURFACES ();
  g_autofree char *path = log_path_new ();
  Rig *rig = rig_with_log ("cudahistogram name=c post-messages=false frame-step=3 ! "
                           "histogramalarm alarms=<[no-signal,hold=0.2]>",
      "", path);
  guint n_frames = 0;
  send_event (rig, gst_nvevent_new_pad_added (7));
  expect_outage (rig, "c/7", "start", &n_frames);
  for (guint frame = 0; frame < 2; frame++) {
    rig_push (rig, BATCH ({ 2, frame, 128 }));
    if (frame > 0)
      expect_outage (rig, "c/2", "end", &n_frames);
    expect_outage (rig, "c/2", "start", &n_frames);
  }
  send_event (rig, gst_nvevent_new_stream_reset (PAD (2)));
  send_event (rig, gst_nvevent_new_pad_deleted (7));
  expect_outage (rig, "c/7", "end", &n_frames);
  send_event (rig, gst_nvevent_new_stream_eos (PAD (2)));
  expect_outage (rig, "c/2", "end", &n_frames);
  rig_free (rig);
  g_autofree char *outline = outline_of_log (path);
  g_assert_nonnull (strstr (outline, "start c/7 0"));
  g_assert_nonnull (strstr (outline, "start c/2 2"));
}

static void
test_batch_is_dropped_whole (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram ! histogramalarm alarms=<[black,hold=0,drop=true]>", NVMM_CAPS);
  rig_push (rig, BATCH ({ 0, 0, 16 }, { 1, 0, 128 }));
  g_assert_cmpint (gst_harness_push (rig->harness, BATCH ({ 0, 1, 16 })), ==, GST_FLOW_OK);
  g_assert_cmpint (
      gst_harness_push (rig->harness, BATCH ({ 0, 2, 16 }, { 1, 1, 16 })), ==, GST_FLOW_OK);
  g_assert_cmpuint (gst_harness_buffers_received (rig->harness), ==, 1);
  rig_push (rig, BATCH ({ 0, 3, 128 }, { 1, 2, 16 }));
}

static void
test_surfaces_with_no_meta (void)
{
  NEED_SURFACES ();
  g_autofree char *path = log_path_new ();
  Rig *rig = rig_with_log ("cudahistogram name=far ! cudahistogram name=c", "", path);
  rig_push (rig, surfaces_new ((Shot[2]){ 0 }, 2, usual_memory ()));
  rig_free (rig);
  g_autofree char *outline = outline_of_log (path);
  g_assert_cmpstr (outline, ==, "histogram c/0 0, histogram c/1 0");
}

static void
test_log_behind_a_demultiplexer (void)
{
  NEED_SURFACES ();
  g_autofree char *path = log_path_new ();
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram name=c ! histogramalarm alarms=\"<[black,hold=0]>\"", NVMM_CAPS);
  Rig *branch = rig_with_log ("identity", "", path);
  for (guint i = 0; i < 2; i++) {
    const guint8 byte = i ? 128 : 16;
    g_autoptr (GstBuffer) batch =
        gst_harness_push_and_pull (rig->harness, BATCH ({ 0, i, byte }, { 1, i, byte }));
    for (GstEvent *event; (event = gst_harness_try_pull_event (rig->harness));)
      gst_harness_push_event (branch->harness, event);
    rig_push (branch, batch_take_apart (batch, 1));
  }
  rig_free (branch);
  g_autofree char *outline = outline_of_log (path);
  g_assert_cmpstr (outline, ==, "start c/1 0, histogram c/1 0, end c/1 1, histogram c/1 1");
}

static void
test_results_from_before_the_multiplexer (void)
{
  NEED_SURFACES ();
  g_autofree char *path = log_path_new ();
  Rig *rig = rig_with_log ("identity", "summary=true", path);
  GstBuffer *batch = BATCH ({ 0 }, { 1 });
  for (guint i = 0; i < 2; i++) {
    g_autoptr (Rig) camera =
        rig_new (i ? "cudahistogram name=yard" : "cudahistogram name=door", "NV12 64x48");
    g_autoptr (GstBuffer) frame =
        gst_harness_push_and_pull (camera->harness, rig_frame (camera, 9));
    nvds_copy_gst_meta_to_frame_meta (
        frame, gst_buffer_get_nvds_batch_meta (batch), frame_meta_at (batch, i));
  }
  rig_push (rig, batch);
  send_event (rig, gst_nvevent_new_stream_eos (PAD (1)));
  rig_free (rig);
  g_autofree char *outline = outline_of_log (path);
  g_assert_cmpstr (
      outline, ==, "histogram door 0, histogram yard 0, summary yard 0, summary door 0");
}

static void
test_timecode_from_before_the_multiplexer (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=c", NVMM_CAPS);
  g_autoptr (GstBuffer) frame = gst_buffer_new ();
  gst_buffer_add_video_time_code_meta_full (frame, 25, 1, NULL, 0, 10, 0, 0, 3, 0);
  GstBuffer *batch = BATCH ({ 0 }, { 1 });
  nvds_copy_gst_meta_to_frame_meta (
      frame, gst_buffer_get_nvds_batch_meta (batch), frame_meta_at (batch, 1));
  rig_push (rig, batch);
  g_autoptr (GstStructure) without = next_of (rig, "c/0");
  g_autoptr (GstStructure) with = next_of (rig, "c/1");
  assert_text (without, "timecode", NULL);
  assert_text (with, "timecode", "10:00:00:03");
}

/* Two sources' frames are a ramp, whose middle is stretched to 130 while their @brightest pixel is
 * 151, and to 78 while that is 185. */
static void
expect_middles (Rig *rig, guint number, const guint8 brightest[2], const guint8 middles[2])
{
  GstBuffer *batch = BATCH ({ 7, number, .format = NVBUF_COLOR_FORMAT_NV12_ER },
      { 2, number, .format = NVBUF_COLOR_FORMAT_NV12_ER });
  for (guint i = 0; i < 2; i++) {
    const NvBufSurfaceParams *surface = &surfaces_in (batch)->surfaceList[i];
    g_autofree guint8 *bytes = g_malloc (surface->dataSize);
    for (guint k = 0; k < surface->dataSize; k++)
      bytes[k] = (guint8) (k ? 100 + k % surface->planeParams.pitch[0] * 52 / 64 : brightest[i]);
    surface_write (batch, i, bytes);
  }
  g_autoptr (GstBuffer) output = gst_harness_push_and_pull (rig->harness, batch);
  for (guint i = 0; i < 2; i++) {
    g_autofree guint8 *bytes = surface_read (output, i);
    g_assert_cmpuint (bytes[32], ==, middles[i]);
  }
}

/* A mapping goes half of the way in each period. */
static void
test_smoothing_is_by_source (void)
{
  NEED_SURFACES ();
  g_autoptr (Rig) rig =
      rig_new ("histogramequalize mode=stretch low=0 high=100 smoothing=0.0577078", NVMM_CAPS);
  expect_middles (rig, 0, (guint8[]){ 151, 185 }, (guint8[]){ 130, 78 });
  expect_middles (rig, 1, (guint8[]){ 185, 185 }, (guint8[]){ 104, 78 });
  send_event (rig, gst_nvevent_new_stream_reset (PAD (2)));
  expect_middles (rig, 2, (guint8[]){ 185, 151 }, (guint8[]){ 91, 130 });
  send_event (rig, gst_nvevent_new_stream_eos (PAD (7)));
  expect_middles (rig, 4, (guint8[]){ 151, 185 }, (guint8[]){ 130, 91 });

  /* The two have then been away longest. */
  for (guint source = 1000; source < 1000 + 1024; source++)
    rig_push (rig, BATCH ({ source }));
  expect_middles (rig, 5, (guint8[]){ 185, 151 }, (guint8[]){ 78, 130 });
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("sources-come-and-go", test_sources_come_and_go);
  add_for_each_backend ("each-source-has-its-own-time", test_each_source_has_its_own_time);
  add_for_each_backend ("frame-step", test_frame_step);
  add_for_each_backend ("shapes-fit-each-frame", test_shapes_fit_each_frame);
  add_for_each_backend ("views-of-a-dewarper", test_views_of_a_dewarper);
  add_for_each_backend ("tiled-batch", test_tiled_batch);
  add_for_each_backend ("many-sources-and-regions", test_many_sources_and_regions);
  add_for_each_backend ("detections", test_detections);
  add_for_each_backend ("user-meta", test_user_meta);
  add_for_each_backend ("batch-that-comes-round-again", test_batch_that_comes_round_again);
  add_for_each_backend ("alarms-and-summaries", test_alarms_and_summaries);
  add_for_each_backend ("no-signal", test_no_signal);
  add_for_each_backend ("batch-is-dropped-whole", test_batch_is_dropped_whole);
  add_for_each_backend ("surfaces-with-no-meta", test_surfaces_with_no_meta);
  add_for_each_backend ("log-behind-a-demultiplexer", test_log_behind_a_demultiplexer);
  add_for_each_backend (
      "results-from-before-the-multiplexer", test_results_from_before_the_multiplexer);
  add_for_each_backend (
      "timecode-from-before-the-multiplexer", test_timecode_from_before_the_multiplexer);
  add_for_each_backend ("smoothing-is-by-source", test_smoothing_is_by_source);
  return rig_run ();
}

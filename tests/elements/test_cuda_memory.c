/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames in CUDA memory, from GStreamer's own cudaupload: contexts, streams and pinned pools. */

#include <dlfcn.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#include "device.h"
#include "rig.h"

#define CAPS "NV12 322x182"
#define CUDA_CAPS ON_DEVICE ",format=NV12,width=322,height=182,framerate=25/1"
#define LUMA_SAMPLES 58604

static GstBuffer *
upload (Rig *uploader, guint8 byte)
{
  return gst_harness_push_and_pull (uploader->harness, rig_frame (uploader, byte));
}

static GstCudaContext *
context_of (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  g_assert_true (gst_is_cuda_memory (memory));
  return GST_CUDA_MEMORY_CAST (memory)->context;
}

static void
expect_flat (Rig *rig, GstBuffer *buffer, guint8 byte, const char *backend)
{
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  assert_text (fields, "backend", backend);
  g_assert_cmpuint (count_of (fields, "y-counts", byte), ==, LUMA_SAMPLES);
  g_assert_cmpuint (count_of (fields, "v-counts", byte), ==, LUMA_SAMPLES / 4);
}

static void
test_frames_stay_on_the_device (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("cudahistogram", CUDA_CAPS);
  g_autoptr (GstBuffer) buffer = upload (uploader, 7);
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  expect_flat (rig, gst_buffer_ref (buffer), 7, "cuda");
  g_assert_true (GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD));

  g_autoptr (Rig) on_cpu = rig_new ("cudahistogram backend=cpu", CUDA_CAPS);
  expect_flat (on_cpu, gst_buffer_ref (buffer), 7, "cpu");
  g_assert_false (GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD));
}

static void
test_memory_and_context_change (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", NULL);
  for (guint8 round = 1; round <= 3; round++) {
    rig_set_caps (rig, CAPS);
    expect_flat (rig, rig_frame (rig, round), round, "cuda");
    rig_set_caps (rig, CUDA_CAPS);
    g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
    expect_flat (rig, upload (uploader, 100 + round), 100 + round, "cuda");
  }
}

static void
test_shares_the_pipelines_context (void)
{
  static const char *const chains[] = { "cudaupload ! cudahistogram name=h",
    "cudahistogram name=h ! cudaupload" };
  for (int i = 0; i < 2; i++) {
    g_autofree char *description = g_strconcat (chains[i], " ! " KEPT_ON_DEVICE, NULL);
    g_autoptr (Rig) rig = rig_new (description, CAPS);
    g_autoptr (GstBuffer) buffer = upload (rig, 1);
    g_autoptr (GstElement) histogram = gst_bin_get_by_name (GST_BIN (rig->harness->element), "h");
    g_autoptr (GstQuery) query = gst_query_new_context (GST_CUDA_CONTEXT_TYPE);
    GstContext *context;
    g_assert_true (gst_pad_query (histogram->sinkpads->data, query));
    gst_query_parse_context (query, &context);
    g_assert_true (g_value_get_object (gst_structure_get_value (gst_context_get_structure (context),
                       GST_CUDA_CONTEXT_TYPE)) == context_of (buffer));
  }
}

/* From 1.24 a producer may push before it has written; in 1.22 it waits first. */
static void
test_slow_producer (void)
{
  gpointer (*get_stream) (GstMemory *) = dlsym (RTLD_DEFAULT, "gst_cuda_memory_get_stream");
  gpointer (*get_handle) (gpointer) = dlsym (RTLD_DEFAULT, "gst_cuda_stream_get_handle");
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("cudahistogram", CUDA_CAPS);
  for (guint8 n = 1; n <= 10; n++) {
    GstBuffer *buffer = upload (uploader, 0);
    GstMapInfo map;
    g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_WRITE | GST_MAP_CUDA));
    gpointer stream = get_stream ? get_handle (get_stream (map.memory)) : NULL;
    gst_cuda_context_push (context_of (buffer));
    device_stream_stall (stream, 5000);
    device_fill_async (map.data, n, map.size, stream);
    if (!get_stream)
      device_synchronize ();
    gst_cuda_context_pop (NULL);
    gst_buffer_unmap (buffer, &map);
    expect_flat (rig, buffer, n, "cuda");
  }
}

/* GStreamer 1.22 queues its copies of CUDA memory on this stream, and does not wait for them. */
static void
stall_default_stream (GstBuffer *buffer)
{
  gst_cuda_context_push (context_of (buffer));
  device_stream_stall (NULL, 20000);
  gst_cuda_context_pop (NULL);
}

static void
test_counting_waits_for_a_copy (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("cudahistogram", CUDA_CAPS);
  for (guint8 n = 1; n <= 4; n++) {
    g_autoptr (GstBuffer) original = upload (uploader, n);
    stall_default_stream (original);
    expect_flat (rig, gst_buffer_copy_deep (original), n, "cuda");
  }
}

static void
test_counting_waits_for_a_copy_in_a_pools_buffer (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("cudahistogram", CUDA_CAPS);
  for (guint8 n = 1; n <= 4; n++) {
    GstBuffer *buffer = upload (uploader, n);
    /* Not a copy of the buffer, which in later GStreamers holds the buffer itself. */
    GstBuffer *sharer = gst_buffer_new ();
    gst_buffer_append_memory (sharer, gst_buffer_get_memory (buffer, 0));
    GstMapInfo map;
    g_assert_nonnull (buffer->pool);
    stall_default_stream (buffer);
    g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READWRITE | GST_MAP_CUDA));
    gst_buffer_unmap (buffer, &map);
    expect_flat (rig, buffer, n, "cuda");
    gst_buffer_unref (sharer);
  }
}

static GBytes *
luma_of (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoFrame frame;
  GByteArray *luma = g_byte_array_new ();
  g_assert_true (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (gssize y = 0; y < info->height; y++)
    g_byte_array_append (
        luma, (guint8 *) frame.data[0] + y * frame.info.stride[0], (guint) info->width);
  gst_video_frame_unmap (&frame);
  return g_byte_array_free_to_bytes (luma);
}

static void
assert_same_luma (GstBuffer *buffer, GstBuffer *expected, const GstVideoInfo *info)
{
  g_autoptr (GBytes) one = luma_of (buffer, info), other = luma_of (expected, info);
  g_assert_true (g_bytes_equal (one, other));
}

/* As after a tee: shared memory is copied, to be painted on. */
static void
test_painting_waits_for_its_copy (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("histogramscope", CUDA_CAPS);
  for (guint8 n = 40; n <= 160; n += 40) {
    g_autoptr (GstBuffer) unhurried =
        gst_harness_push_and_pull (rig->harness, upload (uploader, n));
    g_autoptr (GstBuffer) shared = upload (uploader, n);
    stall_default_stream (shared);
    g_autoptr (GstBuffer) painted =
        gst_harness_push_and_pull (rig->harness, gst_buffer_ref (shared));
    assert_same_luma (painted, unhurried, &uploader->info);
  }
}

/* Copies are used again, but never while downstream has them, and the original is left alone. */
static void
test_copies_are_reused_once_free (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("histogramscope", CUDA_CAPS);
  g_autoptr (Rig) on_cpu = rig_new ("histogramscope backend=cpu", CAPS);
  GstBuffer *held[12];
  const GQuark seen = g_quark_from_static_string ("seen");
  for (guint8 round = 0; round < 2; round++) {
    gboolean is_any_reused = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS (held); i++) {
      g_autoptr (GstBuffer) shared = upload (uploader, 20 * i + round);
      g_autoptr (GstBuffer) clean = rig_frame (uploader, 20 * i + round);
      held[i] = gst_harness_push_and_pull (rig->harness, gst_buffer_ref (shared));
      assert_same_luma (shared, clean, &uploader->info);
      is_any_reused |= gst_mini_object_get_qdata (
                           GST_MINI_OBJECT (gst_buffer_peek_memory (held[i], 0)), seen) != NULL;
    }
    g_assert_cmpint (is_any_reused, ==, round);
    for (gsize i = 0; i < G_N_ELEMENTS (held); i++) {
      g_autoptr (GstBuffer) expected =
          gst_harness_push_and_pull (on_cpu->harness, rig_frame (uploader, 20 * i + round));
      assert_same_luma (held[i], expected, &uploader->info);
      gst_mini_object_set_qdata (
          GST_MINI_OBJECT (gst_buffer_peek_memory (held[i], 0)), seen, rig, NULL);
      gst_buffer_unref (held[i]);
    }
  }
}

/* As when a tee's other branch has made its copy, and let go of the original. */
static void
test_painting_waits_for_anothers_copy (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("histogramscope", CUDA_CAPS);
  for (guint8 n = 40; n <= 160; n += 40) {
    GstBuffer *original = upload (uploader, n);
    stall_default_stream (original);
    g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (original), clean = rig_frame (uploader, n);
    rig_push (rig, original);
    assert_same_luma (copy, clean, &uploader->info);
  }
}

typedef struct {
  Rig *rig;
  GstBuffer *buffer;
  guint8 byte;
} Instance;

static gpointer
run_instance (gpointer data)
{
  Instance *instance = data;
  for (guint i = 0; i < test_rounds (300); i++)
    expect_flat (instance->rig, gst_buffer_ref (instance->buffer), instance->byte, "cuda");
  return NULL;
}

static void
test_eight_instances_on_one_context (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  Instance instances[8];
  GThread *threads[8];
  for (guint8 i = 0; i < 8; i++)
    instances[i] = (Instance){ rig_new ("cudahistogram message-counts=packed", CUDA_CAPS),
      upload (uploader, 10 + i), 10 + i };
  for (int i = 0; i < 8; i++)
    threads[i] = g_thread_new ("instance", run_instance, &instances[i]);
  for (int i = 0; i < 8; i++) {
    g_thread_join (threads[i]);
    gst_buffer_unref (instances[i].buffer);
    rig_free (instances[i].rig);
  }
}

static void
test_state_cycles_then_a_second_context (void)
{
  g_autoptr (Rig) uploader = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("cudahistogram channels=y,v,diff", NULL);
  g_autoptr (GstBuffer) buffer = upload (uploader, 3);
  gsize warm = 0;
  for (guint cycle = 0; cycle < test_rounds (100); cycle++) {
    rig_restart (rig);
    rig_set_caps (rig, CUDA_CAPS);
    expect_flat (rig, gst_buffer_ref (buffer), 3, "cuda");
    warm = cycle == 1 ? free_device_bytes (buffer) : warm;
  }
  g_assert_cmpuint (warm, >, 0);
  g_assert_cmpuint (free_device_bytes (buffer), >=, warm);
  g_autoptr (Rig) second = rig_new (UPLOADER, CAPS);
  expect_flat (rig, upload (second, 4), 4, "cuda");
}

static void
test_upstream_gets_pinned_memory (void)
{
  g_autoptr (GstElement) pipeline =
      gst_parse_launch ("videotestsrc ! cudahistogram name=h ! fakesink name=sink", NULL);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstElement) histogram = gst_bin_get_by_name (GST_BIN (pipeline), "h");
  g_autoptr (GstSample) sample = NULL;
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_assert_cmpint (gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE), ==,
      GST_STATE_CHANGE_SUCCESS);
  g_object_get (sink, "last-sample", &sample, NULL);
  g_autoptr (GstContext) context = gst_element_get_context (histogram, GST_CUDA_CONTEXT_TYPE);

  GstMapInfo map;
  gst_buffer_map (gst_sample_get_buffer (sample), &map, GST_MAP_READ);
  gst_cuda_context_push (g_value_get_object (
      gst_structure_get_value (gst_context_get_structure (context), GST_CUDA_CONTEXT_TYPE)));
  g_assert_true (device_is_pinned (map.data));
  gst_cuda_context_pop (NULL);
  gst_buffer_unmap (gst_sample_get_buffer (sample), &map);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_missing_device (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram backend=auto cuda-device-id=99", CAPS);
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "there is no CUDA device 99");
  expect_flat (rig, rig_frame (rig, 5), 5, "cpu");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_cuda ("frames-stay-on-the-device", test_frames_stay_on_the_device);
  add_for_cuda ("memory-and-context-change", test_memory_and_context_change);
  add_for_cuda ("shares-the-pipelines-context", test_shares_the_pipelines_context);
  add_for_cuda ("slow-producer", test_slow_producer);
  add_for_cuda ("counting-waits-for-a-copy", test_counting_waits_for_a_copy);
  add_for_cuda ("counting-waits-for-a-copy-in-a-pools-buffer",
      test_counting_waits_for_a_copy_in_a_pools_buffer);
  add_for_cuda ("painting-waits-for-its-copy", test_painting_waits_for_its_copy);
  add_for_cuda ("copies-are-reused-once-free", test_copies_are_reused_once_free);
  add_for_cuda ("painting-waits-for-anothers-copy", test_painting_waits_for_anothers_copy);
  add_for_cuda ("eight-instances-on-one-context", test_eight_instances_on_one_context);
  add_for_cuda ("state-cycles-then-a-second-context", test_state_cycles_then_a_second_context);
  add_for_cuda ("upstream-gets-pinned-memory", test_upstream_gets_pinned_memory);
  add_for_cuda ("missing-device", test_missing_device);
  return rig_run ();
}

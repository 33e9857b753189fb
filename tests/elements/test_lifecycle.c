/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pools, references, threads and state changes. */

#include "rig.h"

static GstBufferPool *
pool_of_two (Rig *rig)
{
  GstBufferPool *pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, NULL, (guint) rig->info.size, 2, 2);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, TRUE);
  return pool;
}

static GstBuffer *
acquire_at_once (GstBufferPool *pool)
{
  GstBufferPoolAcquireParams params = { .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT };
  GstBuffer *buffer = NULL;
  g_assert_cmpint (gst_buffer_pool_acquire_buffer (pool, &buffer, &params), ==, GST_FLOW_OK);
  return buffer;
}

static void
test_results_do_not_hold_buffers (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram message-counts=packed", "GRAY8 16x16");
  g_autoptr (GstBufferPool) pool = pool_of_two (rig);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_structure_free);
  for (guint i = 0; i < test_rounds (1000); i++) {
    GstBuffer *buffer = acquire_at_once (pool);
    g_assert_null (meta_of (buffer));
    gst_buffer_memset (buffer, 0, (guint8) i, rig->info.size);
    g_ptr_array_add (kept, rig_measure (rig, buffer));
  }
  for (guint i = 0; i < kept->len; i++) {
    g_autoptr (GstStructure) region = region_of (kept->pdata[i], 0);
    assert_number (region, "y-mean", i % 256);
  }
  gst_buffer_pool_set_active (pool, FALSE);
}

/* As after a tee, whose other branch lets go first. */
static void
test_shared_buffers_return_to_their_pool (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram post-messages=false", "GRAY8 16x16");
  g_autoptr (GstBufferPool) pool = pool_of_two (rig);
  const GQuark seen = g_quark_from_static_string ("seen");
  for (guint i = 0; i < 10; i++) {
    GstBuffer *shared = acquire_at_once (pool);
    g_assert_true (i < 2 || gst_mini_object_get_qdata (GST_MINI_OBJECT (shared), seen));
    gst_mini_object_set_qdata (GST_MINI_OBJECT (shared), seen, pool, NULL);
    g_autoptr (GstBuffer) measured =
        gst_harness_push_and_pull (rig->harness, gst_buffer_ref (shared));
    g_assert_true (gst_buffer_peek_memory (measured, 0) == gst_buffer_peek_memory (shared, 0));
    g_assert_nonnull (meta_of (measured));
    g_assert_null (meta_of (shared));
    gst_buffer_unref (shared);
  }
  gst_buffer_pool_set_active (pool, FALSE);
}

static void
test_allocation_query (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", "NV12 64x64");
  gst_harness_add_propose_allocation_meta (rig->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_assert_true (gst_pad_peer_query (rig->harness->srcpad, query));
  g_assert_cmpuint (gst_query_get_n_allocation_metas (query), ==, 1);
  g_assert_true (gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL));
  g_assert_cmpuint (
      gst_query_get_n_allocation_pools (query), ==, g_str_equal (current_backend (), "cuda"));
}

static void
test_memory_is_flat_with_no_messages (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram post-messages=false", "I420 16x16");
  gsize warm = 0;
  for (guint i = 0; i < 100 + test_rounds (10000); i++) {
    rig_push (rig, rig_frame (rig, (guint8) i));
    warm = i == 100 ? heap_in_use () : warm;
  }
  g_assert_cmpuint (heap_in_use (), <=, warm + 65536);
  assert_no_message (rig);
}

static gpointer
flip_settings (gpointer data)
{
  Rig *rig = data;
  for (guint i = 0; !g_object_get_data (G_OBJECT (rig->element), "done"); i++) {
    g_object_set (rig->element, "lower", i % 2 ? 200.0 : 0.0, "upper", i % 2 ? 204.0 : 4.0, NULL);
    rig_set (rig, "regions", i % 2 ? "<[a],[b]>" : "<[a]>");
    g_usleep (50);
  }
  return NULL;
}

/* Half of a change would be a range that makes no sense, and so a warning. */
static void
test_settings_from_another_thread (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram bins=4 upper=4", "GRAY8 32x32");
  GThread *thread = g_thread_new ("settings", flip_settings, rig);
  guint changes = 0;
  for (gdouble lower = 0; changes < test_rounds (200);) {
    g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 201));
    changes += lower != number_of (fields, "y-lower");
    lower = number_of (fields, "y-lower");
    assert_number (fields, "y-upper", lower + 4);
    g_assert_cmpuint (count_of (fields, "y-counts", 1), ==, lower == 200 ? 1024 : 0);
  }
  g_object_set_data (G_OBJECT (rig->element), "done", rig);
  g_thread_join (thread);
}

static GstStructure *
next_result (GstElement *pipeline)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
      60 * GST_SECOND, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  g_assert_true (message && gst_message_has_name (message, "histogram"));
  return gst_structure_copy (gst_message_get_structure (message));
}

static void
test_state_cycles_and_seeks (void)
{
  g_autofree char *description =
      g_strdup_printf ("videotestsrc pattern=white ! video/x-raw,format=NV12,framerate=25/1 ! "
                       "cudahistogram backend=%s ! fakesink",
          current_backend ());
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, NULL);
  for (guint cycle = 0; cycle < test_rounds (100); cycle++) {
    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    for (guint seek = 0; seek < 2; seek++) {
      g_autoptr (GstStructure) fields = next_result (pipeline);
      assert_number (fields, "frame", seek);
      assert_number (fields, "timestamp", seek * 2e9);
      assert_number (fields, "running-time", 0);
      g_assert_cmpuint (count_of (fields, "y-counts", 235), ==, 76800);
      gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
      if (seek == 0)
        g_assert_true (gst_element_seek_simple (
            pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 2 * GST_SECOND));
    }
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
  g_assert_cmpint (GST_OBJECT_REFCOUNT_VALUE (pipeline), ==, 1);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("results-do-not-hold-buffers", test_results_do_not_hold_buffers);
  add_for_each_backend (
      "shared-buffers-return-to-their-pool", test_shared_buffers_return_to_their_pool);
  add_for_each_backend ("allocation-query", test_allocation_query);
  add_for_each_backend ("memory-is-flat-with-no-messages", test_memory_is_flat_with_no_messages);
  add_for_each_backend ("settings-from-another-thread", test_settings_from_another_thread);
  add_for_each_backend ("state-cycles-and-seeks", test_state_cycles_and_seeks);
  return rig_run ();
}

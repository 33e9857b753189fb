/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Several results on one buffer, and results that cross to another process. */

#include <gst/allocators/allocators.h>
#include <gst/histogram/histogram.h>
#include <sys/mman.h>
#include <unistd.h>

#include "masks.h"
#include "rig.h"

static guint
n_results (GstBuffer *buffer)
{
  return gst_buffer_get_n_meta (buffer, gst_meta_get_info ("GstHistogramMeta")->api);
}

static guint
n_regions_of (GstBuffer *buffer, const char *stream)
{
  g_autoptr (GstHistogramReport) report = gst_histogram_report_from_stream (buffer, stream);
  return report ? gst_histogram_report_get_n_regions (report) : 0;
}

static void
test_each_element_keeps_its_result (void)
{
  g_autofree char *path = log_path_new ();
  g_autofree char *elements = g_strdup_printf (
      "cudahistogram name=a ! cudahistogram name=ab grid-rows=2 ! cudahistogram name=abc "
      "grid-rows=3 ! "
      "histogramlog location=%s ! videoconvert ! capsfilter caps=video/x-raw,format=RGB",
      path);
  Rig *rig = rig_new (elements, "GRAY8 16x16");
  GstBuffer *buffer = gst_harness_push_and_pull (rig->harness, rig_frame (rig, 200));
  rig_free (rig);
  g_auto (GStrv) lines = log_take_lines (path);
  g_assert_cmpuint (g_strv_length (lines), ==, 1);
  g_assert_true (json_has_text (lines[0], "stream", "abc"));
  assert_text (meta_of (buffer), "stream", "abc");
  g_assert_cmpuint (n_regions_of (buffer, "a"), ==, 1);
  g_assert_cmpuint (n_regions_of (buffer, "ab"), ==, 3);
  g_assert_cmpuint (n_regions_of (buffer, "b"), ==, 0);

  /* A buffer that comes round again does not gather them for ever. */
  g_autoptr (Rig) again = rig_new ("cudahistogram name=ab grid-rows=4", "RGB 16x16");
  g_autoptr (GstBuffer) twice = gst_harness_push_and_pull (again->harness, buffer);
  g_assert_cmpuint (n_results (twice), ==, 3);
  assert_number (meta_of (twice), "n-regions", 5);
  g_assert_cmpuint (n_regions_of (twice, "abc"), ==, 4);
}

#if GST_CHECK_VERSION(1, 24, 0)
static GstBuffer *
sent_across (GstBuffer *buffer)
{
  GstBuffer *arrived = gst_buffer_new ();
  gpointer state = NULL;
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (
                           buffer, &state, gst_meta_get_info ("GstHistogramMeta")->api));) {
    g_autoptr (GByteArray) bytes = g_byte_array_new ();
    guint32 used;
    g_assert_true (gst_meta_serialize_simple (meta, bytes));
    g_assert_nonnull (gst_meta_deserialize (arrived, bytes->data, bytes->len, &used));
  }
  return arrived;
}

static char *
json_of (GstBuffer *buffer, const char *stream)
{
  g_autoptr (GstHistogramReport) report = gst_histogram_report_from_stream (buffer, stream);
  return gst_histogram_report_to_json (report);
}

static GstBuffer *
random_frame (Rig *rig, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  GstBuffer *frame = rig_frame (rig, 0);
  for (gsize i = 0; i < rig->info.size; i++)
    gst_buffer_memset (frame, i, (guint8) g_rand_int (rand), 1);
  gst_buffer_add_video_region_of_interest_meta (frame, "a \"dog\"\xff", 3, 4, 9, 5);
  gst_buffer_add_video_time_code_meta_full (frame, 25, 1, NULL, 0, 1, 2, 3, 4, 0);
  return frame;
}

static void
test_whole_result_crosses (void)
{
  static const char *const cases[][2] = {
    { "", "NV12 32x16" },
    { "grid-columns=3 roi-meta=true channels=y,hue,diff percentiles=\"<2.5,99.9>\"", "I420 33x17" },
    { "regions=\"<[left,unit=fraction,width=0.29],[dot,x=1,width=1]>\" edges=\"<0,0.1,700>\" "
      "channel-bins=\"<[u,bins=3],[maxrgb,edges=<0,0.5,9>]>\" channels=y,u,maxrgb",
        "P010_10LE 32x16,colorimetry=bt2100-hlg" },
    { "regions=\"<[a,polygon=<0,0,30.5,2,9,16>],[b,x=9,invert=true]>\" metering=center bins=5 "
      "channels=hsv-h+hsv-s,y+u+v roi-meta=true ! histogramalarm",
        "NV12 32x16" },
    { "significant-bits=12 black-level=200 active-area=true", "GRAY16_LE 32x16" },
    { "colorimetry=1:4:0:0 channels=r,g,b ! histogramalarm",
        "YUY2 32x16,interlace-mode=interleaved" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *elements =
        g_strconcat ("cudahistogram name=far ! cudahistogram name=near ", cases[i][0], NULL);
    g_autoptr (Rig) rig = rig_new (elements, cases[i][1]);
    for (guint32 seed = 0; seed < 2; seed++) {
      g_autoptr (GstBuffer) sent =
          gst_harness_push_and_pull (rig->harness, random_frame (rig, seed));
      g_autoptr (GstBuffer) arrived = sent_across (sent);
      g_autofree char *before = json_of (sent, "near"), *after = json_of (arrived, "near");
      g_assert_cmpstr (before, ==, after);
      assert_text (meta_of (arrived), "stream", "near");
      assert_number (meta_of (arrived), "width", rig->info.width);
      g_assert_cmpuint (n_regions_of (arrived, "far"), ==, 1);
    }
  }
}

static void
test_sums_and_alarms_on_the_far_side (void)
{
  g_autofree char *path = log_path_new ();
  g_autofree char *elements = g_strdup_printf (
      "histogramalarm alarms=\"<[black,hold=0.1]>\" ! histogramlog interval=200000000 location=%s",
      path);
  g_autoptr (Rig) near = rig_new ("cudahistogram", "NV12 32x16");
  Rig *far = rig_new (elements, "NV12 32x16");
  for (guint8 i = 0; i < 5; i++) {
    g_autoptr (GstBuffer) sent =
        gst_harness_push_and_pull (near->harness, rig_frame (near, 16 + i));
    rig_push (far, sent_across (sent));
  }
  rig_free (far);
  g_auto (GStrv) lines = log_take_lines (path);
  g_assert_true (json_has_text (lines[0], "alarm", "black"));
  g_assert_cmpfloat (json_number (lines[1], "frames"), ==, 5);
  g_assert_cmpfloat (json_number (lines[1], "mean"), ==, 18);
}

/* The far side has no use for the file. Only the quarter that is outside changes. */
static void
test_shapes_on_the_far_side (void)
{
  g_autofree char *mask = mask_new (2, 2, (guint8[]){ 0, 1, 1, 1 });
  g_autofree char *elements =
      g_strdup_printf ("cudahistogram regions=\"<[a,mask=%s]>\" ! histogramalarm", mask);
  g_autoptr (Rig) near = rig_new (elements, "GRAY8 64x36"),
                  far = rig_new ("histogramalarm alarms=\"<[freeze,hold=0.1]>\"", "GRAY8 64x36");
  for (guint8 i = 0; i < 6; i++) {
    GstBuffer *frame = rig_frame (near, 100);
    gst_buffer_memset (frame, 0, 40 * i, 32);
    g_autoptr (GstBuffer) sent = gst_harness_push_and_pull (near->harness, frame);
    unlink (mask);
    rig_push (far, sent_across (sent));
  }
  g_autoptr (GstStructure) event = rig_message (far);
  assert_text (event, "alarm", "freeze");
  assert_number (event, "frame", 1);
}

/* Not every build of GStreamer can allocate shared memory for itself. */
static GstBuffer *
shared_frame (gsize size, guint8 byte)
{
  g_autoptr (GstAllocator) allocator = gst_fd_allocator_new ();
  GstBuffer *frame = gst_buffer_new ();
  const int fd = memfd_create ("frame", 0);
  g_assert_cmpint (ftruncate (fd, (off_t) size), ==, 0);
  gst_buffer_append_memory (frame, gst_fd_allocator_alloc (allocator, fd, size, 0));
  gst_buffer_memset (frame, 0, byte, size);
  return frame;
}

static void
test_unixfd (void)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find ("unixfdsink");
  if (!factory) {
    g_test_skip ("GStreamer has no unixfdsink here");
    return;
  }
  g_autofree char *path = log_path_new ();
  g_autofree char *socket = g_strconcat (path, ".socket", NULL);
  g_autofree char *sending = g_strdup_printf (
      "cudahistogram grid-rows=2 post-messages=false ! unixfdsink sync=false socket-path=%s",
      socket);
  g_autofree char *receiving = g_strdup_printf ("unixfdsrc socket-path=%s", socket);
  GstHarness *sender = gst_harness_new_parse (sending);
  gst_harness_set_src_caps_str (sender, "video/x-raw,format=NV12,width=32,height=16,framerate=0/1");
  GstHarness *receiver = gst_harness_new_parse (receiving);
  gst_harness_play (receiver);
  /* The sink drops frames until it has accepted the receiver. */
  for (int i = 0; i < 3000 && gst_harness_buffers_received (receiver) == 0; i++) {
    g_assert_cmpint (gst_harness_push (sender, shared_frame (768, 235)), ==, GST_FLOW_OK);
    g_usleep (10000);
  }
  GstBuffer *arrived = gst_harness_pull (receiver);
  g_autoptr (GstStructure) zone = region_of (meta_of (arrived), 2);
  g_assert_cmpuint (count_of (zone, "y-counts", 235), ==, 256);
  gst_buffer_unref (arrived);
  gst_harness_teardown (receiver);
  gst_harness_teardown (sender);
}
#endif

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("each-element-keeps-its-result", test_each_element_keeps_its_result);
#if GST_CHECK_VERSION(1, 24, 0)
  add_for_each_backend ("whole-result-crosses", test_whole_result_crosses);
  add_for_each_backend ("sums-and-alarms-on-the-far-side", test_sums_and_alarms_on_the_far_side);
  add_for_each_backend ("shapes-on-the-far-side", test_shapes_on_the_far_side);
  g_test_add_func ("/cpu/unixfd", test_unixfd);
#endif
  return rig_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which samples count: planes, crops, regions, steps and fields. */

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include <glib/gstdio.h>

#include "masks.h"
#include "rig.h"

/* Each row of a GRAY8 frame holds its own number. */
static GstBuffer *
numbered_rows (Rig *rig)
{
  GstBuffer *buffer = rig_frame (rig, 0);
  for (gsize y = 0; y < (gsize) GST_VIDEO_INFO_FIELD_HEIGHT (&rig->info); y++)
    gst_buffer_memset (buffer, y * rig->info.stride[0], (guint8) y, rig->info.stride[0]);
  return buffer;
}

static void
assert_region (const GstStructure *fields, guint index, const char *name, CuhistRect rect)
{
  g_autoptr (GstStructure) region = region_of (fields, index);
  assert_text (region, "region-name", name);
  assert_number (region, "region-x", rect.x);
  assert_number (region, "region-y", rect.y);
  assert_number (region, "region-width", rect.width);
  assert_number (region, "region-height", rect.height);
  assert_number (region, "y-samples", rect.width * rect.height);
}

static void
test_subsampled_plane_sizes (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", "I420 5x3");
  g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 1));
  assert_number (fields, "y-samples", 15);
  assert_number (fields, "u-samples", 6);
  assert_number (fields, "v-samples", 6);
}

static void
test_coded_height (void)
{
  const gsize pitch = 2048;
  g_autoptr (Rig) rig = rig_new ("cudahistogram", "NV12 1920x1080");
  rig->info.size = pitch * 1088 * 3 / 2;
  GstBuffer *buffer = rig_frame (rig, 9);
  for (gsize y = 0; y < 540; y++)
    gst_buffer_memset (buffer, (1088 + y) * pitch, 200, 1920);
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_NV12, 1920, 1088, 2,
      (gsize[4]){ 0, pitch * 1088 }, (gint[4]){ 2048, 2048 });
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  assert_number (fields, "u-samples", 518400);
  g_assert_cmpuint (count_of (fields, "u-counts", 200), ==, 518400);
}

static void
test_planes_in_separate_memories (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", "I420 16x16");
  static const gsize splits[][3] = { { 256, 64, 64 }, { 100, 200, 84 } };
  for (gsize i = 0; i < G_N_ELEMENTS (splits); i++) {
    GstBuffer *buffer = gst_buffer_new ();
    for (int k = 0; k < 3; k++)
      gst_buffer_append_memory (buffer, gst_allocator_alloc (NULL, splits[i][k], NULL));
    gst_buffer_memset (buffer, 0, 10, 256);
    gst_buffer_memset (buffer, 256, 20, 64);
    gst_buffer_memset (buffer, 320, 30, 64);
    g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
    g_assert_cmpuint (count_of (fields, "y-counts", 10), ==, 256);
    g_assert_cmpuint (count_of (fields, "u-counts", 20), ==, 64);
    g_assert_cmpuint (count_of (fields, "v-counts", 30), ==, 64);
  }
}

static void
test_detection_on_a_crop (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram roi-meta=true", "GRAY8 64x64");
  GstBuffer *buffer = numbered_rows (rig);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
  crop->x = crop->y = 8;
  crop->width = crop->height = 16;
  gst_buffer_add_video_region_of_interest_meta (buffer, "inside", 10, 12, 4, 3);
  gst_buffer_add_video_region_of_interest_meta (buffer, "astride", 0, 0, 10, 10);
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  g_autoptr (GstStructure) inside = region_of (fields, 1), astride = region_of (fields, 2);
  assert_number (inside, "y-min", 12);
  assert_number (inside, "y-max", 14);
  assert_number (inside, "region-x", 2);
  assert_number (astride, "y-samples", 4);
  assert_number (astride, "y-min", 8);
}

static void
test_crop_meta (void)
{
  static const char *const caps[] = { "GRAY8 64x64", "GRAY8 16x16" };
  for (int i = 0; i < 2; i++) {
    g_autoptr (Rig) rig =
        rig_new ("cudahistogram regions=\"<[all],[lower,y=12,height=99]>\"", caps[i]);
    gst_video_info_set_format (&rig->info, GST_VIDEO_FORMAT_GRAY8, 64, 64);
    GstBuffer *buffer = numbered_rows (rig);
    if (i == 1)
      gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_GRAY8, 64, 64);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
    crop->x = crop->y = 8;
    crop->width = crop->height = 16;
    g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
    g_autoptr (GstStructure) lower = region_of (fields, 1);
    assert_number (fields, "width", 16);
    assert_number (fields, "y-samples", 256);
    assert_number (fields, "y-min", 8);
    assert_number (lower, "y-min", 20);
    assert_number (lower, "y-max", 23);
  }
}

static void
test_named_regions (void)
{
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram "
               "regions=\"<[face,x=60,y=32,width=128,height=8],[sky,UNIT=Fraction,height=0.25],"
               "[odd,unit=fraction,x=0.29,width=0.5,y=0.51],[left,x=-5,width=7],[outside,x=500]>\"",
          "GRAY8 100x50");
  rig_push (rig, numbered_rows (rig));
  g_autoptr (GstStructure) fields = rig_message (rig);
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "for outside: it is wholly outside");
  assert_number (fields, "n-regions", 5);
  assert_number (fields, "y-mean", 35.5);
  assert_region (fields, 0, "face", (CuhistRect){ 60, 32, 40, 8 });
  assert_region (fields, 1, "sky", (CuhistRect){ 0, 0, 100, 12 });
  assert_region (fields, 2, "odd", (CuhistRect){ 29, 25, 50, 25 });
  assert_region (fields, 3, "left", (CuhistRect){ 0, 0, 2, 50 });
  assert_region (fields, 4, "outside", (CuhistRect){ 100, 0, 0, 50 });
  g_autoptr (GstStructure) empty = region_of (fields, 4);
  g_assert_false (gst_structure_has_field (empty, "y-mean"));
  g_assert_cmpuint (count_of (empty, "y-counts", 0), ==, 0);
  g_assert_null (region_of (fields, 5));
}

static void
test_zones_sum_to_the_frame (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram grid-columns=7 grid-rows=3 bins=1", "NV12 101x47");
  g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 5));
  assert_number (fields, "n-regions", 22);
  assert_region (fields, 0, "frame", (CuhistRect){ 0, 0, 101, 47 });
  assert_region (fields, 1 + 7 + 2, "zone-1-2", (CuhistRect){ 28, 15, 15, 16 });
  guint64 chroma = 0;
  for (guint i = 1; i < 22; i++) {
    g_autoptr (GstStructure) zone = region_of (fields, i);
    chroma += count_of (zone, "u-counts", 0);
  }
  g_assert_cmpuint (chroma, ==, 1224); /* 51 x 24 */
}

static void
test_detections (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram roi-meta=true grid-rows=2", "GRAY8 64x64");
  GstBuffer *buffer = numbered_rows (rig);
  gst_buffer_add_video_region_of_interest_meta (buffer, "dog", 60, 10, 20, 3)->id = 42;
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  g_autoptr (GstStructure) dog = region_of (fields, 3);
  assert_region (fields, 3, "detection-0", (CuhistRect){ 60, 10, 4, 3 });
  assert_text (dog, "region-label", "dog");
  assert_number (dog, "region-id", 42);
  assert_number (dog, "y-mean", 11);

  buffer = numbered_rows (rig);
  for (int i = 0; i < 4100; i++)
    gst_buffer_add_video_region_of_interest_meta (buffer, "ant", i % 64, i / 64 % 64, 1, 1);
  g_autoptr (GstBuffer) crowded = gst_harness_push_and_pull (rig->harness, buffer);
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "7 detections were skipped");
  assert_number (meta_of (crowded), "n-regions", 4096);
  assert_number (meta_of (crowded), "skipped-detections", 7);
  g_autoptr (GstStructure) last = region_of (meta_of (crowded), 4095);
  assert_number (last, "y-mean", 63);
}

static void
test_analytics_detections (void)
{
#ifdef HAVE_ANALYTICS
  g_autoptr (Rig) rig = rig_new ("cudahistogram roi-meta=true", "GRAY8 64x64");
  GstBuffer *buffer = numbered_rows (rig);
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta (buffer);
  GstAnalyticsODMtd cat;
  gst_analytics_relation_meta_add_od_mtd (
      meta, g_quark_from_static_string ("dog"), 1, 2, 3, 4, 0.9f, NULL);
  gst_analytics_relation_meta_add_od_mtd (
      meta, g_quark_from_static_string ("cat"), -2, 20, 6, 5, 0.9f, &cat);
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  g_autoptr (GstStructure) region = region_of (fields, 2);
  assert_region (fields, 2, "detection-1", (CuhistRect){ 0, 20, 4, 5 });
  assert_text (region, "region-label", "cat");
  assert_number (region, "region-id", cat.id);
  assert_number (region, "y-mean", 22);
#else
  g_test_skip ("GstAnalytics needs GStreamer 1.24");
#endif
}

static void
test_steps_and_fields (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram step-x=3 step-y=4 regions=\"<[r,y=1]>\"",
      "GRAY8 10x12,interlace-mode=interleaved");
  static const struct {
    const char *field;
    guint first, last, samples;
  } cases[] = { { "both", 1, 9, 12 }, { "top", 2, 10, 8 }, { "bottom", 1, 9, 8 } };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    rig_set (rig, "field", cases[i].field);
    g_autoptr (GstStructure) fields = rig_measure (rig, numbered_rows (rig));
    assert_number (fields, "y-min", cases[i].first);
    assert_number (fields, "y-max", cases[i].last);
    assert_number (fields, "y-samples", cases[i].samples);
  }
}

static void
test_alternate_fields (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram regions=\"<[r,y=3,height=3]>\"",
      "video/x-raw(format:Interlaced),format=GRAY8,width=8,height=12,interlace-mode=alternate");
  for (int i = 0; i < 4; i++) {
    const gboolean bottom = i % 2;
    rig_set (rig, "field", i < 2 ? "both" : "bottom");
    GstBuffer *buffer = numbered_rows (rig);
    GST_BUFFER_FLAG_SET (
        buffer, bottom ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    rig_push (rig, buffer);
    if (i == 2) {
      assert_no_message (rig);
      continue;
    }
    /* Of frame rows 3 to 5, the top field has row 4, and the bottom one 3 and 5. */
    g_autoptr (GstStructure) fields = rig_message (rig);
    assert_number (fields, "y-samples", bottom ? 16 : 8);
    assert_number (fields, "y-min", bottom ? 1 : 2);
  }
}

/* Of a picture of 16x16: a triangle whose row y has y pixels, the right half of the top quarter,
 * and all but the first row. */
static Rig *
rig_with_shapes (const char *caps, char **mask)
{
  *mask = mask_new (2, 4, (guint8[8]){ [1] = 1 });
  g_autofree char *element = g_strdup_printf (
      "cudahistogram regions=\"<[triangle,polygon=<0,0,15.9,16,0,16>],[mask,mask=%s],"
      "[rest,height=1,invert=true]>\"",
      *mask);
  return rig_new (element, caps);
}

/* Row @y of the picture is the buffer's row @code. */
static void
assert_row_of_shapes (const GstStructure *fields, guint y, guint code)
{
  g_autoptr (GstStructure) mask = region_of (fields, 1), rest = region_of (fields, 2);
  g_assert_cmpuint (count_of (fields, "y-counts", code), ==, y);
  g_assert_cmpuint (count_of (mask, "y-counts", code), ==, y < 4 ? 8 : 0);
  g_assert_cmpuint (count_of (rest, "y-counts", code), ==, y > 0 ? 16 : 0);
  assert_number (fields, "region-y", 1);
  assert_number (fields, "region-height", 15);
  assert_number (mask, "region-x", 8);
}

/* There are more places than are kept. */
static void
test_shapes_follow_the_crop (void)
{
  g_autofree char *path = NULL;
  g_autoptr (Rig) rig = rig_with_shapes ("GRAY8 64x64", &path);
  for (guint i = 0; i < 24; i++) {
    GstBuffer *buffer = numbered_rows (rig);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
    crop->x = 3 * (i % 11);
    crop->y = 4 * (i % 11);
    crop->width = crop->height = 16;
    g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
    for (guint y = 0; y < 16; y++)
      assert_row_of_shapes (fields, y, 4 * (i % 11) + y);
  }
  GstBuffer *nothing = numbered_rows (rig);
  gst_buffer_add_video_crop_meta (nothing)->x = 64;
  g_autoptr (GstStructure) fields = rig_measure (rig, nothing);
  assert_region (fields, 1, "mask", (CuhistRect){ 0 });
  g_unlink (path);
}

static void
test_shapes_in_alternate_fields (void)
{
  g_autofree char *path = NULL;
  g_autoptr (Rig) rig = rig_with_shapes (
      "video/x-raw(format:Interlaced),format=GRAY8,width=16,height=16,interlace-mode=alternate",
      &path);
  for (guint i = 0; i < 4; i++) {
    GstBuffer *buffer = numbered_rows (rig);
    GST_BUFFER_FLAG_SET (
        buffer, i % 2 ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
    for (guint row = 0; row < 8; row++)
      assert_row_of_shapes (fields, 2 * row + i % 2, row);
  }
  g_unlink (path);
}

static void
assert_samples_in_mask (Rig *rig, guint expected)
{
  g_autoptr (GstStructure) fields = rig_message (rig), mask = region_of (fields, 1);
  assert_number (mask, "y-samples", expected);
}

static void
test_a_mask_that_changes (void)
{
  g_autofree char *path = NULL;
  g_autoptr (Rig) rig = rig_with_shapes ("GRAY8 16x16", &path);
  rig_push (rig, numbered_rows (rig));
  assert_samples_in_mask (rig, 32);
  mask_write (path, 1, 2, (guint8[]){ 1, 0 });
  rig_push (rig, numbered_rows (rig));
  assert_samples_in_mask (rig, 32);
  rig_set (rig, "bins", "8");
  rig_push (rig, numbered_rows (rig));
  assert_samples_in_mask (rig, 128);

  g_assert_true (g_file_set_contents (path, "half written", -1, NULL));
  rig_set (rig, "bins", "4");
  rig_push (rig, numbered_rows (rig));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "is not a PNG file");
  assert_samples_in_mask (rig, 128);
  rig_set_caps (rig, "GRAY8 32x16");
  rig_push (rig, numbered_rows (rig));
  assert_samples_in_mask (rig, 256);

  g_unlink (path);
  rig_set (rig, "bins", "4");
  rig_push (rig, numbered_rows (rig));
  assert_samples_in_mask (rig, 256);
}

/* The right half has the left's blocks in fog. Each polygon is one half, with a thin strip along
 * the top of the other, so the two have the same bounds. */
static void
test_an_alarm_learns_a_new_shape_afresh (void)
{
  g_autoptr (Rig) rig = rig_new (
      "cudahistogram post-messages=false regions=\"<[a,polygon=<0,0,64,0,64,1,32,1,32,36,0,36>]>\" "
      "! histogramalarm alarms=\"<[blur,hold=0]>\"",
      "GRAY8 64x36");
  guint8 picture[36][64];
  for (guint y = 0; y < 36; y++) {
    for (guint x = 0; x < 64; x++)
      picture[y][x] = (guint8) (128 + ((x / 6 + y / 6) % 2 ? 1 : -1) * (x < 32 ? 100 : 15));
  }
  for (guint i = 0; i < 45; i++) {
    if (i == 40)
      rig_set (rig, "regions", "<[a,polygon=<0,0,64,0,64,36,32,36,32,1,0,1>]>");
    GstBuffer *frame = rig_frame (rig, 0);
    gst_buffer_fill (frame, 0, picture, sizeof picture);
    rig_push (rig, frame);
  }
  assert_no_message (rig);
}

static void
test_short_buffers (void)
{
  static const struct {
    const char *caps;
    gsize size;
    gint stride;
    const char *words;
  } cases[] = {
    { "NV12 64x64", 6143, 0, "plane 1 is too small" },
    { "NV12 64x64", 4096, 0, "too small for its caps" },
    { "NV12 64x64", 0, 0, "too small for its caps" },
    { "NV12_4L4 64x64", 6143, 0, "too small for its caps" },
    { "RGB8P 64x64", 4200, 0, "too small for its caps" },
    { "GRAY8 64x64", 4096, 128, "plane 0 is too small" },
    { "GRAY8 64x64", 4096, 32, "stride of 32" },
    { "GRAY8 64x64", 4096, -64, "stride of -64" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("cudahistogram channels=y", cases[i].caps);
    GstBuffer *buffer = gst_buffer_new_allocate (NULL, cases[i].size, NULL);
    if (cases[i].stride)
      gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_GRAY8, 64, 64, 1, (gsize[4]){ 0 },
          (gint[4]){ cases[i].stride });
    g_assert_cmpint (gst_harness_push (rig->harness, buffer), ==, GST_FLOW_ERROR);
    assert_posted (rig->bus, GST_MESSAGE_ERROR, cases[i].words);
  }
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("subsampled-plane-sizes", test_subsampled_plane_sizes);
  add_for_each_backend ("coded-height", test_coded_height);
  add_for_each_backend ("planes-in-separate-memories", test_planes_in_separate_memories);
  add_for_each_backend ("crop-meta", test_crop_meta);
  add_for_each_backend ("detection-on-a-crop", test_detection_on_a_crop);
  add_for_each_backend ("named-regions", test_named_regions);
  add_for_each_backend ("zones-sum-to-the-frame", test_zones_sum_to_the_frame);
  add_for_each_backend ("detections", test_detections);
  add_for_each_backend ("analytics-detections", test_analytics_detections);
  add_for_each_backend ("steps-and-fields", test_steps_and_fields);
  add_for_each_backend ("alternate-fields", test_alternate_fields);
  add_for_each_backend ("shapes-follow-the-crop", test_shapes_follow_the_crop);
  add_for_each_backend ("shapes-in-alternate-fields", test_shapes_in_alternate_fields);
  add_for_each_backend ("a-mask-that-changes", test_a_mask_that_changes);
  add_for_each_backend (
      "an-alarm-learns-a-new-shape-afresh", test_an_alarm_learns_a_new_shape_afresh);
  add_for_each_backend ("short-buffers", test_short_buffers);
  return rig_run ();
}

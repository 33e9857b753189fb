/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* histogramequalize: its formats, buffers, caps and state. test_equalizers.c has the arithmetic. */

#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "rig.h"

#define WIDTH 51
#define HEIGHT 13
#define STRETCH "histogramequalize mode=stretch low=0 high=100"

static GstBuffer *
noisy_frame (Rig *rig, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  GstBuffer *buffer = rig_frame (rig, 0);
  GstMapInfo map;
  gst_buffer_map (buffer, &map, GST_MAP_WRITE);
  for (gsize i = 0; i < map.size; i++)
    map.data[i] = (guint8) g_rand_int (rand);
  gst_buffer_unmap (buffer, &map);
  return buffer;
}

static GstBuffer *
pass (Rig *rig, GstBuffer *buffer)
{
  if (gst_harness_push (rig->harness, buffer) != GST_FLOW_OK)
    assert_posted (rig->bus, GST_MESSAGE_ERROR, "nothing: the push should have worked");
  return gst_harness_pull (rig->harness);
}

/* Each pixel's components at their own depths, alpha last, as GStreamer unpacks them. */
typedef struct {
  gdouble pixels[HEIGHT * WIDTH][4];
} Unpacked;

static void
unpack (Unpacked *unpacked, GstBuffer *buffer, GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;
  const guint bits = gst_video_format_get_info (format->unpack_format)->bits;
  guint64 line[2 * WIDTH];
  GstVideoFrame frame;
  g_assert_true (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (gint y = 0; y < HEIGHT; y++) {
    format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, line, frame.data,
        frame.info.stride, 0, y, GST_ROUND_UP_2 (WIDTH));
    for (guint i = 0; i < 4 * WIDTH; i++) {
      const guint component = (i + 3) % 4,
                  word = bits == 16 ? ((guint16 *) line)[i] : ((guint8 *) line)[i];
      unpacked->pixels[y * WIDTH + i / 4][component] =
          component < format->n_components ? word >> (bits - format->depth[component]) : 0;
    }
  }
  gst_video_frame_unmap (&frame);
}

static gint
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const gdouble *) a > *(const gdouble *) b) -
      (*(const gdouble *) a < *(const gdouble *) b);
}

static gdouble
luma_of (const GstVideoInfo *info, const gdouble *pixel)
{
  return GST_VIDEO_INFO_IS_RGB (info) ? 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2]
                                      : pixel[0];
}

/* The quartiles have become black and white. RGB's luma is rounded, and dark colours magnify that.
 */
static void
check_stretch (const GstVideoInfo *info, const Unpacked *before, const Unpacked *after)
{
  enum {
    N = WIDTH * HEIGHT
  };
  const gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (info), is_yuv = GST_VIDEO_INFO_IS_YUV (info);
  const gdouble unit = 1 << (info->finfo->depth[0] - 8), black = is_yuv ? 16 * unit : 0,
                white = is_yuv ? 235 * unit : 256 * unit - 1;
  gdouble sorted[N];
  for (int i = 0; i < N; i++)
    sorted[i] = CLAMP (round (luma_of (info, before->pixels[i])), black, white);
  qsort (sorted, N, sizeof sorted[0], compare_doubles);
  const gdouble low = sorted[N / 4], high = sorted[3 * N / 4];
  for (int i = 0; i < 4 * N; i++) {
    const gdouble old = before->pixels[i / 4][i % 4], luma = luma_of (info, before->pixels[i / 4]),
                  wanted = black + (white - black) * CLAMP ((luma - low) / (high - low), 0, 1);
    const gboolean is_color = is_rgb && i % 4 < 3;
    const gdouble expected = is_color ? MIN (old * wanted / MAX (luma, 1), white)
        : i % 4 == 0                  ? wanted
                                      : old;
    if (fabs (after->pixels[i / 4][i % 4] - expected) >
        (is_color ? 1 + 6 * old / MAX (luma, 1) : 0.51))
      g_error ("%s: component %d of pixel %d is %g, and not %g", info->finfo->name, i % 4, i / 4,
          after->pixels[i / 4][i % 4], expected);
  }
}

static void
check_format (Rig *rig, const char *name)
{
  g_autofree char *caps = g_strdup_printf ("%s %dx%d", name, WIDTH, HEIGHT);
  g_autofree Unpacked *both = g_new (Unpacked, 2);
  GstVideoInfo *info = &rig->info;
  rig_set_caps (rig, caps);
  gst_video_info_align (info, &(GstVideoAlignment){ .padding_right = 45, .padding_bottom = 3 });
  g_autoptr (GstBuffer) input = noisy_frame (rig, info->finfo->format);
  gst_buffer_add_video_meta_full (input, 0, info->finfo->format, WIDTH, HEIGHT,
      info->finfo->n_planes, info->offset, info->stride);
  /* It is shared, so it must be as it was afterwards. */
  g_autoptr (GstBuffer) output = pass (rig, gst_buffer_ref (input));
  unpack (&both[0], input, info);
  unpack (&both[1], output, info);
  check_stretch (info, &both[0], &both[1]);
}

static void
test_every_format (void)
{
  g_autoptr (Rig) rig = rig_new ("histogramequalize mode=stretch low=25 high=75", NULL);
  g_autoptr (GstCaps) caps =
      gst_pad_get_pad_template_caps (GST_BASE_TRANSFORM_SINK_PAD (rig->element));
  const GValue *formats = gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");
  g_assert_cmpuint (gst_value_list_get_size (formats), >=, 99);
  for (guint i = 0; i < gst_value_list_get_size (formats); i++)
    check_format (rig, g_value_get_string (gst_value_list_get_value (formats, i)));
}

static void
expect_refusal (const char *elements, const char *caps, const char *words)
{
  g_autoptr (Rig) rig = rig_new (elements, caps);
  g_assert_cmpint (
      gst_harness_push (rig->harness, gst_buffer_new_allocate (NULL, 512, NULL)), !=, GST_FLOW_OK);
  assert_posted (rig->bus, GST_MESSAGE_ERROR, words);
}

static void
test_refusals (void)
{
  expect_refusal ("histogramequalize", "RGB16 4x4", "RGB16 video cannot be equalised");
  expect_refusal ("histogramequalize", "NV12_64Z32 4x4", "put videoconvert in front");
  expect_refusal ("histogramequalize", "GRAY8 64x64", "too small");
  expect_refusal ("histogramequalize", "GRAY8 16385x1", "1 to 16384");
  expect_refusal (
      "histogramequalize mode=stretch low=99", "GRAY8 4x4", "low=99 must be below high=99");
  expect_refusal (
      "histogramequalize tile-columns=64 tile-rows=17", "GRAY16_LE 4x4", "at most 1024 at 16 bits");
  expect_refusal ("histogramequalize significant-bits=7", "GRAY8 4x4", "at least 8");
  expect_refusal ("histogramequalize white-level=256", "GRAY8 4x4", "white-level=256 is past 255");
}

static GstBuffer *
frame_of (Rig *rig, gconstpointer bytes)
{
  GstBuffer *buffer = rig_frame (rig, 0);
  gst_buffer_fill (buffer, 0, bytes, rig->info.size);
  return buffer;
}

/* Takes @buffer. */
static void
assert_holds (GstBuffer *buffer, gconstpointer bytes, gsize size)
{
  GstMapInfo map;
  gst_buffer_map (buffer, &map, GST_MAP_READ);
  g_assert_cmpmem (map.data, map.size, bytes, size);
  gst_buffer_unmap (buffer, &map);
  gst_buffer_unref (buffer);
}

#define BYTES(...) ((const guint8[]){ __VA_ARGS__ })
#define WORDS(...) ((const guint16[]){ __VA_ARGS__ })
#define ASSERT_BECOMES(rig, input, expected) \
  assert_holds (pass (rig, input), expected, sizeof (expected))

static GstBuffer *
cropped (GstBuffer *buffer, guint x, guint y, guint width, guint height)
{
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
  *crop = (GstVideoCropMeta){ crop->meta, x, y, width, height };
  return buffer;
}

static void
test_crop_and_fields (void)
{
  const guint8 rows[] = { 9, 10, 20, 99, 200, 30, 61, 1 };
  g_autoptr (Rig) rig = rig_new (STRETCH, "GRAY8 4x2");
  ASSERT_BECOMES (
      rig, cropped (frame_of (rig, rows), 1, 0, 2, 2), BYTES (9, 0, 50, 99, 200, 100, 255, 1));
  ASSERT_BECOMES (rig, cropped (frame_of (rig, rows), 4, 0, 2, 2), rows);

  /* Both fields get the same mapping. */
  const guint8 fields[] = { 10, 10, 20, 20, 30, 30, 61, 61 },
               stretched[] = { 0, 0, 50, 50, 100, 100, 255, 255 };
  rig_set_caps (rig, "GRAY8 4x2,interlace-mode=interleaved");
  ASSERT_BECOMES (rig, frame_of (rig, fields), stretched);
  rig_set_caps (rig,
      "video/x-raw(format:Interlaced),format=GRAY8,width=4,height=4,framerate=25/1,"
      "interlace-mode=alternate");
  GstBuffer *field = frame_of (rig, fields);
  GST_BUFFER_FLAG_SET (field, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD);
  ASSERT_BECOMES (rig, field, stretched);
}

static void
test_corrections (void)
{
  g_autoptr (Rig) rig = rig_new (STRETCH " significant-bits=10", "GRAY16_LE 4x1");
  ASSERT_BECOMES (rig, frame_of (rig, WORDS (930, 961, 992, 5000)), WORDS (0, 341, 682, 1023));
  g_object_set (rig->element, "black-level", 100, "white-level", 400, NULL);
  ASSERT_BECOMES (rig, frame_of (rig, WORDS (7, 110, 120, 130)), WORDS (100, 200, 300, 400));

  g_autoptr (Rig) limited = rig_new (STRETCH " colorimetry=2:0:0:0", "GRAY8 4x1");
  ASSERT_BECOMES (limited, frame_of (limited, BYTES (0, 17, 18, 19)), BYTES (16, 89, 162, 235));
}

static void
test_changes_while_playing (void)
{
  const guint8 row[] = { 10, 20, 20, 61 };
  g_autoptr (Rig) rig = rig_new (STRETCH, "GRAY8 4x1");
  ASSERT_BECOMES (rig, frame_of (rig, row), BYTES (0, 50, 50, 255));
  rig_set (rig, "strength", "0.5");
  ASSERT_BECOMES (rig, frame_of (rig, row), BYTES (5, 35, 35, 158));
  rig_set (rig, "strength", "0");
  ASSERT_BECOMES (rig, frame_of (rig, row), row);
  g_object_set (rig->element, "strength", 1.0, "low", 100.0, NULL);
  ASSERT_BECOMES (rig, frame_of (rig, row), row);
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "keeping the last good settings");

  g_object_set (rig->element, "strength", 1.0, "n-threads", 2, NULL);
  rig_set (rig, "mode", "equalize");
  ASSERT_BECOMES (rig, frame_of (rig, row), BYTES (0, 170, 170, 255));
  rig_set (rig, "mode", "plateau");
  rig_set (rig, "plateau", "1");
  ASSERT_BECOMES (rig, frame_of (rig, row), BYTES (0, 128, 128, 255));
  rig_set (rig, "max-gain", "5.5");
  ASSERT_BECOMES (rig, frame_of (rig, row), BYTES (122, 128, 128, 133));
}

static void
test_settings_file (void)
{
  g_autofree char *path = NULL;
  close (g_file_open_tmp ("equalize-XXXXXX.ini", &path, NULL));
  g_assert_true (g_file_set_contents (path, "[histogramequalize]\nmode = equalize\n", -1, NULL));
  g_autoptr (Rig) rig = rig_new ("cudahistogram ! histogramequalize name=ours", "GRAY8 4x1");
  g_autoptr (GstElement) ours = gst_bin_get_by_name (GST_BIN (rig->harness->element), "ours");
  g_object_set (rig->element, "config", path, NULL);
  g_object_set (ours, "config", path, NULL);
  ASSERT_BECOMES (rig, frame_of (rig, BYTES (10, 20, 20, 61)), BYTES (0, 170, 170, 255));
  g_unlink (path);
}

#define TO_BYTES " ! capsfilter caps=video/x-raw,format=GRAY8"

static void
test_grey_becomes_bytes (void)
{
  const guint16 row[] = { 7010, 7020, 7030, 7061 };
  g_autoptr (Rig) rig = rig_new (STRETCH TO_BYTES, "GRAY16_LE 4x1");
  GstBuffer *input = frame_of (rig, row);
  gst_buffer_add_video_region_of_interest_meta (input, "thing", 0, 0, 1, 1);
  GstBuffer *output = pass (rig, gst_buffer_ref (input));
  g_assert_nonnull (gst_buffer_get_video_region_of_interest_meta_id (output, 0));
  g_assert_cmpuint (GST_BUFFER_DURATION (output), ==, GST_SECOND / 25);
  assert_holds (output, BYTES (0, 50, 100, 255), 4);
  assert_holds (input, row, sizeof row);
  ASSERT_BECOMES (rig, cropped (frame_of (rig, row), 1, 0, 2, 1), BYTES (0, 0, 255, 0));

  /* A larger frame, cropped to the caps. */
  input = cropped (gst_buffer_new_memdup (WORDS (1, 9, 7010, 7020, 7030, 7061), 12), 2, 0, 4, 1);
  gst_buffer_add_video_meta (input, 0, GST_VIDEO_FORMAT_GRAY16_LE, 6, 1);
  output = pass (rig, input);
  g_assert_null (gst_buffer_get_video_crop_meta (output));
  assert_holds (output, BYTES (0, 50, 100, 255), 4);

  rig_set_caps (rig, "GRAY8 4x1");
  ASSERT_BECOMES (rig, frame_of (rig, BYTES (10, 20, 30, 61)), BYTES (0, 50, 100, 255));
  rig_set_caps (rig, "GRAY16_BE 4x1");
  rig_set (rig, "strength", "0");
  ASSERT_BECOMES (rig, frame_of (rig, BYTES (0, 0, 7, 7, 99, 99, 255, 255)), BYTES (0, 7, 99, 255));
}

static void
test_grey_keeps_its_depth_if_it_can (void)
{
  g_autoptr (Rig) rig = rig_new (
      STRETCH " ! capsfilter caps=\"video/x-raw,format={GRAY8,GRAY16_LE}\"", "GRAY16_LE 2x1");
  ASSERT_BECOMES (rig, frame_of (rig, WORDS (5, 6)), WORDS (0, 65535));
}

static void
test_empty_gaps_pass (void)
{
  for (int i = 0; i < 2; i++) {
    g_autoptr (Rig) rig = rig_new (i ? STRETCH TO_BYTES : STRETCH, "GRAY16_LE 4x1");
    GstBuffer *gap = gst_buffer_new ();
    GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
    g_autoptr (GstBuffer) output = pass (rig, gap);
    g_assert_cmpuint (gst_buffer_get_size (output), ==, 0);
  }
}

/* Of a pixel that is 130 while the brightest is 151, and 78 while that is 185. */
static guint
probe_after (Rig *rig, guint8 brightest)
{
  guint8 pixels[64 * 64];
  for (gsize i = 0; i < sizeof pixels; i++)
    pixels[i] = (guint8) (i ? 100 + i % 64 * 52 / 64 : brightest);
  g_autoptr (GstBuffer) output = pass (rig, frame_of (rig, pixels));
  gst_buffer_extract (output, 32, pixels, 1);
  return pixels[0];
}

/* The mapping goes half of the way in each frame's 40 ms. */
static void
test_smoothing_follows_time (void)
{
  g_autoptr (Rig) rig = rig_new (STRETCH " smoothing=0.0577078", "GRAY8 64x64");
  g_assert_cmpuint (probe_after (rig, 151), ==, 130);
  g_assert_cmpuint (probe_after (rig, 185), ==, 104);
  rig_set (rig, "low", "0.001");
  g_assert_cmpuint (probe_after (rig, 185), ==, 91);

  rig_flush (rig);
  g_assert_cmpuint (probe_after (rig, 151), ==, 130);
  rig->n_pushed++;
  g_assert_cmpuint (probe_after (rig, 185), ==, 91);

  rig_set_caps (rig, "GRAY8 64x64,pixel-aspect-ratio=2/1");
  g_assert_cmpuint (probe_after (rig, 151), ==, 130);
  rig_restart (rig);
  rig_set_caps (rig, "GRAY8 64x64");
  g_assert_cmpuint (probe_after (rig, 185), ==, 78);
}

static void
assert_same_pictures (Rig *rig, GstBuffer *a, GstBuffer *b)
{
  g_autofree Unpacked *both = g_new (Unpacked, 2);
  unpack (&both[0], a, &rig->info);
  unpack (&both[1], b, &rig->info);
  g_assert_cmpmem (&both[0], sizeof both[0], &both[1], sizeof both[1]);
}

/* The second frame is shared, and the third is equalised by the CPU. */
static void
check_cuda_memory (const char *format)
{
  g_autofree char *fields = g_strdup_printf (
      "format=%s,width=%d,height=%d,framerate=25/1", format, GST_ROUND_UP_2 (WIDTH), HEIGHT + 1);
  g_autofree char *plain = g_strconcat ("video/x-raw,", fields, NULL);
  g_autofree char *on_device = g_strconcat (ON_DEVICE ",", fields, NULL);
  g_autoptr (Rig) source = rig_new (UPLOADER, plain);
  g_autoptr (Rig) on_host = rig_new ("histogramequalize backend=cpu", plain);
  g_autoptr (Rig) on_gpu = rig_new ("histogramequalize", on_device);
  g_autoptr (Rig) on_cpu = rig_new ("histogramequalize backend=cpu", on_device);
  for (guint i = 0; i < 3; i++) {
    g_autoptr (GstBuffer) original = noisy_frame (source, i);
    g_autoptr (GstBuffer) expected = pass (on_host, gst_buffer_ref (original));
    GstBuffer *uploaded = pass (source, gst_buffer_ref (original));
    g_autoptr (GstBuffer) other_branch = i == 1 ? gst_buffer_ref (uploaded) : NULL;
    g_autoptr (GstBuffer) output = pass (i == 2 ? on_cpu : on_gpu, uploaded);
    g_assert_cmpuint (free_device_bytes (output), >, 0);
    assert_same_pictures (source, output, expected);
    if (other_branch)
      assert_same_pictures (source, other_branch, original);
  }
}

static void
test_cuda_memory (void)
{
  if (!HAS_CUDA_MEMORY) {
    g_test_skip ("this build does not take CUDA memory");
    return;
  }
  check_cuda_memory ("NV12");
  check_cuda_memory ("P010_10LE");
  check_cuda_memory ("BGRA");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("every-format", test_every_format);
  add_for_each_backend ("refusals", test_refusals);
  add_for_each_backend ("crop-and-fields", test_crop_and_fields);
  add_for_each_backend ("corrections", test_corrections);
  add_for_each_backend ("changes-while-playing", test_changes_while_playing);
  add_for_each_backend ("settings-file", test_settings_file);
  add_for_each_backend ("grey-becomes-bytes", test_grey_becomes_bytes);
  add_for_each_backend ("grey-keeps-its-depth-if-it-can", test_grey_keeps_its_depth_if_it_can);
  add_for_each_backend ("empty-gaps-pass", test_empty_gaps_pass);
  add_for_each_backend ("smoothing-follows-time", test_smoothing_follows_time);
  add_for_cuda ("cuda-memory", test_cuda_memory);
  return rig_run ();
}

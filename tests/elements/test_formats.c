/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every format that this GStreamer has, against its own unpacking. Whole buffers are random, so
 * padding bytes and padding bits are poisoned. */

#include "rig.h"

static void
fill_with_noise (GstBuffer *buffer, guint32 seed)
{
  GRand *rand = g_rand_new_with_seed (seed);
  GstMapInfo map;
  gst_buffer_map (buffer, &map, GST_MAP_WRITE);
  for (gsize i = 0; i < map.size; i++)
    map.data[i] = (guint8) g_rand_int (rand);
  gst_buffer_unmap (buffer, &map);
  g_rand_free (rand);
}

static void
assert_channel (const GstStructure *fields, const char *what, const char *channel, guint depth,
    const guint64 *expected)
{
  g_autofree char *depth_name = g_strconcat (channel, "-depth", NULL);
  g_autofree char *counts_name = g_strconcat (channel, "-counts", NULL);
  GBytes *counts = g_value_get_boxed (gst_structure_get_value (fields, counts_name));
  if (number_of (fields, depth_name) != depth ||
      memcmp (g_bytes_get_data (counts, NULL), expected, sizeof *expected << depth) != 0)
    g_error ("%s: channel %s is counted wrongly", what, channel);
}

static void
count_unpacked (
    GstVideoFrame *frame, guint component, guint depth, CuhistRect region, guint64 *counts)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const gboolean wide = gst_video_format_get_info (format->unpack_format)->bits == 16;
  guint64 line[256];
  /* VYUY's unpacking swaps U and V in a last odd pixel, and MT2110's leaves out a partial tile. */
  const gint width =
      GST_ROUND_UP_N (frame->info.width, g_str_has_prefix (format->name, "MT2110") ? 16 : 2);
  for (guint y = region.y; y < region.y + region.height; y++) {
    format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, line, frame->data,
        frame->info.stride, 0, (gint) y, width);
    for (guint x = region.x; x < region.x + region.width; x++) {
      guint index = 4 * x + (component + 1) % 4;
      if (x % (1u << format->w_sub[component]) == 0 && y % (1u << format->h_sub[component]) == 0)
        counts[wide ? ((guint16 *) line)[index] >> (16 - depth)
                    : ((guint8 *) line)[index] >> (8 - depth)]++;
    }
  }
}

static void
check_format (
    Rig *rig, const GstVideoFormatInfo *format, guint width, guint height, gboolean padded)
{
  const gboolean palette = GST_VIDEO_FORMAT_INFO_HAS_PALETTE (format),
                 is_rgb = GST_VIDEO_FORMAT_INFO_IS_RGB (format);
  const guint n_components = palette ? 4 : format->n_components;
  g_autofree char *channels = g_strndup (is_rgb ? "r,g,b,a" : "y,u,v,a", 2 * n_components - 1);
  g_autofree char *caps = g_strdup_printf ("%s %ux%u", format->name, width, height);
  rig_set (rig, "channels", "");
  rig_set_caps (rig, caps);
  rig_set (rig, "channels", channels);

  if (padded && !palette && !GST_VIDEO_FORMAT_INFO_IS_TILED (format)) {
    GstVideoAlignment alignment = { .padding_right = 48, .padding_bottom = 8 };
    gst_video_info_align (&rig->info, &alignment);
  }
  g_autoptr (GstBuffer) buffer = rig_frame (rig, 0);
  fill_with_noise (buffer, format->format);
  if (padded)
    gst_buffer_add_video_meta_full (buffer, 0, format->format, width, height, format->n_planes,
        rig->info.offset, rig->info.stride);
  g_autoptr (GstStructure) whole = rig_measure (rig, gst_buffer_ref (buffer));
  g_autoptr (GstStructure) inner = region_of (whole, 1);

  /* Unpackers may read a little past an odd width. */
  g_autoptr (GstBuffer) roomy = gst_buffer_new_allocate (NULL, rig->info.size + 64, NULL);
  fill_with_noise (roomy, format->format);
  GstVideoFrame frame;
  g_assert_true (gst_video_frame_map (&frame, &rig->info, roomy, GST_MAP_READ));
  for (guint i = 0; i < 2 * n_components; i++) {
    const guint depth = palette ? 8 : format->depth[i / 2];
    g_autofree guint64 *expected = g_new0 (guint64, 1u << depth);
    count_unpacked (&frame, i / 2, depth,
        i % 2 ? (CuhistRect){ 1, 1, width - 1, height - 1 } : (CuhistRect){ 0, 0, width, height },
        expected);
    assert_channel (
        i % 2 ? inner : whole, caps, (char[]){ channels[i - i % 2], 0 }, depth, expected);
  }
  gst_video_frame_unmap (&frame);
}

static void
test_every_raw_format (void)
{
  g_autoptr (Rig) rig = rig_new (
      "cudahistogram bins=0 message-counts=packed regions=\"<[whole],[inner,x=1,y=1]>\"", NULL);
  GEnumClass *formats = g_type_class_ref (GST_TYPE_VIDEO_FORMAT);
  g_autofree char *version = gst_version_string ();
  guint checked = 0;
  for (const GEnumValue *value = formats->values; value < formats->values + formats->n_values;
       value++) {
    const GstVideoFormatInfo *format = gst_video_format_get_info (value->value);
    if (!format->unpack_func) {
      g_test_message ("%s cannot be unpacked", format->name);
      continue;
    }
    check_format (rig, format, 131, 37, TRUE);
    check_format (rig, format, 5, 3, FALSE);
    check_format (rig, format, 96, 34, FALSE);
    checked++;
  }
  g_test_message ("checked %u formats of %s", checked, version);
  g_assert_cmpuint (checked, >=, GST_CHECK_VERSION (1, 22, 0) ? 111 : 108);
  g_type_class_unref (formats);
}

static void
check_bayer (Rig *rig, const char *order, guint depth, gboolean big_endian)
{
  enum {
    WIDTH = 37,
    HEIGHT = 9,
    ROW_SAMPLES = 40
  };
  g_autofree char *suffix =
      depth > 8 ? g_strdup_printf ("%u%s", depth, big_endian ? "be" : "le") : g_strdup ("");
  g_autofree char *caps = g_strdup_printf (
      "video/x-bayer,format=%s%s,width=%d,height=%d", order, suffix, WIDTH, HEIGHT);
  rig_set_caps (rig, caps);
  rig->info.size = (gsize) ROW_SAMPLES * HEIGHT * (depth > 8 ? 2 : 1);
  GstBuffer *buffer = rig_frame (rig, 0);
  fill_with_noise (buffer, depth);
  guint8 bytes[2 * ROW_SAMPLES * HEIGHT];
  gst_buffer_extract (buffer, 0, bytes, sizeof bytes);
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);

  for (gsize site = 0; site < 4; site++) {
    g_autofree guint64 *expected = g_new0 (guint64, 1u << depth);
    for (gsize y = site / 2; y < HEIGHT; y += 2) {
      for (gsize i = y * ROW_SAMPLES + site % 2; i < y * ROW_SAMPLES + WIDTH; i += 2)
        expected[depth == 8 ? bytes[i]
                            : (big_endian ? GST_READ_UINT16_BE (bytes + 2 * i)
                                          : GST_READ_UINT16_LE (bytes + 2 * i)) %
                    (1u << depth)]++;
    }
    assert_channel (fields, caps,
        (char[]){ order[site], (char) (order[site] == 'g' ? order[site ^ 1] : 0), 0 }, depth,
        expected);
  }
}

static void
test_bayer (void)
{
  static const char *const orders[] = { "bggr", "gbrg", "grbg", "rggb" };
  g_autoptr (Rig) rig = rig_new ("cudahistogram bins=0 message-counts=packed", NULL);
  for (guint i = 0; i < 8; i++) {
    for (guint depth = 8; depth <= 16; depth += 2)
      check_bayer (rig, orders[i / 2], depth, i % 2);
  }
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("every-raw-format", test_every_raw_format);
  add_for_each_backend ("bayer", test_bayer);
  return rig_run ();
}

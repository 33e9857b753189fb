/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Negotiation, and good and bad settings. */

#include "logs.h"
#include "rig.h"

/* The error comes once, although the caps are offered again for the buffer. */
static void
expect_refusal (const char *settings, const char *caps, const char *words)
{
  g_autofree char *description = g_strconcat ("cudahistogram ", settings, NULL);
  g_autoptr (Rig) rig = rig_new (description, caps);
  g_assert_cmpint (gst_harness_push (rig->harness, gst_buffer_new ()), ==, GST_FLOW_NOT_NEGOTIATED);
  assert_posted (rig->bus, GST_MESSAGE_ERROR, words);
  g_assert_null (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ERROR));
}

static void
test_unsupported_caps (void)
{
  expect_refusal ("", "video/x-bayer,format=xyzw,width=8,height=8",
      "format xyzw of video/x-bayer is not supported");
  expect_refusal (
      "", "GRAY8 16385x2", "16385x2 is not supported: width and height must be 1 to 16384");
  expect_refusal ("", "I420 8x8,interlace-mode=fields", "interlace-mode=fields");

  g_autoptr (Rig) rig = rig_new ("cudahistogram", "GRAY8 16384x2");
  g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 0));
  assert_number (fields, "y-samples", 32768);
  g_autoptr (GstCaps) audio = gst_caps_from_string ("audio/x-raw,rate=8000");
  g_assert_false (gst_pad_peer_query_accept_caps (rig->harness->srcpad, audio));
}

static void
test_caps_pass_through (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", NULL);
  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=BGRx,width=32");
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (rig->harness->srcpad, NULL);
  g_autoptr (GstCaps) expected = gst_caps_from_string ("video/x-raw,format=BGRx,width=32");
  g_assert_true (gst_caps_is_equal (offered, expected));
}

static void
test_bad_settings (void)
{
  static const char *const cases[][2] = {
    { "channels=y,q",
        "no channel \"q\"; choose from: y, u, v, r, g, b, maxrgb, sat, hue, diff, detail, gamut" },
    { "channels=a", "channels=a, on I420 video" },
    { "lower=9 upper=9", "lower=9, upper=9" },
    { "lower=300", "lower=300, upper=256" },
    { "edges=\"<0,20,10>\"", "edges[2]=10" },
    { "edges=\"<5>\"", "edges has 1 values" },
    { "channel-bins=\"<[y,bins=14000000]>\"",
        "channel-bins, for y: bins=14000000 must be a whole number from 0 to 65536" },
    { "channel-bins=\"<[y,lower=(double)nan]>\"",
        "channel-bins, for y: lower=nan must be a finite number" },
    { "channel-bins=\"<[u,lower=7,upper=7]>\"",
        "channel-bins, for u: lower=7 must be below upper=7" },
    { "channel-bins=\"<[y,edges=3]>\"", "edges must be an array" },
    { "channel-bins=\"<[hue,bins=4]>\"", "no counted channel \"hue\"; choose from: y, u, v" },
    { "regions=\"<[a,widht=4]>\"", "no field \"widht\"; choose from: x, y, width, height, unit" },
    { "regions=\"<[a,width=-4]>\"", "regions, for a: width=-4" },
    { "regions=\"<[a,x=0.5]>\"", "x=0.5 must be a whole number" },
    { "regions=\"<[a,unit=fraction,x=2]>\"", "x=2 must be a number from 0 to 1" },
    { "regions=\"<[a,unit=inch]>\"", "no unit \"inch\"" },
    { "regions=\"<[a],[A]>\"", "\"A\" is used twice" },
    { "regions=\"<[a,x=8,X=16]>\"", "regions, for a: the field x comes twice" },
    { "channel-bins=\"<[y,Bins=8,bins=16]>\"", "channel-bins, for y: the field bins comes twice" },
    { "grid-columns=64 grid-rows=64", "make 4097 regions, and at most 4096" },
    { "grid-columns=16384 grid-rows=16384", "at most 4096" },
    { "bins=65536 grid-columns=341", "make 342 regions, and at most 341" },
    { "percentiles=\"<50,101>\"", "percentile=101 must be a number from 0 to 100" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    expect_refusal (cases[i][0], "I420 16x16", cases[i][1]);
  expect_refusal ("channels=hue", "GRAY8 16x16", "choose from: y, diff");
}

static void
test_refused_again (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram channels=u", NULL);
  for (int round = 0; round < 2; round++) {
    rig_set_caps (rig, "GRAY8 8x8");
    assert_posted (rig->bus, GST_MESSAGE_ERROR, "no channel \"u\"");
    rig_set_caps (rig, round ? "NV12 8x8" : "I420 8x8");
    gst_structure_free (rig_measure (rig, rig_frame (rig, 0)));
  }
}

static void
test_out_of_range (void)
{
  static const char *const cases[][2] = {
    { "cudahistogram bins=65537", "bins=65537 must be a whole number from 0 to 65536" },
    { "cudahistogram bins=-1", "bins=4294967295 must be a whole number from 0 to 65536" },
    { "cudahistogram frame-step=0", "frame-step=0 must be a whole number from 1 to" },
    { "cudahistogram cuda-device-id=-2", "cuda-device-id=-2 must be a whole number from -1 to" },
    { "cudahistogram lower=nan", "lower=nan must be a finite number" },
    { "histogramlog interval=-1", "interval=18446744073709551615 must be a whole number" },
    { "histogramscope opacity=90", "opacity=90 must be a number from 0 to 1" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *description = g_strconcat (cases[i][0], " ! fakesink", NULL);
    g_autoptr (GstElement) pipeline = gst_parse_launch (description, NULL);
    g_assert_cmpint (
        gst_element_set_state (pipeline, GST_STATE_PAUSED), ==, GST_STATE_CHANGE_FAILURE);
    assert_posted (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR, cases[i][1]);
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }

  g_autoptr (Rig) rig = rig_new ("cudahistogram bins=2", "GRAY8 8x8");
  g_object_set (rig->element, "bins", 65537, NULL);
  rig_push (rig, rig_frame (rig, 200));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "from 0 to 65536; keeping the last good settings");
  g_autoptr (GstStructure) kept = rig_message (rig);
  g_assert_cmpuint (count_of (kept, "y-counts", 1), ==, 64);
}

static void
test_bins (void)
{
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram channels=\" V , y,U\" bins=100 "
               "channel-bins=\"<[Y,bins=220,lower=16,upper=236],[u,edges=<0,128,250>]>\"",
          "Y444 4x4");
  g_autoptr (GstStructure) bright = rig_measure (rig, rig_frame (rig, 255));
  g_assert_cmpuint (count_of (bright, "v-counts", 99), ==, 16);
  assert_number (bright, "y-above", 16);
  assert_number (bright, "u-above", 16);
  assert_number (bright, "y-mean", 255);
  g_autoptr (GstStructure) middle = rig_measure (rig, rig_frame (rig, 128));
  g_assert_cmpuint (count_of (middle, "y-counts", 112), ==, 16);
  g_assert_cmpuint (count_of (middle, "u-counts", 1), ==, 16);
  g_assert_cmpuint (gst_value_array_get_size (gst_structure_get_value (middle, "u-edges")), ==, 3);

  rig_set (rig, "edges", "<130,140,256>");
  g_autoptr (GstStructure) edged = rig_measure (rig, rig_frame (rig, 128));
  assert_number (edged, "v-below", 16);
  g_assert_cmpuint (count_of (edged, "y-counts", 112), ==, 16);
}

static void
test_ten_bit_codes (void)
{
  static const struct {
    const char *caps;
    guint16 word;
  } cases[] = { { "P010_10LE 2x2", 0xeb00 }, { "I420_10LE 2x2", 940 } };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("cudahistogram", cases[i].caps);
    GstBuffer *buffer = rig_frame (rig, 0);
    const guint16 word = GUINT16_TO_LE (cases[i].word);
    for (gsize at = 0; at < rig->info.size; at += 2)
      gst_buffer_fill (buffer, at, &word, 2);
    g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
    assert_number (fields, "y-max", 940);
    assert_number (fields, "y-upper", 1024);
    assert_number (fields, "y-over-nominal", 0);
    g_assert_cmpuint (count_of (fields, "y-counts", 235), ==, 4);
  }
}

static void
test_changes_while_playing (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram bins=2", "GRAY8 8x8");
  gst_structure_free (rig_measure (rig, rig_frame (rig, 200)));

  g_object_set (rig->element, "channels", "hue", "bins", 4, NULL);
  rig_push (rig, rig_frame (rig, 200));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "keeping the last good settings");
  g_autoptr (GstStructure) kept = rig_message (rig);
  g_assert_cmpuint (count_of (kept, "y-counts", 1), ==, 64);
  g_autofree char *channels = NULL;
  g_object_get (rig->element, "channels", &channels, NULL);
  g_assert_cmpstr (channels, ==, "");

  static const char *const algorithms[] = { "sort", "global-atomic", "shared-atomic" };
  for (guint i = 0; i < 3; i++) {
    g_object_set (rig->element, "bins", 8 << i, "n-threads", i, NULL);
    rig_set (rig, "algorithm", algorithms[i]);
    g_autoptr (GstStructure) changed = rig_measure (rig, rig_frame (rig, 128));
    g_assert_cmpuint (count_of (changed, "y-counts", 4 << i), ==, 64);
  }
}

/* Both have six cells. */
static void
test_new_axes_start_a_new_summary (void)
{
  g_autofree char *path = log_path_new ();
  g_autofree char *elements =
      g_strdup_printf ("cudahistogram channels=u+v bins=2 channel-bins=\"<[u,bins=3]>\" ! "
                       "histogramlog summary=true location=%s",
          path);
  Rig *rig = rig_new (elements, "I420 8x8");
  rig_push (rig, rig_frame (rig, 200));
  rig_set (rig, "percentiles", "<5>");
  rig_push (rig, rig_frame (rig, 200));
  rig_set (rig, "channel-bins", "<[v,bins=3]>");
  rig_push (rig, rig_frame (rig, 200));
  rig_free (rig);
  g_auto (GStrv) lines = log_take_lines (path);
  g_autoptr (GString) summed = g_string_new (NULL);
  for (char **line = lines; *line; line++) {
    if (json_has_text (*line, "type", "summary"))
      g_string_append_printf (summed, "%g ", json_number (*line, "samples"));
  }
  g_assert_cmpstr (summed->str, ==, "32 16 ");
}

static void
test_without_a_gpu (void)
{
  CuhistError cause;
  if (cuhist_cuda_probe (0, &cause)) {
    g_test_skip ("this machine has a GPU");
    return;
  }
  g_autoptr (Rig) rig = rig_new ("cudahistogram backend=auto", "GRAY8 8x8");
  g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 0));
  assert_text (fields, "backend", "cpu");

  g_autoptr (GstElement) pipeline =
      gst_parse_launch ("videotestsrc ! cudahistogram backend=cuda ! fakesink", NULL);
  g_assert_cmpint (
      gst_element_set_state (pipeline, GST_STATE_PAUSED), ==, GST_STATE_CHANGE_FAILURE);
  assert_posted (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR, cause.message);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_func ("/unsupported-caps", test_unsupported_caps);
  g_test_add_func ("/caps-pass-through", test_caps_pass_through);
  g_test_add_func ("/bad-settings", test_bad_settings);
  g_test_add_func ("/refused-again", test_refused_again);
  g_test_add_func ("/out-of-range", test_out_of_range);
  add_for_each_backend ("new-axes-start-a-new-summary", test_new_axes_start_a_new_summary);
  g_test_add_func ("/without-a-gpu", test_without_a_gpu);
  add_for_each_backend ("bins", test_bins);
  add_for_each_backend ("ten-bit-codes", test_ten_bit_codes);
  add_for_each_backend ("changes-while-playing", test_changes_while_playing);
  return rig_run ();
}

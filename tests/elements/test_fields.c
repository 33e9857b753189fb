/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts and freezes in video that comes a field at a time. */

#include "rig.h"

#define WIDTH 64
#define FIELD_ROWS 18

static Rig *
rig_with_rules (const char *rules)
{
  g_autofree char *description =
      g_strdup_printf ("cudahistogram post-messages=false ! histogramalarm alarms=<%s>", rules);
  return rig_new (description,
      "video/x-raw(format:Interlaced),format=GRAY8,width=64,height=36,framerate=25/1,"
      "interlace-mode=alternate");
}

/* The two fields of a picture differ by far more than noise, as at fine horizontal lines. */
static void
push_fields (Rig *rig, guint32 picture, guint n_fields)
{
  for (guint i = 0; i < n_fields; i++) {
    const gboolean is_bottom = rig->n_pushed % 2;
    g_autoptr (GRand) random = g_rand_new_with_seed (picture);
    guint8 samples[WIDTH * FIELD_ROWS];
    for (gsize at = 0; at < sizeof samples; at++)
      samples[at] = (guint8) (g_rand_int_range (random, 30, 230) + 16 * is_bottom);
    GstBuffer *buffer = rig_frame (rig, 0);
    gst_buffer_fill (buffer, 0, samples, sizeof samples);
    GST_BUFFER_FLAG_SET (
        buffer, is_bottom ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    rig_push (rig, buffer);
  }
}

static void
expect_event (Rig *rig, const char *state, guint frame)
{
  g_autoptr (GstStructure) fields = rig_message (rig);
  g_assert_nonnull (fields);
  assert_text (fields, "state", state);
  assert_number (fields, "frame", frame);
}

static void
test_a_still_is_frozen (void)
{
  g_autoptr (Rig) rig = rig_with_rules ("[freeze,hold=0.4]");
  push_fields (rig, 1, 30);
  expect_event (rig, "start", 2);
  push_fields (rig, 2, 2);
  expect_event (rig, "end", 30);
  assert_no_message (rig);
}

static void
test_cuts_on_either_field (void)
{
  g_autoptr (Rig) rig = rig_with_rules ("[cut]");
  push_fields (rig, 1, 30);
  push_fields (rig, 2, 31);
  push_fields (rig, 3, 30);
  expect_event (rig, "instant", 30);
  expect_event (rig, "instant", 61);
  assert_no_message (rig);
}

static void
test_a_flush_parts_no_shots (void)
{
  g_autoptr (Rig) rig = rig_with_rules ("[cut]");
  push_fields (rig, 1, 30);
  push_fields (rig, 2, 2);
  assert_no_message (rig);
  rig_flush (rig);
  expect_event (rig, "instant", 30);
  push_fields (rig, 3, 30);
  assert_no_message (rig);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("a-still-is-frozen", test_a_still_is_frozen);
  add_for_each_backend ("cuts-on-either-field", test_cuts_on_either_field);
  add_for_each_backend ("a-flush-parts-no-shots", test_a_flush_parts_no_shots);
  return rig_run ();
}

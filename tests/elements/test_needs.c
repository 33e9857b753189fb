/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Elements downstream get what they need from cudahistogram, even when they ask while playing and a
 * queue holds frames that were measured before they asked. */

#include "logs.h"
#include "rig.h"

/* Two bins cannot give the statistics, so they must come from what was asked for. */
#define MEASURER "cudahistogram post-messages=false bins=2 grid-columns=2"
#define N_FRAMES 16
#define CHANGE_FRAME 5

static const struct {
  const char *elements;
  guint held; /* frames */
} links[] = { { "", 0 }, { "queue !", 0 }, { "queue min-threshold-buffers=3 !", 2 } };

/* The right half is twice as bright as the left, which is @level. */
static GstBuffer *
halves (Rig *rig, guint8 level)
{
  GstBuffer *buffer = rig_frame (rig, level);
  for (gsize row = 0; row < 4; row++)
    gst_buffer_memset (buffer, 8 * row + 4, 2 * level, 4);
  return buffer;
}

static guint8
rising (guint frame)
{
  return 10 + 6 * frame;
}

static guint8
still (guint frame)
{
  return 20;
}

/* Sets @property of the last element just before frame CHANGE_FRAME is measured. */
static Rig *
play_with_change (guint link, const char *last, const char *property, const char *value,
    guint8 (*level_of) (guint frame))
{
  g_autofree char *description =
      g_strdup_printf (MEASURER " ! %s %s name=last", links[link].elements, last);
  Rig *rig = rig_new (description, "GRAY8 8x4");
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (rig->harness->element), "last");
  rig->element = element;
  for (guint frame = 0; frame < N_FRAMES; frame++) {
    if (frame == CHANGE_FRAME)
      rig_set (rig, property, value);
    g_assert_cmpint (
        gst_harness_push (rig->harness, halves (rig, level_of (frame))), ==, GST_FLOW_OK);
    if (frame >= links[link].held)
      gst_buffer_unref (gst_harness_pull (rig->harness));
  }
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  for (GstEventType type = GST_EVENT_UNKNOWN; type != GST_EVENT_EOS;) {
    g_autoptr (GstEvent) event = gst_harness_pull_event (rig->harness);
    type = GST_EVENT_TYPE (event);
  }
  return rig;
}

static GStrv
log_with_change (guint link, const char *property, const char *value)
{
  g_autofree char *path = log_path_new (),
                  *log = g_strconcat ("histogramlog location=", path, NULL);
  Rig *rig = play_with_change (link, log, property, value, rising);
  assert_no_message (rig);
  rig_free (rig);
  return log_take_lines (path);
}

/* Its regions are the frame and its two halves. */
static void
check_covers_its_frames (const char *record)
{
  const guint first = (guint) json_number (record, "frame"),
              n = (guint) json_number (record, "frames");
  const gdouble mean = (rising (first) + rising (first + n - 1)) / 2.0;
  const struct {
    const char *key;
    gdouble values[3];
  } wanted[] = { { "samples", { 32.0 * n, 16.0 * n, 16.0 * n } },
    { "mean", { 1.5 * mean, mean, 2 * mean } },
    { "min", { rising (first), rising (first), 2.0 * rising (first) } } };
  for (gsize i = 0; i < G_N_ELEMENTS (wanted); i++) {
    g_autoptr (GArray) found = json_numbers (record, wanted[i].key);
    g_assert_cmpuint (found->len, ==, 3);
    for (guint region = 0; region < 3; region++)
      g_assert_cmpfloat (g_array_index (found, gdouble, region), ==, wanted[i].values[region]);
  }
  const guint median_frame = first + (n - 1) / 2;
  g_autoptr (GArray) medians = json_numbers (record, "50");
  g_assert_cmpfloat (g_array_index (medians, gdouble, 1), ==, rising (median_frame));
}

static void
test_interval_is_switched_on (void)
{
  for (guint link = 0; link < G_N_ELEMENTS (links); link++) {
    g_auto (GStrv) lines = log_with_change (link, "interval", "120000000");
    guint next = 0;
    for (GStrv line = lines; *line; line++) {
      const guint n = (guint) json_number (*line, "frames");
      g_assert_cmpfloat (json_number (*line, "frame"), ==, next);
      check_covers_its_frames (*line);
      if (next >= CHANGE_FRAME && line[1])
        g_assert_cmpuint (n, ==, 3);
      next += n;
    }
    g_assert_cmpuint (next, ==, N_FRAMES);
  }
}

static void
test_summary_is_switched_on (void)
{
  for (guint link = 0; link < G_N_ELEMENTS (links); link++) {
    g_auto (GStrv) lines = log_with_change (link, "summary", "true");
    g_assert_cmpuint (g_strv_length (lines), ==, N_FRAMES + 1);
    const char *summary = lines[N_FRAMES];
    g_assert_true (json_has_text (summary, "type", "summary"));
    g_assert_cmpfloat (json_number (summary, "frame"), <=, CHANGE_FRAME);
    g_assert_cmpfloat (
        json_number (summary, "frame") + json_number (summary, "frames"), ==, N_FRAMES);
    check_covers_its_frames (summary);
  }
}

/* Returns the frame of its start. */
static gdouble
expect_lasting_alarm (Rig *rig, const char *alarm, const char *region, gdouble value)
{
  g_autoptr (GstStructure) start = rig_message (rig), end = rig_message (rig);
  g_assert_true (start && end);
  assert_text (start, "alarm", alarm);
  assert_text (start, "region", region);
  assert_text (start, "state", "start");
  assert_number (start, "value", value);
  assert_text (end, "state", "end");
  assert_number (end, "frame", N_FRAMES);
  assert_no_message (rig);
  return number_of (start, "frame");
}

static void
test_rules_are_switched_on (void)
{
  /* The left half is at level 0.078, and the right at 0.157. A difference needs a frame before. */
  static const struct {
    const char *rules, *alarm, *region;
    gdouble value;
    guint delay;
  } cases[] = {
    { "<[black,hold=0,threshold=0.4]>", "black", "frame", 0.5, 0 },
    { "<[black,hold=0,region=zone-0-0],[black,hold=0,region=zone-0-1]>", "black", "zone-0-0", 1,
        0 },
    { "<[overexposed,hold=0,level=0.15,region=ZONE-0-1]>", "overexposed", "zone-0-1", 1, 0 },
    { "<[freeze,hold=0,region=zone-0-1]>", "freeze", "zone-0-1", 0, 1 },
  };
  for (guint link = 0; link < G_N_ELEMENTS (links); link++) {
    for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
      g_autoptr (Rig) rig = play_with_change (
          link, "histogramalarm alarms=<[overexposed]>", "alarms", cases[i].rules, still);
      const gdouble start =
          expect_lasting_alarm (rig, cases[i].alarm, cases[i].region, cases[i].value);
      g_assert_cmpfloat (start, >=, CHANGE_FRAME - links[link].held);
      g_assert_cmpfloat (start, <=, CHANGE_FRAME + cases[i].delay);
    }
  }
}

/* Frames are black, so the old rule is raised throughout. */
static Rig *
change_on_a_large_grid (const char *bins, const char *rules)
{
  g_autofree char *description =
      g_strdup_printf ("cudahistogram post-messages=false grid-columns=23 grid-rows=23 bins=%s ! "
                       "histogramalarm name=last alarms=<[black,hold=0]>",
          bins);
  Rig *rig = rig_new (description, "GRAY16_LE 46x46");
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (rig->harness->element), "last");
  rig->element = element;
  rig_push (rig, rig_frame (rig, 0));
  gst_structure_free (rig_message (rig));
  rig_set (rig, "alarms", rules);
  rig_push (rig, rig_frame (rig, 0));
  return rig;
}

static void
test_a_rule_that_does_not_fit (void)
{
  g_autoptr (Rig) fits = change_on_a_large_grid ("256", "<[black,hold=0],[freeze]>");
  assert_no_message (fits);

  g_autoptr (Rig) rig = change_on_a_large_grid ("0", "<[overexposed],[freeze]>");
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "alarms, for freeze: cudahistogram has no room");
  rig_push (rig, rig_frame (rig, 0));
  assert_no_message (rig);
  rig_push (rig, rig_frame (rig, 128));
  g_autoptr (GstStructure) end = rig_message (rig);
  assert_text (end, "alarm", "black");
  assert_number (end, "frame", 3);
}

static void
test_sums_that_do_not_fit (void)
{
  g_autofree char *path = log_path_new (),
                  *description = g_strconcat (
                      "cudahistogram post-messages=false bins=1 grid-columns=32 grid-rows=32 ! "
                      "histogramlog name=last counts=false location=",
                      path, NULL);
  Rig *rig = rig_new (description, "GRAY16_LE 32x32");
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (rig->harness->element), "last");
  rig->element = element;
  rig_push (rig, rig_frame (rig, 0));
  rig_set (rig, "summary", "true");
  rig_push (rig, rig_frame (rig, 0));
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "cannot be summed");
  rig_free (rig);
  g_auto (GStrv) lines = log_take_lines (path);
  g_assert_cmpuint (g_strv_length (lines), ==, 2);
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("interval-is-switched-on", test_interval_is_switched_on);
  add_for_each_backend ("summary-is-switched-on", test_summary_is_switched_on);
  add_for_each_backend ("rules-are-switched-on", test_rules_are_switched_on);
  add_for_each_backend ("a-rule-that-does-not-fit", test_a_rule_that_does_not_fit);
  g_test_add_func ("/cpu/sums-that-do-not-fit", test_sums_that_do_not_fit);
  return rig_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds, intervals and dates on streams whose timestamps are missing, uneven or wrong. */

#include "rig.h"

#define MS GST_MSECOND
#define HOUR (3600 * GST_SECOND)
#define NONE GST_CLOCK_TIME_NONE
#define PERIOD (40 * MS)
#define BLACK 0
#define GREY 128

#define WATCHER "cudahistogram post-messages=false ! histogramalarm alarms=\"<[black,hold=2.0]>\""
#define FIXED_RATE "GRAY8 8x8"
#define VARIABLE_RATE "video/x-raw,format=GRAY8,width=8,height=8,framerate=0/1"

static GstBuffer *
frame_at (Rig *rig, guint8 level, GstClockTime timestamp, GstClockTime duration)
{
  GstBuffer *buffer = rig_frame (rig, level);
  GST_BUFFER_PTS (buffer) = timestamp;
  GST_BUFFER_DURATION (buffer) = duration;
  return buffer;
}

static void
end_stream (Rig *rig)
{
  g_assert_true (gst_harness_push_event (rig->harness, gst_event_new_eos ()));
}

static GstStructure *
next_event (Rig *rig, const char *state, guint64 frame, GstClockTime elapsed)
{
  GstStructure *event = rig_message (rig);
  g_assert_nonnull (event);
  assert_text (event, "state", state);
  assert_number (event, "frame", frame);
  assert_number (event, "elapsed", elapsed);
  return event;
}

/* Black from one frame to just before another, at 25 frames a second. */
static void
assert_black (Rig *rig, guint64 first, guint64 end)
{
  gst_structure_free (next_event (rig, "start", first, first * PERIOD));
  g_autoptr (GstStructure) ended = next_event (rig, "end", end, end * PERIOD);
  assert_number (ended, "duration", (end - first) * PERIOD);
  assert_no_message (rig);
}

/* What is wrong with the timestamps from one frame on, for so many frames. */
typedef struct {
  enum {
    SHIFTED,
    STUCK,
    MISSING
  } kind;
  guint first, frames;
  GstClockTimeDiff shift;
} Fault;

#define FOR_GOOD 1000

static GstClockTime
timestamp_with (Fault fault, guint frame)
{
  const GstClockTime start = 2 * HOUR;
  if (frame < fault.first || frame >= fault.first + fault.frames)
    return start + frame * PERIOD;
  if (fault.kind == SHIFTED)
    return start + frame * PERIOD + fault.shift;
  return fault.kind == STUCK ? start + fault.first * PERIOD : NONE;
}

/* Black starts at frame 10. An alarm must be just what a sound clock would have given. */
static void
check_fault (const char *caps, GstClockTime duration, Fault fault, guint black_frames)
{
  g_autoptr (Rig) rig = rig_new (WATCHER, caps);
  for (guint i = 0; i < black_frames + 20; i++) {
    const guint8 level = i >= 10 && i < 10 + black_frames ? BLACK : GREY;
    rig_push (rig, frame_at (rig, level, timestamp_with (fault, i), duration));
  }
  end_stream (rig);
  if (black_frames >= 50)
    assert_black (rig, 10, 10 + black_frames);
  else
    assert_no_message (rig);
}

static void
test_a_step_back_and_a_stray (void)
{
  check_fault (FIXED_RATE, PERIOD, (Fault){ SHIFTED, 20, FOR_GOOD, -HOUR }, 100);
  check_fault (FIXED_RATE, PERIOD, (Fault){ SHIFTED, 12, 1, HOUR }, 5);
}

static void
test_broken_timestamps (void)
{
  static const Fault at_any_rate[] = {
    { SHIFTED, 12, FOR_GOOD, -HOUR },
    { SHIFTED, 12, FOR_GOOD, -GST_SECOND },
    { SHIFTED, 12, 1, HOUR },
    { SHIFTED, 12, 1, 5 * GST_SECOND },
    { SHIFTED, 10, 1, 5 * GST_SECOND },
    { SHIFTED, 12, 1, -HOUR },
    { SHIFTED, 0, 1, HOUR },
    { STUCK, 12, FOR_GOOD },
    { STUCK, 12, 3 },
    { MISSING, 12, 30 },
    { MISSING, 0, FOR_GOOD },
  };
  static const guint lengths[] = { 5, 100 };
  for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++) {
    for (gsize i = 0; i < G_N_ELEMENTS (at_any_rate); i++) {
      check_fault (FIXED_RATE, PERIOD, at_any_rate[i], lengths[k]);
      check_fault (VARIABLE_RATE, NONE, at_any_rate[i], lengths[k]);
    }
    check_fault (FIXED_RATE, PERIOD, (Fault){ SHIFTED, 12, FOR_GOOD, HOUR }, lengths[k]);
    check_fault (FIXED_RATE, 0, (Fault){ SHIFTED, 12, 2, HOUR }, lengths[k]);
  }
}

static void
test_any_one_fault (void)
{
  for (guint round = 0; round < test_rounds (25); round++) {
    const gboolean is_stray = g_test_rand_bit ();
    /* A shorter jump for good is lost frames, and a shorter stray is jitter. */
    const gint64 seconds = g_test_rand_int_range (is_stray ? 1 : 31, 7000);
    const Fault fault = { g_test_rand_int_range (SHIFTED, MISSING + 1),
      g_test_rand_int_range (1, 55), is_stray ? 1 : FOR_GOOD,
      (g_test_rand_bit () ? seconds : -seconds) * (gint64) GST_SECOND };
    check_fault (
        FIXED_RATE, g_test_rand_bit () ? PERIOD : NONE, fault, g_test_rand_int_range (47, 53));
  }
}

/* A demuxer works a duration out from the next timestamp, stray or not. */
static void
test_duration_of_a_stray (void)
{
  g_autoptr (Rig) rig = rig_new (WATCHER, FIXED_RATE);
  for (guint i = 0; i < 10; i++)
    rig_push (rig,
        frame_at (rig, i < 5 ? BLACK : GREY, i * PERIOD + (i == 3 ? HOUR : 0),
            PERIOD + (i == 2 ? HOUR : 0)));
  end_stream (rig);
  assert_no_message (rig);
}

static void
check_one_long_frame (const char *caps, gboolean has_durations, GstClockTime end)
{
  g_autoptr (Rig) rig = rig_new (WATCHER, caps);
  rig_push (rig, frame_at (rig, GREY, 0, has_durations ? PERIOD : NONE));
  rig_push (rig, frame_at (rig, BLACK, PERIOD, has_durations ? end - PERIOD : NONE));
  rig_push (rig, frame_at (rig, GREY, end, has_durations ? PERIOD : NONE));
  end_stream (rig);
  gst_structure_free (next_event (rig, "start", 1, PERIOD));
  g_autoptr (GstStructure) ended = next_event (rig, "end", 2, end);
  assert_number (ended, "timestamp", end);
  assert_no_message (rig);
}

static void
test_one_long_frame (void)
{
  check_one_long_frame (VARIABLE_RATE, FALSE, 10 * GST_SECOND);
  check_one_long_frame (VARIABLE_RATE, FALSE, HOUR);
  check_one_long_frame (FIXED_RATE, FALSE, 10 * GST_SECOND);
  check_one_long_frame (FIXED_RATE, TRUE, HOUR);
}

static void
test_no_durations (void)
{
  static const char *const caps[] = { FIXED_RATE, VARIABLE_RATE };
  for (gsize k = 0; k < G_N_ELEMENTS (caps); k++) {
    g_autoptr (Rig) watcher = rig_new (WATCHER, caps[k]);
    g_autoptr (Rig) summer = rig_new ("cudahistogram interval=1000000000", caps[k]);
    for (guint i = 0; i < 75; i++) {
      rig_push (watcher, frame_at (watcher, BLACK, i * PERIOD, NONE));
      rig_push (summer, frame_at (summer, BLACK, i * PERIOD, NONE));
    }
    end_stream (watcher);
    gst_structure_free (next_event (watcher, "start", 0, 0));
    g_autoptr (GstStructure) ended = next_event (watcher, "end", 75, 3 * GST_SECOND);
    assert_number (ended, "timestamp", 3 * GST_SECOND);
    assert_number (ended, "stream-time", 3 * GST_SECOND);
    assert_number (ended, "running-time", 3 * GST_SECOND);
    for (guint second = 0; second < 3; second++) {
      g_autoptr (GstStructure) sum = rig_message (summer);
      assert_number (sum, "timestamp", second * GST_SECOND);
      assert_number (sum, "duration", GST_SECOND);
      assert_number (sum, "frames", 25);
    }
  }
}

static void
test_intervals_ignore_faults (void)
{
  static const Fault faults[] = { { SHIFTED, 12, FOR_GOOD, -HOUR }, { SHIFTED, 12, FOR_GOOD, HOUR },
    { SHIFTED, 12, 1, 5 * GST_SECOND }, { SHIFTED, 25, 1, 5 * GST_SECOND },
    { STUCK, 3, FOR_GOOD } };
  for (gsize k = 0; k < G_N_ELEMENTS (faults); k++) {
    g_autoptr (Rig) rig = rig_new ("cudahistogram interval=1000000000", FIXED_RATE);
    for (guint i = 0; i < 50; i++)
      rig_push (rig, frame_at (rig, GREY, timestamp_with (faults[k], i), PERIOD));
    for (guint second = 0; second < 2; second++) {
      g_autoptr (GstStructure) sum = rig_message (rig);
      assert_number (sum, "frames", 25);
      assert_number (sum, "elapsed", second * GST_SECOND);
      assert_number (sum, "duration", GST_SECOND);
    }
    assert_no_message (rig);
  }
}

/* Timestamps in decoding order must not make time pass twice as fast. */
static void
test_reordered_timestamps (void)
{
  static const guint order[] = { 3, 1, 0, 2 };
  g_autoptr (Rig) rig = rig_new (WATCHER, FIXED_RATE);
  for (guint i = 0; i < 44; i++)
    rig_push (rig, frame_at (rig, BLACK, (i / 4 * 4 + order[i % 4]) * PERIOD, PERIOD));
  end_stream (rig);
  assert_no_message (rig);
}

static GstBuffer *
with_timecode (GstBuffer *buffer, gboolean drop_frame, guint seconds, guint frames)
{
  gst_buffer_add_video_time_code_meta_full (buffer, drop_frame ? 30000 : 25, drop_frame ? 1001 : 1,
      NULL, drop_frame ? GST_VIDEO_TIME_CODE_FLAGS_DROP_FRAME : 0, 10, 0, seconds, frames, 0);
  return buffer;
}

static void
test_timecode (void)
{
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram ! histogramalarm alarms=\"<[black,hold=0]>\"", FIXED_RATE);
  g_autoptr (GstStructure) first =
      rig_measure (rig, with_timecode (rig_frame (rig, GREY), FALSE, 2, 7));
  assert_text (first, "timecode", "10:00:02:07");
  g_autoptr (GstStructure) without = rig_measure (rig, rig_frame (rig, GREY));
  g_assert_false (gst_structure_has_field (without, "timecode"));
  g_autoptr (GstStructure) last =
      rig_measure (rig, with_timecode (rig_frame (rig, BLACK), TRUE, 59, 29));
  assert_text (last, "timecode", "10:00:59;29");

  end_stream (rig);
  g_autoptr (GstStructure) started = next_event (rig, "start", 2, 2 * PERIOD);
  assert_text (started, "timecode", "10:00:59;29");
  /* Drop-frame skips the first two numbers of this minute. */
  g_autoptr (GstStructure) ended = next_event (rig, "end", 3, 3 * PERIOD);
  assert_text (ended, "timecode", "10:01:00;02");
}

static void
test_wall_time (void)
{
  for (gboolean is_live = FALSE; is_live <= TRUE; is_live++) {
    g_autoptr (Rig) rig =
        rig_new ("cudahistogram ! histogramalarm alarms=\"<[black,hold=0]>\"", FIXED_RATE);
    gst_harness_set_live (rig->harness, is_live);
    const gint64 before = g_get_real_time ();
    g_autoptr (GstStructure) result = rig_measure (rig, rig_frame (rig, BLACK));
    const gint64 after = g_get_real_time ();
    g_autoptr (GstStructure) event = next_event (rig, "start", 0, 0);
    guint64 measured = 0, raised = 0;
    g_assert_cmpint (gst_structure_get_uint64 (result, "wall-time", &measured), ==, is_live);
    g_assert_cmpint (gst_structure_get_uint64 (event, "wall-time", &raised), ==, is_live);
    g_assert_cmpuint (raised, ==, measured);
    if (is_live) {
      g_assert_cmpint (measured / 1000, >=, before);
      g_assert_cmpint (measured / 1000, <=, after);
    }
  }
}

static void
test_dropped_frames_warn (void)
{
  static const char *const rules[] = { "cut", "freeze", "black" };
  for (gsize k = 0; k < G_N_ELEMENTS (rules); k++) {
    g_autofree char *description = g_strdup_printf (
        "cudahistogram post-messages=false ! videorate ! video/x-raw,framerate=5/1 ! "
        "histogramalarm alarms=\"<[%s]>\"",
        rules[k]);
    g_autoptr (Rig) rig = rig_new (description, FIXED_RATE);
    for (guint i = 0; i < 25; i++)
      g_assert_cmpint (gst_harness_push (rig->harness, rig_frame (rig, GREY)), ==, GST_FLOW_OK);
    if (!g_str_equal (rules[k], "black"))
      assert_posted (rig->bus, GST_MESSAGE_WARNING, "dropped or reordered");
    assert_no_message (rig);
  }
}

static void
test_gaps_are_not_lost_meta (void)
{
  g_autoptr (Rig) rig = rig_new (WATCHER, FIXED_RATE);
  for (guint i = 0; i < 20; i++) {
    GstBuffer *gap = gst_buffer_new ();
    GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
    rig_push (rig, gap);
  }
  end_stream (rig);
  assert_no_message (rig);
}

static void
test_names_and_severities (void)
{
  g_autoptr (Rig) rig =
      rig_new ("cudahistogram post-messages=false ! histogramalarm "
               "alarms=\"<[black,hold=0],[black,hold=0,name=slug,severity=Note]>\"",
          FIXED_RATE);
  rig_push (rig, rig_frame (rig, BLACK));
  g_autoptr (GstStructure) plain = next_event (rig, "start", 0, 0);
  assert_text (plain, "name", "black");
  assert_text (plain, "severity", "error");
  g_autoptr (GstStructure) named = next_event (rig, "start", 0, 0);
  assert_text (named, "alarm", "black");
  assert_text (named, "name", "slug");
  assert_text (named, "severity", "note");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("a-step-back-and-a-stray", test_a_step_back_and_a_stray);
  g_test_add_func ("/cpu/broken-timestamps", test_broken_timestamps);
  g_test_add_func ("/cpu/any-one-fault", test_any_one_fault);
  g_test_add_func ("/cpu/duration-of-a-stray", test_duration_of_a_stray);
  add_for_each_backend ("one-long-frame", test_one_long_frame);
  add_for_each_backend ("no-durations", test_no_durations);
  g_test_add_func ("/cpu/intervals-ignore-faults", test_intervals_ignore_faults);
  g_test_add_func ("/cpu/reordered-timestamps", test_reordered_timestamps);
  add_for_each_backend ("timecode", test_timecode);
  g_test_add_func ("/cpu/wall-time", test_wall_time);
  add_for_each_backend ("dropped-frames-warn", test_dropped_frames_warn);
  g_test_add_func ("/cpu/gaps-are-not-lost-meta", test_gaps_are_not_lost_meta);
  g_test_add_func ("/cpu/names-and-severities", test_names_and_severities);
  return rig_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times each frame, and decides which timestamps to believe. */

#include "clock.h"

#include <time.h>

/* For streams with neither times nor a frame rate. */
#define ASSUMED_PERIOD (GST_SECOND / 25)
/* At a fixed rate, a longer step is a jump of the clock, and a shorter one is lost frames. */
#define LONGEST_GAP (30 * GST_SECOND)
/* A step of more than two periods and this much is a long one. */
#define JITTER (GST_SECOND / 10)
/* Timestamps in decoding order run back by up to so many periods, and then catch up. */
#define MOST_REORDERED 4

/* What a step from one frame to the next is judged by. */
typedef struct {
  GstClockTime nominal; /* the caps' period; 0 at a variable rate */
  GstClockTime usual;
} Periods;

static GstClockTime
wall_time (void)
{
  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  return GST_TIMESPEC_TO_TIME (now);
}

static Times
times_of_stamp (const Stamp *stamp)
{
  const GstSegment *segment = stamp->segment;
  Times times = {
    .frames = 1,
    .timestamp = stamp->timestamp,
    .stream_time = GST_CLOCK_TIME_NONE,
    .running_time = GST_CLOCK_TIME_NONE,
    .duration = stamp->duration,
    .has_timecode = stamp->timecode != NULL,
    .rate = segment->rate != 0 ? segment->rate : 1,
  };
  if (segment->format == GST_FORMAT_TIME) {
    times.stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, times.timestamp);
    times.running_time = gst_segment_to_running_time (segment, GST_FORMAT_TIME, times.timestamp);
  }
  if (stamp->timecode) {
    times.timecode = *stamp->timecode;
    times.timecode.config.latest_daily_jam = NULL;
  }
  return times;
}

static GstClockTime
shortest_recent_step (const Clock *clock)
{
  GstClockTime shortest = clock->n_steps ? LONGEST_TIME : 0;
  for (guint i = 0; i < MIN (clock->n_steps, RECENT_STEPS); i++)
    shortest = MIN (shortest, clock->steps[i]);
  return shortest;
}

static Periods
periods_of (const Clock *clock, const Stamp *stamp, gdouble rate)
{
  Periods periods = { scale_time (stamp->nominal_period, 1 / ABS (rate)) };
  /* Containers round steps, and some state their time base as the rate. */
  const GstClockTime shortest = shortest_recent_step (clock);
  periods.usual = shortest > periods.nominal + periods.nominal / 2 ? shortest : periods.nominal;
  if (periods.usual == 0)
    periods.usual = ASSUMED_PERIOD;
  return periods;
}

static gboolean
is_long (GstClockTime step, Periods periods)
{
  return step > 2 * periods.usual + JITTER;
}

static gboolean
has_running_time (const Times *times)
{
  return times->running_time <= LONGEST_TIME;
}

/* Whether about as long has really passed. */
static gboolean
wall_clock_confirms (const Times *last, const Times *next, GstClockTime step)
{
  return GST_CLOCK_TIME_IS_VALID (last->wall_time) && GST_CLOCK_TIME_IS_VALID (next->wall_time) &&
      GST_CLOCK_DIFF (last->wall_time, next->wall_time) >= (GstClockTimeDiff) step / 2;
}

static gboolean
is_believable (const Times *last, const Times *next, GstClockTimeDiff step, Periods periods)
{
  const GstClockTime expected = MAX (last->period, periods.usual);
  return step > 0 &&
      (periods.nominal == 0 || (GstClockTime) step <= expected + LONGEST_GAP ||
          wall_clock_confirms (last, next, step));
}

static void
take_step (Clock *clock, Times *next, GstClockTime step, Periods periods)
{
  next->elapsed = MIN (clock->last.elapsed + step, LONGEST_TIME);
  clock->offset = GST_CLOCK_DIFF (next->running_time, next->elapsed);
  clock->steps[clock->n_steps++ % RECENT_STEPS] = step;
  if (is_long (step, periods) && !wall_clock_confirms (&clock->last, next, step))
    next->doubt = step - MIN (clock->stand_in, step);
}

/* The last frame's timestamp was a stray one. */
static void
take_back_step (Clock *clock)
{
  clock->last.elapsed -= clock->last.doubt;
  clock->last.running_time = GST_CLOCK_TIME_NONE;
  clock->n_steps--;
}

static void
follow_timestamp (Clock *clock, Times *next, Periods periods)
{
  Times *last = &clock->last;
  const GstClockTimeDiff on_timeline = (GstClockTimeDiff) next->running_time + clock->offset;
  if (last->doubt > 0 && on_timeline < (GstClockTimeDiff) last->elapsed)
    take_back_step (clock);
  const GstClockTimeDiff step = on_timeline - (GstClockTimeDiff) last->elapsed;
  const GstClockTimeDiff own_step =
      has_running_time (last) ? GST_CLOCK_DIFF (last->running_time, next->running_time) : 0;

  if (is_believable (last, next, step, periods))
    take_step (clock, next, step, periods);
  else if (own_step != 0 && step <= 0 && (GstClockTime) -step / MOST_REORDERED < periods.usual)
    next->elapsed = last->elapsed;
  else if (is_believable (last, next, own_step, periods)) /* the timeline has moved for good */
    take_step (clock, next, own_step, periods);
  else
    next->elapsed = last->elapsed + clock->stand_in;
}

static void
set_elapsed (Clock *clock, Times *next, Periods periods)
{
  if (has_running_time (next) && clock->is_anchored) {
    follow_timestamp (clock, next, periods);
    return;
  }
  next->elapsed = MIN (clock->last.elapsed + clock->stand_in, LONGEST_TIME);
  if (has_running_time (next)) {
    clock->offset = GST_CLOCK_DIFF (next->running_time, next->elapsed);
    clock->is_anchored = TRUE;
  }
}

/* Durations are often worked out from timestamps, so a long one is no surer than a long step. */
static void
set_periods (Clock *clock, Times *next, Periods periods)
{
  const gboolean has_duration = GST_CLOCK_TIME_IS_VALID (next->duration) && next->duration > 0;
  next->period = has_duration ? scale_time (next->duration, 1 / ABS (next->rate)) : periods.usual;
  if (!has_running_time (next) || (has_duration && !is_long (next->period, periods))) {
    clock->stand_in = next->sure_period = next->period;
    return;
  }
  clock->stand_in = periods.usual;
  next->sure_period = MIN (periods.usual, periods.nominal ? periods.nominal : ASSUMED_PERIOD);
}

Times
clock_advance (Clock *clock, const Stamp *stamp)
{
  Times next = times_of_stamp (stamp);
  next.position = clock->n_frames++;
  next.frame = stamp->has_number ? stamp->number : next.position;
  next.wall_time = clock->is_live ? wall_time () : GST_CLOCK_TIME_NONE;
  set_elapsed (clock, &next, periods_of (clock, stamp, next.rate));
  set_periods (clock, &next, periods_of (clock, stamp, next.rate));
  return clock->last = next;
}

void
clock_restart (Clock *clock)
{
  clock->is_anchored = FALSE;
  clock->n_steps = 0;
}

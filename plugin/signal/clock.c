/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times each buffer, and sums times over frames. */

#include "clock.h"

/* For streams with neither times nor a frame rate. */
#define ASSUMED_PERIOD (GST_SECOND / 25)

Times
clock_advance (Clock *clock, const Signal *signal, const GstSegment *segment, GstBuffer *buffer)
{
  const GstVideoInfo *info = &signal->info;
  Times times = {
    .frame = clock->n_buffers++,
    .frames = 1,
    .timestamp = GST_BUFFER_PTS (buffer),
    .stream_time = GST_CLOCK_TIME_NONE,
    .running_time = GST_CLOCK_TIME_NONE,
    .duration = GST_BUFFER_DURATION (buffer),
    .period = GST_BUFFER_DURATION (buffer),
  };
  if (segment->format == GST_FORMAT_TIME) {
    times.stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, times.timestamp);
    times.running_time = gst_segment_to_running_time (segment, GST_FORMAT_TIME, times.timestamp);
  }
  if (!GST_CLOCK_TIME_IS_VALID (times.period))
    times.period = info->fps_n > 0
        ? gst_util_uint64_scale_int (GST_SECOND, info->fps_d, GST_VIDEO_INFO_FIELD_RATE_N (info))
        : ASSUMED_PERIOD;
  if (segment->rate != 0)
    times.period =
        (GstClockTime) MIN ((gdouble) times.period / ABS (segment->rate), (gdouble) G_MAXINT64 / 2);
  times.clock = GST_CLOCK_TIME_IS_VALID (times.running_time) ? times.running_time : clock->next;
  clock->next = times.clock + times.period;
  return times;
}

void
times_extend (Times *sum, const Times *next)
{
  sum->frames += next->frames;
  sum->period = MAX (sum->clock + sum->period, next->clock + next->period) - sum->clock;
  if (!GST_CLOCK_TIME_IS_VALID (sum->timestamp) || !GST_CLOCK_TIME_IS_VALID (next->timestamp)) {
    gboolean known =
        GST_CLOCK_TIME_IS_VALID (sum->duration) && GST_CLOCK_TIME_IS_VALID (next->duration);
    sum->duration = known ? sum->duration + next->duration : GST_CLOCK_TIME_NONE;
    return;
  }

  /* The sum spans its earliest frame to its latest, in whichever order they came. */
  const GstClockTime sum_end =
      sum->timestamp + (GST_CLOCK_TIME_IS_VALID (sum->duration) ? sum->duration : 0);
  const GstClockTime next_end =
      next->timestamp + (GST_CLOCK_TIME_IS_VALID (next->duration) ? next->duration : 0);
  if (next->timestamp < sum->timestamp) {
    sum->timestamp = next->timestamp;
    sum->stream_time = next->stream_time;
  }
  sum->duration = MAX (sum_end, next_end) - sum->timestamp;
}

static GstClockTime
after (GstClockTime time, GstClockTime duration)
{
  return GST_CLOCK_TIME_IS_VALID (time) && GST_CLOCK_TIME_IS_VALID (duration) ? time + duration
                                                                              : time;
}

Times
times_after (const Times *last)
{
  return (Times){
    .frame = last->frame + 1,
    .timestamp = after (last->timestamp, last->duration),
    .stream_time = after (last->stream_time, last->duration),
    .running_time = after (last->running_time, last->period),
    .duration = GST_CLOCK_TIME_NONE,
    .clock = last->clock + last->period,
  };
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a stream's timestamps mean. */

#pragma once

#include "signal.h"

/* Of one frame, or of several that are summed. */
typedef struct {
  guint64 frame, frames;
  GstClockTime timestamp, stream_time, running_time, duration;
  /* The running time and the frame's part of it, estimated where buffers have no times. */
  GstClockTime clock, period;
} Times;

/* It starts zeroed. */
typedef struct {
  guint64 n_buffers;
  GstClockTime next;
} Clock;

/* Call for each of the stream's buffers in turn. */
Times clock_advance (
    Clock *clock, const Signal *signal, const GstSegment *segment, GstBuffer *buffer);

/* Makes @sum cover @next too. */
void times_extend (Times *sum, const Times *next);
/* Those of the moment just after @last. */
Times times_after (const Times *last);

/* Containers round times to a millisecond, so 30 frames at 30 fps can end just short of a second.
 */
static inline GstClockTime
times_tolerance (const Times *times)
{
  return MIN (GST_MSECOND, times->period / 4);
}

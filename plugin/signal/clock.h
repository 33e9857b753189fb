/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a stream's timestamps mean: how long each frame is on screen.
 *
 * Timestamps are believed while they step forward. Where they are missing, stick, step back or jump
 * far, a frame period passes instead. A long step is in doubt until the next frame follows it. */

#pragma once

#include "times.h"

#define RECENT_STEPS 8

/* What upstream says about the time of one frame. */
typedef struct {
  const GstSegment *segment;
  GstClockTime timestamp, duration;
  GstClockTime nominal_period;      /* 0 at a variable rate */
  const GstVideoTimeCode *timecode; /* may be NULL */
  gboolean has_number;              /* or else frames are counted */
  guint number;
} Stamp;

/* It starts zeroed. */
typedef struct {
  gboolean is_live; /* its owner sets this */
  guint64 n_frames;
  Times last;
  GstClockTime stand_in; /* for the last frame's time on screen, if the next timestamp is no use */
  gboolean is_anchored;
  GstClockTimeDiff offset; /* from running time to elapsed time */
  GstClockTime steps[RECENT_STEPS];
  guint64 n_steps;
} Clock;

/* Call for each of the stream's frames in turn. */
Times clock_advance (Clock *clock, const Stamp *stamp);
/* After a flush: the next frame follows the last, whatever its timestamp. */
void clock_restart (Clock *clock);

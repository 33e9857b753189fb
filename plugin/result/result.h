/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What was measured in one frame, or summed over several. Once shared, it never changes.
 *
 * It holds only tallies. Bins and statistics are worked out for the regions that someone reads. */

#pragma once

#include "measure/setup.h"

#define GST_TYPE_HISTOGRAM_RESULT (histogram_result_get_type ())
G_DECLARE_FINAL_TYPE (GstHistogramResult, histogram_result, GST, HISTOGRAM_RESULT, GObject)

typedef struct {
  guint64 frame, frames;
  GstClockTime timestamp, stream_time, running_time, duration;
  /* The running time and the frame's share of it, estimated where buffers have no times. */
  GstClockTime clock, period;
  guint width, height;
  guint skipped_detections;
  const char *backend;
} ResultHeader;

struct _GstHistogramResult {
  GObject parent;
  ResultHeader header;
  Setup *setup;
  GArray *regions;
  guint64 *tallies;
  gdouble *max_fall; /* by region; only a summary has it */
};

typedef GstHistogramResult Result;

/* Takes @regions. The tallies are yet to be filled in. */
Result *result_new (Setup *setup, const ResultHeader *header, GArray *regions);

/* Containers round times to a millisecond, so 30 frames at 30 fps can end just short of a second.
 */
static inline GstClockTime
result_time_tolerance (const ResultHeader *header)
{
  return MIN (GST_MSECOND, header->period / 4);
}

static inline guint64 *
result_tallies (const Result *result, guint region)
{
  return result->tallies + region * cuhist_plan_n_tallies (result->setup->channels.plan);
}

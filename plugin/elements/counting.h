/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the frames of one buffer, in as few requests as it can. */

#pragma once

#include "method.h"
#include "runner.h"
#include "stream.h"

/* One frame, while it is measured. */
typedef struct {
  const Frame *frame;
  Stream *stream;
  Schema *schema;
  Times times;
  gboolean is_streams_first; /* in this buffer */

  Result *result;
  GArray *engine_regions;
  Placement *placement; /* that has their shapes; may be NULL */
  gboolean has_begun;   /* publishing has */
} Measurement;

typedef struct {
  const Method *method;
  const Runner *runner;
  GstBuffer *input, *output;
  Measurement *all;
  guint n;
  GArray *detections, *inputs; /* to work in */
} Counting;

/* An ImportTask, whose data is a Counting. It gives each measurement a result with its answers. If
 * the GPU fails it is called again, and goes on from where it got to. */
bool count_frames (CuhistEngine *engine, gpointer cuda_stream, gpointer data, CuhistError *error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame: one picture of a buffer. Only DeepStream's batches have more than one. */

#pragma once

#include "batch/batchmeta.h"
#include "geometry.h"
#include "signal/clock.h"

/* The variant of a signal that is just as the caps say. */
#define AS_THE_CAPS_SAY 0

typedef struct {
  const Signal *signal;
  guint variant; /* under the same caps, frames of one variant have the same signal */
  Geometry geometry;
  Source source;
  Stamp stamp;
  guint surface;          /* its index in a batch */
  FrameMeta *meta;        /* may be NULL */
  gboolean shares_buffer; /* which has room for others, though none may be there */

  gboolean is_wanted; /* whoever has it imported sets this */
  CuhistFrame pixels; /* while it is imported */
} Frame;

/* Appends a Detection for each object that any detector has marked in the frame. */
void frame_add_detections (const Frame *frame, GstBuffer *buffer, GArray *detections);

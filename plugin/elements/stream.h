/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What cudahistogram keeps for one stream from frame to frame, and how it measures a frame. */

#pragma once

#include "export/publisher.h"
#include "framing.h"
#include "runner.h"
#include "signal/clock.h"

typedef struct {
  char *name; /* in an atomic reference-counted box */
  Clock clock;
  guint64 n_candidates; /* for frame-step */
  guint64 n_measured;
  guint run;                   /* see ResultHeader */
  CuhistHistory *histories[2]; /* the second is for the bottom fields of alternate video */
  Framing framing;
  Geometry geometry; /* of the last measured frame; its picture is any active area */
  /* Of that frame too: a Region each, and a CuhistRegion each. They serve the next if it is like
   * it. */
  GArray *regions, *engine_regions;
  gboolean warned_of_skipping;
  gboolean has_new_regions;
  GQuark outside_region; /* that was last warned of */
  Publisher publisher;
} Stream;

/* How frames are counted. */
typedef struct {
  Schema *schema;
  guint step_x, step_y, frame_step;
  CuhistField field;
  CuhistAlgorithm algorithm;
} Method;

void stream_init (Stream *stream, gpointer element, const char *name);
/* Its history must have been left. */
void stream_clear (Stream *stream);
/* For a new schema. */
void stream_configure (Stream *stream, Publishing publishing);
/* The next frame will have no differences. */
void stream_forget_frame (Stream *stream);
/* At EOS or a flush. */
void stream_interrupt (Stream *stream);
/* Before its engine is freed. */
void stream_leave_engine (Stream *stream);

/* Takes @buffer, and returns it or a copy with the same memory; NULL after posting an error. */
GstBuffer *stream_take_buffer (Stream *stream, const Method *method, Runner *runner,
    const GstSegment *segment, GstBuffer *buffer);

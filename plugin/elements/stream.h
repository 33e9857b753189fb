/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What cudahistogram keeps for one stream from frame to frame. */

#pragma once

#include "export/publisher.h"
#include "framing.h"
#include "memory/frame.h"
#include "result/shaping.h"

typedef struct {
  char *name; /* in an atomic reference-counted box */
  Source source;
  guint64 last_buffer; /* the number of the last that had a frame of it */
  Clock clock;
  guint64 n_candidates; /* for frame-step */
  guint64 n_measured;
  guint run;                   /* see ResultHeader */
  CuhistHistory *histories[2]; /* the second is for the bottom fields of alternate video */
  Framing framing;
  /* Of the last measured frame. The geometry's picture is any active area. */
  Schema *schema;
  Geometry geometry;
  Shaping shaping;
  /* Of that frame too: a Region each, and a CuhistRegion each. They never change, and serve the
   * next frame if it is like it. */
  GArray *regions, *engine_regions;
  gboolean warned_of_skipping;
  gboolean has_new_regions;
  GQuark outside_region; /* that was last warned of */
  Publisher publisher;
} Stream;

/* @name is the element's stream name, and must outlive it. */
Stream *stream_new (gpointer element, const char *name, Source source, Publishing publishing);
/* Posts any interval so far. */
void stream_free (Stream *stream);
/* The next frame will have no differences. */
void stream_forget_frame (Stream *stream);
/* At EOS or a flush. */
void stream_interrupt (Stream *stream);
/* Before its engine is freed. */
void stream_leave_engine (Stream *stream);

/* A result with no answers yet, whose regions are then the stream's. It may use the engine to find
 * black bars. */
Result *stream_start_result (Stream *stream, Schema *schema, Placements *placements,
    const MappedFrame *mapped, ResultHeader header, const GArray *detections, CuhistError *error);
/* For a frame of this field. */
CuhistHistory *stream_history (
    Stream *stream, CuhistField field, CuhistEngine *engine, CuhistError *error);
/* Call after the result, which applications expect as the first message. */
void stream_warn_of_regions (Stream *stream);

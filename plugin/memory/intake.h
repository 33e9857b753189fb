/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An intake: what an element knows about the video on its sink pad, and the frames of the buffer
 * in hand. */

#pragma once

#include "frame.h"

typedef struct {
  Signal signal;      /* the caps'; valid once there are any */
  const char *memory; /* the caps' feature for it; interned */
  GArray *frames;
  GHashTable *variants; /* a Signal for each one so far but the caps' own */
  GHashTable *timings;  /* what each of a multiplexer's pads has said about time */
  gboolean is_tiled;    /* a batch has become one picture, and kept its meta */
} Intake;

void intake_init (Intake *intake);
void intake_clear (Intake *intake);
/* At a stop. */
void intake_forget_sources (Intake *intake);
/* Changes nothing if it fails. */
gboolean intake_set_caps (Intake *intake, const GstCaps *caps, GError **error);
/* For each event that goes downstream in order with the buffers. */
void intake_follow_event (Intake *intake, GstEvent *event);

/* For an importer that lists frames. These add one with all but its signal and geometry: as the
 * buffer itself describes it, or as its frame meta does. */
Frame *intake_add_frame (Intake *intake, GstBuffer *buffer, const GstSegment *segment);
Frame *intake_add_batched_frame (Intake *intake, FrameMeta *meta, const GstSegment *segment);

/* Wants each frame that has a picture to change. Returns the first, or NULL if there is none. */
const Frame *intake_want_pictures (const Intake *intake);

static inline Frame *
intake_frame (const Intake *intake, guint index)
{
  return &g_array_index (intake->frames, Frame, index);
}

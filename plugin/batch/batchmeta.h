/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* DeepStream's batch meta, in our own terms. A build without DeepStream finds none. */

#pragma once

#include <gst/gst.h>

#include "signal/source.h"

typedef struct _NvDsFrameMeta FrameMeta;

/* A FrameMeta for each frame, in the buffer's own list; NULL if it has no batch meta. */
const GList *batch_frame_metas (GstBuffer *buffer);

typedef struct {
  guint surface; /* its index in the batch */
  Source source; /* with no view */
  guint n_views;
  GstClockTime timestamp;
  guint number;
} FrameFacts;

FrameFacts frame_meta_facts (const FrameMeta *meta);

/* An object that a detector has found, in pixels of the whole frame. */
typedef struct {
  gint64 x, y, width, height;
  gint id;
  const char *label; /* may be NULL, and need not end with a zero */
  gsize label_length;
} Detection;

/* Appends a Detection for each of the frame's objects. Their labels last as long as @meta. */
void frame_meta_add_detections (const FrameMeta *meta, GArray *detections);

/* A *carrier* is an empty buffer in a frame's user meta, which holds GStreamer's metas for that
 * frame. DeepStream's demultiplexer moves them onto the frame's own buffer. */

/* The one that has a meta of this @api, or NULL. It belongs to @meta. */
GstBuffer *frame_meta_find_carrier (const FrameMeta *meta, GType api);
/* Keeps a reference to @carrier, in place of @replaced unless that is NULL. */
gboolean frame_meta_put_carrier (
    FrameMeta *meta, GstBuffer *carrier, GstBuffer *replaced, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of the elements that read pixels. It owns their settings and their engine, and takes
 * part in the pipeline's sharing of CUDA contexts and pools. */

#pragma once

#include "base/settings.h"
#include "runner.h"

typedef struct {
  GstBaseTransform parent;
  Settings settings;
  Runner runner;
  Intake intake;
  GQueue spares; /* see Importer */
} GstHistogramFilter;

typedef struct {
  GstBaseTransformClass parent;
} GstHistogramFilterClass;

GType pixel_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHistogramFilter, gst_object_unref)

/* The prepare_output_buffer () of an element that changes pixels in place. */
GstFlowReturn pixel_filter_unshare (
    GstBaseTransform *transform, GstBuffer *input, GstBuffer **output);
/* Posts @error, which it takes, and returns GST_FLOW_ERROR. */
GstFlowReturn pixel_filter_fail (gpointer element, GError *error);

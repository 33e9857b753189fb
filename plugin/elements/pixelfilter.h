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
} GstHistogramFilter;

typedef struct {
  GstBaseTransformClass parent;
} GstHistogramFilterClass;

GType pixel_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHistogramFilter, gst_object_unref)

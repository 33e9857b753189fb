/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of the elements that read results from the meta, and never the pixels. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "result.h"

typedef struct {
  GstBaseTransform parent;
  Result *last;
  guint64 buffers_without; /* since the start */
  gboolean satisfied;      /* a result has come, or their absence has been reported */
} GstHistogramReader;

typedef struct {
  GstBaseTransformClass parent;
  /* Called once for each result. Returns FALSE after posting an error. */
  gboolean (*read) (GstHistogramReader *reader, Result *result);
} GstHistogramReaderClass;

GType result_reader_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHistogramReader, gst_object_unref)

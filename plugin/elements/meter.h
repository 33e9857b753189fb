/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A meter: all that cudahistogram does with a buffer, from its frames to their published results.
 */

#pragma once

#include "method.h"
#include "pixelfilter.h"
#include "streams.h"

typedef struct {
  GstHistogramFilter *element;
  Method method;
  Streams streams;
  gboolean is_live; /* its owner sets this */
  guint64 n_buffers;
  GArray *measurements, *detections, *inputs; /* to work in */
} Meter;

/* @name is the element's stream name. */
void meter_init (Meter *meter, GstHistogramFilter *element, const char *name);
void meter_clear (Meter *meter);

/* Takes @buffer, and returns it or a copy with the same memory; NULL after posting an error. */
GstBuffer *meter_take_buffer (Meter *meter, GstBuffer *buffer);

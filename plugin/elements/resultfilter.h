/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of the elements that read results from the meta, and never the pixels. It owns their
 * settings, tells cudahistogram their needs, and keeps their state by stream. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "base/settings.h"
#include "result/result.h"

typedef struct {
  char *name;
  Source source; /* that its frames come from */
  Result *last;
  gpointer state; /* the subclass's */
} ReadStream;

typedef struct {
  GstBaseTransform parent;
  Settings settings;
  /* Of ReadStream, in the order that they came. Past MAX_STREAMS the first is closed, and starts
   * afresh if it returns. */
  GQueue streams;
  GHashTable *streams_by_name;
  guint64 buffers_without; /* since the start */
  gboolean has_failed;     /* to read the buffer in hand */
  gboolean satisfied;      /* a result has come, or their absence has been reported */
} GstHistogramReader;

typedef struct {
  GstBaseTransformClass parent;
  /* May be called from any thread. */
  void (*add_needs) (GstHistogramReader *reader, Needs *needs);
  /* Called once for each result, with a state that starts as NULL. Returns FALSE after posting an
   * error. */
  gboolean (*read) (GstHistogramReader *reader, ReadStream *stream, Result *result);
  /* Optional: is called after the results of a buffer. */
  void (*finish_buffer) (GstHistogramReader *reader);
  /* These take a state that is not NULL. The first ends what a flush would, and the second ends
   * all that is open, and frees it. */
  void (*interrupt_stream) (gpointer state);
  GDestroyNotify close_stream;
} GstHistogramReaderClass;

GType result_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHistogramReader, gst_object_unref)

/* Calls @function on each stream's state that is not NULL. */
void result_filter_for_each_stream (gpointer reader, void (*function) (gpointer state));

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's engine: it picks the back end, follows the frames' CUDA context, and with
 * backend=auto carries on with the CPU if the GPU fails. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "cudalink.h"
#include "frame.h"

typedef enum {
  BACKEND_AUTO,
  BACKEND_CUDA,
  BACKEND_CPU,
} BackendChoice;

GType backend_choice_type (void);

typedef struct {
  CudaLink link;
  BackendChoice wanted;
  gint active; /* a BackendChoice; atomic */
  CuhistEngine *engine;
  guint n_threads;
  GByteArray *unpacked;
} Counter;

void counter_init (Counter *counter, gpointer element);
void counter_clear (Counter *counter);

/* Functions that return FALSE have posted an error. */
gboolean counter_start (Counter *counter, const GstStructure *settings);
void counter_stop (Counter *counter);
gboolean counter_set_threads (Counter *counter, guint n_threads);

/* Uses the engine on one mapped frame, and waits for it. */
typedef bool (*FrameTask) (CuhistEngine *engine, const CuhistFrame *frame, gpointer stream,
    gpointer data, CuhistError *error);

/* If the GPU fails, the task may be run again on the CPU. */
gboolean counter_run (Counter *counter, const Video *video, const Geometry *geometry,
    GstBuffer *buffer, GstMapFlags flags, FrameTask task, gpointer data);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A runner owns an element's engine: it picks the back end, follows the frames' CUDA context, and
 * with backend=auto carries on with the CPU if the GPU fails. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "memory/import.h"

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
  Unpacked unpacked;
  /* Optional: is called before an engine is freed, to free what belongs to it. */
  void (*leave_engine) (gpointer element);
  /* Of the last frame, for the debug log. */
  const Importer *importer;
  gboolean in_place;
} Runner;

void runner_init (Runner *runner, gpointer element);
void runner_clear (Runner *runner);

/* Functions that return FALSE have posted an error. */
gboolean runner_start (Runner *runner, const GstStructure *settings);
void runner_stop (Runner *runner);
gboolean runner_set_threads (Runner *runner, guint n_threads);

/* Uses the engine on one mapped frame, and waits for it. */
typedef bool (*FrameTask) (CuhistEngine *engine, const CuhistFrame *frame, gpointer stream,
    gpointer data, CuhistError *error);

/* If the GPU fails, the task may be run again on the CPU. */
gboolean runner_run (Runner *runner, const Signal *signal, const Geometry *geometry,
    GstBuffer *buffer, GstMapFlags flags, FrameTask task, gpointer data);

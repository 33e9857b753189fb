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
/* Its value is for runner_set_threads (). */
GParamSpec *threads_property (void);

typedef struct {
  CudaLink link;
  BackendChoice wanted;
  gint active; /* a BackendChoice; atomic */
  CuhistEngine *engine;
  guint n_threads;
  Rooms rooms;
  GpuContext *frames_context; /* see Import */
  /* Optional: is called before an engine is freed, to free what belongs to it. */
  void (*leave_engine) (gpointer element);
  /* Of the last frame, for the debug log. */
  const Importer *importer;
  gboolean in_place;
} Runner;

void runner_init (Runner *runner, gpointer element);
void runner_clear (Runner *runner);

/* Functions that return FALSE have posted an error. */
/* With @primary it starts in the GPU's primary context, and not in one of GStreamer's. */
gboolean runner_start (Runner *runner, const GstStructure *settings, gboolean primary);
void runner_stop (Runner *runner);
gboolean runner_set_threads (Runner *runner, guint n_threads);

/* Uses the engine on the pixels of the wanted frames, and waits for it. */
typedef bool (*ImportTask) (
    CuhistEngine *engine, gpointer cuda_stream, gpointer data, CuhistError *error);

/* @intake has the frames of @buffer. If the GPU fails, the task may be run again on the CPU. */
gboolean runner_run (Runner *runner, const Intake *intake, GstBuffer *buffer, GstMapFlags flags,
    ImportTask task, gpointer data);

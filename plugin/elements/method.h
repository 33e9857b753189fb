/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A method: how cudahistogram measures, given its settings and the needs downstream. */

#pragma once

#include "export/publisher.h"
#include "memory/frame.h"
#include "result/placements.h"

/* It starts zeroed. */
typedef struct {
  GArray *
      variants; /* a schema for each variant of the signal so far; NULL until there are good caps */
  GstStructure *settings;
  Needs *needs; /* its own too */
  Placements *placements;
  Publishing publishing;
  guint step_x, step_y, frame_step, n_threads;
  CuhistField field;
  CuhistAlgorithm algorithm;
} Method;

typedef enum {
  NEW_SETTINGS,
  NEW_NEEDS,
  NEW_CAPS,
} MethodChange;

/* Changes nothing if it fails. @element is for warnings. */
gboolean method_update (Method *method, gpointer element, MethodChange change,
    const Signal *from_caps, const GstStructure *settings, const Needs *needs, GError **error);
void method_clear (Method *method);

/* It belongs to the method. NULL if the settings do not suit the frame's format. */
Schema *method_schema_for (Method *method, gpointer element, const Frame *frame, GError **error);

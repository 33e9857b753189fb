/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All of histogramequalize's equalisers: one for each source, and one for frames that have none. */

#pragma once

#include "batch/events.h"
#include "memory/frame.h"

typedef struct {
  GHashTable *by_source;
  guint64 n_frames;
  guint64 version; /* of the settings */
} Equalizers;

/* The frames of one buffer, on their way through them. */
typedef struct {
  const GstStructure *settings;
  const CuhistPlane *output; /* NULL: frames change in place */
  CuhistEngine *engine;
  gpointer cuda_stream;
  CuhistEqualizer *last; /* the last to take a frame, which may only be queued */
  GError *refusal;       /* of a frame that the settings do not suit */
} Round;

void equalizers_init (Equalizers *equalizers);
void equalizers_clear (Equalizers *equalizers);
/* Forgets all frames so far, and frees what belongs to the engine. */
void equalizers_restart (Equalizers *equalizers);
/* Each takes up the new settings with its next frame. */
void equalizers_note_settings (Equalizers *equalizers);
void equalizers_follow_event (Equalizers *equalizers, SourceEvent event);
/* Starts on an imported @frame. It fails with either @error or the round's refusal. Past
 * MAX_STREAMS sources, the one that has been away longest is forgotten. */
bool equalizers_queue (
    Equalizers *equalizers, const Frame *frame, Round *round, CuhistError *error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A scope: all that is needed to draw on frames of one size and signal. */

#pragma once

#include "memory/frame.h"
#include "style.h"

typedef struct Scope Scope;

/* For frames like this one, which has a picture. */
Scope *scope_new (const Frame *frame, const GstStructure *settings, GError **error);
void scope_free (Scope *scope);
gboolean scope_fits (const Scope *scope, const Frame *frame);
gboolean scope_leaves_ink (const Scope *scope);
/* Counts an imported @frame, draws on it, and waits for that. */
bool scope_draw (Scope *scope, const Frame *frame, CuhistEngine *engine, gpointer cuda_stream,
    CuhistError *error);
/* Frees what belongs to the engine that it last drew with. */
void scope_leave_engine (Scope *scope);

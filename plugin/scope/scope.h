/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A scope: all that is needed to draw on frames of one size and signal. */

#pragma once

#include "memory/frame.h"
#include "view.h"

typedef struct Scope Scope;

/* For frames like this one, whose picture is not empty. */
Scope *scope_new (const Frame *frame, const GstStructure *settings, GError **error);
void scope_free (Scope *scope);
gboolean scope_fits (const Scope *scope, const Frame *frame);
/* Counts an imported @frame, draws on it, and waits for that. */
bool scope_draw (Scope *scope, const Frame *frame, CuhistEngine *engine, gpointer cuda_stream,
    CuhistError *error);

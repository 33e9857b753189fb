/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A source: one of the inputs whose frames DeepStream puts together in batches. */

#pragma once

#include <glib.h>

/* That one element keeps state for. A batch has no more frames than this. */
#define MAX_STREAMS 1024

/* It is zeroed for a frame that is in no batch. */
typedef struct {
  gboolean is_known;
  guint id;
  guint pad; /* of the multiplexer; its events go by this */
  /* A dewarper makes several views of each frame. This counts them from 1, and is 0 for others. */
  guint view;
} Source;

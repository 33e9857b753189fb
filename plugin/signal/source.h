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

/* These two make sources the keys of a hash table. */
static inline guint
hash_source (gconstpointer key)
{
  const Source *source = key;
  return source->id * 31 + source->view;
}

static inline gboolean
is_same_source (gconstpointer a, gconstpointer b)
{
  const Source *first = a, *second = b;
  return first->is_known == second->is_known && first->id == second->id &&
      first->view == second->view;
}

/* That of @source's stream, in an element whose stream name is @name. */
static inline char *
source_stream_name (const char *name, Source source)
{
  if (source.view > 0)
    return g_strdup_printf ("%s/%u/%u", name, source.id, source.view - 1);
  return source.is_known ? g_strdup_printf ("%s/%u", name, source.id) : g_strdup (name);
}

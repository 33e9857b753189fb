/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All of cudahistogram's streams: one for each source, and one for frames that have none. */

#pragma once

#include "batch/events.h"
#include "stream.h"

typedef struct {
  gpointer element;
  char *name; /* the element's stream name */
  Publishing publishing;
  GPtrArray *all; /* in the order that they came */
  GHashTable *by_source;
} Streams;

void streams_init (Streams *streams, gpointer element, const char *name);
void streams_clear (Streams *streams);

/* Makes it if there is none. Past MAX_STREAMS, the one that has been away longest ends. */
Stream *streams_find (Streams *streams, Source source);
void streams_for_each (const Streams *streams, void (*function) (Stream *stream));
/* For new schemas. It ends their intervals. */
void streams_configure (Streams *streams, Publishing publishing);
void streams_follow_event (Streams *streams, SourceEvent event);

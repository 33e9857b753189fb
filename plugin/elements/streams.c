/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps streams for as long as their sources last. */

#include "streams.h"

#include "base/errors.h"

void
streams_init (Streams *streams, gpointer element, const char *name)
{
  *streams = (Streams){ element, g_strdup (name),
    .all = g_ptr_array_new_with_free_func ((GDestroyNotify) stream_free),
    .by_source = g_hash_table_new (hash_source, is_same_source) };
}

void
streams_clear (Streams *streams)
{
  g_clear_pointer (&streams->by_source, g_hash_table_unref);
  g_clear_pointer (&streams->all, g_ptr_array_unref);
  g_clear_pointer (&streams->name, g_free);
}

static Stream *
stream_at (const Streams *streams, guint index)
{
  return streams->all->pdata[index];
}

static void
end_stream (Streams *streams, guint index)
{
  GST_DEBUG_OBJECT (streams->element, "the stream \"%s\" ends", stream_at (streams, index)->name);
  g_hash_table_remove (streams->by_source, &stream_at (streams, index)->source);
  g_ptr_array_remove_index (streams->all, index);
}

static guint
away_longest (const Streams *streams)
{
  guint oldest = 0;
  for (guint i = 1; i < streams->all->len; i++) {
    if (stream_at (streams, i)->last_buffer < stream_at (streams, oldest)->last_buffer)
      oldest = i;
  }
  return oldest;
}

Stream *
streams_find (Streams *streams, Source source)
{
  Stream *stream = g_hash_table_lookup (streams->by_source, &source);
  if (stream) {
    stream->source.pad = source.pad;
    return stream;
  }
  if (streams->all->len == MAX_STREAMS)
    end_stream (streams, away_longest (streams));
  stream = stream_new (streams->element, streams->name, source, streams->publishing);
  GST_DEBUG_OBJECT (streams->element, "the stream \"%s\" starts", stream->name);
  g_ptr_array_add (streams->all, stream);
  g_hash_table_insert (streams->by_source, &stream->source, stream);
  return stream;
}

void
streams_for_each (const Streams *streams, void (*function) (Stream *stream))
{
  for (guint i = 0; streams->all && i < streams->all->len; i++)
    function (stream_at (streams, i));
}

void
streams_configure (Streams *streams, Publishing publishing)
{
  streams->publishing = publishing;
  for (guint i = 0; i < streams->all->len; i++)
    publisher_configure (&stream_at (streams, i)->publisher, publishing);
}

void
streams_follow_event (Streams *streams, SourceEvent event)
{
  for (guint i = 0; streams->all && i < streams->all->len;) {
    Stream *stream = stream_at (streams, i);
    if (source_event_is (event, SOURCE_WAS_RESET, stream->source))
      stream_interrupt (stream);
    if (source_event_is (event, SOURCE_HAS_ENDED, stream->source))
      end_stream (streams, i);
    else
      i++;
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds each buffer's result and its stream, and says why when there are none. */

#include "resultfilter.h"

#include "base/errors.h"
#include "batch/events.h"
#include "elements.h"
#include "export/meta.h"
#include "result/sums.h"
#include "signalling.h"

/* Room for the other field, before results are taken to be lost. */
#define PATIENCE_IN_STEPS 8

G_DEFINE_ABSTRACT_TYPE (GstHistogramReader, result_filter, GST_TYPE_BASE_TRANSFORM)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (result_filter_parent_class)
#define CLASS_OF(self) ((GstHistogramReaderClass *) G_OBJECT_GET_CLASS (self))

static void
warn_of_lost_meta (GstHistogramReader *self)
{
  self->satisfied = TRUE;
  GST_ELEMENT_WARNING (self, STREAM, FAILED,
      ("No results reach %s: an element between it and cudahistogram drops their meta",
          GST_OBJECT_NAME (self)),
      (NULL));
}

static gboolean
check_producer (GstHistogramReader *self, GstBuffer *buffer)
{
  Producer producer;
  if (!find_producer (GST_BASE_TRANSFORM_SINK_PAD (self), &producer)) {
    GST_ELEMENT_ERROR (self, STREAM, FAILED,
        ("%s has no results to read: there is no cudahistogram upstream of it",
            GST_OBJECT_NAME (self)),
        (NULL));
    return FALSE;
  }
  if (!producer.attach_meta) {
    GST_ELEMENT_ERROR (self, STREAM, FAILED,
        ("%s has no results to read: the cudahistogram upstream has attach-meta=false",
            GST_OBJECT_NAME (self)),
        (NULL));
    return FALSE;
  }
  if (!GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      ++self->buffers_without > (guint64) PATIENCE_IN_STEPS * producer.frame_step)
    warn_of_lost_meta (self);
  return TRUE;
}

static gboolean
lacks_tallies_for (const Need *need, const Result *result)
{
  const Channels *channels = &result->schema->channels;
  const gint region = need->region ? region_rules_find (&result->schema->regions, need->region) : 0;
  if (need->kind == NEED_SUMS)
    return !result_can_be_summed (result);
  gboolean lacks = FALSE;
  for (guint i = 0; region >= 0 && need->kind != NEED_STATISTICS && i < channels->n_shown; i++)
    lacks |= need_is_about (need, &channels->list[i]) &&
        !cuhist_result_tallies (result->answers, (guint) region, i, NULL);
  return lacks;
}

/* Meta can cross from one pipeline to another, and queries cannot. */
static void
warn_if_out_of_reach (GstHistogramReader *self, const Result *result)
{
  Producer producer;
  if (find_producer (GST_BASE_TRANSFORM_SINK_PAD (self), &producer) ||
      GST_PAD_IS_FLUSHING (GST_BASE_TRANSFORM_SINK_PAD (self)))
    return;
  g_autoptr (GArray) needs = needs_new ();
  gboolean lacks = FALSE;
  CLASS_OF (self)->add_needs (self, needs);
  for (guint i = 0; i < needs->len; i++)
    lacks |= lacks_tallies_for (&g_array_index (needs, Need, i), result);
  if (lacks)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("%s needs a count for each code, and cannot ask the cudahistogram of \"%s\" for that: put "
         "the two in one pipeline, or set bins=0",
            GST_OBJECT_NAME (self), result->stream),
        (NULL));
}

static void
close_stream (GstHistogramReader *self, GList *item)
{
  ReadStream *stream = item->data;
  g_queue_delete_link (&self->streams, item);
  g_hash_table_remove (self->streams_by_name, stream->name);
  g_clear_pointer (&stream->state, CLASS_OF (self)->close_stream);
  g_clear_pointer (&stream->last, result_unref);
  g_free (stream->name);
  g_free (stream);
}

static ReadStream *
stream_of (GstHistogramReader *self, const Result *result)
{
  ReadStream *stream = g_hash_table_lookup (self->streams_by_name, result->stream);
  if (stream)
    return stream;
  GST_DEBUG_OBJECT (self, "reading the stream \"%s\"", result->stream);
  if (self->streams.length == MAX_STREAMS)
    close_stream (self, self->streams.head);
  stream = g_new0 (ReadStream, 1);
  stream->name = g_strdup (result->stream);
  g_queue_push_tail (&self->streams, stream);
  g_hash_table_insert (self->streams_by_name, stream->name, stream);
  warn_if_out_of_reach (self, result);
  return stream;
}

void
result_filter_for_each_stream (gpointer reader, void (*function) (gpointer state))
{
  for (const GList *item = ((GstHistogramReader *) reader)->streams.head; item; item = item->next) {
    const ReadStream *stream = item->data;
    if (stream->state)
      function (stream->state);
  }
}

static gboolean
read_result (gpointer reader, Result *result, Source source)
{
  GstHistogramReader *self = reader;
  ReadStream *stream = stream_of (self, result);
  stream->source = source;
  /* A frame that videorate repeats has the same result again. */
  if (stream->last == result)
    return TRUE;
  g_clear_pointer (&stream->last, result_unref);
  stream->last = result_ref (result);
  self->has_failed = !CLASS_OF (self)->read (self, stream, result);
  return !self->has_failed;
}

static GstFlowReturn
result_filter_transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstHistogramReader *self = (GstHistogramReader *) transform;
  self->has_failed = FALSE;
  if (histogram_meta_read (buffer, read_result, self) > 0)
    self->satisfied = TRUE;
  else if (!self->satisfied && !GST_PAD_IS_FLUSHING (transform->sinkpad))
    self->has_failed = !check_producer (self, buffer);
  if (CLASS_OF (self)->finish_buffer)
    CLASS_OF (self)->finish_buffer (self);
  return self->has_failed ? GST_FLOW_ERROR : GST_FLOW_OK;
}

static gboolean
result_filter_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  Needs *needs = needs_in_query (query);
  if (needs)
    CLASS_OF (transform)->add_needs ((GstHistogramReader *) transform, needs);
  return PARENT_CLASS->query (transform, direction, query);
}

static void
result_filter_notify (GObject *object, GParamSpec *property)
{
  if (property->flags & GST_PARAM_MUTABLE_PLAYING)
    announce_needs (GST_BASE_TRANSFORM_SINK_PAD (object));
}

static void
follow_source (GstHistogramReader *self, SourceEvent event)
{
  for (GList *item = self->streams.head, *next; event.news && item; item = next) {
    const ReadStream *stream = item->data;
    next = item->next;
    if (source_event_is (event, SOURCE_HAS_ENDED, stream->source))
      close_stream (self, item);
    else if (source_event_is (event, SOURCE_WAS_RESET, stream->source) && stream->state)
      CLASS_OF (self)->interrupt_stream (stream->state);
  }
}

static gboolean
result_filter_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHistogramReader *self = (GstHistogramReader *) transform;
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS && !self->satisfied && self->buffers_without > 0)
    warn_of_lost_meta (self);
  if (GST_EVENT_IS_SERIALIZED (event))
    follow_source (self, source_event_read (event));
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
result_filter_stop (GstBaseTransform *transform)
{
  GstHistogramReader *self = (GstHistogramReader *) transform;
  while (self->streams.length > 0)
    close_stream (self, self->streams.head);
  self->buffers_without = 0;
  self->satisfied = FALSE;
  return TRUE;
}

static void
result_filter_finalize (GObject *object)
{
  GstHistogramReader *self = (GstHistogramReader *) object;
  settings_clear (&self->settings);
  g_hash_table_unref (self->streams_by_name);
  G_OBJECT_CLASS (result_filter_parent_class)->finalize (object);
}

static void
result_filter_class_init (GstHistogramReaderClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  add_pad_templates (klass, gst_caps_new_any ());
  transform_class->transform_ip = result_filter_transform_ip;
  transform_class->sink_event = result_filter_sink_event;
  G_OBJECT_CLASS (klass)->notify = result_filter_notify;
  G_OBJECT_CLASS (klass)->finalize = result_filter_finalize;
  transform_class->query = result_filter_query;
  transform_class->stop = result_filter_stop;
  gst_type_mark_as_plugin_api (G_TYPE_FROM_CLASS (klass), 0);
}

static void
result_filter_init (GstHistogramReader *self)
{
  self->streams_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (self), TRUE);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "resultreader.h"

#include "elements.h"
#include "errors.h"
#include "meta.h"
#include "signalling.h"

/* Room for gaps and for the other field, before results are taken to be lost. */
#define PATIENCE_IN_STEPS 8

G_DEFINE_ABSTRACT_TYPE (GstHistogramReader, result_reader, GST_TYPE_BASE_TRANSFORM)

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
check_producer (GstHistogramReader *self)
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
  if (++self->buffers_without > (guint64) PATIENCE_IN_STEPS * producer.frame_step)
    warn_of_lost_meta (self);
  return TRUE;
}

static GstFlowReturn
result_reader_transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstHistogramReader *self = (GstHistogramReader *) transform;
  Result *result = histogram_meta_result (buffer);
  if (!result)
    return self->satisfied || GST_PAD_IS_FLUSHING (transform->sinkpad) || check_producer (self)
        ? GST_FLOW_OK
        : GST_FLOW_ERROR;

  /* A frame that videorate repeats has the same result again. */
  self->satisfied = TRUE;
  if (!g_set_object (&self->last, result))
    return GST_FLOW_OK;
  return ((GstHistogramReaderClass *) G_OBJECT_GET_CLASS (self))->read (self, result)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

static gboolean
result_reader_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHistogramReader *self = (GstHistogramReader *) transform;
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS && !self->satisfied && self->buffers_without > 0)
    warn_of_lost_meta (self);
  return GST_BASE_TRANSFORM_CLASS (result_reader_parent_class)->sink_event (transform, event);
}

static gboolean
result_reader_stop (GstBaseTransform *transform)
{
  GstHistogramReader *self = (GstHistogramReader *) transform;
  g_clear_object (&self->last);
  self->buffers_without = 0;
  self->satisfied = FALSE;
  return TRUE;
}

static void
result_reader_class_init (GstHistogramReaderClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  add_pad_templates (klass, gst_caps_new_any ());
  transform_class->transform_ip = result_reader_transform_ip;
  transform_class->sink_event = result_reader_sink_event;
  transform_class->stop = result_reader_stop;
  gst_type_mark_as_plugin_api (G_TYPE_FROM_CLASS (klass), 0);
}

static void
result_reader_init (GstHistogramReader *self)
{
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (self), TRUE);
}

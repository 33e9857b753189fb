/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses a buffer's frames, has them counted, and publishes their results in order. */

#include "meter.h"

#include "base/errors.h"
#include "counting.h"
#include "export/meta.h"
#include "memory/importers.h"

static void
measurement_clear (gpointer data)
{
  Measurement *measurement = data;
  g_clear_pointer (&measurement->result, result_unref);
  g_clear_pointer (&measurement->engine_regions, g_array_unref);
  g_clear_pointer (&measurement->placement, placement_unref);
}

void
meter_init (Meter *meter, GstHistogramFilter *element, const char *name)
{
  *meter = (Meter){ element, .measurements = g_array_new (FALSE, FALSE, sizeof (Measurement)),
    .detections = g_array_new (FALSE, FALSE, sizeof (Detection)),
    .inputs = g_array_new (FALSE, FALSE, sizeof (CuhistInput)) };
  g_array_set_clear_func (meter->measurements, measurement_clear);
  streams_init (&meter->streams, element, name);
}

void
meter_clear (Meter *meter)
{
  streams_clear (&meter->streams);
  method_clear (&meter->method);
  g_clear_pointer (&meter->measurements, g_array_unref);
  g_clear_pointer (&meter->detections, g_array_unref);
  g_clear_pointer (&meter->inputs, g_array_unref);
}

static gboolean
is_to_be_measured (Stream *stream, const Method *method, const Frame *frame, GstBuffer *buffer)
{
  const CuhistField field = frame->geometry.field;
  const gboolean is_other_field =
      field != CUHIST_FIELD_BOTH && method->field != CUHIST_FIELD_BOTH && field != method->field;
  return !is_other_field && !is_empty_gap (buffer) &&
      stream->n_candidates++ % method->frame_step == 0;
}

static gboolean
choose_frames (Meter *meter, GstBuffer *buffer, GError **error)
{
  const Intake *intake = &meter->element->intake;
  meter->n_buffers++;
  for (guint i = 0; i < intake->frames->len; i++) {
    Frame *frame = intake_frame (intake, i);
    Stream *stream = streams_find (&meter->streams, frame->source);
    stream->clock.is_live = meter->is_live;
    Measurement measurement = { frame, stream, NULL, clock_advance (&stream->clock, &frame->stamp),
      stream->last_buffer != meter->n_buffers };
    stream->last_buffer = meter->n_buffers;
    frame->is_wanted = is_to_be_measured (stream, &meter->method, frame, buffer);
    if (!frame->is_wanted)
      continue;
    if (!(measurement.schema = method_schema_for (&meter->method, meter->element, frame, error)))
      return FALSE;
    g_array_append_val (meter->measurements, measurement);
  }
  return TRUE;
}

static gboolean
publish (const Meter *meter, const Measurement *each, GstBuffer *output)
{
  Stream *stream = each->stream;
  GST_LOG_OBJECT (meter->element, "measured frame %" G_GUINT64_FORMAT " of \"%s\", in %u regions",
      each->times.frame, stream->name, each->result->regions->len);
  if (!each->has_begun)
    publisher_begin (&stream->publisher, each->result, output, each->frame);
  const gboolean published = publisher_finish (&stream->publisher, each->result);
  stream_warn_of_regions (stream);
  return published;
}

static gboolean
measure (Meter *meter, GstBuffer *input, GstBuffer *output)
{
  GstHistogramFilter *element = meter->element;
  Counting counting = { &meter->method, &element->runner, input, output,
    (Measurement *) meter->measurements->data, meter->measurements->len, meter->detections,
    meter->inputs };
  g_autoptr (GstBuffer) earlier =
      meter->method.publishing.attach_meta ? histogram_meta_set_aside (output) : NULL;
  if (meter->method.publishing.attach_meta && counting.all->frame->shares_buffer)
    carriers_unlink (output, meter->streams.name);
  gboolean measured =
      runner_run (&element->runner, &element->intake, input, GST_MAP_READ, count_frames, &counting);
  for (guint i = 0; measured && i < counting.n; i++)
    measured = publish (meter, &counting.all[i], output);
  if (earlier)
    histogram_meta_put_back (output, earlier, meter->streams.name);
  return measured;
}

static gboolean
needs_copy (const Meter *meter, GstBuffer *buffer)
{
  return meter->method.publishing.attach_meta && !gst_buffer_is_writable (buffer);
}

GstBuffer *
meter_take_buffer (Meter *meter, GstBuffer *buffer)
{
  g_autoptr (GstBuffer) input = buffer;
  GError *error = NULL;
  /* A copy has frame metas of its own, and those are the ones to list and add to. */
  g_autoptr (GstBuffer) copy = needs_copy (meter, input) && batch_frame_metas (input)
      ? histogram_meta_copy_buffer (input)
      : NULL;
  gboolean taken = list_frames (&meter->element->intake, copy ? copy : input,
                       &meter->element->parent.segment, &error) &&
      choose_frames (meter, input, &error);
  if (!taken) {
    post_error (meter->element, error);
  } else if (meter->measurements->len > 0) {
    if (!copy && needs_copy (meter, input))
      copy = histogram_meta_copy_buffer (input);
    taken = measure (meter, input, copy ? copy : input);
  }
  g_array_set_size (meter->measurements, 0);
  if (!taken)
    return NULL;
  return copy ? g_steal_pointer (&copy) : g_steal_pointer (&input);
}

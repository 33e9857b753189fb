/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes one buffer through its regions, the engine and the publisher. */

#include "stream.h"

#include "base/errors.h"
#include "export/meta.h"

/* One frame, while it is measured. */
typedef struct {
  Stream *stream;
  const Method *method;
  const Geometry *geometry;
  Times times;
  GstBuffer *input, *output;
  Result *result;
  gboolean begun; /* publishing has */
} Measuring;

void
stream_init (Stream *stream, gpointer element, const char *name)
{
  *stream = (Stream){
    .name = g_atomic_rc_box_dup (strlen (name) + 1, (char *) name),
    .engine_regions = g_array_new (FALSE, FALSE, sizeof (CuhistRegion)),
  };
  publisher_init (&stream->publisher, element);
}

void
stream_clear (Stream *stream)
{
  publisher_flush (&stream->publisher);
  framing_clear (&stream->framing);
  g_clear_pointer (&stream->name, g_atomic_rc_box_release);
  g_clear_pointer (&stream->regions, g_array_unref);
  g_clear_pointer (&stream->engine_regions, g_array_unref);
}

void
stream_configure (Stream *stream, Publishing publishing)
{
  publisher_configure (&stream->publisher, publishing);
  g_clear_pointer (&stream->regions, g_array_unref);
}

void
stream_forget_frame (Stream *stream)
{
  stream->run++;
  for (gsize i = 0; i < G_N_ELEMENTS (stream->histories); i++) {
    if (stream->histories[i])
      cuhist_history_reset (stream->histories[i]);
  }
}

void
stream_interrupt (Stream *stream)
{
  publisher_flush (&stream->publisher);
  stream_forget_frame (stream);
  clock_restart (&stream->clock);
  stream->n_candidates = 0;
}

void
stream_leave_engine (Stream *stream)
{
  for (gsize i = 0; i < G_N_ELEMENTS (stream->histories); i++)
    g_clear_pointer (&stream->histories[i], cuhist_history_free);
}

static void
warn_of_outside_region (Stream *stream, const Schema *schema)
{
  const CuhistRect picture = stream->geometry.picture;
  const char *name = region_rules_find_outside (&schema->regions, picture);
  const GQuark region = g_quark_from_string (name);
  if (name && region != stream->outside_region)
    GST_ELEMENT_WARNING (stream->publisher.element, LIBRARY, SETTINGS,
        ("regions, for %s: it is wholly outside the picture of %ux%u, so it has no samples", name,
            picture.width, picture.height),
        (NULL));
  stream->outside_region = region;
}

static void
warn_of_skipping (Stream *stream, const Schema *schema, guint skipped)
{
  if (skipped && !stream->warned_of_skipping)
    GST_ELEMENT_WARNING (stream->publisher.element, STREAM, FAILED,
        ("roi-meta: %u detections were skipped, past the limit of %u regions", skipped,
            schema->regions.limit),
        (NULL));
  stream->warned_of_skipping = skipped > 0;
}

/* Returns how many detections were skipped. */
static guint
find_regions (Stream *stream, const Schema *schema, const Geometry *geometry, GstBuffer *buffer)
{
  const gboolean has_moved =
      memcmp (&geometry->picture, &stream->geometry.picture, sizeof geometry->picture) != 0;
  if (stream->regions && !schema->regions.detections &&
      memcmp (geometry, &stream->geometry, sizeof *geometry) == 0)
    return 0;
  stream->geometry = *geometry;
  if (has_moved)
    stream_forget_frame (stream);
  stream->has_new_regions |= has_moved || !stream->regions;

  guint skipped;
  g_clear_pointer (&stream->regions, g_array_unref);
  stream->regions = region_rules_apply (&schema->regions, geometry->picture, buffer, &skipped);
  warn_of_skipping (stream, schema, skipped);
  g_array_set_size (stream->engine_regions, stream->regions->len);
  for (guint i = 0; i < stream->regions->len; i++)
    g_array_index (stream->engine_regions, CuhistRegion, i) = schema_region (
        schema, i, geometry_place (geometry, g_array_index (stream->regions, Region, i).rect));
  return skipped;
}

static FramingPace
framing_pace (const Schema *schema)
{
  if (schema->active_area || schema->has_max_fall)
    return FRAMING_ALWAYS;
  return schema->needs_bars ? FRAMING_SOMETIMES : FRAMING_NONE;
}

/* @inside is the part of the frame's picture that is not black bars. */
static Result *
start_result (const Measuring *measuring, CuhistRect inside)
{
  Stream *stream = measuring->stream;
  Schema *schema = measuring->method->schema;
  Geometry geometry = *measuring->geometry;
  ResultHeader header = { measuring->times, .inside = inside, .field = geometry.field };
  if (schema->active_area) {
    geometry.picture = (CuhistRect){ geometry.picture.x + inside.x, geometry.picture.y + inside.y,
      inside.width, inside.height };
    header.active_x = (guint) inside.x;
    header.active_y = (guint) inside.y;
    header.inside.x = header.inside.y = 0;
  }
  header.width = geometry.picture.width;
  header.height = geometry.picture.height;
  header.skipped_detections = find_regions (stream, schema, &geometry, measuring->input);
  header.serial = stream->n_measured++;
  header.run = stream->run;
  return result_new (schema, stream->name, &header, stream->regions);
}

static bool
send_request (const Measuring *measuring, const MappedFrame *mapped, CuhistError *error)
{
  Stream *stream = measuring->stream;
  const Method *method = measuring->method;
  /* The other field is half a row away, so it differs even in a still. */
  CuhistHistory **history = &stream->histories[stream->geometry.field == CUHIST_FIELD_BOTTOM];
  if (!*history && !(*history = cuhist_history_new (mapped->engine, error)))
    return false;
  const CuhistInput input = {
    .size = sizeof input,
    .frame = *mapped->frame,
    .regions = (const CuhistRegion *) stream->engine_regions->data,
    .n_regions = stream->engine_regions->len,
    /* A buffer of alternate video is one field already. */
    .field = stream->geometry.field == CUHIST_FIELD_BOTH ? method->field : CUHIST_FIELD_BOTH,
    .history = *history,
  };
  const CuhistRequest request = {
    .size = sizeof request,
    .plan = method->schema->plan,
    .inputs = &input,
    .n_inputs = 1,
    .step_x = method->step_x,
    .step_y = method->step_y,
    .algorithm = method->algorithm,
    .stream = mapped->cuda_stream,
  };
  return cuhist_send (mapped->engine, &request, error);
}

/* If the GPU fails, this is called again, and goes on from where it got to. */
static bool
count_frame (CuhistEngine *engine, const CuhistFrame *frame, gpointer cuda_stream, gpointer data,
    CuhistError *error)
{
  Measuring *measuring = data;
  Stream *stream = measuring->stream;
  const Schema *schema = measuring->method->schema;
  const MappedFrame mapped = { &schema->signal, measuring->geometry, measuring->times.elapsed,
    engine, frame, cuda_stream };
  if (!measuring->result) {
    CuhistRect inside;
    if (!framing_follow (&stream->framing, framing_pace (schema), &mapped, &inside, error))
      return false;
    measuring->result = start_result (measuring, inside);
  }
  if (!send_request (measuring, &mapped, error))
    return false;
  if (!measuring->begun)
    publisher_begin (&stream->publisher, measuring->result, measuring->output);
  measuring->begun = TRUE;
  measuring->result->answers = cuhist_receive (engine, error);
  return measuring->result->answers != NULL;
}

static gboolean
measure (Measuring *measuring, Runner *runner)
{
  Stream *stream = measuring->stream;
  const gboolean counted = runner_run (runner, &measuring->method->schema->signal,
      measuring->geometry, measuring->input, GST_MAP_READ, count_frame, measuring);
  g_autoptr (Result) result = measuring->result;
  if (!counted)
    return FALSE;
  result->header.backend = runner->active == BACKEND_CUDA ? "cuda" : "cpu";
  GST_LOG_OBJECT (stream->publisher.element, "measured frame %" G_GUINT64_FORMAT ", in %u regions",
      measuring->times.frame, stream->regions->len);
  const gboolean published = publisher_finish (&stream->publisher, result);
  /* After the result, which applications expect as the first message. */
  if (stream->has_new_regions)
    warn_of_outside_region (stream, measuring->method->schema);
  stream->has_new_regions = FALSE;
  return published;
}

static gboolean
is_to_be_measured (
    Stream *stream, const Method *method, const Geometry *geometry, GstBuffer *buffer)
{
  const gboolean is_other_field = geometry->field != CUHIST_FIELD_BOTH &&
      method->field != CUHIST_FIELD_BOTH && geometry->field != method->field;
  return !is_other_field && !is_empty_gap (buffer) &&
      stream->n_candidates++ % method->frame_step == 0;
}

GstBuffer *
stream_take_buffer (Stream *stream, const Method *method, Runner *runner, const GstSegment *segment,
    GstBuffer *buffer)
{
  g_autoptr (GstBuffer) input = buffer;
  GError *error = NULL;
  Geometry geometry;
  if (!geometry_of_buffer (&geometry, &method->schema->signal, input, &error)) {
    post_error (stream->publisher.element, error);
    return NULL;
  }
  const Times times = clock_advance (&stream->clock, &method->schema->signal, segment, input);
  if (!is_to_be_measured (stream, method, &geometry, input))
    return g_steal_pointer (&input);

  g_autoptr (GstBuffer) copy = stream->publisher.how.attach_meta && !gst_buffer_is_writable (input)
      ? histogram_meta_copy_buffer (input)
      : NULL;
  Measuring measuring = { stream, method, &geometry, times, input, copy ? copy : input };
  if (!measure (&measuring, runner))
    return NULL;
  return copy ? g_steal_pointer (&copy) : g_steal_pointer (&input);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows one stream's picture and regions from frame to frame. */

#include "stream.h"

#include "base/errors.h"

Stream *
stream_new (gpointer element, const char *name, Source source, Publishing publishing)
{
  Stream *stream = g_new (Stream, 1);
  g_autofree char *whole = source_stream_name (name, source);
  *stream = (Stream){ g_atomic_rc_box_dup (strlen (whole) + 1, whole), source };
  publisher_init (&stream->publisher, element, name, publishing);
  return stream;
}

void
stream_free (Stream *stream)
{
  publisher_flush (&stream->publisher);
  stream_leave_engine (stream);
  framing_clear (&stream->framing);
  shaping_clear (&stream->shaping);
  g_atomic_rc_box_release (stream->name);
  g_clear_pointer (&stream->schema, schema_unref);
  g_clear_pointer (&stream->regions, g_array_unref);
  g_clear_pointer (&stream->engine_regions, g_array_unref);
  g_free (stream);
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

/* The other field is half a row away, so it differs even in a still. */
CuhistHistory *
stream_history (Stream *stream, CuhistField field, CuhistEngine *engine, CuhistError *error)
{
  CuhistHistory **history = &stream->histories[field == CUHIST_FIELD_BOTTOM];
  if (!*history)
    *history = cuhist_history_new (engine, error);
  return *history;
}

void
stream_warn_of_regions (Stream *stream)
{
  if (!stream->has_new_regions)
    return;
  const CuhistRect picture = stream->geometry.picture;
  const RegionRules *rules = &stream->schema->regions;
  const gint index = region_rules_find_outside (rules, stream->regions, picture);
  const char *name = index < 0 ? NULL : rules->names->pdata[index];
  const GQuark region = g_quark_from_string (name);
  if (name && region != stream->outside_region)
    GST_ELEMENT_WARNING (stream->publisher.element, LIBRARY, SETTINGS,
        ("regions, for %s: %s the picture of %ux%u, so it has no samples", name,
            outline_is_shaped (&g_array_index (rules->named, Outline, index))
                ? "its shape holds no pixel of"
                : "it is wholly outside",
            picture.width, picture.height),
        ("in the stream \"%s\"", stream->name));
  stream->outside_region = region;
  stream->has_new_regions = FALSE;
}

static void
warn_of_skipping (Stream *stream, guint skipped)
{
  if (skipped && !stream->warned_of_skipping)
    GST_ELEMENT_WARNING (stream->publisher.element, STREAM, FAILED,
        ("roi-meta: %u detections were skipped, past the limit of %u regions", skipped,
            stream->schema->regions.limit),
        ("in the stream \"%s\"", stream->name));
  stream->warned_of_skipping = skipped > 0;
}

static void
follow_schema (Stream *stream, Schema *schema)
{
  if (stream->schema == schema)
    return;
  if (stream->schema && !signals_are_alike (&stream->schema->signal, &schema->signal))
    stream_forget_frame (stream);
  g_clear_pointer (&stream->schema, schema_unref);
  g_clear_pointer (&stream->regions, g_array_unref);
  shaping_clear (&stream->shaping);
  stream->schema = schema_ref (schema);
}

static void
place_regions (Stream *stream)
{
  const guint n = stream->regions->len;
  g_clear_pointer (&stream->engine_regions, g_array_unref);
  stream->engine_regions = g_array_sized_new (FALSE, FALSE, sizeof (CuhistRegion), n);
  g_array_set_size (stream->engine_regions, n);
  for (guint i = 0; i < n; i++) {
    CuhistRegion *region = &g_array_index (stream->engine_regions, CuhistRegion, i);
    *region = schema_region (stream->schema, i,
        geometry_place (&stream->geometry, g_array_index (stream->regions, Region, i).rect));
    region->shape = shaping_shape (&stream->shaping, stream->geometry.field, i);
  }
}

/* Returns how many detections were skipped. */
static guint
find_regions (Stream *stream, const Geometry *geometry, const GArray *detections)
{
  const RegionRules *rules = &stream->schema->regions;
  const gboolean has_moved =
      memcmp (&geometry->picture, &stream->geometry.picture, sizeof geometry->picture) != 0;
  if (stream->regions && !rules->detections &&
      memcmp (geometry, &stream->geometry, sizeof *geometry) == 0)
    return 0;
  stream->geometry = *geometry;
  if (has_moved)
    stream_forget_frame (stream);
  stream->has_new_regions |= has_moved || !stream->regions;

  guint skipped;
  g_clear_pointer (&stream->regions, g_array_unref);
  stream->regions = region_rules_apply (
      rules, geometry->picture, (const Detection *) detections->data, detections->len, &skipped);
  shaping_bound (&stream->shaping, stream->regions);
  warn_of_skipping (stream, skipped);
  place_regions (stream);
  return skipped;
}

static FramingPace
framing_pace (const Schema *schema)
{
  if (schema->active_area || schema->has_max_fall)
    return FRAMING_ALWAYS;
  return schema->needs_bars ? FRAMING_SOMETIMES : FRAMING_NONE;
}

Result *
stream_start_result (Stream *stream, Schema *schema, Placements *placements,
    const MappedFrame *mapped, ResultHeader header, const GArray *detections, CuhistError *error)
{
  CuhistRect inside;
  if (!framing_follow (&stream->framing, framing_pace (schema), mapped, &inside, error))
    return NULL;
  follow_schema (stream, schema);
  Geometry geometry = *mapped->geometry;
  header.inside = inside;
  header.field = geometry.field;
  if (schema->active_area) {
    geometry.picture = (CuhistRect){ geometry.picture.x + inside.x, geometry.picture.y + inside.y,
      inside.width, inside.height };
    header.active_x = (guint) inside.x;
    header.active_y = (guint) inside.y;
    header.inside.x = header.inside.y = 0;
  }
  if (!shaping_follow (&stream->shaping, placements, schema, &geometry, header.inside, error))
    return NULL;
  header.width = geometry.picture.width;
  header.height = geometry.picture.height;
  header.skipped_detections = find_regions (stream, &geometry, detections);
  header.serial = stream->n_measured++;
  header.run = stream->run;
  Result *result = result_new (schema, stream->name, &header, stream->regions);
  if (stream->shaping.footprints)
    result->footprints = g_array_ref (stream->shaping.footprints);
  return result;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a board as JSON. Times are in milliseconds, and levels and heights in percent. */

#include "status.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <string.h>

#define MOST_BARS 64
#define MOST_CURVES 3
#define MOST_RECENT 8
#define COUNTS_SUFFIX "-counts"

/* One channel's histogram. */
typedef struct {
  const char *field;
  guint n_bars;
  gdouble bars[MOST_BARS];
} Curve;

static void
set_time (JsonObject *object, const char *name, gint64 microseconds)
{
  json_object_set_int_member (object, name, microseconds / G_TIME_SPAN_MILLISECOND);
}

static void
add_percent (JsonArray *array, gdouble share)
{
  if (isfinite (share))
    json_array_add_int_element (array, lround (share * 100));
  else
    json_array_add_null_element (array);
}

static JsonArray *
describe_levels (const Snapshot *stream, gint64 now)
{
  JsonArray *levels = json_array_sized_new (N_LEVELS);
  /* This second may not have had its frame yet. */
  for (guint age = N_LEVELS - 1; age > 0; age--)
    add_percent (levels, snapshot_level (stream, now, age));
  return levels;
}

/* A bar is the mean of its bins, so that an uneven division makes no comb. */
static gboolean
read_curve (Curve *curve, const GstStructure *reading, const char *field)
{
  const GValue *value = gst_structure_get_value (reading, field);
  GBytes *packed = value && G_VALUE_HOLDS (value, G_TYPE_BYTES) ? g_value_get_boxed (value) : NULL;
  gsize size = 0;
  const guint64 *counts = packed ? g_bytes_get_data (packed, &size) : NULL;
  const gsize n_bins = size / sizeof *counts;
  *curve = (Curve){ field, (guint) MIN (n_bins, MOST_BARS) };
  for (guint bar = 0; bar < curve->n_bars; bar++) {
    const gsize first = bar * n_bins / curve->n_bars, end = (bar + 1) * n_bins / curve->n_bars;
    for (gsize bin = first; bin < end; bin++)
      curve->bars[bar] += (gdouble) GUINT64_FROM_LE (counts[bin]) / (gdouble) (end - first);
  }
  return n_bins > 0;
}

/* Luma; else the primaries; else the first channel that is not joint, whose cells make no curve. */
static guint
read_curves (Curve *curves, const GstStructure *reading)
{
  if (read_curve (curves, reading, "y-counts"))
    return 1;
  guint n = read_curve (curves, reading, "r-counts");
  n +=
      read_curve (curves + n, reading, "g-counts") || read_curve (curves + n, reading, "gr-counts");
  n += read_curve (curves + n, reading, "b-counts");
  for (gint i = 0; n == 0 && i < gst_structure_n_fields (reading); i++) {
    const char *field = gst_structure_nth_field_name (reading, (guint) i);
    n = g_str_has_suffix (field, COUNTS_SUFFIX) && !strchr (field, '+') &&
        read_curve (curves, reading, field);
  }
  return n;
}

/* Heights are square roots, so that a spike does not flatten all else. */
static JsonObject *
describe_histogram (const GstStructure *reading)
{
  Curve curves[MOST_CURVES];
  const guint n_curves = read_curves (curves, reading);
  gdouble peak = G_MINDOUBLE;
  for (guint i = 0; i < n_curves; i++) {
    for (guint bar = 0; bar < curves[i].n_bars; bar++)
      peak = MAX (peak, curves[i].bars[bar]);
  }
  JsonObject *histogram = json_object_new ();
  for (const Curve *curve = curves; curve < curves + n_curves; curve++) {
    JsonArray *heights = json_array_sized_new (curve->n_bars);
    for (guint bar = 0; bar < curve->n_bars; bar++)
      add_percent (heights, sqrt (curve->bars[bar] / peak));
    g_autofree char *name =
        g_strndup (curve->field, strlen (curve->field) - strlen (COUNTS_SUFFIX));
    json_object_set_array_member (histogram, name, heights);
  }
  return histogram;
}

static JsonObject *
describe_reading (const GstStructure *reading)
{
  static const char *const texts[] = { "format", "region-name" },
                           *const sizes[] = { "width", "height" };
  JsonObject *object = json_object_new ();
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    json_object_set_string_member (
        object, texts[i], name_of (gst_structure_get_string (reading, texts[i])).text);
  for (guint i = 0, size; i < G_N_ELEMENTS (sizes); i++)
    json_object_set_int_member (
        object, sizes[i], gst_structure_get_uint (reading, sizes[i], &size) ? size : 0);
  json_object_set_object_member (object, "histogram", describe_histogram (reading));
  return object;
}

static JsonObject *
describe_rule (const RuleKey *key, const char *severity)
{
  JsonObject *object = json_object_new ();
  json_object_set_string_member (object, "alarm", key->kind.text);
  json_object_set_string_member (object, "name", key->name.text);
  json_object_set_string_member (object, "region", key->region.text);
  json_object_set_string_member (object, "severity", severity);
  return object;
}

static JsonArray *
describe_active (const GArray *rules)
{
  JsonArray *active = json_array_new ();
  for (guint i = 0; i < rules->len; i++) {
    const RuleState *rule = &g_array_index (rules, RuleState, i);
    if (rule->n_open > 0)
      json_array_add_object_element (active, describe_rule (&rule->key, rule->severity));
  }
  return active;
}

/* The latest first. */
static JsonArray *
describe_recent (const GArray *occurrences, gint64 now)
{
  JsonArray *recent = json_array_new ();
  for (guint n = 1; n <= MIN (occurrences->len, MOST_RECENT); n++) {
    const Occurrence *each = &g_array_index (occurrences, Occurrence, occurrences->len - n);
    JsonObject *object = describe_rule (&each->key, each->severity);
    set_time (object, "age", now - each->start);
    json_object_set_boolean_member (object, "open", each->is_open);
    if (!each->is_open && !each->is_instant)
      set_time (object, "duration", each->duration);
    json_array_add_object_element (recent, object);
  }
  return recent;
}

static JsonObject *
describe_picture (const Snapshot *stream, gint64 now)
{
  JsonObject *object = json_object_new ();
  if (stream->picture) {
    json_object_set_int_member (object, "serial", stream->picture_time);
    set_time (object, "age", now - stream->picture_time);
  } else if (stream->obstacle) {
    json_object_set_string_member (object, "obstacle", stream->obstacle);
  }
  return object;
}

static JsonObject *
describe_stream (const Snapshot *stream, gint64 now)
{
  JsonObject *object = json_object_new ();
  json_object_set_int_member (object, "id", stream->id);
  json_object_set_string_member (object, "name", stream->name.text);
  json_object_set_int_member (object, "frames", (gint64) stream->n_frames);
  set_time (object, "age", now - stream->last_frame);
  json_object_set_boolean_member (object, "ended", stream->has_ended);
  json_object_set_object_member (object, "picture", describe_picture (stream, now));
  if (stream->reading)
    json_object_set_object_member (object, "reading", describe_reading (stream->reading));
  json_object_set_array_member (object, "levels", describe_levels (stream, now));
  json_object_set_array_member (object, "active", describe_active (stream->rules));
  json_object_set_array_member (object, "recent", describe_recent (stream->occurrences, now));
  return object;
}

char *
status_write (Board *board)
{
  g_autoptr (GArray) snapshots = board_snapshot (board);
  const gint64 now = g_get_monotonic_time ();
  JsonArray *streams = json_array_sized_new (snapshots->len);
  for (guint i = 0; i < snapshots->len; i++)
    json_array_add_object_element (
        streams, describe_stream (&g_array_index (snapshots, Snapshot, i), now));
  g_autoptr (JsonObject) status = json_object_new ();
  set_time (status, "now", now);
  json_object_set_array_member (status, "streams", streams);
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), status);
  return json_to_string (root, FALSE);
}

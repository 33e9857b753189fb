/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramReport: a message's or a meta's fields, and the way to its regions. */

#include <math.h>

#include "private.h"

#define META_NAME "GstHistogramMeta"

/* These are null, and not misspelt, where the video or the settings do not allow them. */
static const char *const optional_fields[] = { "source-id", "wall-time", "active-x", "active-y",
  "skipped-detections", "metered-level", "metered-ev-error", NULL };

struct _GstHistogramReport {
  GObject parent;
  GstStructure *fields;
};

static void
gst_histogram_report_clear (GstHistogramReport *self)
{
  gst_clear_structure (&self->fields);
}

DEFINE_ACCESSOR_TYPE (GstHistogramReport, gst_histogram_report)

static GstHistogramReport *
report_new (const GstStructure *fields)
{
  const GValue *result = gst_structure_get_value (fields, "result");
  if (!result || !G_VALUE_HOLDS_OBJECT (result) || !g_value_get_object (result))
    return NULL;
  GstHistogramReport *self = g_object_new (GST_TYPE_HISTOGRAM_REPORT, NULL);
  self->fields = gst_structure_copy (fields);
  return self;
}

/**
 * gst_histogram_report_from_message:
 * @message: any message
 *
 * Returns: (transfer full) (nullable): the report in a `histogram` message, or %NULL for any other
 */
GstHistogramReport *
gst_histogram_report_from_message (GstMessage *message)
{
  return gst_message_has_name (message, "histogram")
      ? report_new (gst_message_get_structure (message))
      : NULL;
}

/**
 * gst_histogram_report_from_buffer:
 * @buffer: any buffer
 *
 * Returns: (transfer full) (nullable): the report of the nearest cudahistogram, or %NULL if it was
 * not measured, or is a batch
 */
GstHistogramReport *
gst_histogram_report_from_buffer (GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, META_NAME);
  return meta ? report_new (gst_custom_meta_get_structure (meta)) : NULL;
}

static const GstStructure *
find_stream (GstBuffer *buffer, const char *stream)
{
  const GstMetaInfo *info = gst_meta_get_info (META_NAME);
  gpointer state = NULL;
  for (GstMeta *meta;
       info && (meta = gst_buffer_iterate_meta_filtered (buffer, &state, info->api));) {
    const GstStructure *fields = gst_custom_meta_get_structure ((GstCustomMeta *) meta);
    if (g_strcmp0 (gst_structure_get_string (fields, "stream"), stream) == 0)
      return fields;
  }
  return NULL;
}

/**
 * gst_histogram_report_from_stream:
 * @buffer: any buffer
 * @stream: a cudahistogram's stream name, or for a frame of a batch that and its source, as "cam/3"
 *
 * Returns: (transfer full) (nullable): that stream's first report in its meta, or %NULL
 */
GstHistogramReport *
gst_histogram_report_from_stream (GstBuffer *buffer, const char *stream)
{
  g_return_val_if_fail (stream != NULL, NULL);
  const GstStructure *fields = find_stream (buffer, stream);
  /* A batch has an empty parent buffer for each frame, which has that frame's meta. */
  gpointer state = NULL;
  for (GstMeta *meta; !fields &&
       (meta = gst_buffer_iterate_meta_filtered (
            buffer, &state, GST_PARENT_BUFFER_META_API_TYPE));) {
    GstBuffer *parent = ((GstParentBufferMeta *) meta)->buffer;
    fields = gst_buffer_n_memory (parent) == 0 ? find_stream (parent, stream) : NULL;
  }
  return fields ? report_new (fields) : NULL;
}

/**
 * gst_histogram_report_get_frame:
 * @self: a report
 *
 * Returns: the number of its first frame, from 0
 */
guint64
gst_histogram_report_get_frame (GstHistogramReport *self)
{
  return g_value_get_uint64 (gst_structure_get_value (self->fields, "frame"));
}

/**
 * gst_histogram_report_get_frames:
 * @self: a report
 *
 * Returns: how many frames it sums
 */
guint64
gst_histogram_report_get_frames (GstHistogramReport *self)
{
  return g_value_get_uint64 (gst_structure_get_value (self->fields, "frames"));
}

/**
 * gst_histogram_report_get_timestamp:
 * @self: a report
 *
 * Returns: its timestamp, or %GST_CLOCK_TIME_NONE
 */
GstClockTime
gst_histogram_report_get_timestamp (GstHistogramReport *self)
{
  return g_value_get_uint64 (gst_structure_get_value (self->fields, "timestamp"));
}

/**
 * gst_histogram_report_get_duration:
 * @self: a report
 *
 * Returns: its duration, or %GST_CLOCK_TIME_NONE
 */
GstClockTime
gst_histogram_report_get_duration (GstHistogramReport *self)
{
  return g_value_get_uint64 (gst_structure_get_value (self->fields, "duration"));
}

/**
 * gst_histogram_report_get_backend:
 * @self: a report
 *
 * Returns: "cuda" or "cpu"
 */
const char *
gst_histogram_report_get_backend (GstHistogramReport *self)
{
  return g_value_get_string (gst_structure_get_value (self->fields, "backend"));
}

/**
 * gst_histogram_report_get_stream:
 * @self: a report
 *
 * Returns: the name of its stream
 */
const char *
gst_histogram_report_get_stream (GstHistogramReport *self)
{
  return gst_structure_get_string (self->fields, "stream");
}

/**
 * gst_histogram_report_get_source_id:
 * @self: a report
 *
 * Returns: the source of its frame in a DeepStream batch, or -1
 */
gint64
gst_histogram_report_get_source_id (GstHistogramReport *self)
{
  guint id;
  return gst_structure_get_uint (self->fields, "source-id", &id) ? (gint64) id : -1;
}

/**
 * gst_histogram_report_get_number:
 * @self: a report
 * @field: a name such as "metered-ev-error" or "width", in any letter case
 *
 * Reads a field of the frame as a whole, or else of its first region, as
 * gst_histogram_region_get_number() does.
 *
 * Returns: its value, or NaN if it has none
 */
gdouble
gst_histogram_report_get_number (GstHistogramReport *self, const char *field)
{
  g_return_val_if_fail (field != NULL, NAN);
  g_autofree char *name = g_ascii_strdown (field, -1);
  gdouble number;
  if (histogram_read_number (self->fields, name, &number) ||
      g_strv_contains (optional_fields, name))
    return number;
  g_autoptr (GstHistogramRegion) first = gst_histogram_report_get_region (self, 0);
  return first ? gst_histogram_region_get_number (first, field) : NAN;
}

/**
 * gst_histogram_report_get_n_regions:
 * @self: a report
 *
 * Returns: the number of regions, which is at least 1
 */
guint
gst_histogram_report_get_n_regions (GstHistogramReport *self)
{
  return g_value_get_uint (gst_structure_get_value (self->fields, "n-regions"));
}

static gpointer
result_of (GstHistogramReport *self)
{
  return g_value_get_object (gst_structure_get_value (self->fields, "result"));
}

/**
 * gst_histogram_report_get_region:
 * @self: a report
 * @index: the frame or the named regions come first, then zones, then detections
 *
 * Returns: (transfer full) (nullable): the region, or %NULL past the last
 */
GstHistogramRegion *
gst_histogram_report_get_region (GstHistogramReport *self, guint index)
{
  GstStructure *fields = NULL;
  g_signal_emit_by_name (result_of (self), "get-region", index, &fields);
  return fields ? histogram_region_new (result_of (self), fields) : NULL;
}

/**
 * gst_histogram_report_find_region:
 * @self: a report
 * @name: such as "zone-0-1", in any letter case
 *
 * Returns: the region's index, or -1
 */
gint
gst_histogram_report_find_region (GstHistogramReport *self, const char *name)
{
  gint index = -1;
  g_signal_emit_by_name (result_of (self), "find-region", name, &index);
  return index;
}

/**
 * gst_histogram_report_get_column:
 * @self: a report
 * @field: a region's numeric field, such as "y-mean" or "y-counts"
 *
 * Returns: (transfer full) (nullable): that field of every region: a little-endian #gdouble each,
 * with NaN for null, or for counts a #guint64 for each bin of each region. %NULL if there is no
 * such field.
 */
GBytes *
gst_histogram_report_get_column (GstHistogramReport *self, const char *field)
{
  GBytes *column = NULL;
  g_signal_emit_by_name (result_of (self), "get-column", field, &column);
  return column;
}

/**
 * gst_histogram_report_to_json:
 * @self: a report
 *
 * Returns: (transfer full): the line that histogramlog would write, without its newline
 */
char *
gst_histogram_report_to_json (GstHistogramReport *self)
{
  char *json = NULL;
  g_signal_emit_by_name (result_of (self), "to-json", &json);
  return json;
}

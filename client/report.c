/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "private.h"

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
 * Returns: (transfer full) (nullable): the report in its meta, or %NULL if it was not measured
 */
GstHistogramReport *
gst_histogram_report_from_buffer (GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, "GstHistogramMeta");
  return meta ? report_new (gst_custom_meta_get_structure (meta)) : NULL;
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
  g_signal_emit_by_name (g_value_get_object (gst_structure_get_value (self->fields, "result")),
      "get-region", index, &fields);
  return fields ? histogram_region_new (fields) : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Typed access to the results in cudahistogram's messages and meta.
 *
 * Every object is immutable, may be shared between threads, and holds no reference to the video. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#pragma GCC visibility push(default)

#define GST_TYPE_HISTOGRAM_REPORT (gst_histogram_report_get_type ())
G_DECLARE_FINAL_TYPE (GstHistogramReport, gst_histogram_report, GST, HISTOGRAM_REPORT, GObject)
#define GST_TYPE_HISTOGRAM_REGION (gst_histogram_region_get_type ())
G_DECLARE_FINAL_TYPE (GstHistogramRegion, gst_histogram_region, GST, HISTOGRAM_REGION, GObject)
#define GST_TYPE_HISTOGRAM_CHANNEL (gst_histogram_channel_get_type ())
G_DECLARE_FINAL_TYPE (GstHistogramChannel, gst_histogram_channel, GST, HISTOGRAM_CHANNEL, GObject)

GstHistogramReport *gst_histogram_report_from_message (GstMessage *message);
GstHistogramReport *gst_histogram_report_from_buffer (GstBuffer *buffer);
GstHistogramReport *gst_histogram_report_from_stream (GstBuffer *buffer, const char *stream);
guint64 gst_histogram_report_get_frame (GstHistogramReport *self);
guint64 gst_histogram_report_get_frames (GstHistogramReport *self);
GstClockTime gst_histogram_report_get_timestamp (GstHistogramReport *self);
GstClockTime gst_histogram_report_get_duration (GstHistogramReport *self);
const char *gst_histogram_report_get_backend (GstHistogramReport *self);
const char *gst_histogram_report_get_stream (GstHistogramReport *self);
gint64 gst_histogram_report_get_source_id (GstHistogramReport *self);
gdouble gst_histogram_report_get_number (GstHistogramReport *self, const char *field);
guint gst_histogram_report_get_n_regions (GstHistogramReport *self);
GstHistogramRegion *gst_histogram_report_get_region (GstHistogramReport *self, guint index);
gint gst_histogram_report_find_region (GstHistogramReport *self, const char *name);
GBytes *gst_histogram_report_get_column (GstHistogramReport *self, const char *field);
char *gst_histogram_report_to_json (GstHistogramReport *self);

const char *gst_histogram_region_get_name (GstHistogramRegion *self);
void gst_histogram_region_get_rectangle (
    GstHistogramRegion *self, guint *x, guint *y, guint *width, guint *height);
gboolean gst_histogram_region_get_detection (
    GstHistogramRegion *self, gint *id, const char **label);
gdouble gst_histogram_region_get_number (GstHistogramRegion *self, const char *field);
GstHistogramChannel *gst_histogram_region_get_channel (GstHistogramRegion *self, const char *name);
GList *gst_histogram_region_list_channels (GstHistogramRegion *self);

const char *gst_histogram_channel_get_name (GstHistogramChannel *self);
guint64 gst_histogram_channel_get_samples (GstHistogramChannel *self);
gdouble gst_histogram_channel_get_min (GstHistogramChannel *self);
gdouble gst_histogram_channel_get_max (GstHistogramChannel *self);
gdouble gst_histogram_channel_get_mean (GstHistogramChannel *self);
gdouble gst_histogram_channel_get_stddev (GstHistogramChannel *self);
gdouble gst_histogram_channel_get_number (GstHistogramChannel *self, const char *field);
GBytes *gst_histogram_channel_get_counts (GstHistogramChannel *self);
guint *gst_histogram_channel_get_axis_bins (GstHistogramChannel *self, guint *n_axes);

/**
 * GstHistogramComparison:
 * @GST_HISTOGRAM_COMPARISON_CORRELATION: Pearson's; 1 if either is flat
 * @GST_HISTOGRAM_COMPARISON_CHI_SQUARE: the sum of (p - q)^2 / p, where p is above 0
 * @GST_HISTOGRAM_COMPARISON_INTERSECTION: the sum of the lesser of p and q
 * @GST_HISTOGRAM_COMPARISON_BHATTACHARYYA: Hellinger's distance, from 0 to 1; 1 if either is empty
 * @GST_HISTOGRAM_COMPARISON_CHI_SQUARE_ALT: the sum of 2 (p - q)^2 / (p + q), where that is defined
 * @GST_HISTOGRAM_COMPARISON_KULLBACK_LEIBLER: the sum of p ln (p / q), where p is above 0; an empty
 *   q is 1e-10
 *
 * As OpenCV's compareHist defines and numbers them, for bins p of the first histogram and q of the
 * second.
 */
typedef enum {
  GST_HISTOGRAM_COMPARISON_CORRELATION,
  GST_HISTOGRAM_COMPARISON_CHI_SQUARE,
  GST_HISTOGRAM_COMPARISON_INTERSECTION,
  GST_HISTOGRAM_COMPARISON_BHATTACHARYYA,
  GST_HISTOGRAM_COMPARISON_CHI_SQUARE_ALT,
  GST_HISTOGRAM_COMPARISON_KULLBACK_LEIBLER,
} GstHistogramComparison;

gdouble gst_histogram_compare (
    GBytes *first, GBytes *second, GstHistogramComparison comparison, gboolean normalize);

#pragma GCC visibility pop

G_END_DECLS

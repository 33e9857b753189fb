/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-histogramlog
 * @title: histogramlog
 * @see_also: cudahistogram, histogramalarm
 *
 * Writes the results of an upstream cudahistogram, and the events of an upstream histogramalarm,
 * as JSON Lines or CSV. It reads only the buffers' meta, so it also works after a converter.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc num-buffers=90 ! cudahistogram ! histogramlog location=log.csv
 * format=csv interval=1000000000 ! fakesink
 * ]|
 */

#include "elements.h"
#include "errors.h"
#include "logfile.h"
#include "result/resultreader.h"
#include "result/sums.h"

enum {
  PROP_LOCATION = 1
};
enum {
  FORMAT_JSONL,
  FORMAT_CSV
};

G_DECLARE_FINAL_TYPE (GstHistogramLog, gst_histogram_log, GST, HISTOGRAM_LOG, GstHistogramReader)

struct _GstHistogramLog {
  GstHistogramReader reader;
  Settings settings;
  char *location; /* apart from the settings, because a file's name need not be UTF-8 */
  LogFile file;
  GString *lines;
  Interval interval;
  Result *summary;
  gboolean failed;
};

G_DEFINE_TYPE (GstHistogramLog, gst_histogram_log, result_reader_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    histogramlog, "histogramlog", GST_RANK_NONE, gst_histogram_log_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_histogram_log_parent_class)

static void
write_out (GstHistogramLog *self)
{
  GError *error = NULL;
  if (!self->failed && !log_file_write (&self->file, self->lines, &error)) {
    self->failed = TRUE;
    post_error (self, error);
  }
  if (self->file.torn_bytes) {
    error = g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
        "%s ended in an unfinished line of %zu bytes", self->file.path, self->file.torn_bytes);
    post_warning (self, error, "it has been removed");
  }
  self->file.torn_bytes = 0;
  g_string_truncate (self->lines, 0);
}

static void
write_record (GstHistogramLog *self, const char *type, const Result *result)
{
  format_result (self->lines, self->file.format, type, result,
      SETTING (self->settings.applied, "counts", boolean));
  write_out (self);
}

static void
write_histogram (gpointer element, Result *result)
{
  write_record (element, "histogram", result);
}

static void
write_sums (GstHistogramLog *self)
{
  interval_close (&self->interval);
  if (self->summary)
    write_record (self, "summary", self->summary);
  g_clear_object (&self->summary);
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  interval_close (&GST_HISTOGRAM_LOG (element)->interval);
  return TRUE;
}

static gboolean
gst_histogram_log_read (GstHistogramReader *reader, Result *result)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (reader);
  settings_apply (&self->settings, apply_settings, FALSE, TRUE);
  if (self->summary && !sum_can_add (self->summary, result))
    write_sums (self);
  if (SETTING (self->settings.applied, "summary", boolean))
    sum_add (&self->summary, result, TRUE);
  interval_add (&self->interval, result, SETTING (self->settings.applied, "interval", uint64));
  return !self->failed;
}

static gboolean
gst_histogram_log_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (transform);
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    interval_close (&self->interval);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    write_sums (self);
  } else if (gst_event_has_name (event, ALARM_NAME)) {
    format_alarm (self->lines, self->file.format, gst_event_get_structure (event));
    write_out (self);
  }
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_histogram_log_start (GstBaseTransform *transform)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (transform);
  const GstStructure *settings = settings_restart (&self->settings);
  const LogFormat *format =
      SETTING (settings, "format", enum) == FORMAT_CSV ? &csv_format : &json_lines_format;
  g_autofree char *location = NULL;
  GError *error = NULL;
  g_object_get (self, "location", &location, NULL);
  self->failed =
      !log_file_open (&self->file, location, format, SETTING (settings, "append", boolean), &error);
  if (self->failed) {
    log_file_close (&self->file);
    post_error (self, error);
  }
  return !self->failed;
}

/* A live pipeline is usually stopped without an EOS. */
static gboolean
gst_histogram_log_stop (GstBaseTransform *transform)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (transform);
  write_sums (self);
  log_file_close (&self->file);
  return PARENT_CLASS->stop (transform);
}

static void
gst_histogram_log_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (object);
  if (id != PROP_LOCATION) {
    settings_set_property (object, id, value, property);
    return;
  }
  GST_OBJECT_LOCK (self);
  g_free (self->location);
  self->location = g_value_dup_string (value);
  GST_OBJECT_UNLOCK (self);
}

static void
gst_histogram_log_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  if (id != PROP_LOCATION) {
    settings_get_property (object, id, value, property);
    return;
  }
  GST_OBJECT_LOCK (object);
  g_value_set_string (value, GST_HISTOGRAM_LOG (object)->location);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_histogram_log_finalize (GObject *object)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (object);
  settings_clear (&self->settings);
  g_free (self->location);
  g_string_free (self->lines, TRUE);
  G_OBJECT_CLASS (gst_histogram_log_parent_class)->finalize (object);
}

static void
gst_histogram_log_class_init (GstHistogramLogClass *klass)
{
  static const GEnumValue formats[] = { { FORMAT_JSONL, "JSON Lines", "jsonl" },
    { FORMAT_CSV, "Comma-separated values", "csv" }, { 0 } };
  static gsize format_type;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GParamSpec *const properties[] = {
    g_param_spec_string (
        "location", "Location", "The file to write (- = standard output)", "-", STARTUP_PROPERTY),
    g_param_spec_enum ("format", "Format", "The form of the records",
        enum_type (&format_type, "GstHistogramLogFormat", formats), FORMAT_JSONL, STARTUP_PROPERTY),
    g_param_spec_boolean (
        "counts", "Counts", "Write the bins as well as the statistics", TRUE, LIVE_PROPERTY),
    g_param_spec_uint64 ("interval", "Interval",
        "Nanoseconds to sum frames over for each record (0 = write each frame)", 0, G_MAXINT64, 0,
        LIVE_PROPERTY),
    g_param_spec_boolean (
        "summary", "Summary", "End with a record of the whole stream", FALSE, LIVE_PROPERTY),
    g_param_spec_boolean ("append", "Append", "Add to an existing log instead of replacing it",
        FALSE, STARTUP_PROPERTY),
    NULL,
  };
  settings_install (object_class, G_STRUCT_OFFSET (GstHistogramLog, settings), properties);
  object_class->set_property = gst_histogram_log_set_property;
  object_class->get_property = gst_histogram_log_get_property;
  object_class->finalize = gst_histogram_log_finalize;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram log",
      "Filter/Analyzer/Video",
      "Writes cudahistogram's results and histogramalarm's events as JSON Lines or CSV",
      ELEMENT_AUTHOR);
  transform_class->start = gst_histogram_log_start;
  transform_class->stop = gst_histogram_log_stop;
  transform_class->sink_event = gst_histogram_log_sink_event;
  ((GstHistogramReaderClass *) klass)->read = gst_histogram_log_read;
}

static void
gst_histogram_log_init (GstHistogramLog *self)
{
  settings_init (&self->settings, self);
  self->location = g_strdup ("-");
  self->lines = g_string_new (NULL);
  self->interval = (Interval){ self, write_histogram };
}

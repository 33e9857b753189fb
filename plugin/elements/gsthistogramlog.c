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

#include "base/errors.h"
#include "detect/watch.h"
#include "elements.h"
#include "export/logfile.h"
#include "result/sums.h"
#include "resultfilter.h"

enum {
  FORMAT_JSONL,
  FORMAT_CSV
};

G_DECLARE_FINAL_TYPE (GstHistogramLog, gst_histogram_log, GST, HISTOGRAM_LOG, GstHistogramReader)

struct _GstHistogramLog {
  GstHistogramReader reader;
  LogFile file;
  GString *lines;
  gboolean with_counts, with_summary;
  GstClockTime interval;
  gboolean failed;
};

/* What is kept for each stream. */
typedef struct {
  Interval interval;
  Sum summary;
} Sums;

G_DEFINE_TYPE (GstHistogramLog, gst_histogram_log, result_filter_get_type ())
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

static LogStyle
style_of (const GstHistogramLog *self)
{
  return (LogStyle){ self->file.format, self->file.edition, self->with_counts };
}

static void
write_result (gpointer element, gpointer unused, Result *result)
{
  GstHistogramLog *self = element;
  format_result (self->lines, style_of (self), result);
  write_out (self);
}

static void
fail (GstHistogramLog *self, GError *error)
{
  self->failed = TRUE;
  post_error (self, error);
}

static void
close_interval (gpointer state)
{
  Interval *interval = &((Sums *) state)->interval;
  GST_HISTOGRAM_LOG (interval->element)->failed |= !interval_close (interval);
}

static void
write_sums (gpointer state)
{
  Sums *sums = state;
  close_interval (sums);
  if (!sums->summary.latest)
    return;
  GError *error = NULL;
  g_autoptr (Result) summary = sum_take (&sums->summary, TRUE, &error);
  if (summary)
    write_result (sums->interval.element, NULL, summary);
  else
    fail (sums->interval.element, error);
}

static void
close_stream (gpointer state)
{
  write_sums (state);
  g_free (state);
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstHistogramLog *self = element;
  result_filter_for_each_stream (self, close_interval);
  self->with_counts = SETTING (settings, "counts", boolean);
  self->with_summary = SETTING (settings, "summary", boolean);
  self->interval = SETTING (settings, "interval", uint64);
  return TRUE;
}

static void
gst_histogram_log_add_needs (GstHistogramReader *reader, Needs *needs)
{
  gboolean summary;
  guint64 interval;
  g_object_get (reader, "summary", &summary, "interval", &interval, NULL);
  if (summary || interval > 0)
    needs_add (needs, (Need){ NEED_SUMS });
}

static gboolean
gst_histogram_log_read (GstHistogramReader *reader, ReadStream *stream, Result *result)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (reader);
  GError *error = NULL;
  settings_apply (&reader->settings, apply_settings, FALSE, TRUE);
  if (!stream->state)
    stream->state = g_memdup2 (&(Sums){ { self, write_result } }, sizeof (Sums));
  Sums *sums = stream->state;
  if (!sum_can_add (&sums->summary, result))
    write_sums (sums);
  if (self->with_summary && result_can_be_summed (result) &&
      !sum_add (&sums->summary, result, TRUE, &error))
    fail (self, error);
  return interval_add (&sums->interval, result, self->interval) && !self->failed;
}

static gboolean
gst_histogram_log_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (transform);
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    result_filter_for_each_stream (self, close_interval);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    result_filter_for_each_stream (self, write_sums);
  } else if (gst_event_has_name (event, ALARM_NAME)) {
    format_alarm (self->lines, style_of (self), gst_event_get_structure (event));
    write_out (self);
  }
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_histogram_log_start (GstBaseTransform *transform)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (transform);
  const GstStructure *settings = settings_restart (&self->reader.settings);
  if (!settings)
    return FALSE;
  apply_settings (self, settings, NULL);
  const LogFormat *format =
      SETTING (settings, "format", enum) == FORMAT_CSV ? &csv_format : &json_lines_format;
  const char *location = setting_file_name (settings, "location");
  GError *error = NULL;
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
  const gboolean stopped = PARENT_CLASS->stop (transform);
  log_file_close (&GST_HISTOGRAM_LOG (transform)->file);
  return stopped;
}

static void
gst_histogram_log_finalize (GObject *object)
{
  GstHistogramLog *self = GST_HISTOGRAM_LOG (object);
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
  GstHistogramReaderClass *reader_class = (GstHistogramReaderClass *) klass;
  GParamSpec *const properties[] = {
    file_name_property (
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
  settings_install (object_class, G_STRUCT_OFFSET (GstHistogramReader, settings), properties);
  object_class->finalize = gst_histogram_log_finalize;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram log",
      "Filter/Analyzer/Video",
      "Writes cudahistogram's results and histogramalarm's events as JSON Lines or CSV",
      ELEMENT_AUTHOR);
  transform_class->start = gst_histogram_log_start;
  transform_class->stop = gst_histogram_log_stop;
  transform_class->sink_event = gst_histogram_log_sink_event;
  reader_class->add_needs = gst_histogram_log_add_needs;
  reader_class->read = gst_histogram_log_read;
  reader_class->close_stream = close_stream;
}

static void
gst_histogram_log_init (GstHistogramLog *self)
{
  settings_init (&self->reader.settings, self);
  self->lines = g_string_new (NULL);
}

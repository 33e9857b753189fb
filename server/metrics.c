/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a board in Prometheus's text format. Users' queries have these names, so they never
 * change. */

#include "metrics.h"

#include <math.h>

#define PREFIX "gst_histogram_"
/* After this long with no result, the last one says nothing of the picture. */
#define READING_LIFETIME (10 * G_TIME_SPAN_SECOND)

typedef struct Metric Metric;

typedef struct {
  GString *text;
  gint64 now;
  const Metric *metric;
  const Snapshot *stream;
} Page;

struct Metric {
  const char *name, *type, *help;
  void (*write) (const Page *page); /* the series of one stream */
  const char *field;                /* of the result, for write_reading () */
};

static void
write_label (GString *text, char separator, const char *label, const char *value)
{
  g_string_append_c (text, separator);
  g_string_append (text, label);
  g_string_append (text, "=\"");
  for (const char *at = value; *at; at++) {
    if (*at == '\\' || *at == '"' || *at == '\n')
      g_string_append_c (text, '\\');
    g_string_append_c (text, *at == '\n' ? 'n' : *at);
  }
  g_string_append_c (text, '"');
}

static void
open_series (const Page *page)
{
  g_string_append (page->text, page->metric->name);
  write_label (page->text, '{', "stream", page->stream->name.text);
}

static void
close_series (const Page *page, gdouble value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf (
      page->text, "} %s\n", g_ascii_formatd (digits, sizeof digits, "%.15g", value));
}

static void
write_series (const Page *page, gdouble value)
{
  open_series (page);
  close_series (page, value);
}

static void
write_frames (const Page *page)
{
  write_series (page, (gdouble) page->stream->n_frames);
}

static void
write_age (const Page *page)
{
  write_series (page, (gdouble) (page->now - page->stream->last_frame) / G_TIME_SPAN_SECOND);
}

static void
write_ended (const Page *page)
{
  write_series (page, page->stream->has_ended);
}

static void
write_omitted_alarms (const Page *page)
{
  write_series (page, (gdouble) page->stream->n_omitted_alarms);
}

static void
write_reading (const Page *page)
{
  const gdouble value = snapshot_number (page->stream, page->metric->field);
  if (isfinite (value) && page->now - page->stream->reading_time < READING_LIFETIME)
    write_series (page, value);
}

static const RuleState *
open_rule_series (const Page *page, guint index)
{
  const RuleState *rule = &g_array_index (page->stream->rules, RuleState, index);
  open_series (page);
  write_label (page->text, ',', "alarm", rule->key.kind.text);
  write_label (page->text, ',', "name", rule->key.name.text);
  write_label (page->text, ',', "region", rule->key.region.text);
  return rule;
}

static void
write_active (const Page *page)
{
  for (guint i = 0; i < page->stream->rules->len; i++)
    close_series (page, open_rule_series (page, i)->n_open > 0);
}

static void
write_raised (const Page *page)
{
  for (guint i = 0; i < page->stream->rules->len; i++)
    close_series (page, (gdouble) open_rule_series (page, i)->n_raised);
}

static void
write_severities (const Page *page)
{
  for (guint i = 0; i < page->stream->rules->len; i++) {
    write_label (page->text, ',', "severity", open_rule_series (page, i)->severity);
    close_series (page, 1);
  }
}

static const Metric stream_metrics[] = {
  { PREFIX "frames_total", "counter", "Frames that have passed.", write_frames },
  { PREFIX "last_frame_age_seconds", "gauge",
      "Time since the last frame, or with none yet since the stream was listed.", write_age },
  { PREFIX "stream_ended", "gauge", "1 from the end of the stream, or a stop, to the next frame.",
      write_ended },
  { PREFIX "alarm_active", "gauge", "1 from the start of an alarm to its end, and then 0.",
      write_active },
  { PREFIX "alarm_info", "gauge", "The severity of an alarm, as a label.", write_severities },
  { PREFIX "alarms_total", "counter", "Alarms that have been raised.", write_raised },
  { PREFIX "omitted_alarms_total", "counter",
      "Alarms that have no series, because too many others of the stream were active.",
      write_omitted_alarms },
  { PREFIX "level_ratio", "gauge", "The mean level, from 0 at black to 1 at white.", write_reading,
      "exposure-level" },
  { PREFIX "shadows_clipped_ratio", "gauge", "The share of the picture at or below black.",
      write_reading, "exposure-shadows-clipped" },
  { PREFIX "highlights_clipped_ratio", "gauge", "The share of the picture at or above white.",
      write_reading, "exposure-highlights-clipped" },
  { PREFIX "exposure_error_stops", "gauge", "How far the mean light is above that of a grey card.",
      write_reading, "exposure-ev-error" },
  { PREFIX "metered_level_ratio", "gauge", "The weighted mean of the zones' levels.", write_reading,
      "metered-level" },
  { PREFIX "metered_error_stops", "gauge",
      "How far the weighted mean of the zones' light is above that of a grey card.", write_reading,
      "metered-ev-error" },
  { PREFIX "width_pixels", "gauge", "The width of the picture.", write_reading, "width" },
  { PREFIX "height_pixels", "gauge", "The height of the picture.", write_reading, "height" },
};

static const Metric build_info = { PREFIX "build_info", "gauge",
  "The version of the plugin, as a label." };
static const Metric omissions = { PREFIX "omitted_stream_updates_total", "counter",
  "Frames and alarms of streams that have no series, because there were too many streams." };

static void
write_heading (GString *text, const Metric *metric)
{
  g_string_append_printf (
      text, "# HELP %s %s\n# TYPE %s %s\n", metric->name, metric->help, metric->name, metric->type);
}

GBytes *
metrics_write (Board *board)
{
  g_autoptr (GArray) streams = board_snapshot (board);
  Page page = { g_string_new (NULL), g_get_monotonic_time () };
  for (guint i = 0; i < G_N_ELEMENTS (stream_metrics); i++) {
    page.metric = &stream_metrics[i];
    write_heading (page.text, page.metric);
    for (guint k = 0; k < streams->len; k++) {
      page.stream = &g_array_index (streams, Snapshot, k);
      page.metric->write (&page);
    }
  }
  write_heading (page.text, &omissions);
  g_string_append_printf (
      page.text, "%s %" G_GUINT64_FORMAT "\n", omissions.name, board_n_omissions (board));
  write_heading (page.text, &build_info);
  g_string_append_printf (page.text, "%s{version=\"" VERSION "\"} 1\n", build_info.name);
  return g_string_free_to_bytes (page.text);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lists the fields at the head of each kind of log record. */

#include "logformat.h"

#define MAX_ENTRIES 24

void
format_result (GString *text, LogStyle style, const Result *result)
{
  const GArray *columns = result->schema->columns;
  Entry entries[MAX_ENTRIES] = {
    { "type", TYPE_TEXT, text_value (result->is_summary ? "summary" : "histogram") },
    { "version", TYPE_UINT, natural_value (LOG_VERSION) },
  };
  LogRecord record = { entries, 2, result };
  for (const Column *c = (const Column *) columns->data; c->flags & COLUMN_OF_FRAME; c++) {
    g_assert (record.n_entries < MAX_ENTRIES);
    if (!(c->flags & COLUMN_NOT_IN_LOGS))
      entries[record.n_entries++] = (Entry){ c->key, c->type, column_read (c, result, 0, NULL) };
  }
  style.format->write (text, style, &record);
}

void
format_alarm (GString *text, LogStyle style, const GstStructure *alarm)
{
  guint64 frame = 0, timestamp = GST_CLOCK_TIME_NONE;
  gdouble value = NAN, threshold = NAN;
  gst_structure_get_uint64 (alarm, "frame", &frame);
  gst_structure_get_uint64 (alarm, "timestamp", &timestamp);
  gst_structure_get_double (alarm, "value", &value);
  gst_structure_get_double (alarm, "threshold", &threshold);

  const Entry entries[] = {
    { "type", TYPE_TEXT, text_value ("alarm") },
    { "version", TYPE_UINT, natural_value (LOG_VERSION) },
    { "stream", TYPE_TEXT, text_value (gst_structure_get_string (alarm, "stream")) },
    { "alarm", TYPE_TEXT, text_value (gst_structure_get_string (alarm, "alarm")) },
    { "state", TYPE_TEXT, text_value (gst_structure_get_string (alarm, "state")) },
    { "region", TYPE_TEXT, text_value (gst_structure_get_string (alarm, "region")) },
    { "frame", TYPE_UINT64, natural_value (frame) },
    { "timestamp", TYPE_TIME, time_value (timestamp) },
    { "value", TYPE_NUMBER, number_value (value) },
    { "threshold", TYPE_NUMBER, number_value (threshold) },
  };
  style.format->write (text, style, &(LogRecord){ entries, G_N_ELEMENTS (entries) });
}

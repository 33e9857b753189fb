/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "logformat.h"

#include <math.h>

static void
append_natural (GString *text, guint64 value)
{
  char digits[20], *first = digits + sizeof digits;
  do
    *--first = (char) ('0' + value % 10);
  while (value /= 10);
  g_string_append_len (text, first, digits + sizeof digits - first);
}

/* With as few digits as read back to the same number. */
static void
append_number (GString *text, gdouble number)
{
  static const char *const precisions[] = { "%.15g", "%.16g", "%.17g" };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  for (gsize i = 0; i < G_N_ELEMENTS (precisions); i++) {
    if (g_ascii_strtod (
            g_ascii_formatd (digits, sizeof digits, precisions[i], number + 0.0), NULL) == number)
      break;
  }
  g_string_append (text, digits);
}

void
append_numeric_field (GString *text, Field field, const char *separator)
{
  if (field.type == FIELD_INT)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, field.integer);
  else if (field.type == FIELD_UINT || field.type == FIELD_UINT64)
    append_natural (text, field.natural);
  else if (field.type == FIELD_NUMBER)
    append_number (text, field.number);
  for (guint i = 0; i < field.length; i++) {
    if (i > 0)
      g_string_append (text, separator);
    if (field.type == FIELD_COUNTS)
      append_natural (text, field.counts[i]);
    else
      append_number (text, field.numbers[i]);
  }
}

static RecordWriter *
begin_record (GString *text, const LogFormat *format, const char *type, gboolean with_counts)
{
  RecordWriter *writer = format->begin (text, with_counts);
  write_text (writer, "type", type);
  write_uint64 (writer, "version", LOG_VERSION);
  return writer;
}

void
format_result (GString *text, const LogFormat *format, const char *type, const Result *result,
    gboolean with_counts)
{
  RecordWriter *writer = begin_record (text, format, type, with_counts);
  write_uint64 (writer, "frame", result->header.frame);
  write_uint64 (writer, "frames", result->header.frames);
  write_time (writer, "timestamp", result->header.timestamp);
  write_time (writer, "duration", result->header.duration);
  write_description (writer, result);
  writer->open (writer, GROUP_LIST, "regions", "");
  for (guint i = 0; i < result->regions->len; i++) {
    writer->open (writer, GROUP_REGION, NULL, "");
    write_region (writer, result, i);
    writer->close (writer, GROUP_REGION);
  }
  writer->close (writer, GROUP_LIST);
  format->end (writer);
}

void
format_alarm (GString *text, const LogFormat *format, const GstStructure *alarm)
{
  guint64 frame = 0, timestamp = GST_CLOCK_TIME_NONE;
  gdouble value = NAN, threshold = NAN;
  gst_structure_get_uint64 (alarm, "frame", &frame);
  gst_structure_get_uint64 (alarm, "timestamp", &timestamp);
  gst_structure_get_double (alarm, "value", &value);
  gst_structure_get_double (alarm, "threshold", &threshold);

  RecordWriter *writer = begin_record (text, format, "alarm", FALSE);
  write_text (writer, "alarm", gst_structure_get_string (alarm, "alarm"));
  write_text (writer, "state", gst_structure_get_string (alarm, "state"));
  write_text (writer, "region", gst_structure_get_string (alarm, "region"));
  write_uint64 (writer, "frame", frame);
  write_time (writer, "timestamp", timestamp);
  write_number (writer, "value", value);
  write_number (writer, "threshold", threshold);
  format->end (writer);
}

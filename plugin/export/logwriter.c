/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Formats each record, hands it to the file or the pipe, and reports what was left out. */

#include "logwriter.h"

#include <errno.h>

#include "alarmpair.h"
#include "base/errors.h"
#include "output.h"

#define REPORT_PERIOD (10 * G_TIME_SPAN_SECOND)

/* What a record is made from. With neither, it is empty. */
typedef struct {
  const Result *result;
  const GstStructure *alarm;
} Subject;

typedef struct {
  AlarmPair *pair;
  gboolean start_was_written;
} OpenAlarm;

static gpointer
element_of (const LogWriter *writer)
{
  return GST_PAD_PARENT (writer->pad);
}

void
log_writer_fail (LogWriter *writer, GError *error)
{
  writer->failed = TRUE;
  post_error (element_of (writer), error);
}

static void
format_record (LogWriter *writer, Subject subject)
{
  const LogStyle style = { writer->destination->format, writer->edition, writer->with_counts };
  g_string_truncate (writer->text, 0);
  if (subject.result)
    format_result (writer->text, style, subject.result);
  else if (subject.alarm)
    format_alarm (writer->text, style, subject.alarm);
}

/* Files */

/* The text is made before the file is claimed, so that others need not wait for that. */
static gboolean
write_to_claimed_file (LogWriter *writer, Subject subject, GError **error)
{
  LogFile *file = &writer->destination->file;
  if (writer->edition != file->edition) {
    writer->edition = file->edition;
    format_record (writer, subject);
  }
  return log_file_write (file, writer->text, error);
}

static gboolean
write_to_file (LogWriter *writer, Subject subject)
{
  LogFile *file = &writer->destination->file;
  GError *error = NULL;
  g_mutex_lock (&writer->destination->lock);
  const gboolean written =
      log_file_claim (file, &error) && write_to_claimed_file (writer, subject, &error);
  log_file_release (file);
  GError *warning = g_steal_pointer (&file->warning);
  const char *consequence = file->consequence;
  g_mutex_unlock (&writer->destination->lock);

  if (warning)
    post_warning (element_of (writer), warning, consequence);
  if (!written)
    log_writer_fail (writer, error);
  return written;
}

/* Pipes */

static gboolean
source_is_live (LogWriter *writer)
{
  if (!writer->knows_source) {
    g_autoptr (GstQuery) query = gst_query_new_latency ();
    writer->knows_source = gst_pad_peer_query (writer->pad, query);
    if (writer->knows_source)
      gst_query_parse_latency (query, &writer->source_is_live, NULL, NULL);
  }
  return writer->source_is_live;
}

void
log_writer_forget_source (LogWriter *writer)
{
  writer->knows_source = FALSE;
}

void
log_writer_set_hurry (LogWriter *writer, Hurry hurry, gboolean applies)
{
  sender_set_hurry (&writer->sender, hurry, applies);
}

static void
report_losses (LogWriter *writer, gboolean at_once)
{
  const Losses latest = sender_take_losses (&writer->sender);
  Losses *losses = &writer->losses;
  losses->records += latest.records;
  losses->alarms += latest.alarms;
  if (losses->records == writer->n_reported ||
      (!at_once && g_get_monotonic_time () < writer->next_report))
    return;
  writer->n_reported = losses->records;
  writer->next_report = g_get_monotonic_time () + REPORT_PERIOD;
  g_autofree char *count = g_strdup_printf ("records left out so far: %" G_GUINT64_FORMAT
                                            ", and alarms among them: %" G_GUINT64_FORMAT,
      losses->records, losses->alarms);
  post_warning (element_of (writer),
      g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY,
          "The log on %s is not being read fast enough",
          output_name (writer->destination->location)),
      count);
}

static void
check_pipe (LogWriter *writer, gboolean at_once)
{
  const int failure = log_pipe_failure (writer->destination->pipe);
  report_losses (writer, at_once || failure);
  if (!failure || writer->failed)
    return;
  GError *error = NULL;
  errno = failure;
  output_failed (writer->destination->location, GST_RESOURCE_ERROR_WRITE, &error);
  log_writer_fail (writer, error);
}

static gboolean
write_to_pipe (LogWriter *writer, Priority priority)
{
  const gboolean sent = log_pipe_send (
      writer->destination->pipe, &writer->sender, writer->text, priority, source_is_live (writer));
  check_pipe (writer, FALSE);
  return sent;
}

/* Records */

/* Returns FALSE if it is left out. */
static gboolean
write_record (LogWriter *writer, Subject subject, Priority priority)
{
  if (writer->failed)
    return FALSE;
  format_record (writer, subject);
  return writer->destination->pipe ? write_to_pipe (writer, priority)
                                   : write_to_file (writer, subject);
}

static void
open_alarm (LogWriter *writer, AlarmPair *pair)
{
  const OpenAlarm open = { alarm_pair_ref (pair),
    write_record (writer, (Subject){ .alarm = alarm_pair_start (pair) }, PRIORITY_ALARM) };
  g_array_append_val (writer->open_alarms, open);
}

static void
close_alarm (LogWriter *writer, guint index)
{
  const OpenAlarm *open = &g_array_index (writer->open_alarms, OpenAlarm, index);
  if (open->start_was_written)
    write_record (writer, (Subject){ .alarm = alarm_pair_end (open->pair) }, PRIORITY_END);
  else if (!writer->failed)
    sender_leave_out (&writer->sender, PRIORITY_END);
  g_array_remove_index (writer->open_alarms, index);
}

/* Writes the ends that were dropped on their way here. When no more @can_arrive, that is all. */
static void
close_stranded_alarms (LogWriter *writer, gboolean can_arrive)
{
  for (guint i = 0; i < writer->open_alarms->len;) {
    AlarmPair *pair = g_array_index (writer->open_alarms, OpenAlarm, i).pair;
    if (can_arrive ? alarm_pair_is_over (pair) : alarm_pair_end (pair) != NULL)
      close_alarm (writer, i);
    else
      i++;
  }
}

void
log_writer_add_alarm (LogWriter *writer, GstEvent *event)
{
  const GstStructure *alarm = gst_event_get_structure (event);
  AlarmPair *pair = alarm_pair_of (event);
  close_stranded_alarms (writer, TRUE);
  if (!pair) {
    write_record (writer, (Subject){ .alarm = alarm }, PRIORITY_ALARM);
    return;
  }
  const GArray *open = writer->open_alarms;
  guint index = 0;
  while (index < open->len && g_array_index (open, OpenAlarm, index).pair != pair)
    index++;
  if (index == open->len)
    open_alarm (writer, pair);
  if (alarm_is_an_end (alarm))
    close_alarm (writer, index);
}

gboolean
log_writer_has_open_alarms (const LogWriter *writer)
{
  return writer->open_alarms->len > 0;
}

void
log_writer_add_result (LogWriter *writer, const Result *result)
{
  close_stranded_alarms (writer, TRUE);
  write_record (
      writer, (Subject){ result }, result->is_summary ? PRIORITY_SUMMARY : PRIORITY_FRAMES);
}

void
log_writer_begin (LogWriter *writer)
{
  write_record (writer, (Subject){ 0 }, PRIORITY_SUMMARY);
}

/* Opening and closing */

static void
finish (LogWriter *writer, gboolean is_patient)
{
  close_stranded_alarms (writer, FALSE);
  LogPipe *pipe = writer->destination->pipe;
  if (!pipe)
    return;
  if (is_patient)
    log_pipe_wait (pipe, &writer->sender);
  else
    log_pipe_give_up (pipe, &writer->sender);
  check_pipe (writer, TRUE);
}

void
log_writer_drain (LogWriter *writer)
{
  finish (writer, !source_is_live (writer));
}

gboolean
log_writer_open (LogWriter *writer, const char *location, const LogFormat *format, gboolean append)
{
  GError *error = NULL;
  log_writer_close (writer);
  log_writer_set_hurry (writer, HURRY_TO_FLUSH, FALSE);
  writer->failed = writer->knows_source = writer->source_is_live = FALSE;
  writer->edition = 0;
  writer->losses = (Losses){ 0 };
  writer->n_reported = 0;
  writer->next_report = 0;
  writer->destination =
      destination_open (location ? location : STANDARD_OUTPUT, format, append, &error);
  if (!writer->destination)
    log_writer_fail (writer, error);
  return !writer->failed;
}

void
log_writer_close (LogWriter *writer)
{
  if (!writer->destination)
    return;
  finish (writer, FALSE);
  g_array_set_size (writer->open_alarms, 0);
  g_clear_pointer (&writer->destination, destination_close);
}

static void
open_alarm_clear (gpointer open)
{
  alarm_pair_unref (((OpenAlarm *) open)->pair);
}

void
log_writer_init (LogWriter *writer, GstPad *pad)
{
  *writer = (LogWriter){ pad, .text = g_string_new (NULL),
    .open_alarms = g_array_new (FALSE, FALSE, sizeof (OpenAlarm)) };
  g_array_set_clear_func (writer->open_alarms, open_alarm_clear);
}

void
log_writer_clear (LogWriter *writer)
{
  g_string_free (writer->text, TRUE);
  g_array_unref (writer->open_alarms);
}

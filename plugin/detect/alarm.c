/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows a rule from quiet to pending to raised, and back. */

#include "alarm.h"

#include <string.h>

static void
add_times (GstStructure *event, const Times *times)
{
  char timecode[TIMECODE_SIZE];
  gst_structure_set (event, "frame", G_TYPE_UINT64, times->frame, "timestamp", G_TYPE_UINT64,
      times->timestamp, "stream-time", G_TYPE_UINT64, times->stream_time, "running-time",
      G_TYPE_UINT64, times->running_time, "elapsed", G_TYPE_UINT64, times->elapsed, NULL);
  if (times_timecode (times, timecode))
    gst_structure_set (event, "timecode", G_TYPE_STRING, timecode, NULL);
  if (GST_CLOCK_TIME_IS_VALID (times->wall_time))
    gst_structure_set (event, "wall-time", G_TYPE_UINT64, times->wall_time, NULL);
}

static GstStructure *
new_event (const Alarm *alarm, const char *state, const Moment *moment)
{
  const Rule *rule = &alarm->rule;
  GstStructure *event = gst_structure_new (ALARM_NAME, "stream", G_TYPE_STRING,
      alarm->outlet->stream, "alarm", G_TYPE_STRING, rule->detector->name, "name", G_TYPE_STRING,
      rule->name, "severity", G_TYPE_STRING, rule->severity, "state", G_TYPE_STRING, state,
      "region", G_TYPE_STRING, alarm->region_name, "value", G_TYPE_DOUBLE, moment->value,
      "threshold", G_TYPE_DOUBLE, rule->threshold, NULL);
  add_times (event, &moment->times);
  if (alarm->outlet->source.is_known)
    gst_structure_set (event, "source-id", G_TYPE_UINT, alarm->outlet->source.id, NULL);
  return event;
}

static void
raise_event (const Alarm *alarm, GstStructure *event)
{
  alarm->outlet->handler (alarm->outlet->element, event);
}

static GstClockTime
time_since_start (const Alarm *alarm, GstClockTime elapsed)
{
  return elapsed - MIN (alarm->began.times.elapsed, elapsed);
}

static void
fall_quiet (Alarm *alarm, const Moment *moment)
{
  if (alarm->state == RAISED) {
    GstStructure *event = new_event (alarm, "end", moment);
    gst_structure_set (
        event, "duration", G_TYPE_UINT64, time_since_start (alarm, moment->times.elapsed), NULL);
    raise_event (alarm, event);
  }
  alarm->state = QUIET;
}

static void
raise_if_held (Alarm *alarm, GstClockTime elapsed)
{
  const GstClockTime held =
      time_since_start (alarm, elapsed) + times_tolerance (&alarm->began.times);
  if (alarm->state != PENDING || (gdouble) held < alarm->rule.hold * GST_SECOND)
    return;
  alarm->state = RAISED;
  raise_event (alarm, new_event (alarm, "start", &alarm->began));
}

void
alarm_hold_until (Alarm *alarm, const Times *now)
{
  raise_if_held (alarm, now->elapsed);
}

static gboolean
is_past_threshold (const Alarm *alarm, gdouble value)
{
  const Rule *rule = &alarm->rule;
  const gdouble slack = alarm->state == QUIET ? 0 : rule->hysteresis;
  return rule->detector->when_below ? value <= rule->threshold * (1 + slack)
                                    : value > 0 && value >= rule->threshold * (1 - slack);
}

static void
take_value (Alarm *alarm, const Moment *moment)
{
  alarm->last_value = moment->value;
  if (!is_past_threshold (alarm, moment->value)) {
    fall_quiet (alarm, moment);
  } else if (isnan (alarm->rule.hold)) {
    raise_event (alarm, new_event (alarm, "instant", moment));
  } else if (alarm->state == QUIET) {
    alarm->began = *moment;
    alarm->state = PENDING;
  }
}

/* A detector that looks ahead still has frames to judge. */
static void
forget_frames (Alarm *alarm, const Times *now)
{
  while (alarm->memory && alarm->rule.detector->finish) {
    Moment moment = { *now };
    moment.value = alarm->rule.detector->finish (&(Observation){ .level = alarm->rule.level,
        .threshold = alarm->rule.threshold,
        .memory = &alarm->memory,
        .about = &moment.times });
    if (isnan (moment.value))
      break;
    take_value (alarm, &moment);
  }
  g_clear_pointer (&alarm->memory, g_free);
}

/* An alarm ends under the name that it started with. */
static void
follow_region (Alarm *alarm, const Result *result, const Times *now)
{
  const Region *region = &g_array_index (result->regions, Region, alarm->region);
  const gboolean is_renamed = g_strcmp0 (region->name, alarm->region_name) != 0;
  if (is_renamed || alarm->run != result->header.run ||
      memcmp (&alarm->rect, &region->rect, sizeof alarm->rect) != 0)
    forget_frames (alarm, now);
  alarm->run = result->header.run;
  alarm->rect = region->rect;
  if (is_renamed) {
    fall_quiet (alarm, &(Moment){ *now, alarm->last_value });
    g_free (alarm->region_name);
    alarm->region_name = g_strdup (region->name);
  }
}

void
alarm_observe (Alarm *alarm, const Result *result, const Times *times, GArray *spare_tallies)
{
  follow_region (alarm, result, times);
  Moment moment = { *times };
  moment.value = alarm->rule.detector->measure (&(Observation){ result, (guint) alarm->region,
      alarm->rule.level, alarm->rule.threshold, &alarm->memory, &moment.times, spare_tallies });
  if (isnan (moment.value))
    return;
  take_value (alarm, &moment);
  raise_if_held (alarm, times->elapsed + times->sure_period);
}

void
alarm_interrupt (Alarm *alarm, const Times *last)
{
  const Times after = times_after (last);
  forget_frames (alarm, &after);
  alarm_hold_until (alarm, &after);
  fall_quiet (alarm, &(Moment){ after, alarm->last_value });
}

void
alarm_clear (Alarm *alarm)
{
  g_free (alarm->region_name);
}

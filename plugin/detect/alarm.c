/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows a rule from quiet to pending to raised, and back. */

#include "alarm.h"

#include <string.h>

#include "color_bars.h"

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
      "region", G_TYPE_STRING, rule->detector->is_timed ? WHOLE_FRAME : alarm->region_name, "value",
      G_TYPE_DOUBLE, moment->value, "threshold", G_TYPE_DOUBLE,
      rule->detector->is_timed ? rule->hold : rule->threshold, NULL);
  add_times (event, &moment->times);
  /* An end's own value is no longer at fault. */
  const Moment *fault = g_str_equal (state, "end") ? &alarm->worst : moment;
  if (fault->channel)
    gst_structure_set (event, "channel", G_TYPE_STRING, fault->channel, NULL);
  if (fault->field)
    gst_structure_set (event, "field", G_TYPE_STRING, fault->field, NULL);
  if (alarm->outlet->source.is_known)
    gst_structure_set (event, "source-id", G_TYPE_UINT, alarm->outlet->source.id, NULL);
  return event;
}

static void
pass_on_events (Alarm *alarm)
{
  for (GstStructure *event; (event = programme_next_event (&alarm->programme));)
    alarm->outlet->handler (alarm->outlet->element, event);
}

static void
raise_event (Alarm *alarm, GstStructure *event)
{
  programme_add_event (&alarm->programme, alarm->rule.part, event);
  pass_on_events (alarm);
}

static GstClockTime
time_since_start (const Alarm *alarm, GstClockTime elapsed)
{
  return elapsed - MIN (alarm->began.times.elapsed, elapsed);
}

static gboolean
has_lasted (const Alarm *alarm, GstClockTime elapsed, gdouble seconds)
{
  return (gdouble) (time_since_start (alarm, elapsed) + times_tolerance (&alarm->began.times)) >=
      seconds * GST_SECOND;
}

static void
raise_start (Alarm *alarm)
{
  alarm->state = RAISED;
  raise_event (alarm, new_event (alarm, "start", &alarm->began));
}

/* Only now is it known to have been short enough. */
static void
raise_if_short (Alarm *alarm, GstClockTime elapsed)
{
  const Rule *rule = &alarm->rule;
  if (alarm->state == PENDING && isfinite (rule->shorter_than) &&
      has_lasted (alarm, elapsed, rule->hold) && !has_lasted (alarm, elapsed, rule->shorter_than))
    raise_start (alarm);
}

static void
raise_end (Alarm *alarm, const Moment *moment, GstClockTime duration)
{
  GstStructure *event = new_event (alarm, "end", moment);
  gst_structure_set (
      event, "duration", G_TYPE_UINT64, duration, "worst", G_TYPE_DOUBLE, alarm->worst.value, NULL);
  alarm->state = QUIET;
  raise_event (alarm, event);
}

static void
fall_quiet (Alarm *alarm, const Moment *moment)
{
  raise_if_short (alarm, moment->times.elapsed);
  if (alarm->state == RAISED)
    raise_end (alarm, moment, time_since_start (alarm, moment->times.elapsed));
  alarm->state = QUIET;
}

static void
raise_if_held (Alarm *alarm, GstClockTime elapsed)
{
  if (alarm->state == PENDING && isinf (alarm->rule.shorter_than) &&
      has_lasted (alarm, elapsed, alarm->rule.hold))
    raise_start (alarm);
}

void
alarm_hold_until (Alarm *alarm, const Times *now)
{
  raise_if_held (alarm, now->elapsed);
}

/* How far @value is on the wrong side of @limit. */
static gdouble
excess (const Rule *rule, gdouble value, gdouble limit)
{
  return rule->when_below ? limit - value : value - limit;
}

static gboolean
is_past_threshold (const Alarm *alarm, gdouble value)
{
  const Rule *rule = &alarm->rule;
  const gdouble slack = alarm->state == QUIET ? 0 : rule->hysteresis,
                towards_zero = rule->when_below == (rule->threshold < 0) ? slack : -slack;
  const gdouble past = excess (rule, value, rule->threshold * (1 - towards_zero));
  return rule->detector->is_strict ? past > 0 : past >= 0 && (rule->when_below || value > 0);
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
    alarm->began = alarm->worst = *moment;
    alarm->state = PENDING;
  } else if (excess (&alarm->rule, moment->value, alarm->worst.value) > 0) {
    alarm->worst = *moment;
  }
}

/* It has no result yet. */
static Observation
observation_for (Alarm *alarm, Moment *moment)
{
  const Rule *rule = &alarm->rule;
  return (Observation){ NULL, (guint) alarm->region, rule->level, rule->threshold, rule->hold,
    rule->field, &alarm->memory, &moment->times, &moment->channel, &moment->field };
}

/* A detector that looks ahead still has frames to judge. */
static void
forget_frames (Alarm *alarm, const Times *now)
{
  while (alarm->memory && alarm->rule.detector->finish) {
    Moment moment = { *now };
    const Observation seen = observation_for (alarm, &moment);
    moment.value = alarm->rule.detector->finish (&seen);
    if (isnan (moment.value))
      break;
    take_value (alarm, &moment);
    raise_if_held (alarm, now->elapsed);
  }
  g_clear_pointer (&alarm->memory, g_free);
}

/* An alarm ends under the name that it started with. */
static void
follow_region (Alarm *alarm, const Result *result, const Times *now)
{
  const Region *region = &g_array_index (result->regions, Region, alarm->region);
  const gboolean is_renamed = g_strcmp0 (region->name, alarm->region_name) != 0;
  const Footprint *footprint = result_footprint (result, (guint) alarm->region);
  const guint shape_hash = footprint ? footprint->hash : 0;
  if (is_renamed || alarm->run != result->header.run || alarm->shape_hash != shape_hash ||
      memcmp (&alarm->rect, &region->rect, sizeof alarm->rect) != 0)
    forget_frames (alarm, now);
  alarm->run = result->header.run;
  alarm->rect = region->rect;
  alarm->shape_hash = shape_hash;
  if (is_renamed) {
    fall_quiet (alarm, &(Moment){ *now, alarm->last_value });
    g_free (alarm->region_name);
    alarm->region_name = g_strdup (region->name);
  }
}

static gboolean
is_claimed (const Rule *rule, const Observation *seen)
{
  gboolean claimed = rule->spares_bars && is_color_bars (seen);
  for (guint i = 0; !claimed && rule->claimants >> i; i++)
    claimed = rule->claimants >> i & 1 && detectors[i]->claims (seen);
  return claimed;
}

/* A fault that goes on from the head into the programme is one in each. */
static void
follow_programme (Alarm *alarm, const Observation *seen)
{
  const gboolean is_on = is_programme (seen);
  if (is_on && !alarm->programme.has_begun)
    fall_quiet (alarm, &(Moment){ *seen->about, alarm->last_value });
  programme_follow (&alarm->programme, alarm->rule.part, is_on);
  pass_on_events (alarm);
}

void
alarm_observe (Alarm *alarm, const Result *result, const Times *times, GArray *spare_tallies)
{
  const Rule *rule = &alarm->rule;
  follow_region (alarm, result, times);
  Moment moment = { *times };
  Observation seen = observation_for (alarm, &moment);
  seen.result = result;
  seen.spare_tallies = spare_tallies;
  if (rule->part != PART_ANY)
    follow_programme (alarm, &seen);
  moment.value = rule->detector->measure (&seen);
  if (!isnan (moment.value) && is_past_threshold (alarm, moment.value) && is_claimed (rule, &seen))
    moment.value = rule->when_below ? 1 : 0;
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
  programme_end (&alarm->programme, alarm->rule.part);
  pass_on_events (alarm);
}

GstClockTime
alarm_wait (Alarm *alarm, const Times *due, GstClockTime overdue)
{
  const GstClockTime hold = (GstClockTime) (alarm->rule.hold * GST_SECOND);
  if (alarm->state == QUIET && overdue < hold)
    return hold - overdue;
  if (alarm->state == QUIET) {
    alarm->began = (Moment){ *due, (gdouble) overdue / GST_SECOND };
    raise_start (alarm);
  }
  return GST_CLOCK_TIME_NONE;
}

/* Timestamps need not show the gap, so its duration is the timer's. */
void
alarm_stop_waiting (Alarm *alarm, const Times *now, GstClockTime overdue)
{
  alarm->worst.value = (gdouble) overdue / GST_SECOND;
  if (alarm->state == RAISED)
    raise_end (alarm, &(Moment){ *now }, overdue);
}

void
alarm_clear (Alarm *alarm)
{
  g_free (alarm->region_name);
}

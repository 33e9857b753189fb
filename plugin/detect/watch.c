/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows each rule from quiet to pending to raised, and back. */

#include "watch.h"

#include "base/errors.h"

#define SUSPENDED (-1)

/* A frame at which something happened. */
typedef struct {
  Times times;
  gdouble value;
} Moment;

/* One rule's state. */
typedef struct {
  Rule rule;
  gint region; /* or SUSPENDED */
  char *region_name;
  enum {
    QUIET,
    PENDING,
    RAISED
  } state;
  Moment began;
  gdouble last_value;
  gpointer memory;
} Alarm;

struct Watch {
  gpointer element;
  AlarmHandler handler;
  const char *stream;
  GArray *alarms;
  Schema *schema; /* that their regions are of; NULL until they are found */
  Times last;
  GArray *spare_tallies;
};

static void
raise_event (const Watch *watch, const Alarm *alarm, const char *state, const Moment *moment)
{
  watch->handler (watch->element,
      gst_structure_new (ALARM_NAME, "stream", G_TYPE_STRING, watch->stream, "alarm", G_TYPE_STRING,
          alarm->rule.detector->name, "state", G_TYPE_STRING, state, "region", G_TYPE_STRING,
          alarm->region_name, "frame", G_TYPE_UINT64, moment->times.frame, "timestamp",
          G_TYPE_UINT64, moment->times.timestamp, "running-time", G_TYPE_UINT64,
          moment->times.running_time, "value", G_TYPE_DOUBLE, moment->value, "threshold",
          G_TYPE_DOUBLE, alarm->rule.threshold, NULL));
}

static void
fall_quiet (const Watch *watch, Alarm *alarm, const Moment *moment)
{
  if (alarm->state == RAISED)
    raise_event (watch, alarm, "end", moment);
  alarm->state = QUIET;
}

static void
interrupt (const Watch *watch, Alarm *alarm)
{
  fall_quiet (watch, alarm, &(Moment){ times_after (&watch->last), alarm->last_value });
  g_clear_pointer (&alarm->memory, g_free);
}

void
watch_interrupt (Watch *watch)
{
  for (guint i = 0; i < watch->alarms->len; i++)
    interrupt (watch, &g_array_index (watch->alarms, Alarm, i));
}

static void
alarm_clear (gpointer alarm)
{
  g_free (((Alarm *) alarm)->region_name);
}

static GArray *
new_alarms (void)
{
  GArray *alarms = g_array_new (FALSE, FALSE, sizeof (Alarm));
  g_array_set_clear_func (alarms, alarm_clear);
  return alarms;
}

Watch *
watch_new (gpointer element, AlarmHandler handler, const char *stream)
{
  Watch *watch = g_new (Watch, 1);
  *watch = (Watch){ element, handler, stream, new_alarms (),
    .spare_tallies = g_array_new (FALSE, FALSE, sizeof (guint64)) };
  return watch;
}

void
watch_free (Watch *watch)
{
  watch_interrupt (watch);
  g_array_unref (watch->alarms);
  g_array_unref (watch->spare_tallies);
  g_clear_pointer (&watch->schema, schema_unref);
  g_free (watch);
}

/* The state of a like rule, which is then no longer the watch's, or else a fresh one. */
static Alarm
take_alarm (Watch *watch, const Rule *rule)
{
  Alarm alarm = { 0 };
  for (guint i = 0; i < watch->alarms->len; i++) {
    Alarm *old = &g_array_index (watch->alarms, Alarm, i);
    if (rules_are_alike (&old->rule, rule)) {
      alarm = *old;
      *old = (Alarm){ 0 };
      break;
    }
  }
  alarm.rule = *rule;
  return alarm;
}

void
watch_set_rules (Watch *watch, const GArray *rules)
{
  GArray *alarms = new_alarms ();
  for (guint i = 0; i < rules->len; i++) {
    const Alarm alarm = take_alarm (watch, &g_array_index (rules, Rule, i));
    g_array_append_val (alarms, alarm);
  }
  watch_interrupt (watch);
  g_array_unref (watch->alarms);
  watch->alarms = alarms;
  g_clear_pointer (&watch->schema, schema_unref);
}

/* A change upstream must not end the stream, so a rule that no longer fits it only waits. */
static void
follow_schema (Watch *watch, Schema *schema)
{
  g_clear_pointer (&watch->schema, schema_unref);
  watch->schema = schema_ref (schema);
  for (guint i = 0; i < watch->alarms->len; i++) {
    Alarm *alarm = &g_array_index (watch->alarms, Alarm, i);
    GError *error = NULL;
    alarm->region =
        rule_find_region (&alarm->rule, schema, alarm->region == SUSPENDED ? NULL : &error);
    if (error) {
      post_warning (watch->element, error, "this rule is suspended until that changes");
      interrupt (watch, alarm);
    }
  }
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
hold_or_raise (const Watch *watch, Alarm *alarm, const Moment *now)
{
  const Times *times = &now->times;
  if (alarm->state == QUIET)
    alarm->began = *now;
  const GstClockTimeDiff held = GST_CLOCK_DIFF (
      alarm->began.times.clock, times->clock + times->period + times_tolerance (times));
  alarm->state = (gdouble) held >= alarm->rule.hold * GST_SECOND ? RAISED : PENDING;
  if (alarm->state == RAISED)
    raise_event (watch, alarm, "start", &alarm->began);
}

static void
observe (const Watch *watch, Alarm *alarm, const Result *result)
{
  const Observation seen = { result, (guint) alarm->region, alarm->rule.level, &alarm->memory,
    watch->spare_tallies };
  const Moment now = { result->header.times, alarm->rule.detector->measure (&seen) };
  if (isnan (now.value))
    return;

  /* An alarm ends under the name that it started with. */
  const char *name = g_array_index (result->regions, Region, alarm->region).name;
  if (g_strcmp0 (name, alarm->region_name) != 0) {
    fall_quiet (watch, alarm, &now);
    g_free (alarm->region_name);
    alarm->region_name = g_strdup (name);
  }
  alarm->last_value = now.value;

  if (!is_past_threshold (alarm, now.value))
    fall_quiet (watch, alarm, &now);
  else if (isnan (alarm->rule.hold))
    raise_event (watch, alarm, "instant", &now);
  else if (alarm->state != RAISED)
    hold_or_raise (watch, alarm, &now);
}

void
watch_observe (Watch *watch, const Result *result)
{
  if (watch->schema != result->schema)
    follow_schema (watch, result->schema);
  for (guint i = 0; i < watch->alarms->len; i++) {
    Alarm *alarm = &g_array_index (watch->alarms, Alarm, i);
    if (alarm->region != SUSPENDED)
      observe (watch, alarm, result);
  }
  watch->last = result->header.times;
}

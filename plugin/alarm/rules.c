/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rules.h"

#include <math.h>

#include "elements.h"
#include "errors.h"
#include "fields.h"

#define DEFAULT_HYSTERESIS 0.1
#define MAX_HOLD_SECONDS 86400

static void
rule_clear (gpointer data)
{
  Rule *rule = data;
  g_free (rule->wanted_region);
  g_free (rule->region_name);
  memory_clear (&rule->memory);
}

static Rule
default_rule (const Detector *detector)
{
  return (Rule){ detector, NULL, detector->threshold, detector->hold, detector->level,
    DEFAULT_HYSTERESIS };
}

static gboolean
read_rule (const GstStructure *structure, Rule *rule, GError **error)
{
  const char *kinds[N_DETECTORS + 1] = { NULL };
  for (int i = 0; i < N_DETECTORS; i++)
    kinds[i] = detectors[i].name;
  const gint kind = find_name ("alarms", "alarm", gst_structure_get_name (structure), kinds, error);
  if (kind < 0)
    return FALSE;
  *rule = default_rule (&detectors[kind]);

  const struct {
    const char *name;
    gdouble *value, highest;
    gboolean applies;
  } numbers[] = {
    { "threshold", &rule->threshold, 1, TRUE },
    { "level", &rule->level, 1, !isnan (rule->level) },
    { "hold", &rule->hold, MAX_HOLD_SECONDS, !isnan (rule->hold) },
    { "hysteresis", &rule->hysteresis, 1, !isnan (rule->hold) },
  };
  const char *names[G_N_ELEMENTS (numbers) + 2] = { "region" };
  for (gsize i = 0, n = 1; i < G_N_ELEMENTS (numbers); i++) {
    if (numbers[i].applies)
      names[n++] = numbers[i].name;
  }
  g_autofree char *where = g_strdup_printf ("alarms, for %s", kinds[kind]);
  const GValue *fields[G_N_ELEMENTS (names)];
  if (!read_fields (where, structure, names, fields, error))
    return FALSE;
  for (gsize i = 0, n = 1; i < G_N_ELEMENTS (numbers); i++) {
    if (numbers[i].applies &&
        !read_number (
            where, numbers[i].name, fields[n++], 0, numbers[i].highest, numbers[i].value, error))
      return FALSE;
  }
  rule->wanted_region = fields[0] ? value_text (fields[0]) : NULL;
  return TRUE;
}

GArray *
rules_new (const GValue *alarms, GError **error)
{
  const guint n = gst_value_array_get_size (alarms);
  g_autoptr (GArray) rules = g_array_new (FALSE, FALSE, sizeof (Rule));
  g_array_set_clear_func (rules, rule_clear);
  for (guint i = 0; i < n; i++) {
    const GstStructure *structure = structure_at ("alarms", alarms, i, error);
    Rule rule;
    if (!structure || !read_rule (structure, &rule, error))
      return NULL;
    g_array_append_val (rules, rule);
  }
  for (guint i = 0; n == 0 && i < N_DETECTORS; i++) {
    Rule rule = default_rule (&detectors[i]);
    rule.is_default = TRUE;
    g_array_append_val (rules, rule);
  }
  return g_steal_pointer (&rules);
}

ChannelSet
rules_channels (const GArray *rules)
{
  ChannelSet channels = 0;
  for (guint i = 0; i < rules->len; i++)
    channels |= g_array_index (rules, Rule, i).detector->channels;
  return channels;
}

gboolean
rule_bind (Rule *rule, const Setup *setup, GError **error)
{
  const char *const *names = (const char *const *) setup->regions.names->pdata;
  g_autofree char *where = g_strdup_printf ("alarms, for %s", rule->detector->name);
  rule->region = RULE_UNBOUND;
  if (rule->detector->needs_color && !rule->is_default &&
      setup->video.layout.format.n_components < 3)
    return BAD_SETTING (error, "%s: %s video has no colour", where, setup->video.format_name);
  rule->region =
      rule->wanted_region ? find_name (where, "region", rule->wanted_region, names, error) : 0;
  return rule->region != RULE_UNBOUND;
}

gboolean
rules_bind (GArray *rules, const Setup *setup, GError **error)
{
  for (guint i = 0; i < rules->len; i++) {
    if (!rule_bind (&g_array_index (rules, Rule, i), setup, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
same_number (gdouble a, gdouble b)
{
  return a == b || (isnan (a) && isnan (b));
}

void
rules_carry_over (GArray *from, GArray *to)
{
  for (guint i = 0; i < from->len; i++) {
    for (guint k = 0; k < to->len; k++) {
      Rule *old = &g_array_index (from, Rule, i), *new = &g_array_index (to, Rule, k);
      if (new->region_name || old->detector != new->detector ||
          g_strcmp0 (old->wanted_region, new->wanted_region) != 0 ||
          old->threshold != new->threshold || !same_number (old->hold, new->hold) ||
          !same_number (old->level, new->level) || old->hysteresis != new->hysteresis)
        continue;
      Rule fresh = *new;
      *new = *old;
      new->region = fresh.region;
      new->is_default = fresh.is_default;
      *old = fresh;
      break;
    }
  }
}

static GstStructure *
new_event (const Rule *rule, const char *state, const Moment *moment)
{
  return gst_structure_new (ALARM_NAME, "alarm", G_TYPE_STRING, rule->detector->name, "state",
      G_TYPE_STRING, state, "region", G_TYPE_STRING, rule->region_name, "frame", G_TYPE_UINT64,
      moment->frame, "timestamp", G_TYPE_UINT64, moment->timestamp, "running-time", G_TYPE_UINT64,
      moment->running_time, "value", G_TYPE_DOUBLE, moment->value, "threshold", G_TYPE_DOUBLE,
      rule->threshold, NULL);
}

static void
fall_quiet (Rule *rule, const Moment *moment, AlarmHandler handler, gpointer element)
{
  if (rule->state == RULE_RAISED)
    handler (element, new_event (rule, "end", moment));
  rule->state = RULE_QUIET;
}

static gboolean
is_past_threshold (const Rule *rule, gdouble value)
{
  const gdouble slack = rule->state == RULE_QUIET ? 0 : rule->hysteresis;
  return rule->detector->when_below ? value <= rule->threshold * (1 + slack)
                                    : value > 0 && value >= rule->threshold * (1 - slack);
}

void
rule_observe (Rule *rule, const Result *result, AlarmHandler handler, gpointer element)
{
  if (rule->region == RULE_UNBOUND)
    return;
  const ResultHeader *header = &result->header;
  const Observation seen = { &result->setup->channels, result_tallies (result, rule->region),
    rule->level, &rule->memory };
  const Moment now = { header->frame, header->timestamp, header->running_time, header->clock,
    rule->detector->measure (&seen) };
  if (isnan (now.value))
    return;

  /* An alarm ends under the name that it started with. */
  const char *name = g_array_index (result->regions, Region, rule->region).name;
  if (g_strcmp0 (name, rule->region_name) != 0) {
    fall_quiet (rule, &now, handler, element);
    g_free (rule->region_name);
    rule->region_name = g_strdup (name);
  }
  rule->last_value = now.value;

  if (!is_past_threshold (rule, now.value)) {
    fall_quiet (rule, &now, handler, element);
  } else if (isnan (rule->hold)) {
    handler (element, new_event (rule, "instant", &now));
  } else if (rule->state != RULE_RAISED) {
    if (rule->state == RULE_QUIET)
      rule->began = now;
    const GstClockTimeDiff held = GST_CLOCK_DIFF (
        rule->began.clock, header->clock + header->period + result_time_tolerance (header));
    rule->state = (gdouble) held >= rule->hold * GST_SECOND ? RULE_RAISED : RULE_PENDING;
    if (rule->state == RULE_RAISED)
      handler (element, new_event (rule, "start", &rule->began));
  }
}

static GstClockTime
after (GstClockTime time, GstClockTime duration)
{
  return GST_CLOCK_TIME_IS_VALID (time) && GST_CLOCK_TIME_IS_VALID (duration) ? time + duration
                                                                              : time;
}

void
rule_finish (Rule *rule, const ResultHeader *last, AlarmHandler handler, gpointer element)
{
  const Moment end = { last->frame + 1, after (last->timestamp, last->duration),
    after (last->running_time, last->period), .value = rule->last_value };
  fall_quiet (rule, &end, handler, element);
  memory_clear (&rule->memory);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rules in histogramalarm's `alarms`, and how each turns values into starts and ends. */

#pragma once

#include "detectors.h"

#define RULE_UNBOUND (-1)

/* A frame at which something happened. */
typedef struct {
  guint64 frame;
  GstClockTime timestamp, running_time, clock;
  gdouble value;
} Moment;

typedef struct {
  const Detector *detector;
  char *wanted_region; /* NULL: the first */
  gdouble threshold, hold, level, hysteresis;
  gboolean is_default;

  gint region; /* or RULE_UNBOUND, and then the rule sees nothing */
  char *region_name;
  enum {
    RULE_QUIET,
    RULE_PENDING,
    RULE_RAISED
  } state;
  Moment began;
  gdouble last_value;
  Memory memory;
} Rule;

/* Takes @event, a histogram-alarm structure. */
typedef void (*AlarmHandler) (gpointer element, GstStructure *event);

/* An array of Rule, or NULL and an error. */
GArray *rules_new (const GValue *alarms, GError **error);
ChannelSet rules_channels (const GArray *rules);
/* Finds the rule's region, and checks that the video has what the rule needs. */
gboolean rule_bind (Rule *rule, const Setup *setup, GError **error);
gboolean rules_bind (GArray *rules, const Setup *setup, GError **error);
/* Moves the state of each rule that @to also has, so that unchanged rules carry on. */
void rules_carry_over (GArray *from, GArray *to);

void rule_observe (Rule *rule, const Result *result, AlarmHandler handler, gpointer element);
/* Ends an open alarm just after the frame @last. */
void rule_finish (Rule *rule, const ResultHeader *last, AlarmHandler handler, gpointer element);

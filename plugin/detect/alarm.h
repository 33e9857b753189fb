/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An alarm: one rule's state on one stream. It turns the rule's values into starts and ends, with
 * its hold and hysteresis. */

#pragma once

#include "base/timer.h"
#include "rules.h"

/* Of the message and of the downstream event. */
#define ALARM_NAME "histogram-alarm"

/* Takes @event, a histogram-alarm structure. */
typedef void (*AlarmHandler) (gpointer element, GstStructure *event);

/* Where a stream's events go. */
typedef struct {
  gpointer element;
  AlarmHandler handler;
  const char *stream;
  Source source;
  const Stopwatch *silence; /* since its last frame, or since one was first awaited */
} Outlet;

/* A frame at which something happened. */
typedef struct {
  Times times;
  gdouble value;
  const char *channel, *field; /* that the value is of; either may be NULL */
} Moment;

/* It starts zeroed, but for the first two. */
typedef struct {
  Rule rule;
  const Outlet *outlet;
  gint region; /* its owner sets this */
  enum {
    QUIET,
    PENDING,
    RAISED
  } state;
  Moment began, worst;
  gdouble last_value;
  Programme programme;
  /* The detector's, and what that is about. */
  gpointer memory;
  char *region_name;
  CuhistRect rect;
  guint shape_hash, run;
} Alarm;

void alarm_observe (Alarm *alarm, const Result *result, const Times *times, GArray *spare_tallies);
/* The last frame stayed on screen until @now. */
void alarm_hold_until (Alarm *alarm, const Times *now);
/* Ends it just after the @last frame, and forgets the frames so far. */
void alarm_interrupt (Alarm *alarm, const Times *last);

/* A timed rule takes only these two. The first is for a frame that was @due, and is @overdue by so
 * long. It returns how much longer may pass before the rule is raised, if it is yet to be. */
GstClockTime alarm_wait (Alarm *alarm, const Times *due, GstClockTime overdue);
void alarm_stop_waiting (Alarm *alarm, const Times *now, GstClockTime overdue);

/* It must have been interrupted, or have stopped waiting. */
void alarm_clear (Alarm *alarm);

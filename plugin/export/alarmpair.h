/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pair: an alarm's start and its end. Both events carry it, unseen, so whoever gets one of them
 * can have the other, though a flush or a leaky queue dropped that. */

#pragma once

#include <gst/gst.h>

typedef struct AlarmPair AlarmPair;

/* Takes @alarm, and makes its downstream event. @open holds the pairs that have yet to end. */
GstEvent *alarm_event_new (GstStructure *alarm, GList **open);
/* NULL for an instant, and for an event that something has copied. */
AlarmPair *alarm_pair_of (GstEvent *event);

AlarmPair *alarm_pair_ref (AlarmPair *pair);
void alarm_pair_unref (gpointer pair);

/* Any thread may make these calls. */
const GstStructure *alarm_pair_start (const AlarmPair *pair);
/* NULL while the alarm lasts. */
const GstStructure *alarm_pair_end (AlarmPair *pair);
/* Whether the end's event has been and gone, and so can reach no one else. */
gboolean alarm_pair_is_over (AlarmPair *pair);

gboolean alarm_is_an_end (const GstStructure *alarm);

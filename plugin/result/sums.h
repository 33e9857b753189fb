/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Results summed over frames. Detections are left out. */

#pragma once

#include "result.h"

/* Adds @result onto *@sum, which starts as NULL. Only a @summary tracks MaxFALL. */
void sum_add (Result **sum, const Result *result, gboolean summary);
/* Whether the two count the same channels of the same regions, with the same meaning. */
gboolean sum_can_add (const Result *sum, const Result *result);

typedef void (*ResultHandler) (gpointer element, Result *result);

/* Sums over intervals of running time, and hands each on when it is over. */
typedef struct {
  gpointer element;
  ResultHandler handler;
  Result *sum;
} Interval;

/* With a @length of 0, hands on @result itself. New caps or settings close the interval. */
void interval_add (Interval *interval, Result *result, GstClockTime length);
void interval_close (Interval *interval);

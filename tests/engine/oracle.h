/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a result against the samples themselves. */

#pragma once

#include "survey.h"

/* One channel of one region of a result. */
typedef struct {
  const Survey *survey;
  const CuhistResult *result;
  uint32_t region, channel;
  uint32_t answers; /* the CUHIST_ANSWER_ bits that apply to it */
  uint32_t seed;    /* for the message, if it is wrong */
} Subject;

GArray *values_new (void);
/* Ends the test unless every answer is right for @values, and absent if it was not asked for. */
void oracle_check (const Subject *subject, GArray *values);
/* Ends the test unless the numbers that @subject was asked for are exactly @other's. */
void oracle_check_identical (const Subject *subject, const CuhistResult *other);
/* Where samples are known only within bounds: checks that @subject's tallies keep to them, and puts
 * the values that they stand for into @lows. */
void oracle_settle (const Subject *subject, GArray *lows, GArray *highs);

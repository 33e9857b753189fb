/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The questions that the engine is asked about each region, gathered for the plan. */

#pragma once

#include "channels.h"

typedef struct {
  GArray *list; /* of CuhistQuestion */
  GPtrArray *weights;
} Questions;

void questions_init (Questions *questions);
void questions_clear (Questions *questions);

/* Each returns its question's number. */
guint ask_percentile (Questions *questions, const Channel *channel, gdouble percent);
/* Of the codes from @lowest to @highest. */
guint ask_share (Questions *questions, const Channel *channel, gdouble lowest, gdouble highest);
/* The mean linear light. */
guint ask_light (Questions *questions, const Channel *channel, const Signal *signal);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One region of one result, as a detector reads it. Each call takes a NULL channel, and gives NULL
 * or NaN for what the result lacks, as it does until a need has reached cudahistogram. */

#pragma once

#include <math.h>

#include "result/result.h"

typedef struct {
  const Result *result;
  guint region;
  gdouble level, threshold; /* the rule's */
  /* What the rule keeps from earlier frames, in one block from g_malloc (). It is NULL at first,
   * and again after a flush, new caps or a change to the region. */
  gpointer *memory;
  /* This frame's times, to use in place of the result's. A detector may set them to an earlier
   * frame's, to date its event. */
  Times *about;
  GArray *spare_tallies;
} Observation;

const Channel *observed_channel (const Observation *seen, const char *name);
const Channel *observed_luma (const Observation *seen);

gdouble observed_mean (const Observation *seen, const Channel *channel);
gdouble observed_mean_level (const Observation *seen, const Channel *channel);
/* Of the samples from level @lowest to level @highest. */
gdouble observed_share (
    const Observation *seen, const Channel *channel, gdouble lowest, gdouble highest);
/* One for each code. They last until the next call of this or of observed_share (). */
const guint64 *observed_tallies (const Observation *seen, const Channel *channel);

/* The share of the observed @tallies whose code is from @lowest to @highest. */
gdouble share_of_codes (const Observation *seen, const Channel *channel, const guint64 *tallies,
    gdouble lowest, gdouble highest);

static inline guint64
observed_samples (const Observation *seen, const Channel *channel)
{
  return cuhist_result_samples (seen->result->answers, seen->region, channel->index);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One region of one result, as a detector reads it. Each call takes a NULL channel, and gives NULL
 * or NaN for what the result lacks, as it does until a need has reached cudahistogram. */

#pragma once

#include <math.h>

#include "cells.h"
#include "result/result.h"

typedef struct {
  const Result *result;
  guint region;
  gdouble level, threshold, hold; /* the rule's, as is the next */
  const char *field;
  /* What the rule keeps from earlier frames, in one block from g_malloc (). It is NULL at first,
   * and again after a flush, new caps or a change to the region. */
  gpointer *memory;
  /* This frame's times, to use in place of the result's. A detector may set them to an earlier
   * frame's, to date its event. */
  Times *about;
  /* A detector may set these to the channel and the field that its value is of: static or interned
   * names. */
  const char **blamed, **blamed_field;
  GArray *spare_tallies;
} Observation;

const Channel *observed_channel (const Observation *seen, const char *name);
const Channel *observed_luma (const Observation *seen);

/* These leave out black bars. */
guint64 observed_samples (const Observation *seen, const Channel *channel);
gdouble observed_mean (const Observation *seen, const Channel *channel);
gdouble observed_mean_level (const Observation *seen, const Channel *channel);
/* Of the samples from SDR level @lowest to @highest. */
gdouble observed_share (
    const Observation *seen, const Channel *channel, gdouble lowest, gdouble highest);
/* Of luma from @lowest up, where 1 is burnt out. */
gdouble observed_highlight_share (const Observation *seen, gdouble lowest);
/* One for each code of luma or `diff`. They last until the next call for tallies or a share. */
const guint64 *observed_tallies (const Observation *seen, const Channel *channel);

/* These take in the whole region. The first is of the samples that are no more than the level
 * @margin outside the nominal range. */
gdouble observed_legal_share (const Observation *seen, const Channel *channel, gdouble margin);
/* Of a numeric field that results show, or that was needed. */
gdouble observed_field (const Observation *seen, const char *name);
/* These write each cell's mean code, and the SDR level of that. */
gboolean observed_thumbnail_codes (const Observation *seen, Cells *codes);
gboolean observed_thumbnail (const Observation *seen, Cells *levels);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each kind of alarm measures. Values are shares and levels, so a threshold means the same at
 * every depth and range. */

#pragma once

#include "result/result.h"

/* What a detector keeps from earlier frames. Zeroed, it knows of none. */
typedef struct {
  gdouble *cumulative; /* the last frame's share of samples up to each code */
  guint codes;
  gdouble changes[2];
  guint n_changes;
} Memory;

void memory_clear (Memory *memory);

typedef struct {
  const Channels *channels;
  const guint64 *tallies;
  gdouble level;
  Memory *memory;
} Observation;

typedef struct {
  const char *name;
  gdouble (*measure) (const Observation *seen); /* NaN: this frame cannot tell */
  ChannelSet channels;
  gdouble threshold, hold, level; /* defaults; NaN where it has no such setting */
  gboolean when_below;
  gboolean needs_color;
} Detector;

#define N_DETECTORS 7
extern const Detector detectors[N_DETECTORS];

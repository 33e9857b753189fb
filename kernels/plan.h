/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <stdatomic.h>

#include "sample.h"

typedef struct {
  CuhistChannelInfo info;
  CuhistSource source;
  uint32_t component;
  uint32_t n_tallies;
  uint32_t edge_offset;
  bool one_bin_per_tally;
} PlanChannel;

/* Walks that together count every channel. */
typedef struct {
  Pass passes[CUHIST_MAX_CHANNELS];
  uint32_t n_passes;
} PassList;

struct CuhistPlan {
  atomic_uint references;
  CuhistFormat format;
  ColorMatrix matrix;
  PlanChannel channels[CUHIST_MAX_CHANNELS];
  uint32_t n_channels;
  uint32_t n_tallies, n_counts;
  uint32_t max_regions;
  double *edges; /* of all channels */
  uint32_t n_edges;
  uint32_t *count_of_tally; /* where each of a region's tallies goes among its counts */
  PassList general;
  PassList packed;         /* the same channels, on the fast path where their layout allows */
  uint32_t planes_read;    /* a bit for each plane */
  uint32_t planes_to_keep; /* those that differences need from the last frame */
};

/* Fills in the passes and the planes, once the channels are resolved. */
void cuhist_plan_passes (CuhistPlan *plan);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sends requests to an engine and to a twin on the CPU, and holds the results up to the oracle. */

#pragma once

#include "oracle.h"
#include "targets.h"

#define N_TRACKS 3
#define MOST_SHOTS 20
#define MOST_SUMMED_REGIONS 8

/* A stream of frames. */
typedef struct {
  CuhistHistory *history, *twin_history;
  const Picture *last;
} Track;

/* What the requests of one seed share. */
typedef struct {
  CuhistEngine *engine, *twin;
  const Target *target;
  uint32_t seed;
  GRand *rand;
  Survey *survey;
  Track tracks[N_TRACKS];
  GPtrArray *pictures, *blocks;
  /* The samples of the shots that were summed. */
  GArray *summed[MOST_SUMMED_REGIONS][CUHIST_MAX_CHANNELS];
} Round;

/* An input. Tests set the first group of fields. */
typedef struct {
  CuhistInput input;
  Track *track;        /* optional */
  CuhistSum *host_sum; /* optional: the result is added to it */

  const Picture *picture, *previous;
  CuhistFrame on_host;
  CuhistResult *twin_result;
} Shot;

typedef struct {
  CuhistRequest request; /* trial_send () sets the plan, the algorithm and the inputs' array */
  Shot shots[MOST_SHOTS];
  bool own_scratch;
} Trial;

/* The caller sets the survey. Each target gets other seeds, so that few rounds cover more. */
Round *round_new (CuhistEngine *engine, const Target *target, uint32_t number);
void round_free (Round *round);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Round, round_free)
/* @n whole regions with empty rectangles, which last as long as the round. */
CuhistRegion *round_regions (Round *round, uint32_t n);
void track_reset (Track *track);

/* Adds a shot of the whole of @picture, which the round takes. CUDA gets it @on_device. */
Shot *trial_add (Round *round, Trial *trial, Picture *picture, bool on_device);
void trial_send (Round *round, Trial *trial);
/* Receives its results. */
void trial_check (Round *round, Trial *trial);
/* Takes @sum, which must hold the shots that were summed since the last call. */
void round_check_sum (
    Round *round, CuhistSum *sum, uint32_t n_channels, uint32_t n_regions, uint32_t answers);

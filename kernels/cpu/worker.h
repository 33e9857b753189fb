/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A worker takes pieces until there are none, and reduces each region that it finishes. */

#pragma once

#include "count.h"
#include "families.h"
#include "records.h"

/* What the workers of one request share. */
typedef struct {
  const Work *work;
  Division division;
  uint32_t n_workers;
  atomic_uint_fast64_t next_piece;
  Outlet outlet; /* its lock also guards the families and the sums */
} Crew;

/* It starts zeroed, and keeps its memory from one request to the next. */
typedef struct {
  Crew *crew;
  Counters head[CUHIST_MAX_CHANNELS], zones[MAX_ABREAST][CUHIST_MAX_CHANNELS];
  uint32_t most_abreast;      /* of the zones, those that have counters */
  HostBuffer counter_storage; /* all zero between requests */
  Records records;

  uint64_t next_piece, end_piece; /* those that it has claimed and not yet counted */
  uint32_t input;                 /* that the sampler is for */
  Sampler sampler;
} Worker;

/* Readies @worker for the crew's work, until its version changes. */
bool cuhist_worker_prepare (Worker *worker, Crew *crew, CuhistError *error);
void cuhist_worker_run (Worker *worker);
void cuhist_worker_clear (Worker *worker);

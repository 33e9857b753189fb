/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A worker's finished records. It gathers many before it moves them into the results, so that
 * workers seldom meet at the lock. */

#pragma once

#include <pthread.h>

#include "counters.h"
#include "reduce/result.h"
#include "request/work.h"

#define MAX_GATHERED_RECORDS 128

/* Where the records of a request go. */
typedef struct {
  pthread_mutex_t lock;
  CuhistResult **results;
  CuhistError error; /* CUHIST_OK until a worker runs out of memory */
} Outlet;

typedef struct {
  const Work *work;
  Outlet *outlet;
  HostBuffer words, scratch;
  size_t n_words;
  uint32_t n_records;
  struct {
    uint32_t region, channel, n_words;
  } places[MAX_GATHERED_RECORDS];
} Records;

/* @records starts zeroed. */
bool cuhist_records_prepare (
    Records *records, const Work *work, Outlet *outlet, CuhistError *error);
void cuhist_records_clear (Records *records);

/* These add a region to its sum and reduce it: from folded counters for each channel, which they
 * leave empty, or from its tallies, which they spoil. */
void cuhist_records_add_counters (Records *records, uint32_t region, Counters *counters);
void cuhist_records_add_tallies (Records *records, uint32_t region, uint64_t *tallies);
void cuhist_records_flush (Records *records);

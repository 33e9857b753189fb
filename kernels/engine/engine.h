/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine: a back end, and the requests that are in flight on it. */

#pragma once

#include "backend/backend.h"

struct CuhistEngine {
  Backend *backend; /* first: see backend_of () */
  Work work;
  Flight flights[CUHIST_MAX_IN_FLIGHT];
  HostBuffer result_lists[CUHIST_MAX_IN_FLIGHT];
  uint32_t first_flight, n_flights;
  size_t usual_words; /* of the last request's results, as a guess at the next */

  /* Only jobs use these. */
  CuhistHistory *history;
  HostBuffer job_regions;
  bool job_in_flight;
};

/* Makes @request the engine's work. */
bool cuhist_engine_read (CuhistEngine *engine, const CuhistRequest *request, CuhistError *error);
/* @output may be NULL. */
bool cuhist_engine_scratch_size (CuhistEngine *engine, const CuhistRequest *request,
    const CuhistDeviceCounts *output, size_t *size, CuhistError *error);
/* Says what the work's histories now hold: its frames if it was @sent, and else nothing. */
void cuhist_engine_note_histories (CuhistEngine *engine, bool sent);
/* @engine may be NULL, for storage on the host. */
void cuhist_engine_release (CuhistEngine *engine, Storage *storage);

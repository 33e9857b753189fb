/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A flight: a request from its sending until its last result is received. */

#pragma once

#include "reduce/result.h"
#include "request/work.h"

typedef struct {
  uint32_t number;        /* below CUHIST_MAX_IN_FLIGHT, and no other flight's */
  CuhistResult **results; /* with room for one for each input */
  size_t expected_words;  /* a guess, for all of them */
  uint32_t n_results, n_received;
} Flight;

/* Gives each input a result with no records. A back end may first set its counting going. */
bool cuhist_flight_open (Flight *flight, const Work *work, CuhistError *error);
/* Frees the results that have not been received. */
void cuhist_flight_drop (Flight *flight);

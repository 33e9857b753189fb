/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a flight's results, and frees those that nobody will receive. */

#include "flight.h"

bool
cuhist_flight_open (Flight *flight, const Work *work, CuhistError *error)
{
  const WorkOutline *outline = &work->outline;
  for (; flight->n_results < outline->n_inputs; flight->n_results++) {
    flight->results[flight->n_results] =
        cuhist_result_new (outline->plan, work->inputs[flight->n_results].n_regions, outline->wide,
            flight->expected_words / outline->n_inputs, error);
    if (!flight->results[flight->n_results])
      return false;
  }
  return true;
}

void
cuhist_flight_drop (Flight *flight)
{
  while (flight->n_received < flight->n_results)
    cuhist_result_free (flight->results[flight->n_received++]);
}

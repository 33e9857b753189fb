/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A quick way through the reduction, from a worker's counters to a narrow record. It gives the same
 * words as reduce/host.h, in a time that follows the occupied codes and not the table's size. */

#pragma once

#include "counters.h"
#include "plan/plan.h"

/* How many words of scratch a table of @size needs. */
size_t cuhist_narrow_scratch (uint32_t size);

/* Writes the record of folded @counters, and returns its length. It leaves them empty. */
uint32_t cuhist_reduce_narrow (const CuhistPlan *plan, uint32_t channel, uint32_t answers,
    Counters *counters, uint32_t *scratch, uint32_t *words);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The host's way through the reduction, for the CPU back end and for sums. */

#pragma once

#include "result.h"

/* Reduces a channel's table of @tallies into a record of @result. NULL stands for all zeros. The
 * table is left holding rubbish. */
bool cuhist_reduce (CuhistResult *result, uint32_t region, uint32_t channel, uint32_t answers,
    uint64_t *tallies, CuhistError *error);
/* The same into @words, which has room for most_record_words (). Returns how many it wrote. */
uint32_t cuhist_reduce_to_words (const CuhistPlan *plan, uint32_t channel, uint32_t answers,
    uint64_t *tallies, bool wide, void *words);

/* Sets the totals that the channel's probes read. Only tallies first <= i < end are occupied. */
void cuhist_total (const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies,
    uint32_t first, uint32_t end, Total totals[MAX_TOTALS]);
/* Sets @cumulative's range to that of the occupied tallies, and its samples. */
void cuhist_find_occupied (const uint64_t *tallies, uint32_t n_tallies, Cumulative *cumulative);

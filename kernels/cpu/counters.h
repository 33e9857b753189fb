/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A worker's 32-bit counters for one channel. They have several *lanes*, copies of the table, so
 * that a run of equal samples does not wait on one counter. They know which codes they hold, so a
 * small region costs little to fold, reduce and clear. */

#pragma once

#include "base/common.h"

#define BYTE_CODES 256
#define BYTE_LANES 16
#define WORD_LANES 4
/* Keeps equal codes of different lanes apart in the cache's sets, and lets vectors overrun. */
#define LANE_PADDING 16
#define BYTE_LANE_SIZE (BYTE_CODES + LANE_PADDING)

/* Codes first <= i < end. */
typedef struct {
  uint32_t first, end;
} CodeRange;

#define NO_CODES ((CodeRange){ UINT32_MAX, 0 })

typedef struct {
  uint32_t *lanes;
  uint32_t size;      /* of the table */
  uint32_t lane_step; /* from one lane to the next; 0 makes them all the first */
  CodeRange occupied; /* outside it, every lane is zero */
  CodeRange spread;   /* outside it, all but the first are */
} Counters;

static inline void
widen (CodeRange *range, CodeRange other)
{
  range->first = MIN (range->first, other.first);
  range->end = MAX (range->end, other.end);
}

/* Notes that any lane may now hold @codes. */
static inline void
note_spread (Counters *counters, CodeRange codes)
{
  widen (&counters->occupied, codes);
  widen (&counters->spread, codes);
}

/* How many counters the lanes of a table of @size take. */
size_t cuhist_counters_room (uint32_t size);
/* Readies empty counters for a region of about so many @samples. */
void cuhist_counters_start (Counters *counters, uint64_t samples);
/* Moves everything into the first lane, and narrows the occupied range to fit. */
void cuhist_counters_fold (Counters *counters);

/* These take folded counters. */
void cuhist_counters_add (Counters *to, const Counters *from);
void cuhist_counters_add_to_tallies (const Counters *counters, uint64_t *tallies);
void cuhist_counters_clear (Counters *counters);

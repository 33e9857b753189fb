/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ways to count spans. */

#pragma once

#include "counters.h"
#include "request/work.h"
#include "unpack.h"

#define MAX_ABREAST 16

/* What one span of a walk adds to. */
typedef struct {
  const Span *span;
  Counters *counters; /* for each of the plan's channels */
  uint32_t channels;  /* a bit for each to count, if the pass has it */
} Destination;

/* Rows of one pass's spans, which lie abreast from left to right. */
typedef struct {
  const Sampler *sampler;
  const CuhistPlane *planes; /* of the frame */
  const Pass *pass;
  const Table *riders;
  uint32_t y, rows; /* in place of the spans' own */
  uint32_t step_x, step_y;
  const Destination *destinations;
  uint32_t n_destinations;
  bool keeps; /* a packed pass also stores each slot that it reads in the history */
  /* Only the general way takes one: it leaves out the samples that stand outside. */
  const CuhistShape *shape;
} Walk;

/* NULL unless @destination takes @table. */
static inline Counters *
counters_of (const Destination *destination, const Table *table)
{
  return table->size && destination->channels >> table->channel & 1
      ? &destination->counters[table->channel]
      : NULL;
}

static inline Counters *
rider_counters (const Destination *destination, const Table *rider)
{
  return rides_in (rider, destination->span) ? counters_of (destination, rider) : NULL;
}

/* The samples of one patch: its first is in column @x, and in the walk's row number @top. */
typedef struct {
  uint32_t x, columns;
  uint32_t top, rows;
} PatchArea;

/* That of the patch whose first sample is number (@left, @top) of @span's in this walk. */
static inline PatchArea
patch_area (const Walk *walk, const Span *span, uint32_t left, uint32_t top)
{
  return (PatchArea){ span->x + left * walk->step_x, MIN (UNPACKED_COLUMNS, span->columns - left),
    top, MIN (TILE_ROWS, walk->rows - top) };
}

void cuhist_count_packed (const Walk *walk);
/* The slots of @table in all the walk's rows, from number @first in each. */
Slots cuhist_find_slots (const Walk *walk, const Table *table, uint32_t first, uint32_t columns);
/* For the first strip of slots from @first to @last, which has so many @tiles: it fetches the
 * second. */
Lookahead cuhist_look_ahead (const Slots *first, const Slots *last, size_t tiles);

void cuhist_count_general (const Walk *walk);
/* The general way's shortcuts for one destination. False if they do not serve this walk. */
bool cuhist_count_in_rows (const Walk *walk, const Destination *destination);
bool cuhist_count_through_matrix (const Walk *walk, const Destination *destination);
/* Unpacks the colours of a patch as the second does, or is false likewise. */
bool cuhist_convert_patch (const Walk *walk, PatchArea area, Unpacked rooms[MAX_TABLES]);

/* For detail and gamut. */
void cuhist_count_with_neighbors (const Walk *walk);

void cuhist_count_unclipped (const Walk *walk);
/* Completes the counters of an unclipped span that has riders, after the last of its walks. */
void cuhist_add_riders (const PassList *list, const Destination *destination);

/* A bit for each of @n samples of @grid, @step apart from (@x, @y), up to STENCIL_BITS of them,
 * that is in @shape. They must be in its bounds. NULL has them all. */
uint32_t cuhist_samples_in_shape (const CuhistShape *shape, const CuhistComponent *grid, uint32_t x,
    uint32_t y, uint32_t n, uint32_t step);
/* For one span, whose region has a shape. */
void cuhist_count_shaped (const Work *work, const Walk *walk);

/* For spans whose regions have none. */
static inline void
cuhist_count_walk (const Walk *walk)
{
  if (walk->pass->kind == PASS_PACKED)
    cuhist_count_packed (walk);
  else if (walk->pass->kind == PASS_UNCLIPPED)
    cuhist_count_unclipped (walk);
  else if (walk->pass->kind == PASS_DETAIL || walk->pass->kind == PASS_GAMUT)
    cuhist_count_with_neighbors (walk);
  else
    cuhist_count_general (walk);
}

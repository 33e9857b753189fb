/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general path on the CPU, with a shortcut for saturation and hue. */

#include <pthread.h>

#include "base/common.h"
#include "count.h"

/* A copy of all that the loops read, which the compiler can tell from the counters. */
typedef struct {
  Sampler sampler;
  Pass pass; /* it wants only the tables to count */
  Span span;
  uint32_t step_x, step_y;
  uint32_t *lanes[MAX_TABLES]; /* NULL: the table is not counted */
  size_t lane_step;            /* only a pass with one table uses more than the first lane */
  const CuhistShape *shape;
  uint32_t *rider_lanes[MAX_TABLES];
} Loop;

/* As unclipped.c counts it. */
PORTABLE void
count_color (const Loop *restrict loop, uint32_t color, uint32_t tally)
{
  const uint32_t codes = loop->sampler.clipping.codes, code = tally & (codes - 1);
  uint32_t *own = loop->lanes[color],
           *whole = loop->rider_lanes[color] ? loop->rider_lanes[color] : own;
  if (whole)
    whole[code]++;
  if (own)
    own[code] -= tally >= codes;
}

PORTABLE void
count_sample (const Loop *restrict loop, PassKind kind, Access access, uint32_t column, uint32_t y)
{
  const uint32_t tables = tables_of_kind (kind);
  uint32_t tallies[MAX_TABLES] = { 0 };
  find_tallies (
      &loop->sampler, &loop->pass, kind, access, loop->span.x + column * loop->step_x, y, tallies);
#pragma GCC unroll 4
  for (uint32_t i = 0; i < tables; i++) {
    if (tables == 1)
      loop->lanes[0][column % WORD_LANES * loop->lane_step + tallies[0]]++;
    else if (kind == PASS_UNCLIPPED)
      count_color (loop, i, tallies[i]);
    else if (loop->lanes[i])
      loop->lanes[i][tallies[i]]++;
  }
}

PORTABLE void
count_samples (const Loop *restrict loop, PassKind kind, Access access)
{
  const Span *span = &loop->span;
  const CuhistComponent *grid = &loop->sampler.current[loop->pass.component].layout;
  for (uint32_t row = 0; row < span->rows; row++) {
    const uint32_t y = span->y + row * loop->step_y;
    for (uint32_t first = 0; first < span->columns; first += STENCIL_BITS) {
      uint32_t bits = cuhist_samples_in_shape (loop->shape, grid, span->x + first * loop->step_x, y,
          span->columns - first, loop->step_x);
      for (; bits; bits &= bits - 1)
        count_sample (loop, kind, access, first + (uint32_t) __builtin_ctz (bits), y);
    }
  }
}

static const uint8_t *
first_byte (const Loop *loop, const Reader *reader, uint32_t row)
{
  return reader->first_row + (loop->span.y + (uint64_t) row * loop->step_y) * reader->row_bytes +
      (size_t) loop->span.x * reader->layout.group_bytes + reader->layout.offset[0];
}

static struct {
  uint16_t saturation, hue;
} byte_chroma[256 * 256];

static void
fill_byte_chroma (void)
{
  for (int32_t i = 0; i < 256 * 256; i++) {
    byte_chroma[i].saturation = (uint16_t) saturation_of (i % 256 - 128, i / 256 - 128);
    byte_chroma[i].hue = (uint16_t) hue_of (i % 256 - 128, i / 256 - 128);
  }
}

static void
count_byte_chroma (const Loop *restrict loop)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, fill_byte_chroma);
  const Reader *readers = loop->sampler.current;
  const size_t u_step = (size_t) loop->step_x * readers[1].layout.group_bytes,
               v_step = (size_t) loop->step_x * readers[2].layout.group_bytes;
  uint32_t *saturation = loop->lanes[TABLE_SATURATION], *hue = loop->lanes[TABLE_HUE],
           *joint = loop->lanes[TABLE_UV];
  for (uint32_t row = 0; row < loop->span.rows; row++) {
    const uint8_t *u = first_byte (loop, &readers[1], row),
                  *v = first_byte (loop, &readers[2], row);
    for (size_t column = 0; column < loop->span.columns; column++) {
      const size_t pair = (size_t) v[column * v_step] << 8 | u[column * u_step];
      if (saturation)
        saturation[byte_chroma[pair].saturation]++;
      if (hue)
        hue[byte_chroma[pair].hue]++;
      if (joint)
        joint[pair]++;
    }
  }
}

/* Not inlined, so that the compiler may rely on the counters being apart from the loop. */
static __attribute__ ((noinline)) void
run_loop (const Loop *restrict loop)
{
  const Sampler *sampler = &loop->sampler;
  const bool yuv_bytes = sampler->access == ACCESS_BYTES && !sampler->matrix.from_rgb;
#define WALK(kind)                            \
  if (sampler->access == ACCESS_BYTES)        \
    count_samples (loop, kind, ACCESS_BYTES); \
  else                                        \
    count_samples (loop, kind, ACCESS_WORDS)
  if (yuv_bytes && loop->pass.kind == PASS_CHROMA && !loop->shape)
    count_byte_chroma (loop);
  else if (sampler->access == ACCESS_ANY || is_joint (loop->pass.kind))
    count_samples (loop, loop->pass.kind, ACCESS_ANY);
  else
    WALK_WITH_CONSTANT_KIND (loop->pass.kind);
#undef WALK
}

static void
count_destination (const Walk *walk, const Destination *destination)
{
  Loop loop = { *walk->sampler, *walk->pass, *destination->span, walk->step_x, walk->step_y };
  const bool spreads = tables_of_kind (loop.pass.kind) == 1;
  loop.span.y = walk->y;
  loop.span.rows = walk->rows;
  loop.pass.wanted = 0;
  loop.shape = walk->shape;
  for (uint32_t i = 0; i < MAX_TABLES; i++) {
    const Table *table = &loop.pass.tables[i];
    Counters *counters = counters_of (destination, table),
             *rider = rider_counters (destination, &walk->riders[i]);
    if (rider) {
      loop.rider_lanes[i] = rider->lanes;
      widen (&rider->occupied, (CodeRange){ 0, rider->size });
    }
    if (!counters)
      continue;
    loop.pass.wanted |= 1u << i;
    loop.lanes[i] = counters->lanes;
    loop.lane_step = counters->lane_step;
    widen (&counters->occupied, (CodeRange){ 0, table->size });
    if (spreads)
      note_spread (counters, counters->occupied);
  }
  run_loop (&loop);
}

void
cuhist_count_general (const Walk *walk)
{
  for (uint32_t i = 0; i < walk->n_destinations; i++) {
    const Destination *destination = &walk->destinations[i];
    if ((walk->pass->channels | destination->span->riders) & destination->channels &&
        !cuhist_count_in_rows (walk, destination) &&
        !cuhist_count_through_matrix (walk, destination))
      count_destination (walk, destination);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fast path on the CPU, and the shape of the lanes. */

#include "count.h"

#include "base/common.h"
#include "tiles.h"

/* Keeps equal codes of different lanes apart in the cache's sets. */
#define LANE_PADDING 16
#define BYTE_LANE_SIZE (256 + LANE_PADDING)
/* Larger tables get fewer lanes, to stay in the cache. */
#define MANY_LANES_LIMIT 1024
/* Each rough tile in a row doubles the stretch that is not even tried, up to this many tiles. */
#define MOST_UNTRIED_TILES 256

_Static_assert(LANE_PADDING >= TILE_OVERRUN, "tiles write past the last code");

/* A multiple of the period, so that each lane serves one place in it. */
static inline uint32_t
packed_lanes (Packing packing, uint32_t period, uint32_t codes)
{
  if (packing == PACKING_8)
    return period == 3 ? 24 : 16;
  if (packing == PACKING_3X10)
    return 12;
  return codes <= MANY_LANES_LIMIT ? 2 * period : period;
}

void
cuhist_lanes_shape (Lanes *lanes, const Pass *pass)
{
  lanes->lane_size = pass->widest + LANE_PADDING;
  if (pass->kind == PASS_PACKED) {
    lanes->n_lanes = packed_lanes (pass->packing, pass->period, pass->widest);
    for (uint32_t i = 0; i < lanes->n_lanes; i++)
      lanes->table_of[i] = pass->table_at[i % pass->period];
  } else {
    const uint32_t tables = tables_of_kind (pass->kind);
    lanes->n_lanes = tables * (tables == 1 ? SINGLE_TABLE_LANES : 1);
    for (uint32_t i = 0; i < lanes->n_lanes; i++)
      lanes->table_of[i] = pass->tables[i % tables].size ? (uint8_t) (i % tables) : NO_TABLE;
  }
}

typedef struct {
  uint32_t *counters;
  size_t lane_size;
  uint32_t shift, mask;
  bool big_endian;
} SlotCounter;

PORTABLE uint64_t
load_little_endian (const uint8_t *at, size_t bytes)
{
  uint64_t word = 0;
  memcpy (&word, at, bytes);
  return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64 (word) : word;
}

PORTABLE uint32_t
read_slot (const SlotCounter *f, Packing packing, const uint8_t *row, size_t slot)
{
  if (packing == PACKING_8)
    return row[slot];
  if (packing == PACKING_3X10)
    return load_little_endian (row + slot / 3 * 4, 4) >> slot % 3 * 10 & 1023;
  uint16_t word = (uint16_t) load_little_endian (row + 2 * slot, 2);
  return (f->big_endian ? __builtin_bswap16 (word) : word) >> f->shift & f->mask;
}

/* Of whole words. */
PORTABLE size_t
bytes_of_slots (Packing packing, size_t n_slots)
{
  return packing == PACKING_8 ? n_slots : packing == PACKING_16 ? 2 * n_slots : n_slots / 3 * 4;
}

/* Counts one slot into each lane, from the start of a period and of a word. */
PORTABLE void
count_round (const SlotCounter *f, Packing packing, uint32_t n_lanes, const uint8_t *at)
{
  if (packing != PACKING_8) {
#pragma GCC unroll 12
    for (size_t lane = 0; lane < n_lanes; lane++)
      f->counters[lane * f->lane_size + read_slot (f, packing, at, lane)]++;
    return;
  }
#pragma GCC unroll 6
  for (size_t lane = 0; lane < n_lanes; lane += 4) {
    uint32_t bytes = (uint32_t) load_little_endian (at + lane, 4);
    uint32_t *counters = f->counters + lane * BYTE_LANE_SIZE;
    counters[bytes & 255]++;
    (counters + BYTE_LANE_SIZE)[bytes >> 8 & 255]++;
    (counters + (size_t) 2 * BYTE_LANE_SIZE)[bytes >> 16 & 255]++;
    (counters + (size_t) 3 * BYTE_LANE_SIZE)[bytes >> 24]++;
  }
}

PORTABLE void
count_rounds (
    const SlotCounter *f, Packing packing, uint32_t n_lanes, const uint8_t *at, size_t n_bytes)
{
  for (const uint8_t *stop = at + n_bytes; at < stop; at += bytes_of_slots (packing, n_lanes))
    count_round (f, packing, n_lanes, at);
}

/* Counts @n_bytes of each of @rows rows: in tiles where they are smooth, and else in rounds. */
PORTABLE void
count_strips (const SlotCounter *f, uint32_t n_lanes, const Pass *pass, const uint8_t *start,
    size_t row_bytes, size_t n_bytes, uint32_t rows)
{
  Tiling tiling = { row_bytes };
  for (uint32_t i = 0; i < pass->n_tables; i++)
    tiling.spacing = MAX (tiling.spacing, pass->tables[i].slot_spacing);
  for (uint32_t place = 0; place < tiling.spacing; place++) {
    if (pass->table_at[place] != NO_TABLE)
      tiling.counters[place] = f->counters + place * f->lane_size;
  }

  size_t untried = 1;
  for (size_t top = 0; top < rows; top += TILE_ROWS) {
    for (size_t done = 0; done < n_bytes;) {
      const uint8_t *at = start + top * row_bytes + done;
      const size_t smooth = cuhist_count_smooth_tiles (&tiling, at, n_bytes - done);
      untried = smooth ? 1 : MIN (2 * untried, MOST_UNTRIED_TILES);
      const size_t rough = MIN (untried * tiling.spacing * TILE_COLUMNS, n_bytes - done - smooth);
      for (size_t row = 0; row < TILE_ROWS; row++)
        count_rounds (f, PACKING_8, n_lanes, at + row * row_bytes + smooth, rough);
      done += smooth + rough;
    }
  }
}

PORTABLE void
count_ragged (const SlotCounter *f, Packing packing, uint32_t period, uint32_t n_lanes,
    const Span *span, const uint8_t *row, int32_t begin, int32_t end)
{
  for (int32_t slot = begin; slot < end; slot++) {
    uint32_t place = (uint32_t) slot % period;
    if (slot >= span->begin[place] && slot < span->end[place])
      f->counters[(uint32_t) slot % n_lanes * f->lane_size +
          read_slot (f, packing, row, (size_t) slot)]++;
  }
}

PORTABLE void
count_slots (const Reader *reader, const Pass *pass, const Span *span, uint32_t step_y,
    const Lanes *lanes, Packing packing, uint32_t period, uint32_t n_lanes)
{
  const CuhistComponent *c = &reader->layout;
  const SlotCounter f = { lanes->counters, lanes->lane_size, c->shift[0], (1u << c->depth) - 1,
    c->big_endian };

  /* Between the ragged ends every slot is inside the span, and is counted without a test. */
  int32_t begin = INT32_MAX, end = 0, inner_begin = 0, inner_end = INT32_MAX;
  for (uint32_t place = 0; place < period; place++) {
    if (pass->table_at[place] == NO_TABLE)
      continue;
    if (span->end[place] > 0)
      begin = MIN (begin, span->begin[place]);
    end = MAX (end, span->end[place]);
    inner_begin = MAX (inner_begin, span->begin[place] - (int32_t) place);
    inner_end = MIN (inner_end, span->end[place] + (int32_t) (period - 1 - place));
  }
  const uint32_t alignment = packing == PACKING_3X10 ? n_lanes : period;
  inner_begin = MIN ((int32_t) round_up ((uint64_t) MAX (inner_begin, begin), alignment), end);
  uint32_t rounds = (uint32_t) MAX (MIN (inner_end, end) - inner_begin, 0) / n_lanes;
  inner_end = inner_begin + (int32_t) (rounds * n_lanes);

  const uint8_t *first_row = reader->first_row + span->y * reader->row_bytes;
  const size_t row_bytes = step_y * reader->row_bytes,
               skipped = bytes_of_slots (packing, (size_t) inner_begin),
               inner_bytes = bytes_of_slots (packing, (size_t) rounds * n_lanes);
  uint32_t tiled_rows = 0;
  if (packing == PACKING_8 && cuhist_tiles_available ()) {
    tiled_rows = span->rows / TILE_ROWS * TILE_ROWS;
    count_strips (&f, n_lanes, pass, first_row + skipped, row_bytes, inner_bytes, tiled_rows);
  }
  for (uint32_t i = 0; i < span->rows; i++) {
    const uint8_t *row = first_row + i * row_bytes;
    count_ragged (&f, packing, period, n_lanes, span, row, begin, inner_begin);
    if (i >= tiled_rows)
      count_rounds (&f, packing, n_lanes, row + skipped, inner_bytes);
    count_ragged (&f, packing, period, n_lanes, span, row, inner_end, end);
  }
}

PORTABLE void
count_period (const Reader *reader, const Pass *pass, const Span *span, uint32_t step_y,
    const Lanes *lanes, uint32_t period)
{
  if (pass->packing == PACKING_8)
    count_slots (
        reader, pass, span, step_y, lanes, PACKING_8, period, packed_lanes (PACKING_8, period, 0));
  else if (pass->packing == PACKING_3X10)
    count_slots (reader, pass, span, step_y, lanes, PACKING_3X10, period,
        packed_lanes (PACKING_3X10, period, 0));
  else if (lanes->n_lanes == period)
    count_slots (reader, pass, span, step_y, lanes, PACKING_16, period, period);
  else
    count_slots (reader, pass, span, step_y, lanes, PACKING_16, period, 2 * period);
}

static void
count_differences (
    const Sampler *sampler, const Pass *pass, const Span *span, uint32_t step_y, const Lanes *lanes)
{
  for (uint32_t place = 0; place < pass->period; place++) {
    if (pass->table_at[place] == NO_TABLE)
      continue;
    const Table *table = &pass->tables[pass->table_at[place]];
    for (uint32_t row = 0; row < span->rows; row++) {
      for (int32_t slot = span->begin[place]; slot < span->end[place]; slot++) {
        uint32_t codes[MAX_TABLES];
        if ((uint32_t) slot % pass->period != place)
          continue;
        difference_codes ((Position){ sampler, ACCESS_ANY, table->component, 1,
                              (uint32_t) slot / table->slot_spacing, span->y + row * step_y },
            codes);
        lanes->counters[place * lanes->lane_size + codes[0]]++;
      }
    }
  }
}

void
cuhist_count_packed (
    const Sampler *sampler, const Pass *pass, const Span *span, uint32_t step_y, const Lanes *lanes)
{
  const Reader *reader = &sampler->current[pass->component];
  if (pass->reads_history)
    count_differences (sampler, pass, span, step_y, lanes);
  else if (pass->period == 3)
    count_period (reader, pass, span, step_y, lanes, 3);
  else
    count_period (reader, pass, span, step_y, lanes, 4);
}

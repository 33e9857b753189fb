/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks a packed pass a *strip* of TILE_ROWS rows at a time, from left to right through all its
 * spans, and makes patches of each table's slots. */

#include "count.h"
#include "simd.h"
#include "unpack.h"

/* One table in one span. */
typedef struct {
  Slots slots;
  Counters *counters;
  bool in_place; /* the frame has its slots as a patch already */
} Part;

Slots
cuhist_find_slots (const Walk *walk, const Table *table, uint32_t first, uint32_t columns)
{
  const Reader *now = &walk->sampler->current[table->component],
               *before = &walk->sampler->previous[table->component];
  const CuhistPlane *plane = &walk->planes[now->layout.plane];
  const size_t top = walk->y * now->row_bytes;
  Slots slots = {
    .packing = walk->pass->packing,
    .spacing = table->slot_spacing,
    .shift = now->layout.shift[0],
    .mask = table->size - 1,
    .big_endian = now->layout.big_endian,
    .saturates = now->layout.saturates,
    .now = now->first_row + top,
    .before = walk->pass->reads_history ? before->first_row + top : NULL,
    .keeps = walk->keeps,
    .row_bytes = walk->step_y * now->row_bytes,
    .first = first,
    .columns = columns,
    .rows = walk->rows,
  };
  slots.readable = plane->size - (size_t) (slots.now - (const uint8_t *) plane->data);
  /* Another worker may be writing later rows into the history. */
  if (slots.before && plane->stride)
    slots.readable = MIN (slots.readable, (walk->rows - 1) * slots.row_bytes + plane->stride);
  return slots;
}

static bool
lie_side_by_side (const Slots *slots)
{
  const bool native = !slots->big_endian && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  return slots->spacing == 1 && !slots->before &&
      (slots->packing == PACKING_8 ||
          (slots->packing == PACKING_16 && native && !slots->shift && !slots->saturates));
}

/* Returns how many there are. None is empty. */
static uint32_t
find_parts (const Walk *walk, Part *parts)
{
  const Pass *pass = walk->pass;
  uint32_t n = 0;
  for (const Destination *destination = walk->destinations;
       destination < walk->destinations + walk->n_destinations; destination++) {
    for (const Table *table = pass->tables; table < pass->tables + pass->n_tables; table++) {
      if (!(destination->channels >> table->channel & 1) ||
          destination->span->end[table->first_slot] == 0)
        continue;
      const uint32_t first = (uint32_t) destination->span->begin[table->first_slot],
                     end = (uint32_t) destination->span->end[table->first_slot];
      parts[n].slots = cuhist_find_slots (
          walk, table, first, (end - first + table->slot_spacing - 1) / table->slot_spacing);
      parts[n].counters = &destination->counters[table->channel];
      parts[n].in_place = lie_side_by_side (&parts[n].slots);
      n++;
    }
  }
  return n;
}

Lookahead
cuhist_look_ahead (const Slots *first, const Slots *last, size_t tiles)
{
  const size_t row_bytes = first->row_bytes, left = slot_offset (first->packing, first->first),
               right = slot_offset (
                   last->packing, last->first + (size_t) last->columns * last->spacing),
               width = MAX (left, right) - left;
  const uintptr_t below = (uintptr_t) first->now + TILE_ROWS * row_bytes,
                  to_previous =
                      first->before ? (uintptr_t) first->before - (uintptr_t) first->now : 0;
  if (4 * width <= 3 * row_bytes)
    return (Lookahead){ below + left, TILE_ROWS, row_bytes, width / tiles, to_previous };
  /* Where little lies between the rows, memory is quickest in order of address. */
  const size_t step = divide_up (row_bytes * TILE_ROWS, tiles);
  return (Lookahead){ below, step / CACHE_LINE_BYTES, CACHE_LINE_BYTES, step, to_previous };
}

/* The differences of adjacent bytes need no unpacking. Returns how many columns it has counted. */
static uint32_t
count_direct_differences (const Slots *strip, Lookahead *lookahead, Counters *counters)
{
  if (!strip->before || strip->packing != PACKING_8 || strip->spacing > 1)
    return 0;
  const Patch now = { strip->now + strip->first, strip->row_bytes, strip->columns, strip->rows };
  return cuhist_count_byte_differences (
      &now, (uint8_t *) strip->before + strip->first, strip->keeps, lookahead, counters);
}

static void
unpack_strip (const Part *part, uint32_t top, uint32_t rows, Lookahead *lookahead)
{
  const size_t offset = top * part->slots.row_bytes;
  Slots slots = part->slots;
  slots.now += offset;
  slots.before = slots.before ? slots.before + offset : NULL;
  slots.readable -= offset;
  slots.rows = rows;
  for (uint32_t x = count_direct_differences (&slots, lookahead, part->counters);
       x < part->slots.columns; x += UNPACKED_COLUMNS) {
    Unpacked room;
    slots.first = part->slots.first + (size_t) x * slots.spacing;
    slots.columns = MIN (UNPACKED_COLUMNS, part->slots.columns - x);
    const Patch patch = cuhist_unpack (&slots, &room);
    cuhist_count_patch (&patch, lookahead, part->counters);
  }
}

static void
count_strip (const Part *part, uint32_t top, Lookahead *lookahead)
{
  const Slots *slots = &part->slots;
  const uint32_t rows = MIN (TILE_ROWS, slots->rows - top);
  if (!part->in_place) {
    unpack_strip (part, top, rows, lookahead);
    return;
  }
  const Patch patch = { slots->now + top * slots->row_bytes +
        slot_offset (slots->packing, slots->first),
    slots->row_bytes, slots->columns, rows, slots->packing == PACKING_16 };
  cuhist_count_patch (&patch, lookahead, part->counters);
}

void
cuhist_count_packed (const Walk *walk)
{
  Part parts[MAX_ABREAST * MAX_TABLES];
  const uint32_t n = find_parts (walk, parts);
  if (n == 0)
    return;
  size_t tiles = 0;
  for (uint32_t i = 0; i < n; i++)
    tiles += divide_up (parts[i].slots.columns, TILE_COLUMNS);
  const Lookahead first = cuhist_look_ahead (&parts[0].slots, &parts[n - 1].slots, tiles);
  for (uint32_t top = 0; top < walk->rows; top += TILE_ROWS) {
    Lookahead lookahead = first;
    lookahead.next += top * parts[0].slots.row_bytes;
    for (uint32_t i = 0; i < n; i++)
      count_strip (&parts[i], top, &lookahead);
  }
}

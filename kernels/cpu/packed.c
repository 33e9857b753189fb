/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks a packed pass's span a strip of TILE_ROWS rows at a time, and makes blocks of each table's
 * slots. */

#include "count.h"
#include "unpack.h"

/* Rows of up to so many bytes are likely a zone's, and the next zone is to their right. */
#define NARROW_ROW_BYTES 512

/* All of @table's slots in the span. */
static Slots
find_slots (const Walk *walk, const Table *table)
{
  const Span *span = &walk->span;
  const Reader *now = &walk->sampler->current[table->component],
               *before = &walk->sampler->previous[table->component];
  const CuhistPlane *plane = &walk->planes[now->layout.plane];
  const size_t top = span->y * now->row_bytes;
  const uint32_t first = (uint32_t) span->begin[table->first_slot],
                 end = (uint32_t) span->end[table->first_slot];
  Slots slots = {
    .packing = walk->pass->packing,
    .spacing = table->slot_spacing,
    .shift = now->layout.shift[0],
    .mask = table->size - 1,
    .big_endian = now->layout.big_endian,
    .now = now->first_row + top,
    .before = walk->pass->reads_history ? before->first_row + top : NULL,
    .row_bytes = walk->step_y * now->row_bytes,
    .first = first,
    .columns = (end - first + table->slot_spacing - 1) / table->slot_spacing,
    .rows = span->rows,
  };
  slots.readable = plane->size - (size_t) (slots.now - (const uint8_t *) plane->data);
  /* Another worker may be writing later rows into the history. */
  if (slots.before && now->row_bytes)
    slots.readable = MIN (slots.readable, (span->rows - 1) * slots.row_bytes + plane->stride);
  return slots;
}

/* Whether the frame has them as a block already. */
static bool
lie_side_by_side (const Slots *slots)
{
  const bool native = !slots->big_endian && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  return slots->spacing == 1 && !slots->before &&
      (slots->packing == PACKING_8 || (slots->packing == PACKING_16 && native && !slots->shift));
}

/* For @part of a strip whose rows take @strip_bytes each. */
static Lookahead
look_ahead (const Slots *part, size_t strip_bytes)
{
  const size_t distance = slot_offset (part->packing, part->first) +
      (strip_bytes <= NARROW_ROW_BYTES ? strip_bytes + 63 : TILE_ROWS * part->row_bytes);
  return (Lookahead){
    { (uintptr_t) part->now + distance, part->before ? (uintptr_t) part->before + distance : 0 },
    part->row_bytes,
    slot_offset (
        part->packing, (size_t) TILE_COLUMNS * part->spacing + 2 * (part->packing == PACKING_3X10)),
  };
}

/* Of the tables that share a strip, only the one that @fetches looks ahead. */
static void
count_strip (const Slots *slots, uint32_t top, bool fetches, Counters *counters)
{
  const size_t offset = top * slots->row_bytes,
               strip_bytes = slot_offset (slots->packing, (size_t) slots->columns * slots->spacing);
  const bool in_place = lie_side_by_side (slots);
  Slots part = *slots;
  part.now += offset;
  part.before = part.before ? part.before + offset : NULL;
  part.readable -= offset;
  part.rows = MIN (TILE_ROWS, slots->rows - top);
  for (uint32_t x = 0; x < slots->columns; x += part.columns) {
    Unpacked room;
    part.first = slots->first + (size_t) x * slots->spacing;
    part.columns = in_place ? slots->columns : MIN (UNPACKED_COLUMNS, slots->columns - x);
    const Block block = in_place ? (Block){ part.now + slot_offset (part.packing, part.first),
      part.row_bytes, part.columns, part.rows, part.packing != PACKING_8 }
                                 : cuhist_unpack (&part, &room);
    const Lookahead lookahead = fetches ? look_ahead (&part, strip_bytes) : (Lookahead){ { 0 } };
    cuhist_count_block (&block, &lookahead, counters);
  }
}

void
cuhist_count_packed (const Walk *walk, Counters *counters)
{
  Slots slots[MAX_TABLES];
  Counters *targets[MAX_TABLES];
  uint32_t n = 0;
  for (const Table *t = walk->pass->tables; t < walk->pass->tables + walk->pass->n_tables; t++) {
    if (walk->channels >> t->channel & 1) {
      slots[n] = find_slots (walk, t);
      targets[n++] = &counters[t->channel];
    }
  }
  for (uint32_t top = 0; top < walk->span.rows; top += TILE_ROWS) {
    for (uint32_t i = 0; i < n; i++)
      count_strip (&slots[i], top, i == 0, targets[i]);
  }
}

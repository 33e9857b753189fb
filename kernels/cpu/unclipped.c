/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks an unclipped pass. Most pixels are not clipped, so it counts a patch of each colour whole,
 * and then takes the clipped pixels back. Where the colour has a rider, the whole patch is counted
 * only for that, whose tallies are added to the unclipped ones in the end. */

#include "clipped.h"
#include "count.h"

/* One span's colours. */
typedef struct {
  uint32_t n;
  Counters *whole[MAX_TABLES];     /* what each patch is counted into; NULL: nothing */
  uint32_t *unclipped[MAX_TABLES]; /* the first lanes, which may wrap below zero; or NULL */
  Lookahead lookaheads[MAX_TABLES];
} Colors;

static Colors
find_colors (const Walk *walk, const Destination *destination)
{
  Colors colors = { colors_of (&walk->sampler->clipping) };
  for (uint32_t i = 0; i < colors.n; i++) {
    Counters *own = counters_of (destination, &walk->pass->tables[i]),
             *rider = rider_counters (destination, &walk->riders[i]);
    colors.whole[i] = rider ? rider : own;
    colors.unclipped[i] = own ? own->lanes : NULL;
  }
  return colors;
}

static Slots
slots_of_color (const Walk *walk, uint32_t color, PatchArea area)
{
  const Table *table = &walk->pass->tables[color];
  Slots slots = cuhist_find_slots (
      walk, table, table->first_slot + area.x * table->slot_spacing, area.columns);
  slots.now += area.top * slots.row_bytes;
  slots.readable -= area.top * slots.row_bytes;
  slots.rows = area.rows;
  return slots;
}

/* The first colour of each row in memory fetches that row for the next strip. */
static void
look_below (const Walk *walk, const Span *span, uint32_t top, Colors *colors)
{
  const Pass *pass = walk->pass;
  for (uint32_t place = 0; pass->period && place < colors->n; place += pass->period) {
    const uint32_t color = pass->table_at[place];
    const Slots strip = slots_of_color (walk, color, (PatchArea){ span->x, span->columns, top });
    colors->lookaheads[color] =
        cuhist_look_ahead (&strip, &strip, divide_up (span->columns, TILE_COLUMNS));
  }
}

PORTABLE void
derive_rows (const Walk *walk, PatchArea area, Access access, Unpacked *restrict rooms)
{
  /* Stores to the rooms may alias anything but a copy. */
  const Sampler sampler = *walk->sampler;
  const uint32_t step_x = walk->step_x;
  for (uint32_t row = 0; row < area.rows; row++) {
    const uint32_t y = walk->y + (area.top + row) * walk->step_y;
    for (uint32_t column = 0; column < area.columns; column++) {
      uint32_t codes[MAX_TABLES];
      colors_at ((Position){ &sampler, access, .x = area.x + column * step_x, .y = y }, codes);
      for (int i = 0; i < MAX_TABLES; i++)
        ((uint16_t *) rooms[i].rows[row])[column] = (uint16_t) codes[i];
    }
  }
}

/* Returns whether the codes are words. */
static bool
unpack_colors (const Walk *walk, PatchArea area, uint32_t n, Unpacked *rooms)
{
  if (walk->pass->period) {
    for (uint32_t i = 0; i < n; i++) {
      const Slots slots = slots_of_color (walk, i, area);
      cuhist_unpack (&slots, &rooms[i]);
    }
    return walk->pass->packing != PACKING_8;
  }
  if (cuhist_convert_patch (walk, area, rooms))
    return walk->sampler->access != ACCESS_BYTES;
  if (walk->sampler->access == ACCESS_BYTES)
    derive_rows (walk, area, ACCESS_BYTES, rooms);
  else if (walk->sampler->access == ACCESS_WORDS)
    derive_rows (walk, area, ACCESS_WORDS, rooms);
  else
    derive_rows (walk, area, ACCESS_ANY, rooms);
  return true;
}

static void
count_area (const Walk *walk, PatchArea area, Colors *colors)
{
  Unpacked rooms[MAX_TABLES];
  Patch patches[MAX_TABLES];
  const bool words = unpack_colors (walk, area, colors->n, rooms);
  for (uint32_t i = 0; i < colors->n; i++) {
    patches[i] = (Patch){ rooms[i].rows[0], UNPACKED_ROW_BYTES, area.columns, area.rows, words };
    if (colors->whole[i])
      cuhist_count_patch (&patches[i], &colors->lookaheads[i], colors->whole[i]);
  }
  cuhist_take_back_clipped (&walk->sampler->clipping, patches, colors->unclipped);
}

void
cuhist_count_unclipped (const Walk *walk)
{
  for (uint32_t i = 0; i < walk->n_destinations; i++) {
    const Span *span = walk->destinations[i].span;
    Colors colors = find_colors (walk, &walk->destinations[i]);
    for (uint32_t top = 0; top < walk->rows; top += TILE_ROWS) {
      look_below (walk, span, top, &colors);
      for (uint32_t left = 0; left < span->columns; left += UNPACKED_COLUMNS)
        count_area (walk, patch_area (walk, span, left, top), &colors);
    }
  }
}

void
cuhist_add_riders (const PassList *list, const Destination *destination)
{
  for (uint32_t i = 0; i < MAX_TABLES; i++) {
    Counters *own = counters_of (destination, &list->passes[list->carrier].tables[i]),
             *rider = rider_counters (destination, &list->riders[i]);
    if (!own || !rider)
      continue;
    cuhist_counters_fold (rider);
    cuhist_counters_add (own, rider);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks a region that has a shape. Each strip is cut into parts, of columns that are all
 * inside it, all outside, or mixed. Those inside are rectangles, and take the usual paths. */

#include "count.h"

typedef enum {
  OUTSIDE,
  INSIDE,
  MIXED,
} Coverage;

/* Closes up the even bits of @bits. */
static uint32_t
every_other (uint64_t bits)
{
  bits &= 0x5555555555555555;
  bits = (bits | bits >> 1) & 0x3333333333333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
  return (uint32_t) (bits | bits >> 16);
}

uint32_t
cuhist_samples_in_shape (const CuhistShape *shape, const CuhistComponent *grid, uint32_t x,
    uint32_t y, uint32_t n, uint32_t step)
{
  const uint32_t all = ~0u >> (STENCIL_BITS - MIN (n, STENCIL_BITS));
  if (!shape)
    return all;
  const StencilRows rows = shape->stencil.rows;
  const int32_t left = (int32_t) (x << grid->log2_x) + grid->x_phase,
                spacing = (int32_t) step << grid->log2_x;
  y = (y << grid->log2_y) + grid->y_phase;
  uint64_t bits = stencil_bits (shape->words, rows, left, y);
  if (spacing == 1)
    return all & (uint32_t) bits;
  if (spacing == 2 && n > STENCIL_BITS / 2)
    bits |= (uint64_t) stencil_bits (shape->words, rows, left + STENCIL_BITS, y) << STENCIL_BITS;
  if (spacing == 2)
    return all & every_other (bits);
  uint32_t inside = 0;
  for (int32_t i = 0; i < (int32_t) MIN (n, STENCIL_BITS); i++)
    inside |= (stencil_bits (shape->words, rows, left + i * spacing, y) & 1) << i;
  return inside;
}

/* Of the word of pixels that starts at column @x, in the rows that @strip's samples stand at. */
static Coverage
coverage_at (const Walk *strip, const CuhistShape *shape, Box box, uint32_t x)
{
  const CuhistComponent *c = &strip->sampler->current[strip->pass->component].layout;
  const uint32_t wanted =
      ~0u << (MAX (x, box.x0) - x) & ~0u >> (MAX (x + STENCIL_BITS, box.x1) - box.x1);
  const uint32_t *word = shape_word (shape, x, (strip->y << c->log2_y) + c->y_phase);
  const size_t step = (size_t) shape->stencil.rows.row_words * strip->step_y << c->log2_y;
  uint32_t all = wanted, any = 0;
  for (size_t row = 0; row < strip->rows; row++) {
    all &= word[row * step];
    any |= word[row * step];
  }
  return all == wanted ? INSIDE : any & wanted ? MIXED : OUTSIDE;
}

/* The general path has one table of stored samples to a pass. */
static void
count_mixed_slots (const Walk *walk)
{
  const Pass *packed = walk->pass;
  const Span *slots = walk->destinations->span;
  for (const Table *table = packed->tables; table < packed->tables + packed->n_tables; table++) {
    const uint32_t begin = (uint32_t) slots->begin[table->first_slot],
                   end = (uint32_t) slots->end[table->first_slot];
    const Pass pass = { .kind = packed->reads_history ? PASS_DIFFERENCE : PASS_CODES,
      .component = table->component,
      .channels = (uint16_t) (1u << table->channel),
      .tables = { *table } };
    const Span span = { .x = begin / table->slot_spacing,
      .columns = (uint32_t) divide_up (end - begin, table->slot_spacing) };
    Destination destination = *walk->destinations;
    Walk one = *walk;
    destination.span = &span;
    one.pass = &pass;
    one.destinations = &destination;
    cuhist_count_general (&one);
  }
}

static void
count_part (const Work *work, Walk strip, Coverage coverage, uint32_t x0, uint32_t x1)
{
  Destination destination = *strip.destinations;
  Span span = *destination.span;
  if (coverage == OUTSIDE || !cuhist_span_take_columns (work, &span, x0, x1))
    return;
  destination.span = &span;
  strip.destinations = &destination;
  strip.shape = coverage == MIXED ? work->regions[span.region].shape : NULL;
  if (!strip.shape)
    cuhist_count_walk (&strip);
  else if (strip.pass->kind == PASS_PACKED)
    count_mixed_slots (&strip);
  else
    cuhist_count_general (&strip);
}

static void
count_strip (const Work *work, const Walk *strip)
{
  const WorkRegion *region = &work->regions[strip->destinations->span->region];
  const Box box = shape_clip (region->shape, region->box);
  Coverage coverage = OUTSIDE;
  uint32_t start = box.x0;
  for (uint32_t x = box.x0 & -STENCIL_BITS; x < box.x1; x += STENCIL_BITS) {
    const Coverage next = coverage_at (strip, region->shape, box, x);
    if (next == coverage)
      continue;
    count_part (work, *strip, coverage, start, x);
    coverage = next;
    start = MAX (x, box.x0);
  }
  count_part (work, *strip, coverage, start, box.x1);
}

void
cuhist_count_shaped (const Work *work, const Walk *walk)
{
  for (uint32_t top = 0; top < walk->rows; top += TILE_ROWS) {
    Walk strip = *walk;
    strip.y += top * walk->step_y;
    strip.rows = MIN (TILE_ROWS, walk->rows - top);
    count_strip (work, &strip);
  }
}

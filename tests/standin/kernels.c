/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Does on the CPU what each kernel's argument asks for, block by block. */

#include <glib.h>

#include "cuda/launch.h"
#include "apply/paint.h"
#include "standin.h"

static void
clear (const Clearing *clearing)
{
  for (uint32_t i = 0; i < clearing->n_words; i++)
    clearing->words[i] = 0;
}

static void
deliver (const Delivery *delivery)
{
  for (uint32_t i = 0; i < delivery->n_words; i++) {
    delivery->mailbox[i] = (uint64_t) delivery->ticket << 32 | delivery->words[i];
    delivery->words[i] = 0;
  }
}

static void
tally (
    const Launch *launch, const Portion *portion, uint32_t window, const Table *table, uint32_t value)
{
  const Destination *destination = &launch->destination;
  if (table->size == 0 || value / portion->window_size != window)
    return;
  size_t index = table->tally_offset + value;
  if (destination->binned)
    index = table->one_bin_per_tally ? table->count_offset + value : destination->count_of_tally[index];
  index += (size_t) portion->span.region * destination->region_size;
  if (destination->wide)
    ((uint64_t *) destination->counters)[index]++;
  else
    ((uint32_t *) destination->counters)[index]++;
}

static void
count_row (const Launch *launch, const Portion *portion, uint32_t window, uint32_t y)
{
  const Span *span = &portion->span;
  const Pass *pass = &launch->passes[span->pass];
  for (uint32_t place = 0; pass->kind == PASS_PACKED && place < pass->period; place++) {
    for (int32_t slot = span->begin[place]; slot < span->end[place]; slot++) {
      const Table *table = &pass->tables[pass->table_at[place]];
      if ((uint32_t) slot % pass->period == place)
        tally (launch, portion, window, table,
            read_code (&launch->sampler.current[table->component], ACCESS_ANY,
                (uint32_t) slot / table->slot_spacing, y));
    }
  }
  for (uint32_t column = 0; pass->kind != PASS_PACKED && column < span->columns; column++) {
    uint32_t found[MAX_TABLES] = { 0 };
    find_tallies (&launch->sampler, pass, pass->kind, launch->sampler.access,
        span->x + column * launch->step_x, y, found);
    for (int i = 0; i < MAX_TABLES; i++)
      tally (launch, portion, window, &pass->tables[i], found[i]);
  }
}

static void
count_portion (const Launch *launch, uint32_t block)
{
  const Portion *portion = launch->queue ? &launch->queue[block] : launch->portions;
  for (int i = 1; !launch->queue && i < MAX_PORTIONS; i++)
    portion += block >= launch->first_blocks[i];
  const uint32_t chunk = (block - portion->first_block) / portion->windows,
                 first = chunk * portion->chunk_rows + MIN (chunk, portion->taller_chunks);
  for (uint32_t row = first; row < first + portion->chunk_rows + (chunk < portion->taller_chunks);
       row++)
    count_row (launch, portion, (block - portion->first_block) % portion->windows,
        portion->span.y + row * launch->step_y);
}

static void
count_stripe (const StripeLaunch *launch, uint32_t block, Packing packing, int skipped)
{
  const Stripe *stripe = launch->stripes;
  for (int i = 1; i < MAX_STRIPES; i++)
    stripe += block >= launch->first_blocks[i];
  block -= stripe->first_block;
  const uint32_t word_bytes = 1u << packing, word_slots = packing == PACKING_3X10 ? 3 : 1,
                 row_bytes = stripe->row_vectors * VECTOR_BYTES;
  const uint32_t table_bytes = 4u << stripe->depth << stripe->log2_copies;

  for (uint32_t row = 0; row < stripe->block_rows + (block < stripe->taller_blocks); row++) {
    const uint8_t *start =
        stripe->first_vector + (block * stripe->row_step + row * (row_bytes + stripe->row_gap));
    for (uint32_t slot = 0; slot < row_bytes / word_bytes * word_slots; slot++) {
      const uint64_t word = load_word (start + (size_t) (slot / word_slots) * word_bytes,
          word_bytes, stripe->byte_order == SWAPPED_HALVES);
      const uint32_t shift = packing == PACKING_16 ? stripe->shift : slot % word_slots * 10;
      if ((int) (slot % MAX_PERIOD) != skipped)
        stripe->counters[stripe->table_bytes[slot % MAX_PERIOD] / table_bytes]
                        [word >> shift & ((1u << stripe->depth) - 1)]++;
    }
  }
}

size_t
standin_argument_size (const char *kernel)
{
  if (g_str_has_prefix (kernel, "count_"))
    return g_str_has_prefix (kernel, "count_shared_atomic_") ? sizeof (StripeLaunch)
                                                             : sizeof (Launch);
  return g_str_equal (kernel, "paint") ? sizeof (Painter) : sizeof (Delivery);
}

static void
count_stripes (const StripeLaunch *launch, unsigned blocks, Packing packing, int skipped)
{
  clear (&launch->clearing);
  for (unsigned block = 0; block < blocks; block++)
    count_stripe (launch, block, packing, skipped);
  deliver (&launch->delivery);
}

void
standin_act_out (const char *kernel, unsigned blocks, const void *argument)
{
#define ACT(name, packing, skipped)                         \
  if (g_str_equal (kernel, "count_shared_atomic_" #name)) { \
    count_stripes (argument, blocks, packing, skipped);     \
    return;                                                 \
  }
  STRIPE_KERNELS (ACT)
  const Painter *painter = argument;
  if (g_str_equal (kernel, "deliver")) {
    deliver (argument);
  } else if (g_str_equal (kernel, "paint")) {
    for (uint32_t cell = 0; cell < painter->columns * painter->rows; cell++)
      paint_cell (painter, cell % painter->columns, cell / painter->columns);
  } else {
    clear (&((const Launch *) argument)->destination.clearing);
    for (unsigned block = 0; block < blocks; block++)
      count_portion (argument, block);
  }
}

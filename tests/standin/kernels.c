/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Does on the CPU what each kernel's argument asks for, block by block. */

#include <glib.h>

#include "apply/paint.h"
#include "cuda/delivery.h"
#include "cuda/launch.h"
#include "equalizers.h"
#include "scopes.h"
#include "standin.h"

static void
clear (const Clearing *clearing)
{
  for (uint32_t i = 0; i < clearing->n_words; i++)
    clearing->words[i] = 0;
}

static void
write_record (const Delivery *delivery, const Reduction *reduction, uint32_t answers,
    const Tally *tallies, uint32_t *record)
{
  g_autofree Tally *through = g_new (Tally, reduction->n_tallies);
  const uint64_t *weights = (const uint64_t *) (delivery->recipe + reduction->weights);
  Cumulative cumulative = { through, NULL, 0, reduction->n_tallies };
  Total totals[MAX_TOTALS] = { 0 };
  uint32_t first = 0, end = 0;
  for (uint32_t i = 0; i < reduction->n_tallies; i++) {
    first = cumulative.samples == 0 && tallies[i] ? i : first;
    end = tallies[i] ? i + 1 : end;
    through[i] = cumulative.samples += tallies[i];
    if (tallies[i])
      add_to_totals (totals, delivery->logarithms, i, tallies[i]);
    for (size_t table = 0; tallies[i] && table < reduction->n_weight_tables; table++)
      add_weighted (&totals[TOTAL_FIRST_WEIGHTS + 2 * table], tallies[i],
          weights[table * reduction->n_tallies + i]);
  }

  const RecordShape shape = record_shape (reduction, delivery->recipe, answers, first, end);
  const Probe *probes = (const Probe *) (delivery->recipe + reduction->probes);
  for (uint32_t i = 0; i < shape.n_probes + shape.n_bins + shape.n_tallies; i++) {
    g_assert_cmpuint (record[i], ==, 0);
    record[i] = ARRIVED |
        (i < shape.n_probes
                ? read_probe (probes[i], &cumulative, totals, false)
                : read_run (reduction, delivery->recipe, &shape, &cumulative, i - shape.n_probes));
  }
}

static void
deliver_region (const Delivery *delivery, size_t region)
{
  const Outlet *outlet = &delivery->outlets[region];
  uint32_t *record = delivery->mailbox + outlet->first_word;
  for (uint32_t channel = 0; channel < delivery->n_channels; channel++) {
    const Reduction *reduction = &delivery->reductions[channel];
    const uint32_t answers = region_answers (delivery->answers, outlet->tallied_channels, channel);
    uint32_t *counted =
        delivery->tallies + region * delivery->region_tallies + reduction->tally_offset;
    g_autofree Tally *tallies = g_new (Tally, reduction->n_tallies);
    for (uint32_t i = 0; i < reduction->n_tallies; i++) {
      tallies[i] = outlet->skipped_channels >> channel & 1 ? 0 : counted[i];
      counted[i] = 0;
      if (delivery->sums && channel < delivery->sums[region].n_channels)
        delivery->sums[region].tallies[reduction->tally_offset + i] += tallies[i];
    }
    write_record (delivery, reduction, answers, tallies, record);
    record += mailbox_words (reduction, answers);
  }
}

static void
deliver_regions (const Delivery *delivery, uint32_t blocks)
{
  for (uint32_t i = 0; i < blocks / delivery->region_sections; i++)
    deliver_region (delivery, i);
}

static void
deliver_cell (const ThumbnailDelivery *delivery, uint32_t number)
{
  const Thumbnail *thumbnail = thumbnail_with_cell (delivery, number / BLOCK_CELLS * BLOCK_CELLS);
  const Sampler *sampler =
      delivery->samplers ? &delivery->samplers[thumbnail->input] : &delivery->sampler;
  const uint32_t cell = number - thumbnail->first_cell;
  if (cell >= cells_of (thumbnail))
    return;
  g_assert_cmpuint (delivery->cells[number], ==, 0);
  const ThumbnailShape shape = shape_of_thumbnail (delivery, thumbnail);
  if (thumbnail->is_swatches) {
    delivery->cells[number] = ARRIVED |
        read_swatch (sampler, thumbnail, &shape, cell % thumbnail->across.cells,
            cell / thumbnail->across.cells);
    return;
  }
  const Stretch across = stretch_of (thumbnail->across, cell % thumbnail->across.cells),
                down = stretch_of (thumbnail->down, cell / thumbnail->across.cells);
  uint32_t sum = 0;
  for (uint32_t i = 0; i < down.n_read * CELL_SIDE; i++) {
    const uint32_t y = place_in_stretch (thumbnail->down, down, i / CELL_SIDE);
    if (samples_inside (&shape, sampler, thumbnail, across, y) >> i % CELL_SIDE & 1)
      sum += cell_word (read_thumbnail_code (sampler, thumbnail, thumbnail->kind, sampler->access,
                            place_in_stretch (thumbnail->across, across, i % CELL_SIDE), y),
          1);
  }
  delivery->cells[number] = ARRIVED | sum;
}

static void
deliver_with_thumbnails (const ThumbnailDelivery *delivery, uint32_t blocks)
{
  deliver_regions (&delivery->records, delivery->first_block);
  for (uint32_t i = 0; i < (blocks - delivery->first_block) * BLOCK_CELLS; i++)
    deliver_cell (delivery, i);
}

static void
add_one (const Destination *destination, const Portion *portion, const Table *table, uint32_t value)
{
  size_t index = table->tally_offset + value;
  if (destination->binned)
    index =
        table->one_bin_per_tally ? table->count_offset + value : destination->count_of_tally[index];
  index += (size_t) portion->span.region * destination->region_size;
  if (destination->wide)
    ((uint64_t *) destination->counts)[index]++;
  else
    ((uint32_t *) destination->counts)[index]++;
}

static void
tally (
    const Launch *launch, const Portion *portion, uint32_t window, uint32_t index, uint32_t value)
{
  const Table *table = &launch->passes[portion->span.pass].tables[index];
  if (table->size == 0 || value / portion->window_size != window)
    return;
  if (portion->kind != PASS_UNCLIPPED || value < table->size)
    add_one (&launch->destination, portion, table, value);
  if (rides_in (&launch->riders[index], &portion->span))
    add_one (&launch->destination, portion, &launch->riders[index], value % table->size);
}

static uint32_t
read_slot (const uint8_t *row, const CuhistComponent *c, Packing packing, uint32_t slot)
{
  const uint32_t word_slots = packing == PACKING_3X10 ? 3 : 1;
  const uint64_t word =
      load_word (row + (size_t) (slot / word_slots) * c->word_bytes, c->word_bytes, c->big_endian);
  return (uint32_t) bits_of_word (
      c, word, packing == PACKING_16 ? c->shift[0] : slot % word_slots * 10);
}

static bool
is_in_shape (const Launch *launch, const Portion *portion, uint32_t x, uint32_t row)
{
  return !portion->stencil.row_words ||
      stencil_bits (launch->stencils, portion->stencil, (int32_t) x,
          portion->span.y + row * portion->step_y) &
      1;
}

static void
count_packed_row (const Launch *launch, const Portion *portion, uint32_t window, uint32_t row)
{
  const Pass *pass = &launch->passes[portion->span.pass];
  const CuhistComponent *c = &launch->sampler.current[pass->component].layout;
  const InputPlanes *input = launch->inputs ? &launch->inputs[portion->input] : &launch->input;
  const uint64_t offset = portion->first_row_offset + row * portion->row_step;
  const uint8_t *now = input->planes[portion->plane] + offset;
  uint8_t *before =
      portion->differences ? (uint8_t *) input->previous[portion->plane] + offset : NULL;
  for (uint32_t place = 0; place < pass->period; place++) {
    for (int32_t slot = portion->span.begin[place]; slot < portion->span.end[place]; slot++) {
      if ((uint32_t) slot % pass->period != place || !is_in_shape (launch, portion, slot, row))
        continue;
      const int code = (int) read_slot (now, c, pass->packing, slot),
                earlier =
                    portion->differences ? (int) read_slot (before, c, pass->packing, slot) : 0;
      tally (launch, portion, window, pass->table_at[place], ABS (code - earlier));
    }
  }
  if (before && portion->keeps)
    memcpy (before + portion->first_byte, now + portion->first_byte,
        (size_t) portion->row_vectors * VECTOR_BYTES);
}

static void
count_row (const Launch *launch, const Portion *portion, uint32_t window, uint32_t row)
{
  const Span *span = &portion->span;
  const Pass *pass = &launch->passes[span->pass];
  if (pass->kind == PASS_PACKED)
    count_packed_row (launch, portion, window, row);
  for (uint32_t column = 0; pass->kind != PASS_PACKED && column < span->columns; column++) {
    uint32_t found[MAX_TABLES] = { 0 };
    if (!is_in_shape (launch, portion, span->x + column * launch->step_x, row))
      continue;
    find_tallies (&launch->sampler, pass, pass->kind, launch->sampler.access,
        span->x + column * launch->step_x, span->y + row * launch->step_y, found);
    for (uint32_t i = 0; i < MAX_TABLES; i++)
      tally (launch, portion, window, i, found[i]);
  }
}

static void
count_portion (const Launch *launch, uint32_t block)
{
  const Portion *portion = launch->queue
      ? &launch->queue[launch->entries ? launch->entries[block] : block]
      : launch->portions;
  for (int i = 1; !launch->queue && i < MAX_PORTIONS; i++)
    portion += block >= launch->first_blocks[i];
  const uint32_t chunk = (block - portion->first_block) / portion->windows,
                 first = chunk * portion->chunk_rows + MIN (chunk, portion->taller_chunks);
  for (uint32_t row = first; row < first + portion->chunk_rows + (chunk < portion->taller_chunks);
       row++)
    count_row (launch, portion, (block - portion->first_block) % portion->windows, row);
}

static void
count_stripe (
    const StripeLaunch *launch, uint32_t block, Packing packing, int skipped, bool saturates)
{
  const Stripe *stripe = launch->stripes;
  for (int i = 1; i < MAX_STRIPES; i++)
    stripe += block >= launch->first_blocks[i];
  block -= stripe->first_block;
  const uint32_t word_bytes = 1u << packing, word_slots = packing == PACKING_3X10 ? 3 : 1,
                 row_bytes = stripe->row_vectors * VECTOR_BYTES;
  const uint32_t table_bytes = 4u << stripe->depth << stripe->log2_copies;
  const CuhistComponent layout = { .depth = (uint8_t) stripe->depth, .saturates = saturates };

  for (uint32_t row = 0; row < stripe->block_rows + (block < stripe->taller_blocks); row++) {
    const uint8_t *start =
        stripe->first_vector + (block * stripe->row_step + row * (row_bytes + stripe->row_gap));
    for (uint32_t slot = 0; slot < row_bytes / word_bytes * word_slots; slot++) {
      const uint64_t word = load_word (start + (size_t) (slot / word_slots) * word_bytes,
          word_bytes, stripe->byte_order == SWAPPED_HALVES);
      const uint32_t shift = packing == PACKING_16 ? stripe->shift : slot % word_slots * 10;
      if ((int) (slot % MAX_PERIOD) != skipped)
        stripe->counts[stripe->table_bytes[slot % MAX_PERIOD] / table_bytes]
                      [bits_of_word (&layout, word, shift)]++;
    }
  }
}

size_t
standin_argument_size (const char *kernel)
{
  if (g_str_has_prefix (kernel, EQUALIZER_PREFIX))
    return sizeof (MappingLaunch);
  if (g_str_equal (kernel, "count_traces"))
    return sizeof (CountLaunch);
  if (g_str_equal (kernel, "shade_traces"))
    return sizeof (ShadeLaunch);
  if (g_str_equal (kernel, "paint_panel"))
    return sizeof (PanelLaunch);
  if (g_str_has_prefix (kernel, "count_"))
    return g_str_has_prefix (kernel, "count_shared_atomic_") ? sizeof (StripeLaunch)
                                                             : sizeof (Launch);
  if (g_str_equal (kernel, "deliver_with_thumbnails"))
    return sizeof (ThumbnailDelivery);
  return g_str_equal (kernel, "paint") ? sizeof (Painter) : sizeof (Delivery);
}

static void
count_stripes (
    const StripeLaunch *launch, unsigned blocks, Packing packing, int skipped, bool saturates)
{
  clear (&launch->clearing);
  for (unsigned block = 0; block < blocks; block++)
    count_stripe (launch, block, packing, skipped, saturates);
}

void
standin_act_out (const char *kernel, unsigned blocks, const void *argument)
{
#define ACT(name, ...)                                      \
  if (g_str_equal (kernel, "count_shared_atomic_" #name)) { \
    count_stripes (argument, blocks, __VA_ARGS__);          \
    return;                                                 \
  }
  STRIPE_KERNELS (ACT)
  const Painter *painter = argument;
  if (g_str_equal (kernel, "deliver")) {
    deliver_regions (argument, blocks);
  } else if (g_str_equal (kernel, "deliver_with_thumbnails")) {
    deliver_with_thumbnails (argument, blocks);
  } else if (g_str_equal (kernel, "count_traces")) {
    standin_count_traces (argument, blocks);
  } else if (g_str_equal (kernel, "shade_traces")) {
    standin_shade_traces (argument, blocks);
  } else if (g_str_equal (kernel, "paint_panel")) {
    standin_paint_panel (argument, blocks);
  } else if (g_str_has_prefix (kernel, EQUALIZER_PREFIX)) {
    standin_equalize (kernel + strlen (EQUALIZER_PREFIX), argument, blocks);
  } else if (g_str_equal (kernel, "paint")) {
    for (uint32_t cell = 0; cell < painter->columns * painter->rows; cell++)
      paint_cell (painter, cell % painter->columns, cell / painter->columns);
  } else {
    clear (&((const Launch *) argument)->destination.clearing);
    for (unsigned block = 0; block < blocks; block++)
      count_portion (argument, block);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"

void
cuhist_describe_portions (Launch *launch, const Schedule *schedule, const Work *work,
    const CuhistPlane *planes, const History *history)
{
  for (uint32_t i = 0; !schedule->queued && i < MAX_PORTIONS; i++) {
    launch->first_blocks[i] = i < work->n_spans ? schedule->portions[i].first_block : UINT32_MAX;
    if (i < work->n_spans)
      launch->portions[i] = schedule->portions[i];
  }
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    launch->planes[i] = planes[i].data;
    launch->plane_sizes[i] = planes[i].size;
  }
  launch->step_x = work->step_x;
  launch->step_y = work->step_y;
  cuhist_work_sampler (work, planes, history, &launch->sampler);
  memcpy (launch->passes, work->passes->passes, work->passes->n_passes * sizeof (Pass));
}

static void
describe_stripe (Stripe *stripe, const Portion *portion, uint32_t blocks, const Work *work,
    const CuhistPlane *planes, const Destination *destination)
{
  const Pass *pass = &work->passes->passes[portion->span.pass];
  const CuhistComponent *layout = &work->plan->format.components[pass->component];
  *stripe = (Stripe){
    .first_vector = (const uint8_t *) planes[portion->plane].data + portion->first_row_offset +
        portion->first_byte,
    .first_block = portion->first_block,
    .row_step = (uint32_t) portion->row_step,
    .row_gap = (uint32_t) portion->row_step * blocks - portion->row_vectors * VECTOR_BYTES,
    .row_vectors = portion->row_vectors,
    .row_vectors_reciprocal = portion->row_vectors_reciprocal,
    .block_rows = portion->chunk_rows,
    .taller_blocks = portion->taller_chunks,
    .bins = pass->n_tables * pass->widest,
    .log2_copies = portion->log2_copies,
    .depth = layout->depth,
    .shift = layout->shift[0],
    .byte_order = layout->big_endian ? SWAPPED_HALVES : NATIVE_HALVES,
  };
  const uint32_t table_bytes = (uint32_t) sizeof (uint32_t) * pass->widest << portion->log2_copies;
  for (int place = 0; place < MAX_PERIOD; place++)
    stripe->table_bytes[place] = pass->table_at[place] * table_bytes;
  uint32_t *region =
      (uint32_t *) destination->counters + (size_t) portion->span.region * destination->region_size;
  for (int i = 0; i < pass->n_tables; i++)
    stripe->counters[i] = region +
        (destination->binned ? pass->tables[i].count_offset : pass->tables[i].tally_offset);
}

void
cuhist_describe_stripes (StripeLaunch *launch, const Schedule *schedule, const Work *work,
    const CuhistPlane *planes, const Destination *destination)
{
  const Portion *portions = schedule->portions;
  for (uint32_t i = 0; i < MAX_STRIPES; i++) {
    const uint32_t end = i + 1 < work->n_spans ? portions[i + 1].first_block : schedule->blocks;
    launch->first_blocks[i] = i < work->n_spans ? portions[i].first_block : UINT32_MAX;
    if (i < work->n_spans)
      describe_stripe (&launch->stripes[i], &portions[i], end - portions[i].first_block, work,
          planes, destination);
  }
}

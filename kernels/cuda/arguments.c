/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns portions, stripes and waves into the arguments of launches. */

#include "arguments.h"

InputPlanes
cuhist_input_planes (const DeviceFrames *frames)
{
  InputPlanes input;
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    input.planes[i] = frames->current[i].data;
    input.sizes[i] = frames->current[i].size;
    input.previous[i] = frames->previous[i].data;
  }
  return input;
}

void
cuhist_describe_sampler (Sampler *sampler, const Launches *launches, uint32_t input)
{
  const Work *work = launches->work;
  const DeviceFrames *frames = &launches->frames[input];
  cuhist_work_sampler (work, &work->inputs[input], frames->current, frames->previous, sampler);
  sampler->edges = (const double *) launches->scratch->addresses[AREA_EDGES];
  sampler->hlg = (const HlgTables *) launches->scratch->addresses[AREA_HLG];
  sampler->joints = (const uint32_t *) launches->scratch->addresses[AREA_JOINTS];
}

void
cuhist_describe_portions (Launch *launch, const Launches *launches, const Counting *counting)
{
  const Work *work = launches->work;
  const CUdeviceptr *areas = launches->scratch->addresses;
  const Portion *portions = launches->schedule->portions + counting->first_portion;
  const DeviceFrames *frames = &launches->frames[counting->first_input];
  launch->queue =
      counting->queued ? (const Portion *) areas[AREA_QUEUE] + counting->first_portion : NULL;
  launch->entries =
      has_entries (counting) ? (const uint32_t *) (launch->queue + counting->n_spans) : NULL;
  for (uint32_t i = 0; !counting->queued && i < MAX_PORTIONS; i++) {
    launch->first_blocks[i] = i < counting->n_spans ? portions[i].first_block : UINT32_MAX;
    if (i < counting->n_spans)
      launch->portions[i] = portions[i];
  }
  launch->inputs = counting->several_inputs ? (const InputPlanes *) areas[AREA_INPUTS] : NULL;
  launch->input = cuhist_input_planes (frames);
  launch->step_x = work->outline.step_x;
  launch->step_y = row_step (work, counting->first_input);
  launch->stencils = (const uint32_t *) launches->schedule->stencils.storage.address;
  launch->destination = launches->destination;
  cuhist_describe_sampler (&launch->sampler, launches, counting->first_input);
  memcpy (launch->passes, work->passes->passes, work->passes->n_passes * sizeof (Pass));
  memcpy (launch->riders, work->passes->riders, sizeof launch->riders);
}

static void
describe_stripe (Stripe *stripe, const Portion *portion, uint32_t blocks, const Launches *launches)
{
  const Work *work = launches->work;
  const Destination *destination = &launches->destination;
  const CuhistPlane *planes = launches->frames[portion->input].current;
  const Pass *pass = &work->passes->passes[portion->span.pass];
  const CuhistComponent *layout = &work->outline.plan->format.components[pass->component];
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
      (uint32_t *) destination->counts + (size_t) portion->span.region * destination->region_size;
  for (int i = 0; i < pass->n_tables; i++)
    stripe->counts[i] = region +
        (destination->binned ? pass->tables[i].count_offset : pass->tables[i].tally_offset);
}

void
cuhist_describe_stripes (StripeLaunch *launch, const Launches *launches, const Counting *counting)
{
  const Portion *portions = launches->schedule->portions + counting->first_portion;
  launch->clearing = launches->destination.clearing;
  for (uint32_t i = 0; i < MAX_STRIPES; i++) {
    const uint32_t end = i + 1 < counting->n_spans ? portions[i + 1].first_block : counting->blocks;
    launch->first_blocks[i] = i < counting->n_spans ? portions[i].first_block : UINT32_MAX;
    if (i < counting->n_spans)
      describe_stripe (&launch->stripes[i], &portions[i], end - portions[i].first_block, launches);
  }
}

void
cuhist_describe_delivery (
    Delivery *delivery, const Launches *launches, const Wave *wave, bool has_sums)
{
  const CuhistPlan *plan = launches->work->outline.plan;
  const CUdeviceptr *areas = launches->scratch->addresses;
  *delivery = (Delivery){
    .tallies = (uint32_t *) areas[AREA_TALLIES],
    .outlets = (const Outlet *) areas[AREA_OUTLETS] + wave->first_region,
    .sums = has_sums ? (const SumOutlet *) areas[AREA_SUMS] + wave->first_region : NULL,
    .recipe = (const uint8_t *) areas[AREA_RECIPE],
    .logarithms = (const Logarithms *) areas[AREA_LOGARITHMS],
    .cumulative = (uint32_t *) areas[AREA_CUMULATIVE],
    .gatherings = (Gathering *) areas[AREA_GATHERINGS],
    .region_tallies = plan->n_tallies,
    .n_channels = plan->n_channels,
    .answers = launches->work->outline.answers,
  };
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    delivery->reductions[i] = plan->reductions[i];
    delivery->region_sections += sections_of (&plan->reductions[i]);
  }
}

void
cuhist_describe_thumbnails (
    ThumbnailDelivery *delivery, const Launches *launches, uint32_t first_block)
{
  const Work *work = launches->work;
  const CUdeviceptr *areas = launches->scratch->addresses;
  delivery->first_block = first_block;
  delivery->n_thumbnails = work->n_thumbnails;
  delivery->thumbnails = (const Thumbnail *) areas[AREA_THUMBNAILS];
  delivery->stencils =
      work->outline.has_shapes ? (const Stencil *) areas[AREA_THUMBNAIL_STENCILS] : NULL;
  delivery->stencil_words = (const uint32_t *) launches->schedule->stencils.storage.address;
  delivery->cells = delivery->records.mailbox + launches->schedule->record_words;
  delivery->samplers = work->outline.n_inputs > 1 ? (const Sampler *) areas[AREA_SAMPLERS] : NULL;
  cuhist_describe_sampler (&delivery->sampler, launches, 0);
}

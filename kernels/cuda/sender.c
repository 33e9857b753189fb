/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out a request's scratch, and queues its launches. */

#include "sender.h"

#include <stdlib.h>

#include "inputs.h"

static Destination
destination_of (const Work *work, const CuhistDeviceCounts *output)
{
  const CuhistPlan *plan = work->outline.plan;
  if (!output)
    return (Destination){ .region_size = plan->n_tallies, .wide = work->outline.wide };
  return (Destination){
    .counts = output->counts,
    .clearing.words = output->clear,
    .region_size = plan->n_counts,
    .binned = true,
    .wide = output->bits == 64,
  };
}

static size_t
destination_words (const Destination *destination, uint32_t n_regions)
{
  return (size_t) n_regions * destination->region_size * (destination->wide ? 2 : 1);
}

static void
use_plan_areas (AreaUse *uses, const CuhistPlan *plan, bool binned)
{
  uses[AREA_HLG] = (AreaUse){ plan->hlg_size, plan->hlg, plan->serial };
  uses[AREA_JOINTS] = (AreaUse){ plan->joints_size, plan->joints.data, plan->serial };
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    if (plan->channels[i].kind == PASS_BINS)
      uses[AREA_EDGES] =
          (AreaUse){ plan->n_edges * sizeof *plan->edges, plan->edges, plan->serial };
    if (binned && !plan->channels[i].one_bin_per_tally)
      uses[AREA_BIN_MAP] = (AreaUse){ plan->n_tallies * sizeof *plan->count_of_tally,
        plan->count_of_tally, plan->serial };
  }
}

static void
use_delivery_areas (AreaUse *uses, const Work *work, const Schedule *schedule)
{
  const WorkOutline *outline = &work->outline;
  const CuhistPlan *plan = outline->plan;
  uses[AREA_OUTLETS] = (AreaUse){ outline->n_regions * sizeof (Outlet), schedule->outlets,
    schedule->outlets_version };
  uses[AREA_RECIPE] = (AreaUse){ plan->recipe_size, plan->recipe.data, plan->serial };
  uses[AREA_LOGARITHMS] = (AreaUse){ sizeof (Logarithms), cuhist_logarithms (), 1 };
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    if (sections_of (&plan->reductions[i]) == 1)
      continue;
    uses[AREA_CUMULATIVE].size = uses[AREA_TALLIES].size;
    uses[AREA_GATHERINGS] =
        (AreaUse){ sizeof (Gathering) * schedule->wave_regions * plan->n_channels, .zeroed = true };
  }
  for (uint32_t i = 0; i < outline->n_inputs; i++) {
    if (work->inputs[i].sum)
      uses[AREA_SUMS].size = outline->n_regions * sizeof (SumOutlet);
  }
  uses[AREA_THUMBNAILS] =
      (AreaUse){ work->n_thumbnails * sizeof (Thumbnail), work->thumbnails, schedule->version };
  if (outline->has_shapes)
    uses[AREA_THUMBNAIL_STENCILS] = (AreaUse){ work->n_thumbnails * sizeof (Stencil),
      schedule->stencils.thumbnail_stencils.data, schedule->version };
  if (work->n_thumbnails > 0 && outline->n_inputs > 1)
    uses[AREA_SAMPLERS].size = outline->n_inputs * sizeof (Sampler);
}

bool
cuhist_sender_prepare (Sender *sender, const Gpu *gpu, const Work *work,
    const CuhistDeviceCounts *output, CuhistError *error)
{
  const Schedule *schedule = &sender->schedule;
  AreaUse *uses = memset (sender->uses, 0, sizeof sender->uses);
  sender->destination = destination_of (work, output);
  use_plan_areas (uses, work->outline.plan, output != NULL);
  const ScheduleKey key = { work->version, gpu->tuning, !output && !work->outline.wide,
    !sender->destination.wide && uses[AREA_BIN_MAP].size == 0 };
  if (!cuhist_schedule_update (&sender->schedule, work, &key, error))
    return false;

  uses[AREA_FRAMES].size = cuhist_upload_size (work);
  if (schedule->any_of_several_inputs)
    uses[AREA_INPUTS].size = work->outline.n_inputs * sizeof (InputPlanes);
  if (schedule->any_queued)
    uses[AREA_QUEUE] =
        (AreaUse){ schedule->n_portions * sizeof (Portion), schedule->portions, schedule->version };
  if (!output)
    uses[AREA_TALLIES] = (AreaUse){ sizeof (uint32_t) *
          destination_words (&sender->destination, schedule->wave_regions),
      .zeroed = true };
  if (key.delivers)
    use_delivery_areas (uses, work, schedule);
  return true;
}

/* Those that follow from where the frames and sums are, and so differ each time. */
static bool
upload_tables (Sender *sender, const Launches *launches, CuhistError *error)
{
  const Work *work = launches->work;
  const CUdeviceptr *areas = launches->scratch->addresses;
  const size_t inputs_size = sender->uses[AREA_INPUTS].size,
               samplers_size = sender->uses[AREA_SAMPLERS].size,
               sums_size = sender->uses[AREA_SUMS].size;
  if (!cuhist_reserve (&sender->table, MAX (MAX (inputs_size, samplers_size), sums_size), error))
    return false;
  void *table = sender->table.data;
  for (uint32_t i = 0; inputs_size && i < work->outline.n_inputs; i++)
    ((InputPlanes *) table)[i] = cuhist_input_planes (&launches->frames[i]);
  if (inputs_size && !DRIVER (error, upload, areas[AREA_INPUTS], table, inputs_size, work->stream))
    return false;
  for (uint32_t i = 0; samplers_size && i < work->outline.n_inputs; i++)
    cuhist_describe_sampler ((Sampler *) table + i, launches, i);
  if (samplers_size &&
      !DRIVER (error, upload, areas[AREA_SAMPLERS], table, samplers_size, work->stream))
    return false;
  return !sums_size ||
      (cuhist_open_sums (work, table, error) &&
          DRIVER (error, upload, areas[AREA_SUMS], table, sums_size, work->stream));
}

static bool
open_output (Launches *launches, const CuhistDeviceCounts *output, CuhistError *error)
{
  const Work *work = launches->work;
  const size_t words = destination_words (&launches->destination, work->outline.n_regions);
  if (words == 0)
    return true;
  launches->destination.clearing.n_words = output->clear ? (uint32_t) words : 0;
  const bool no_launch_to_clear = output->clear && work->n_spans == 0;
  return (output->accumulate ||
             DRIVER (error, fill, (uintptr_t) output->counts, 0, words, work->stream)) &&
      (!no_launch_to_clear ||
          DRIVER (error, fill, (uintptr_t) output->clear, 0, words, work->stream));
}

static bool
count (const Gpu *gpu, const Launches *launches, const Counting *counting, CuhistError *error)
{
  const Work *work = launches->work;
  KernelCall call = { (Kernel) (work->algorithm - CUHIST_ALGORITHM_SHARED_ATOMIC), counting->blocks,
    counting->threads, counting->shared_bytes };
  if (counting->stripe_kernel >= 0) {
    StripeLaunch launch = { 0 };
    cuhist_describe_stripes (&launch, launches, counting);
    call.kernel = KERNEL_FIRST_STRIPES + counting->stripe_kernel;
    call.argument = &launch;
    return cuhist_gpu_launch (gpu, call, work->stream, error);
  }
  Launch launch = { 0 };
  if (counting->only_stored && !counting->several_inputs)
    call.kernel = KERNEL_STORED_SHARED_ATOMIC;
  if (counting->path != PATH_COMMON)
    call.kernel = KERNEL_DETAIL + (counting->path - PATH_DETAIL);
  cuhist_describe_portions (&launch, launches, counting);
  call.argument = &launch;
  return cuhist_gpu_launch (gpu, call, work->stream, error);
}

static bool
queue_wave (const Sender *sender, const Gpu *gpu, const Launches *launches, const Wave *wave,
    const Mailbox *mailbox, CuhistError *error)
{
  const Schedule *schedule = &sender->schedule;
  bool copied = false;
  for (uint32_t i = wave->first_counting; i < wave->end_counting; i++) {
    if (!count (gpu, launches, &schedule->countings[i], error))
      return false;
  }
  if (wave == &schedule->waves[schedule->n_waves - 1] &&
      !cuhist_keep_frames (gpu, launches, &copied, error))
    return false;
  if (!schedule->key.delivers || wave->n_regions == 0)
    return true;

  ThumbnailDelivery delivery;
  cuhist_describe_delivery (&delivery.records, launches, wave, sender->uses[AREA_SUMS].size > 0);
  delivery.records.mailbox = mailbox->words;
  KernelCall call = { KERNEL_DELIVER, wave->n_regions * delivery.records.region_sections,
    DELIVERY_THREADS, 0, &delivery,
    .overlaps = wave->first_counting < wave->end_counting && !copied };
  if (wave == schedule->waves && launches->work->n_thumbnails > 0) {
    cuhist_describe_thumbnails (&delivery, launches, call.blocks);
    call.kernel = KERNEL_DELIVER_WITH_THUMBNAILS;
    call.blocks += launches->work->n_cells / BLOCK_CELLS;
  }
  return cuhist_gpu_launch (gpu, call, launches->work->stream, error);
}

bool
cuhist_sender_queue (Sender *sender, const Gpu *gpu, const Work *work,
    const CuhistDeviceCounts *output, Scratch *scratch, Mailbox *mailbox, CuhistError *error)
{
  const Schedule *schedule = &sender->schedule;
  if (!cuhist_reserve (&sender->frames, work->outline.n_inputs * sizeof (DeviceFrames), error) ||
      (schedule->key.delivers && !cuhist_mailbox_expect (mailbox, work, schedule, error)) ||
      !cuhist_stencils_upload (&sender->schedule.stencils, work->stream, error) ||
      !cuhist_scratch_open (scratch, sender->uses, work, error))
    return false;

  Launches launches = { work, schedule, scratch, sender->frames.data, sender->destination };
  launches.destination.count_of_tally = (const uint32_t *) scratch->addresses[AREA_BIN_MAP];
  if (!output)
    launches.destination.counts = (void *) scratch->addresses[AREA_TALLIES];
  bool queued =
      cuhist_place_frames (work, scratch->addresses[AREA_FRAMES], sender->frames.data, error) &&
      upload_tables (sender, &launches, error) &&
      (!output || open_output (&launches, output, error));
  for (uint32_t i = 0; queued && i < schedule->n_waves; i++)
    queued = queue_wave (sender, gpu, &launches, &schedule->waves[i], mailbox, error);
  return queued;
}

void
cuhist_sender_clear (Sender *sender)
{
  cuhist_schedule_clear (&sender->schedule);
  free (sender->frames.data);
  free (sender->table.data);
}

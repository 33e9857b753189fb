/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts work into waves, and each wave into counting launches. */

#include "schedule.h"

#include <stdlib.h>

/* Of a wave's tallies. Large GPUs keep this much in their cache. */
#define WAVE_BYTES (16u << 20)
/* A batch this large takes two waves, so that one half can be read while the other is counted. */
#define LARGE_BATCH 16

CuhistAlgorithm
cuhist_choose_algorithm (const Tuning *tuning, const Work *work)
{
  const WorkOutline *outline = &work->outline;
  const CuhistPlan *plan = outline->plan;
  uint64_t pixels = 0;
  for (const WorkRegion *r = work->regions; r < work->regions + outline->n_regions; r++) {
    const Box box = shape_clip (r->shape, r->box);
    pixels += (uint64_t) (box.x1 - box.x0) * (box.y1 - box.y0);
  }
  const double samples = (double) pixels * plan->n_channels / outline->step_x / outline->step_y;

  bool shared =
      (double) plan->n_tallies * outline->n_regions <= samples * tuning->most_tallies_per_sample;
  for (uint32_t i = 0; i < plan->packed.n_passes; i++)
    shared &=
        windows_of (&plan->packed.passes[i], tuning->block_shared_bytes) <= tuning->most_windows;
  return shared ? CUHIST_ALGORITHM_SHARED_ATOMIC : CUHIST_ALGORITHM_GLOBAL_ATOMIC;
}

static bool
covers_frame (const Work *work, const Span *span)
{
  const WorkRegion *region = &work->regions[span->region];
  const InputOutline *frame = &work->input_outlines[region->input];
  const uint32_t component = work->passes->passes[span->pass].component;
  const Box box = shape_clip (region->shape, region->box);
  return box.x0 == 0 && box.x1 == frame->width && box.y0 == 0 && box.y1 == frame->height &&
      row_step (work, region->input) == 1 &&
      !work->outline.plan->format.components[component].mosaic;
}

/* A history may be overwritten as it is read if one span reads it, and reads all of it. */
static void
find_sole_differences (const Work *work, bool *is_sole)
{
  uint32_t n_passes = 0, last_input = NO_INPUT;
  memset (is_sole, 0, work->outline.n_inputs * sizeof *is_sole);
  for (uint32_t i = 0; i < work->passes->n_passes; i++)
    n_passes += work->passes->passes[i].reads_history;
  for (const Span *span = work->spans; n_passes == 1 && span < work->spans + work->n_spans;
       span++) {
    if (!work->passes->passes[span->pass].reads_history)
      continue;
    const uint32_t input = work->regions[span->region].input;
    is_sole[input] = input != last_input && work->input_outlines[input].updates_history &&
        covers_frame (work, span);
    last_input = input;
  }
}

/* The spans of @path from *@next that one launch can take. It moves *@next past them. */
static Counting
next_counting (const Work *work, const Wave *wave, Path path, const Span **next, const Span *end)
{
  const Span *span = *next;
  Counting counting = { path, span, 0, wave->first_region, work->regions[span->region].input };
  bool one_input = false;
  for (; span < end; span++) {
    if (path_of (work, span) != path)
      continue;
    const bool is_another = work->regions[span->region].input != counting.first_input;
    one_input |= work->passes->passes[span->pass].kind != PASS_PACKED;
    if (is_another && one_input)
      break;
    counting.several_inputs |= is_another;
    counting.n_spans++;
  }
  *next = span;
  return counting;
}

static bool
add_counting (Schedule *schedule, const Division *division, Counting counting, CuhistError *error)
{
  counting.first_portion = schedule->n_portions;
  if (!cuhist_divide (division, &counting, error) ||
      !cuhist_extend (
          &schedule->counting_storage, (schedule->n_countings + 1) * sizeof counting, error))
    return false;
  ((Counting *) schedule->counting_storage.data)[schedule->n_countings++] = counting;
  schedule->n_portions += portions_of (&counting);
  schedule->any_queued |= counting.queued;
  schedule->any_of_several_inputs |= counting.several_inputs;
  return true;
}

/* For the wave's spans, which are those from @first to before @end. */
static bool
add_countings (Schedule *schedule, const Division *division, const Wave *wave, const Span *first,
    const Span *end, CuhistError *error)
{
  const Work *work = division->work;
  const Path last = has_paths (work->outline.plan) ? N_PATHS - 1 : PATH_COMMON;
  for (Path path = PATH_COMMON; path <= last; path++) {
    for (const Span *span = first; span < end;) {
      if (path_of (work, span) != path)
        span++;
      else if (!add_counting (
                   schedule, division, next_counting (work, wave, path, &span, end), error))
        return false;
    }
  }
  return true;
}

static bool
add_waves (Schedule *schedule, const Division *division, CuhistError *error)
{
  const Work *work = division->work;
  const Span *span = work->spans;
  Wave *waves = schedule->wave_storage.data;
  for (uint32_t i = 0; i < schedule->n_waves; i++) {
    Wave *wave = &waves[i];
    wave->first_region = i * schedule->wave_regions;
    wave->n_regions = MIN (schedule->wave_regions, work->outline.n_regions - wave->first_region);
    wave->first_counting = schedule->n_countings;
    const Span *first = span;
    while (
        span < work->spans + work->n_spans && span->region < wave->first_region + wave->n_regions)
      span++;
    if (!add_countings (schedule, division, wave, first, span, error))
      return false;
    wave->end_counting = schedule->n_countings;
  }
  return true;
}

static uint32_t
region_words (const WorkOutline *outline, uint32_t tallied_channels)
{
  uint32_t words = 0;
  for (uint32_t i = 0; i < outline->plan->n_channels; i++)
    words += mailbox_words (
        &outline->plan->reductions[i], region_answers (outline->answers, tallied_channels, i));
  return words;
}

static void
add_outlets (Schedule *schedule, const Work *work)
{
  const uint32_t usual_words = region_words (&work->outline, 0);
  Outlet *outlets = schedule->outlet_storage.data;
  bool are_same = work->outline.n_regions <= schedule->n_outlets;
  for (uint32_t i = 0; i < work->outline.n_regions; i++) {
    const WorkRegion *region = &work->regions[i];
    const Outlet outlet = { (uint32_t) schedule->record_words, region->skipped_channels,
      region->tallied_channels };
    are_same = are_same && memcmp (&outlets[i], &outlet, sizeof outlet) == 0;
    outlets[i] = outlet;
    schedule->record_words += region->tallied_channels
        ? region_words (&work->outline, region->tallied_channels)
        : usual_words;
  }
  if (!are_same) {
    schedule->n_outlets = work->outline.n_regions;
    schedule->outlets_version = schedule->version;
  }
}

static uint32_t
regions_in_wave (const WorkOutline *outline)
{
  const uint32_t fitting = MAX (WAVE_BYTES / sizeof (uint32_t) / outline->plan->n_tallies, 1);
  const uint32_t least_waves = outline->n_inputs >= LARGE_BATCH ? 2 : 1;
  return MIN ((uint32_t) divide_up (outline->n_regions, least_waves), fitting);
}

static bool
build (Schedule *schedule, const Work *work, const ScheduleKey *key, CuhistError *error)
{
  const WorkOutline *outline = &work->outline;
  schedule->wave_regions = key->delivers ? regions_in_wave (outline) : outline->n_regions;
  schedule->n_waves =
      (uint32_t) MAX (divide_up (outline->n_regions, MAX (schedule->wave_regions, 1)), 1);
  schedule->n_countings = 0;
  schedule->n_portions = schedule->record_words = 0;
  schedule->any_queued = schedule->any_of_several_inputs = false;
  if (!cuhist_extend (&schedule->wave_storage, schedule->n_waves * sizeof (Wave), error) ||
      !cuhist_extend (&schedule->keep_storage, outline->n_inputs * sizeof (bool), error) ||
      !cuhist_extend (&schedule->outlet_storage, outline->n_regions * sizeof (Outlet), error) ||
      (outline->has_shapes && !cuhist_stencils_place (&schedule->stencils, work, error)))
    return false;

  const Division division = { &key->tuning, work, schedule->stencils.span_rows.data,
    key->plain_destination, &schedule->drafts, &schedule->portion_storage,
    schedule->keep_storage.data };
  find_sole_differences (work, division.keeps_in_place);
  if (!add_waves (schedule, &division, error))
    return false;
  if (key->delivers)
    add_outlets (schedule, work);
  schedule->waves = schedule->wave_storage.data;
  schedule->countings = schedule->counting_storage.data;
  schedule->portions = schedule->portion_storage.data;
  schedule->keeps_in_place = schedule->keep_storage.data;
  schedule->outlets = schedule->outlet_storage.data;
  return true;
}

bool
cuhist_schedule_update (
    Schedule *schedule, const Work *work, const ScheduleKey *key, CuhistError *error)
{
  const ScheduleKey *last = &schedule->key;
  if (last->work_version == key->work_version && last->delivers == key->delivers &&
      last->plain_destination == key->plain_destination &&
      memcmp (&last->tuning, &key->tuning, sizeof key->tuning) == 0)
    return true;
  schedule->version++;
  const bool built = build (schedule, work, key, error);
  schedule->key = built ? *key : (ScheduleKey){ 0 };
  return built;
}

void
cuhist_schedule_clear (Schedule *schedule)
{
  cuhist_stencils_release (&schedule->stencils);
  free (schedule->wave_storage.data);
  free (schedule->counting_storage.data);
  free (schedule->portion_storage.data);
  free (schedule->keep_storage.data);
  free (schedule->outlet_storage.data);
  free (schedule->drafts.data);
}

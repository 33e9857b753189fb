/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts pieces. A worker that does all of a family reduces its head from its own counters. Workers
 * that share one hand theirs in, and the last to do so reduces it. */

#include "worker.h"

#include <stdlib.h>

#include "keep.h"
#include "simd.h"

/* Handing in this often keeps a long array's 32-bit counters from wrapping. */
#define MOST_PIECES_IN_COUNTERS 8192
/* Zones of a row are counted abreast as far as their counters fit in this. */
#define ABREAST_BYTES (2 << 20)

static void
place_counters (const CuhistPlan *plan, uint32_t *lanes, Counters *counters)
{
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    counters[i] = (Counters){ lanes, plan->channels[i].n_tallies };
    lanes += cuhist_counters_room (counters[i].size);
  }
}

bool
cuhist_worker_prepare (Worker *worker, Crew *crew, CuhistError *error)
{
  const CuhistPlan *plan = crew->work->outline.plan;
  size_t room = LANE_PADDING;
  for (uint32_t i = 0; i < plan->n_channels; i++)
    room += cuhist_counters_room (plan->channels[i].n_tallies);
  const size_t bytes = room * sizeof (uint32_t), fit = MAX (ABREAST_BYTES / bytes, 1);
  worker->crew = crew;
  worker->most_abreast = (uint32_t) MIN (fit, MIN (crew->division.most_zones, MAX_ABREAST));
  if (!cuhist_reserve (
          &worker->counter_storage, (1 + worker->most_abreast) * bytes + CACHE_LINE_BYTES, error))
    return false;

  uint32_t *lanes =
      (uint32_t *) round_up ((uintptr_t) worker->counter_storage.data, CACHE_LINE_BYTES);
  place_counters (plan, lanes, worker->head);
  for (uint32_t i = 0; i < worker->most_abreast; i++)
    place_counters (plan, lanes + (1 + i) * room, worker->zones[i]);
  return cuhist_records_prepare (&worker->records, crew->work, &crew->outlet, error);
}

void
cuhist_worker_clear (Worker *worker)
{
  free (worker->counter_storage.data);
  cuhist_records_clear (&worker->records);
}

/* Claims start long, so that a worker fetches its own rows, and shrink to even out the end. */
static uint64_t
take_piece (Worker *worker)
{
  Crew *crew = worker->crew;
  if (worker->next_piece == worker->end_piece) {
    const uint64_t n_pieces = crew->division.n_pieces, claimed = atomic_load (&crew->next_piece);
    const uint64_t length = (n_pieces - MIN (claimed, n_pieces)) / (2 * crew->n_workers - 1) + 1;
    worker->next_piece = atomic_fetch_add (&crew->next_piece, length);
    worker->end_piece = worker->next_piece + length;
  }
  return worker->next_piece++;
}

static void
turn_to_input (Worker *worker, uint32_t index)
{
  const Work *work = worker->crew->work;
  const WorkInput *input = &work->inputs[index];
  if (worker->input == index)
    return;
  const CuhistPlane *previous = !input->has_previous ? NULL
      : input->previous_input == NO_INPUT            ? input->history->planes
                                          : work->inputs[input->previous_input].frame.planes;
  cuhist_work_sampler (work, input, input->frame.planes, previous, &worker->sampler);
  worker->input = index;
}

static void
start_counters (const Work *work, uint32_t region, Counters *counters)
{
  const Box *box = &work->regions[region].box;
  for (uint32_t i = 0; i < work->outline.plan->n_channels; i++)
    cuhist_counters_start (&counters[i], (uint64_t) (box->x1 - box->x0) * (box->y1 - box->y0));
}

/* Of all the rows of @n spans, which lie abreast. */
static Walk
make_walk (const Worker *worker, const Destination *destinations, uint32_t n)
{
  const Work *work = worker->crew->work;
  const Span *span = destinations[0].span;
  return (Walk){ &worker->sampler, work->inputs[worker->input].frame.planes,
    &work->passes->passes[span->pass], work->passes->riders, span->y, span->rows,
    work->outline.step_x, row_step (work, worker->input), destinations, n };
}

static void
count_band (Worker *worker, const Family *family, uint32_t band)
{
  const Work *work = worker->crew->work;
  const uint32_t *first_spans = &worker->crew->division.first_spans[family->head];
  for (const Span *span = work->spans + first_spans[0]; span < work->spans + first_spans[1];
       span++) {
    const uint32_t from = cuhist_rows_before_band (span, band, family->n_bands),
                   to = cuhist_rows_before_band (span, band + 1, family->n_bands);
    if (from == to || !(channels_of_span (work, span) & family->banded_channels))
      continue;
    const Destination destination = { span, worker->head, family->banded_channels };
    Walk walk = make_walk (worker, &destination, 1);
    walk.y += from * walk.step_y;
    walk.rows = to - from;
    walk.keeps = span == family->keeping_span && family->keeps_while_counting;
    if (work->regions[family->head].shape)
      cuhist_count_shaped (work, &walk);
    else
      cuhist_count_walk (&walk);
    if (span == family->keeping_span && !walk.keeps)
      cuhist_keep_rows (work, &work->inputs[worker->input], span, from, to);
  }
}

/* Counts @n zones from region @first, pass by pass. */
static void
count_abreast (Worker *worker, uint32_t first, uint32_t n)
{
  const Work *work = worker->crew->work;
  const uint32_t *first_spans = &worker->crew->division.first_spans[first];
  uint32_t next_spans[MAX_ABREAST];
  memcpy (next_spans, first_spans, n * sizeof *next_spans);
  for (uint32_t pass = 0; pass < work->passes->n_passes; pass++) {
    Destination destinations[MAX_ABREAST];
    uint32_t n_destinations = 0;
    for (uint32_t i = 0; i < n; i++) {
      if (next_spans[i] < first_spans[i + 1] && work->spans[next_spans[i]].pass == pass)
        destinations[n_destinations++] = (Destination){ &work->spans[next_spans[i]++],
          worker->zones[i], ~(uint32_t) work->regions[first + i].skipped_channels };
    }
    if (n_destinations == 0)
      continue;
    const Walk walk = make_walk (worker, destinations, n_destinations);
    cuhist_count_walk (&walk);
  }
}

/* Once @channels have been counted into them, from @region's own spans. */
static void
fold_counters (const Worker *worker, uint32_t region, Counters *counters, uint32_t channels)
{
  const Work *work = worker->crew->work;
  const uint32_t *first_spans = &worker->crew->division.first_spans[region];
  for (const Span *span = work->spans + first_spans[0]; span < work->spans + first_spans[1];
       span++) {
    if (span->riders)
      cuhist_add_riders (work->passes, &(Destination){ span, counters, channels });
  }
  for (uint32_t i = 0; i < work->outline.plan->n_channels; i++)
    cuhist_counters_fold (&counters[i]);
}

static void
finish_zone (Worker *worker, const Family *family, uint32_t region, Counters *counters)
{
  const Work *work = worker->crew->work;
  fold_counters (worker, region, counters, ~(uint32_t) work->regions[region].skipped_channels);
  for (uint32_t i = 0; i < work->outline.plan->n_channels; i++) {
    if (family->zoned_channels >> i & 1)
      cuhist_counters_add (&worker->head[i], &counters[i]);
  }
  cuhist_records_add_counters (&worker->records, region, counters);
}

/* Counts the zone that is region @first. Memory is read much faster along whole rows, so it takes
 * and counts with it the claimed zones to its right. Returns how many that makes. */
static uint32_t
count_zones (Worker *worker, const Family *family, uint32_t first)
{
  const Work *work = worker->crew->work;
  const WorkRegion *zones = &work->regions[first];
  const uint32_t most = MIN (worker->most_abreast, family->head + family->n_zones + 1 - first);
  uint32_t n = 1;
  for (; n < most && worker->next_piece < worker->end_piece && zones[n].box.y0 == zones->box.y0 &&
       zones[n].box.y1 == zones->box.y1;
       n++)
    worker->next_piece++;

  for (uint32_t i = 0; i < n; i++)
    start_counters (work, first + i, worker->zones[i]);
  count_abreast (worker, first, n);
  for (uint32_t i = 0; i < n; i++)
    finish_zone (worker, family, first + i, worker->zones[i]);
  return n;
}

/* Adds the head's counters, which hold @n_pieces, to the family's tallies, and empties them. */
static void
hand_in (Worker *worker, Family *family, uint32_t n_pieces)
{
  const CuhistPlan *plan = worker->crew->work->outline.plan;
  Outlet *outlet = &worker->crew->outlet;
  pthread_mutex_lock (&outlet->lock);
  if (!family->tallies)
    family->tallies = cuhist_allocate (plan->n_tallies * sizeof (uint64_t), &outlet->error);
  for (uint32_t i = 0; family->tallies && i < plan->n_channels; i++)
    cuhist_counters_add_to_tallies (
        &worker->head[i], family->tallies + plan->reductions[i].tally_offset);
  family->n_handed_in += n_pieces;
  const bool is_last = family->n_handed_in == pieces_of (family);
  pthread_mutex_unlock (&outlet->lock);

  for (uint32_t i = 0; i < plan->n_channels; i++)
    cuhist_counters_clear (&worker->head[i]);
  if (!is_last)
    return;
  if (family->tallies)
    cuhist_records_add_tallies (&worker->records, family->head, family->tallies);
  free (family->tallies);
  family->tallies = NULL;
  family->n_handed_in = 0;
}

/* Starts with @piece, and returns the first piece that it has taken and not counted. */
static uint64_t
count_family (Worker *worker, Family *family, uint64_t piece)
{
  const Work *work = worker->crew->work;
  uint32_t n_counted = 0;
  turn_to_input (worker, work->regions[family->head].input);
  start_counters (work, family->head, worker->head);
  for (; piece < family->first_piece + pieces_of (family) && n_counted < MOST_PIECES_IN_COUNTERS;
       piece = take_piece (worker)) {
    const uint32_t index = (uint32_t) (piece - family->first_piece);
    if (index < family->n_bands) {
      count_band (worker, family, index);
      n_counted++;
    } else {
      n_counted += count_zones (worker, family, family->head + 1 + index - family->n_bands);
    }
  }
  fold_counters (worker, family->head, worker->head, family->banded_channels);
  if (n_counted == pieces_of (family) && !work->outline.wide)
    cuhist_records_add_counters (&worker->records, family->head, worker->head);
  else
    hand_in (worker, family, n_counted);
  return piece;
}

void
cuhist_worker_run (Worker *worker)
{
  const Division *division = &worker->crew->division;
  Family *family = division->families;
  worker->next_piece = worker->end_piece = 0;
  worker->input = NO_INPUT;
  for (uint64_t piece = take_piece (worker); piece < division->n_pieces;) {
    while (piece >= family->first_piece + pieces_of (family))
      family++;
    piece = count_family (worker, family, piece);
  }
  cuhist_records_flush (&worker->records);
}

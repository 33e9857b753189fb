/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts pieces. A worker that does all of a group reduces its head from its own counters. Workers
 * that share one hand theirs in, and the last to do so reduces it. */

#include "worker.h"

#include <stdlib.h>

#include "count.h"
#include "keep.h"
#include "simd.h"

/* Handing in this often keeps a long array's 32-bit counters from wrapping. */
#define MOST_PIECES_IN_COUNTERS 8192

bool
cuhist_worker_prepare (Worker *worker, Crew *crew, CuhistError *error)
{
  const CuhistPlan *plan = crew->work->outline.plan;
  size_t room = 0;
  for (uint32_t i = 0; i < plan->n_channels; i++)
    room += 2 * cuhist_counters_room (plan->channels[i].n_tallies);
  if (!cuhist_reserve (&worker->counter_storage,
          room * sizeof (uint32_t) + (size_t) 2 * CACHE_LINE_BYTES, error))
    return false;
  uint32_t *lanes =
      (uint32_t *) round_up ((uintptr_t) worker->counter_storage.data, CACHE_LINE_BYTES);
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    const uint32_t size = plan->channels[i].n_tallies;
    worker->head[i] = (Counters){ lanes, size };
    worker->zone[i] = (Counters){ lanes + room / 2, size };
    lanes += cuhist_counters_room (size);
  }
  worker->crew = crew;
  return cuhist_records_prepare (&worker->records, crew->work, &crew->outlet, error);
}

void
cuhist_worker_clear (Worker *worker)
{
  free (worker->counter_storage.data);
  cuhist_records_clear (&worker->records);
}

/* Claims start long, so that a worker fetches its own rows ahead, and shrink to even out the end.
 */
static uint64_t
take_piece (Worker *worker)
{
  Crew *crew = worker->crew;
  if (worker->next_piece == worker->end_piece) {
    const uint64_t n_pieces = crew->grouping.n_pieces, claimed = atomic_load (&crew->next_piece);
    const uint64_t length = (n_pieces - MIN (claimed, n_pieces)) / crew->n_workers / 2 + 1;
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

static void
fold_counters (const Work *work, Counters *counters)
{
  for (uint32_t i = 0; i < work->outline.plan->n_channels; i++)
    cuhist_counters_fold (&counters[i]);
}

/* Counts @channels in @span's rows from number @from up to @to. */
static void
count_rows (const Worker *worker, const Span *span, uint32_t from, uint32_t to, uint32_t channels,
    Counters *counters)
{
  const Work *work = worker->crew->work;
  Walk walk = { &worker->sampler, &work->passes->passes[span->pass], *span, work->outline.step_x,
    row_step (work, worker->input), channels, work->inputs[worker->input].frame.planes };
  walk.span.y += from * walk.step_y;
  walk.span.rows = to - from;
  if (walk.pass->kind == PASS_PACKED)
    cuhist_count_packed (&walk, counters);
  else
    cuhist_count_general (&walk, counters);
}

static void
count_band (Worker *worker, const Group *group, uint32_t band)
{
  const Work *work = worker->crew->work;
  const uint32_t *first_spans = &worker->crew->grouping.first_spans[group->head];
  for (const Span *span = work->spans + first_spans[0]; span < work->spans + first_spans[1];
       span++) {
    const uint32_t from = cuhist_rows_before_band (span, band, group->n_bands),
                   to = cuhist_rows_before_band (span, band + 1, group->n_bands);
    if (from == to)
      continue;
    count_rows (worker, span, from, to, group->banded_channels, worker->head);
    if (span == group->keeping_span)
      cuhist_keep_rows (work, &work->inputs[worker->input], span, from, to);
  }
}

static void
count_zone (Worker *worker, const Group *group, uint32_t region)
{
  const Work *work = worker->crew->work;
  const uint32_t *first_spans = &worker->crew->grouping.first_spans[region];
  start_counters (work, region, worker->zone);
  for (const Span *span = work->spans + first_spans[0]; span < work->spans + first_spans[1]; span++)
    count_rows (worker, span, 0, span->rows, ~work->regions[region].skipped_channels, worker->zone);
  fold_counters (work, worker->zone);
  for (uint32_t i = 0; i < work->outline.plan->n_channels; i++) {
    if (group->zoned_channels >> i & 1)
      cuhist_counters_add (&worker->head[i], &worker->zone[i]);
  }
  cuhist_records_add_counters (&worker->records, region, worker->zone);
}

/* Adds the head's counters, which hold @n_pieces, to the group's tallies, and empties them. */
static void
hand_in (Worker *worker, Group *group, uint32_t n_pieces)
{
  const CuhistPlan *plan = worker->crew->work->outline.plan;
  Outlet *outlet = &worker->crew->outlet;
  pthread_mutex_lock (&outlet->lock);
  if (!group->tallies)
    group->tallies = cuhist_allocate (plan->n_tallies * sizeof (uint64_t), &outlet->error);
  for (uint32_t i = 0; group->tallies && i < plan->n_channels; i++)
    cuhist_counters_add_to_tallies (
        &worker->head[i], group->tallies + plan->reductions[i].tally_offset);
  group->n_handed_in += n_pieces;
  const bool is_last = group->n_handed_in == pieces_of (group);
  pthread_mutex_unlock (&outlet->lock);

  for (uint32_t i = 0; i < plan->n_channels; i++)
    cuhist_counters_clear (&worker->head[i]);
  if (!is_last)
    return;
  if (group->tallies)
    cuhist_records_add_tallies (&worker->records, group->head, group->tallies);
  free (group->tallies);
  group->tallies = NULL;
  group->n_handed_in = 0;
}

/* Starts with @piece, and returns the first piece that it has taken and not counted. */
static uint64_t
count_group (Worker *worker, Group *group, uint64_t piece)
{
  const Work *work = worker->crew->work;
  uint32_t n_counted = 0;
  turn_to_input (worker, work->regions[group->head].input);
  start_counters (work, group->head, worker->head);
  for (; piece < group->first_piece + pieces_of (group) && n_counted < MOST_PIECES_IN_COUNTERS;
       piece = take_piece (worker), n_counted++) {
    const uint32_t index = (uint32_t) (piece - group->first_piece);
    if (index < group->n_bands)
      count_band (worker, group, index);
    else
      count_zone (worker, group, group->head + 1 + index - group->n_bands);
  }
  fold_counters (work, worker->head);
  if (n_counted == pieces_of (group) && !work->outline.wide)
    cuhist_records_add_counters (&worker->records, group->head, worker->head);
  else
    hand_in (worker, group, n_counted);
  return piece;
}

void
cuhist_worker_run (Worker *worker)
{
  const Grouping *grouping = &worker->crew->grouping;
  Group *group = grouping->groups;
  worker->next_piece = worker->end_piece = 0;
  worker->input = NO_INPUT;
  for (uint64_t piece = take_piece (worker); piece < grouping->n_pieces;) {
    while (piece >= group->first_piece + pieces_of (group))
      group++;
    piece = count_group (worker, group, piece);
  }
  cuhist_records_flush (&worker->records);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "schedule.h"

#include <stdlib.h>

/* Keeps a block's 32-bit counters and indices from wrapping. */
#define MAX_BLOCK_SAMPLES (1u << 28)
#define COST_CLASSES 64

static const Shape global_atomic_shape = { 256, 8, 0 };
static const Shape sort_shape = { SORT_THREADS, 4, 0 };

typedef struct {
  Share share;
  uint64_t cost; /* of one window, in bytes of a packed pass */
  uint32_t chunks;
} Draft;

static uint32_t
windows_of (const Pass *pass, uint32_t shared_bytes)
{
  return (uint32_t) divide_up (pass->widest, shared_bytes / (sizeof (uint32_t) * pass->n_tables));
}

CuhistAlgorithm
cuhist_choose_algorithm (const Tuning *tuning, const CuhistJob *job)
{
  const uint32_t n_regions = job->regions ? MIN (job->n_regions, CUHIST_MAX_REGIONS) : 1;
  double frame_pixels = (double) job->frame.width * job->frame.height;
  double pixels = job->regions ? 0 : frame_pixels;
  for (uint32_t i = 0; job->regions && i < n_regions; i++)
    pixels += MIN ((double) job->regions[i].width * job->regions[i].height, frame_pixels);
  double samples = pixels * job->plan->n_channels / MAX (job->step_x, 1) / MAX (job->step_y, 1);

  bool shared =
      (double) job->plan->n_tallies * n_regions <= samples * tuning->most_tallies_per_sample;
  const PassList *list = &job->plan->packed;
  for (uint32_t i = 0; i < list->n_passes; i++)
    shared &= windows_of (&list->passes[i], tuning->block_shared_bytes) <= tuning->most_windows;
  return shared ? CUHIST_ALGORITHM_SHARED_ATOMIC : CUHIST_ALGORITHM_GLOBAL_ATOMIC;
}

static void
find_vectors (Share *share, const Work *work, const Pass *pass, const CuhistPlane *planes)
{
  const CuhistComponent *c = &work->plan->format.components[pass->component];
  const Span *span = &share->span;
  const uint64_t stride = planes[c->plane].stride,
                 row_bytes = stride << (c->mosaic ? c->log2_y : 0);
  share->plane = c->plane;
  share->first_row_offset = (c->mosaic ? c->y_phase * stride : 0) + span->y * row_bytes;
  share->row_step = work->step_y * row_bytes;

  const uint32_t word_fields = pass->packing == PACKING_3X10 ? 3 : 1;
  const int32_t vector_fields = (int32_t) (VECTOR_BYTES / c->word_bytes * word_fields);
  int32_t begin = INT32_MAX, end = 0;
  for (int place = 0; place < pass->period; place++) {
    if (span->end[place] > 0)
      begin = MIN (begin, span->begin[place]);
    end = MAX (end, span->end[place]);
  }

  /* The span is whole if its aligned vectors hold no counted field that is outside it. */
  const int32_t first = begin - begin % vector_fields,
                last = (int32_t) round_up ((uint64_t) end, (uint64_t) vector_fields);
  const uint64_t first_row = (uintptr_t) planes[c->plane].data + share->first_row_offset;
  const uint64_t reach = share->first_row_offset + (span->rows - 1) * share->row_step +
      (uint64_t) last / vector_fields * VECTOR_BYTES;
  bool whole = (first_row | share->row_step) % VECTOR_BYTES == 0 && last - first > vector_fields &&
      reach <= planes[c->plane].size;
  for (int place = 0; place < pass->period; place++) {
    int32_t first_in_place = first + (place + pass->period - first % pass->period) % pass->period;
    int32_t last_in_place = last - 1 - (last - 1 + pass->period - place) % pass->period;
    if (pass->table_at[place] != NO_TABLE)
      whole &= span->begin[place] <= first_in_place && span->end[place] > last_in_place;
    else
      whole &= vector_fields % pass->period == 0;
  }

  share->ragged = !whole;
  share->first_byte = (uint32_t) (whole ? first : begin) / word_fields * c->word_bytes;
  uint64_t bytes = divide_up ((uint64_t) end, word_fields) * c->word_bytes - share->first_byte;
  uint64_t lead = share->row_step % VECTOR_BYTES ? VECTOR_BYTES - 1
                                                 : (first_row + share->first_byte) % VECTOR_BYTES;
  /* The reciprocal of 1 would not fit. */
  share->row_vectors = (uint32_t) MAX (divide_up (lead + bytes, VECTOR_BYTES), 2);
  share->row_vectors_reciprocal = UINT32_MAX / share->row_vectors + 1;
}

static void
draft_span (Draft *draft, const Span *span, const Work *work, const CuhistPlane *planes,
    uint32_t shared_bytes)
{
  /* A sample's time on the general path, relative to a byte's on the fast path. */
  static const uint8_t sample_cost[] = { [PASS_CODES] = 4,
    [PASS_BINS] = 20,
    [PASS_RGB] = 8,
    [PASS_YUV] = 8,
    [PASS_CHROMA] = 20,
    [PASS_DIFFERENCE] = 5 };
  const Pass *pass = &work->passes->passes[span->pass];
  Share *share = &draft->share;

  /* Queues are compared byte by byte, padding included. */
  memset (draft, 0, sizeof *draft);
  share->span = *span;
  share->kind = pass->kind;
  share->packing = pass->packing;
  share->period = pass->period;
  share->windows = (uint16_t) (shared_bytes ? windows_of (pass, shared_bytes) : 1);
  share->window_size = (uint32_t) divide_up (pass->widest, share->windows);

  uint32_t most_rows = MAX_BLOCK_SAMPLES / span->columns;
  if (pass->kind == PASS_PACKED) {
    find_vectors (share, work, pass, planes);
    draft->cost = (uint64_t) span->rows * share->row_vectors * VECTOR_BYTES;
    /* Dividing by the reciprocal is exact while index * row_vectors < 2^32. */
    most_rows = MIN (most_rows, UINT32_MAX / share->row_vectors / share->row_vectors);
  } else {
    draft->cost = (uint64_t) span->rows * span->columns * sample_cost[pass->kind];
  }
  draft->chunks = (uint32_t) divide_up (span->rows, most_rows);
}

static bool
can_stripe (
    const Share *share, const Work *work, const CuhistPlane *planes, Packing packing, int skipped)
{
  const Pass *pass = &work->passes->passes[share->span.pass];
  bool can = share->kind == PASS_PACKED && share->packing == packing &&
      share->period == MAX_PERIOD && !share->ragged && share->windows == 1 && pass->widest >= 4 &&
      planes[share->plane].size <= UINT32_MAX;
  for (int place = 0; place < MAX_PERIOD; place++)
    can &= (pass->table_at[place] == NO_TABLE) == (place == skipped);
  return can;
}

static int
find_stripe_kernel (const Draft *drafts, const Work *work, const CuhistPlane *planes)
{
#define DESCRIBE(name, packing, skipped) { packing, skipped },
  static const int kernels[][2] = { STRIPE_KERNELS (DESCRIBE) };
#undef DESCRIBE
  for (int kernel = 0; kernel < (int) (sizeof kernels / sizeof kernels[0]); kernel++) {
    bool can = work->n_spans > 0 && work->n_spans <= MAX_STRIPES;
    for (uint32_t i = 0; can && i < work->n_spans; i++)
      can = can_stripe (&drafts[i].share, work, planes, kernels[kernel][0], kernels[kernel][1]);
    if (can)
      return kernel;
  }
  return -1;
}

static uint64_t
block_cost (const Draft *draft)
{
  return draft->cost / draft->chunks;
}

/* Cuts the spans so that about @capacity blocks have equal work, of at least @least_cost each. */
static void
cut_into_chunks (Draft *drafts, uint32_t n, uint32_t capacity, uint64_t least_cost)
{
  uint64_t total = 0, blocks = 0;
  for (uint32_t i = 0; i < n; i++)
    total += drafts[i].cost * drafts[i].share.windows;
  const uint64_t target = MAX (divide_up (total, capacity), least_cost);
  for (Draft *d = drafts; d < drafts + n; d++) {
    d->chunks = (uint32_t) MAX (d->chunks, MIN (d->cost / target, d->share.span.rows));
    blocks += (uint64_t) d->chunks * d->share.windows;
  }

  /* Even shares run in one wave, so the heaviest take any multiprocessors left idle. */
  while (n <= MAX_SHARES && n > 0) {
    Draft *heaviest = drafts;
    for (Draft *d = drafts; d < drafts + n; d++)
      heaviest = block_cost (d) > block_cost (heaviest) ? d : heaviest;
    blocks += heaviest->share.windows;
    if (blocks > capacity || block_cost (heaviest) <= least_cost ||
        heaviest->chunks == heaviest->share.span.rows)
      break;
    heaviest->chunks++;
  }
}

/* Returns the shared memory that the share's blocks need. */
static uint32_t
finish_share (Draft *draft, const Pass *pass, uint32_t copy_bytes)
{
  Share *share = &draft->share;
  share->chunk_rows = share->span.rows / draft->chunks;
  share->taller_chunks = share->span.rows % draft->chunks;

  /* Each copy must be cleared and summed, which a small tile does not repay. */
  const uint32_t bytes = (uint32_t) sizeof (uint32_t) * pass->n_tables * share->window_size;
  const uint64_t budget = MIN (copy_bytes, 2 * block_cost (draft));
  while (share->log2_copies < MAX_LOG2_COPIES &&
      (uint64_t) bytes << (share->log2_copies + 1) <= budget)
    share->log2_copies++;
  return bytes << share->log2_copies;
}

static uint32_t
cost_class (const Draft *draft)
{
  return (uint32_t) __builtin_clzll (block_cost (draft) | 1);
}

/* The GPU starts blocks in order as multiprocessors come free, so its own scheduler drains the
 * queue. Heavy tiles go first, and light ones fill the gaps at the end. */
static void
fill_queue (const Draft *drafts, uint32_t n, Share *queue)
{
  uint32_t next[COST_CLASSES + 1] = { 0 };
  for (const Draft *d = drafts; d < drafts + n; d++)
    next[cost_class (d) + 1] += d->chunks * d->share.windows;
  for (int i = 1; i < COST_CLASSES; i++)
    next[i] += next[i - 1];
  for (const Draft *d = drafts; d < drafts + n; d++) {
    const uint32_t first = next[cost_class (d)], end = first + d->chunks * d->share.windows;
    for (uint32_t block = first; block < end; block++) {
      memcpy (&queue[block], &d->share, sizeof *queue);
      queue[block].first_block = first;
    }
    next[cost_class (d)] = end;
  }
}

bool
cuhist_schedule (Schedule *schedule, const Tuning *tuning, const Work *work,
    const CuhistPlane *planes, bool plain_sink, CuhistError *error)
{
  const uint32_t n = work->n_spans;
  schedule->queued = n > MAX_SHARES;
  Shape shape = schedule->queued ? tuning->queue : tuning->shares;
  uint32_t shared_limit = tuning->block_shared_bytes;
  if (work->algorithm == CUHIST_ALGORITHM_GLOBAL_ATOMIC) {
    shape = global_atomic_shape;
    shared_limit = 0;
  } else if (work->algorithm == CUHIST_ALGORITHM_SORT) {
    shape = sort_shape;
    shared_limit -= SORT_STORAGE_BYTES;
  }

  if (!cuhist_reserve (&schedule->draft, n * sizeof (Draft), error))
    return false;
  Draft *drafts = schedule->draft.data;
  for (uint32_t i = 0; i < n; i++)
    draft_span (&drafts[i], &work->spans[i], work, planes, shared_limit);
  schedule->stripe_kernel = plain_sink ? find_stripe_kernel (drafts, work, planes) : -1;
  if (schedule->stripe_kernel >= 0)
    shape = drafts[0].share.packing == PACKING_16 ? tuning->word_stripes : tuning->stripes;
  cut_into_chunks (drafts, n, tuning->multiprocessors * shape.blocks_per_multiprocessor,
      (uint64_t) shape.threads * VECTOR_BYTES);

  schedule->threads = shape.threads;
  schedule->blocks = schedule->shared_bytes = 0;
  for (Draft *d = drafts; d < drafts + n; d++) {
    uint32_t bytes = finish_share (d, &work->passes->passes[d->share.span.pass], shape.copy_bytes);
    schedule->shared_bytes = shared_limit ? MAX (schedule->shared_bytes, bytes) : 0;
    d->share.first_block = schedule->blocks;
    schedule->blocks += d->chunks * d->share.windows;
  }

  if (!cuhist_reserve (
          &schedule->storage, (schedule->queued ? schedule->blocks : n) * sizeof (Share), error))
    return false;
  Share *shares = schedule->storage.data;
  schedule->shares = shares;
  if (schedule->queued)
    fill_queue (drafts, n, shares);
  for (uint32_t i = 0; !schedule->queued && i < n; i++)
    shares[i] = drafts[i].share;
  return true;
}

void
cuhist_schedule_clear (Schedule *schedule)
{
  free (schedule->draft.data);
  free (schedule->storage.data);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "schedule.h"

#include <stdlib.h>

/* Keeps a block's 32-bit counters and indices from wrapping. */
#define MAX_BLOCK_SAMPLES (1u << 28)
#define COST_CLASSES 64

static const Shape global_atomic_shape = { 256, 8, 0 };
static const Shape sort_shape = { SORT_THREADS, 4, 0 };

typedef struct {
  Portion portion;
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
find_vectors (Portion *portion, const Work *work, const Pass *pass, const CuhistPlane *planes)
{
  const CuhistComponent *c = &work->plan->format.components[pass->component];
  const Span *span = &portion->span;
  const uint64_t stride = planes[c->plane].stride,
                 row_bytes = stride << (c->mosaic ? c->log2_y : 0);
  portion->plane = c->plane;
  portion->first_row_offset = (c->mosaic ? c->y_phase * stride : 0) + span->y * row_bytes;
  portion->row_step = work->step_y * row_bytes;

  const uint32_t word_slots = pass->packing == PACKING_3X10 ? 3 : 1;
  const int32_t vector_slots = (int32_t) (VECTOR_BYTES / c->word_bytes * word_slots);
  int32_t begin = INT32_MAX, end = 0;
  for (int place = 0; place < pass->period; place++) {
    if (span->end[place] > 0)
      begin = MIN (begin, span->begin[place]);
    end = MAX (end, span->end[place]);
  }

  /* The span is whole if its aligned vectors hold no counted slot that is outside it. */
  const int32_t first = begin - begin % vector_slots,
                last = (int32_t) round_up ((uint64_t) end, (uint64_t) vector_slots);
  const uint64_t first_row = (uintptr_t) planes[c->plane].data + portion->first_row_offset;
  const uint64_t reach = portion->first_row_offset + (span->rows - 1) * portion->row_step +
      (uint64_t) last / vector_slots * VECTOR_BYTES;
  bool whole = (first_row | portion->row_step) % VECTOR_BYTES == 0 && last - first > vector_slots &&
      reach <= planes[c->plane].size;
  for (int place = 0; place < pass->period; place++) {
    int32_t first_in_place = first + (place + pass->period - first % pass->period) % pass->period;
    int32_t last_in_place = last - 1 - (last - 1 + pass->period - place) % pass->period;
    if (pass->table_at[place] != NO_TABLE)
      whole &= span->begin[place] <= first_in_place && span->end[place] > last_in_place;
    else
      whole &= vector_slots % pass->period == 0;
  }

  portion->ragged = !whole;
  portion->first_byte = (uint32_t) (whole ? first : begin) / word_slots * c->word_bytes;
  uint64_t bytes = divide_up ((uint64_t) end, word_slots) * c->word_bytes - portion->first_byte;
  uint64_t lead = portion->row_step % VECTOR_BYTES
      ? VECTOR_BYTES - 1
      : (first_row + portion->first_byte) % VECTOR_BYTES;
  /* The reciprocal of 1 would not fit. */
  portion->row_vectors = (uint32_t) MAX (divide_up (lead + bytes, VECTOR_BYTES), 2);
  portion->row_vectors_reciprocal = UINT32_MAX / portion->row_vectors + 1;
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
  Portion *portion = &draft->portion;

  /* Queues are compared byte by byte, padding included. */
  memset (draft, 0, sizeof *draft);
  portion->span = *span;
  portion->kind = pass->kind;
  portion->packing = pass->packing;
  portion->period = pass->period;
  portion->windows = (uint16_t) (shared_bytes ? windows_of (pass, shared_bytes) : 1);
  portion->window_size = (uint32_t) divide_up (pass->widest, portion->windows);

  uint32_t most_rows = MAX_BLOCK_SAMPLES / span->columns;
  if (pass->kind == PASS_PACKED) {
    find_vectors (portion, work, pass, planes);
    draft->cost = (uint64_t) span->rows * portion->row_vectors * VECTOR_BYTES;
    /* Dividing by the reciprocal is exact while index * row_vectors < 2^32. */
    most_rows = MIN (most_rows, UINT32_MAX / portion->row_vectors / portion->row_vectors);
  } else {
    draft->cost = (uint64_t) span->rows * span->columns * sample_cost[pass->kind];
  }
  draft->chunks = (uint32_t) divide_up (span->rows, most_rows);
}

static bool
can_stripe (const Portion *portion, const Work *work, const CuhistPlane *planes, Packing packing,
    int skipped)
{
  const Pass *pass = &work->passes->passes[portion->span.pass];
  bool can = portion->kind == PASS_PACKED && portion->packing == packing &&
      portion->period == MAX_PERIOD && !portion->ragged && portion->windows == 1 &&
      pass->widest >= 4 && planes[portion->plane].size <= UINT32_MAX;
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
      can = can_stripe (&drafts[i].portion, work, planes, kernels[kernel][0], kernels[kernel][1]);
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
    total += drafts[i].cost * drafts[i].portion.windows;
  const uint64_t target = MAX (divide_up (total, capacity), least_cost);
  for (Draft *d = drafts; d < drafts + n; d++) {
    d->chunks = (uint32_t) MAX (d->chunks, MIN (d->cost / target, d->portion.span.rows));
    blocks += (uint64_t) d->chunks * d->portion.windows;
  }

  /* Even portions run in one wave, so the heaviest take any multiprocessors left idle. */
  while (n <= MAX_PORTIONS && n > 0) {
    Draft *heaviest = drafts;
    for (Draft *d = drafts; d < drafts + n; d++)
      heaviest = block_cost (d) > block_cost (heaviest) ? d : heaviest;
    blocks += heaviest->portion.windows;
    if (blocks > capacity || block_cost (heaviest) <= least_cost ||
        heaviest->chunks == heaviest->portion.span.rows)
      break;
    heaviest->chunks++;
  }
}

/* Returns the shared memory that the portion's blocks need. */
static uint32_t
finish_portion (Draft *draft, const Pass *pass, uint32_t copy_bytes)
{
  Portion *portion = &draft->portion;
  portion->chunk_rows = portion->span.rows / draft->chunks;
  portion->taller_chunks = portion->span.rows % draft->chunks;

  /* Each copy must be cleared and summed, which a small piece does not repay. */
  const uint32_t bytes = (uint32_t) sizeof (uint32_t) * pass->n_tables * portion->window_size;
  const uint64_t budget = MIN (copy_bytes, 2 * block_cost (draft));
  while (portion->log2_copies < MAX_LOG2_COPIES &&
      (uint64_t) bytes << (portion->log2_copies + 1) <= budget)
    portion->log2_copies++;
  return bytes << portion->log2_copies;
}

static uint32_t
cost_class (const Draft *draft)
{
  return (uint32_t) __builtin_clzll (block_cost (draft) | 1);
}

/* The GPU starts blocks in order as multiprocessors come free, so its own scheduler drains the
 * queue. Heavy pieces go first, and light ones fill the gaps at the end. */
static void
fill_queue (const Draft *drafts, uint32_t n, Portion *queue)
{
  uint32_t next[COST_CLASSES + 1] = { 0 };
  for (const Draft *d = drafts; d < drafts + n; d++)
    next[cost_class (d) + 1] += d->chunks * d->portion.windows;
  for (int i = 1; i < COST_CLASSES; i++)
    next[i] += next[i - 1];
  for (const Draft *d = drafts; d < drafts + n; d++) {
    const uint32_t first = next[cost_class (d)], end = first + d->chunks * d->portion.windows;
    for (uint32_t block = first; block < end; block++) {
      memcpy (&queue[block], &d->portion, sizeof *queue);
      queue[block].first_block = first;
    }
    next[cost_class (d)] = end;
  }
}

bool
cuhist_schedule (Schedule *schedule, const Tuning *tuning, const Work *work,
    const CuhistPlane *planes, bool plain_destination, CuhistError *error)
{
  const uint32_t n = work->n_spans;
  schedule->queued = n > MAX_PORTIONS;
  Shape shape = schedule->queued ? tuning->queue : tuning->portions;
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
  schedule->stripe_kernel = plain_destination ? find_stripe_kernel (drafts, work, planes) : -1;
  if (schedule->stripe_kernel >= 0)
    shape = drafts[0].portion.packing == PACKING_16 ? tuning->word_stripes : tuning->stripes;
  cut_into_chunks (drafts, n, tuning->multiprocessors * shape.blocks_per_multiprocessor,
      (uint64_t) shape.threads * VECTOR_BYTES);

  schedule->threads = shape.threads;
  schedule->blocks = schedule->shared_bytes = 0;
  for (Draft *d = drafts; d < drafts + n; d++) {
    uint32_t bytes =
        finish_portion (d, &work->passes->passes[d->portion.span.pass], shape.copy_bytes);
    schedule->shared_bytes = shared_limit ? MAX (schedule->shared_bytes, bytes) : 0;
    d->portion.first_block = schedule->blocks;
    schedule->blocks += d->chunks * d->portion.windows;
  }

  if (!cuhist_reserve (
          &schedule->storage, (schedule->queued ? schedule->blocks : n) * sizeof (Portion), error))
    return false;
  Portion *portions = schedule->storage.data;
  schedule->portions = portions;
  if (schedule->queued)
    fill_queue (drafts, n, portions);
  for (uint32_t i = 0; !schedule->queued && i < n; i++)
    portions[i] = drafts[i].portion;
  return true;
}

void
cuhist_schedule_clear (Schedule *schedule)
{
  free (schedule->draft.data);
  free (schedule->storage.data);
}

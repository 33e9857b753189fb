/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Drafts a portion for each span, and cuts them so that blocks have equal work. */

#include "portions.h"

#include "vectors.h"

/* Keeps a block's 32-bit counters and indices from wrapping. */
#define MAX_BLOCK_SAMPLES (1u << 28)
#define COST_CLASSES 64
/* As a Formula's cost, for 8-bit pixels. */
#define VECTOR_RGB_COST 3

static const LaunchShape global_atomic_shape = { 256, 8, 0 };
static const LaunchShape sort_shape = { SORT_THREADS, 4, 0 };
/* Its tables are so small that they always have every copy. */
static const LaunchShape gamut_shape = { GAMUT_THREADS, 1, 4096 };
static const LaunchShape queued_gamut_shape = { GAMUT_THREADS / 4, 8, 4096 };

typedef struct {
  Portion portion;
  uint64_t cost; /* of one window, in bytes of a packed pass */
  uint32_t chunks;
} Draft;

static uint32_t
vector_rgb_cost (const Pass *pass, Packing packing)
{
  const uint32_t cost = VECTOR_RGB_COST * (packing == PACKING_8 ? 1 : 2);
  if (pass->kind == PASS_RGB && pass->wanted == 1 << TABLE_MAX_RGB)
    return cost * 2 / 3;
  return pass->kind == PASS_HLG || pass->kind == PASS_HSV || pass->kind == PASS_HSV_JOINT ? 2 * cost
                                                                                          : cost;
}

static void
draft_span (Draft *draft, const Span *span, const Division *division, const Counting *counting,
    uint32_t shared_bytes)
{
  const Work *work = division->work;
  const Pass *pass = &work->passes->passes[span->pass];
  const uint32_t input = work->regions[span->region].input;
  Portion *portion = &draft->portion;
  *portion = (Portion){
    .kind = pass->kind,
    .packing = pass->packing,
    .period = pass->period,
    .window_size = pass->widest,
    .windows = (uint16_t) (shared_bytes ? windows_of (pass, shared_bytes) : 1),
    .input = (uint16_t) input,
    .differences = pass->reads_history,
    .span = *span,
    .step_y = row_step (work, input),
  };
  if (work->outline.has_shapes)
    portion->stencil = division->stencils[span - work->spans];
  portion->span.region -= counting->first_region;
  if (portion->windows > 1)
    portion->window_size = (uint32_t) divide_up (pass->widest, portion->windows);

  uint64_t row_cost = (uint64_t) span->columns * pass->cost, index_scale = 0;
  if (pass->kind == PASS_PACKED) {
    cuhist_find_packed_vectors (portion, span, work, input);
    row_cost = (uint64_t) portion->row_vectors * VECTOR_BYTES * pass->cost;
    index_scale = (uint64_t) portion->row_vectors * portion->row_vectors;
  } else if (cuhist_find_rgb_vectors (portion, work, input) ||
      cuhist_find_color_vectors (portion, work, input)) {
    row_cost = (uint64_t) span->columns * vector_rgb_cost (pass, portion->packing);
  }
  draft->cost = span->rows * row_cost;

  /* Dividing by the reciprocal is exact while index * row_vectors < 2^32. */
  draft->chunks = 1;
  if ((uint64_t) span->rows * span->columns > MAX_BLOCK_SAMPLES ||
      span->rows * index_scale > UINT32_MAX)
    draft->chunks = (uint32_t) divide_up (
        span->rows, MIN (MAX_BLOCK_SAMPLES / span->columns, UINT32_MAX / MAX (index_scale, 1)));

  if (pass->reads_history) {
    division->keeps_in_place[input] &= pass->kind == PASS_PACKED && pass->period == MAX_PERIOD &&
        !portion->ragged && portion->windows == 1;
    portion->keeps = division->keeps_in_place[input];
  }
}

/* A row of STRIPE_KERNELS. */
typedef struct {
  Packing packing;
  int skipped;
  bool saturates;
} StripeKernel;

static bool
can_stripe (const Portion *portion, const Work *work, const StripeKernel *kernel)
{
  const Pass *pass = &work->passes->passes[portion->span.pass];
  bool can = portion->kind == PASS_PACKED && !portion->stencil.row_words && !portion->differences &&
      portion->packing == kernel->packing &&
      work->outline.plan->format.components[pass->component].saturates == kernel->saturates &&
      portion->period == MAX_PERIOD && !portion->ragged && portion->windows == 1 &&
      pass->widest >= 4 && work->input_outlines[portion->input].sizes[portion->plane] <= UINT32_MAX;
  for (int place = 0; place < MAX_PERIOD; place++)
    can &= (pass->table_at[place] == NO_TABLE) == (place == kernel->skipped);
  return can;
}

static int
find_stripe_kernel (const Draft *drafts, uint32_t n, const Work *work)
{
#define DESCRIBE(name, ...) { __VA_ARGS__ },
  static const StripeKernel kernels[] = { STRIPE_KERNELS (DESCRIBE) };
#undef DESCRIBE
  for (int kernel = 0; kernel < (int) (sizeof kernels / sizeof kernels[0]); kernel++) {
    bool can = n <= MAX_STRIPES;
    for (uint32_t i = 0; can && i < n; i++)
      can = can_stripe (&drafts[i].portion, work, &kernels[kernel]);
    if (can)
      return kernel;
  }
  return -1;
}

static uint32_t
blocks_of (const Draft *draft)
{
  return draft->chunks * draft->portion.windows;
}

static uint64_t
block_cost (const Draft *draft)
{
  return draft->chunks == 1 ? draft->cost : draft->cost / draft->chunks;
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
    if (d->cost >= 2 * target)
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
  portion->chunk_rows =
      draft->chunks == 1 ? portion->span.rows : portion->span.rows / draft->chunks;
  portion->taller_chunks = portion->span.rows - portion->chunk_rows * draft->chunks;

  /* Each copy must be cleared and summed, which a small piece does not repay. */
  const uint32_t bytes = (uint32_t) sizeof (uint32_t) * pass->n_tables * portion->window_size;
  const uint64_t budget = MIN (copy_bytes, 2 * block_cost (draft));
  uint32_t log2_copies = 0;
  while (log2_copies < MAX_LOG2_COPIES && (uint64_t) bytes << (log2_copies + 1) <= budget)
    log2_copies++;
  portion->log2_copies = (uint8_t) log2_copies;
  return bytes << log2_copies;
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
  uint32_t next_entries[COST_CLASSES + 1] = { 0 }, next_blocks[COST_CLASSES + 1] = { 0 };
  for (const Draft *d = drafts; d < drafts + n; d++) {
    next_entries[cost_class (d) + 1]++;
    next_blocks[cost_class (d) + 1] += blocks_of (d);
  }
  for (int i = 1; i < COST_CLASSES; i++) {
    next_entries[i] += next_entries[i - 1];
    next_blocks[i] += next_blocks[i - 1];
  }
  for (const Draft *d = drafts; d < drafts + n; d++) {
    Portion *entry = &queue[next_entries[cost_class (d)]++];
    *entry = d->portion;
    entry->first_block = next_blocks[cost_class (d)];
    next_blocks[cost_class (d)] += blocks_of (d);
  }
}

/* Uploading takes longer than all else here, so blocks share their portion's entry. */
static void
number_entries (const Counting *counting, Portion *queue)
{
  uint32_t *entries = (uint32_t *) (queue + counting->n_spans);
  memset (entries, 0, (portions_of (counting) - counting->n_spans) * sizeof (Portion));
  for (uint32_t block = 0, entry = 0; block < counting->blocks; block++) {
    entry += entry + 1 < counting->n_spans && block == queue[entry + 1].first_block;
    entries[block] = entry;
  }
}

static LaunchShape
choose_shape (const Division *division, const Counting *counting, const Draft *drafts)
{
  const Tuning *tuning = division->tuning;
  if (division->work->algorithm == CUHIST_ALGORITHM_GLOBAL_ATOMIC)
    return global_atomic_shape;
  if (division->work->algorithm == CUHIST_ALGORITHM_SORT)
    return sort_shape;
  if (counting->stripe_kernel >= 0)
    return drafts[0].portion.packing == PACKING_16 ? tuning->word_stripes : tuning->stripes;

  if (counting->path == PATH_GAMUT || counting->path == PATH_SUBSAMPLED_GAMUT)
    return counting->queued ? queued_gamut_shape : gamut_shape;

  /* Small blocks pay only if several fit a multiprocessor. */
  const PassList *list = division->work->passes;
  bool small = counting->queued;
  for (uint32_t i = 0; i < list->n_passes; i++)
    small &= windows_of (&list->passes[i], tuning->block_shared_bytes / 2) == 1;
  return small ? tuning->queue : tuning->portions;
}

static uint32_t
shared_limit_of (const Division *division)
{
  const CuhistAlgorithm algorithm = division->work->algorithm;
  if (algorithm == CUHIST_ALGORITHM_GLOBAL_ATOMIC)
    return 0;
  return division->tuning->block_shared_bytes -
      (algorithm == CUHIST_ALGORITHM_SORT ? SORT_STORAGE_BYTES : 0);
}

bool
cuhist_divide (const Division *division, Counting *counting, CuhistError *error)
{
  const Work *work = division->work;
  const uint32_t n = counting->n_spans, shared_limit = shared_limit_of (division);
  if (!cuhist_extend (division->drafts, n * sizeof (Draft), error))
    return false;
  Draft *drafts = division->drafts->data;
  counting->only_stored = true;
  const Span *span = counting->spans;
  for (uint32_t i = 0; i < n; i++) {
    while (path_of (work, span) != counting->path)
      span++;
    draft_span (&drafts[i], span++, division, counting, shared_limit);
    counting->only_stored &= drafts[i].portion.kind == PASS_PACKED &&
        !drafts[i].portion.differences &&
        !(drafts[i].portion.ragged && drafts[i].portion.stencil.row_words);
  }
  counting->queued = n > MAX_PORTIONS;
  counting->stripe_kernel = division->plain_destination ? find_stripe_kernel (drafts, n, work) : -1;
  const LaunchShape shape = choose_shape (division, counting, drafts);
  cut_into_chunks (drafts, n, division->tuning->multiprocessors * shape.blocks_per_multiprocessor,
      (uint64_t) shape.threads * VECTOR_BYTES);

  counting->threads = shape.threads;
  counting->blocks = counting->shared_bytes = 0;
  for (Draft *d = drafts; d < drafts + n; d++) {
    uint32_t bytes =
        finish_portion (d, &work->passes->passes[d->portion.span.pass], shape.copy_bytes);
    counting->shared_bytes = shared_limit ? MAX (counting->shared_bytes, bytes) : 0;
    d->portion.first_block = counting->blocks;
    counting->blocks += blocks_of (d);
  }

  const size_t end = counting->first_portion + portions_of (counting);
  if (!cuhist_extend (division->portions, end * sizeof (Portion), error))
    return false;
  Portion *portions = (Portion *) division->portions->data + counting->first_portion;
  if (counting->queued)
    fill_queue (drafts, n, portions);
  if (has_entries (counting))
    number_entries (counting, portions);
  for (uint32_t i = 0; !counting->queued && i < n; i++)
    portions[i] = drafts[i].portion;
  return true;
}

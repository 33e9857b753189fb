/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the picture in upright *strips*, so that the counts of a strip's columns stay in the
 * cache. Several workers each count their own strips into their own tables, and add those to the
 * scope's. */

#include "count.h"

#include <endian.h>
#include <pthread.h>

#include "cpu/simd.h"
#include "cpu/tiles.h"
#include "rows.h"

/* Past BYTE_CODES, counters take 16-bit patches. */
#define FEWEST_BAR_COUNTERS (2 * BYTE_CODES)
#define ROWS_AHEAD 8
#define WORD_BITS 64

/* One worker's count of one trace. */
typedef struct {
  _Alignas(CACHE_LINE_BYTES) int32_t sums[RUN_SAMPLES]; /* of the row, but for component 0's term */
  uint32_t columns[RUN_SAMPLES];                        /* of the table, for each pixel */
  uint16_t patch[TILE_ROWS][RUN_SAMPLES];               /* the cells of bars, until it is full */
  const Trace *trace;
  uint32_t *table, stride;
  uint32_t first_column, n_columns; /* of the trace's, that the table has */
  Counters counters;                /* of bars, in the table's memory */
} Tracer;

typedef struct {
  CuhistScope *scope;
  const Picture *picture;
  uint32_t n_workers, worker_pixels; /* the columns of the picture that each has */
  uint32_t n_tracers;
  uint8_t *rooms; /* for each worker, its tracers and then their tables */
  size_t room_size;
  pthread_mutex_t lock; /* of the scope's counts */
} Counting;

typedef struct {
  const Picture *picture;
  uint32_t x, width; /* in the picture */
  Tracer *tracers;
  uint32_t n_tracers;
  _Alignas(CACHE_LINE_BYTES) int32_t codes[3][RUN_SAMPLES];
  int32_t terms[RUN_SAMPLES]; /* component 0's codes, times: */
  int32_t weight;
} Strip;

/* Bars are the sums of the columns that have the same axis, if there are any. */
static const Trace *
columns_behind (const CuhistScope *scope, const Trace *bars)
{
  for (const Trace *other = scope->traces; other < scope->traces + scope->n_traces; other++) {
    if (bars->kind == CUHIST_TRACE_BARS && other->kind == CUHIST_TRACE_COLUMNS &&
        memcmp (&other->axis, &bars->axis, sizeof bars->axis) == 0)
      return other;
  }
  return NULL;
}

static bool
is_counted (const CuhistScope *scope, const Trace *trace)
{
  return trace->kind != CUHIST_TRACE_PICTURE && !columns_behind (scope, trace);
}

PORTABLE void
add_ones (uint32_t *table, const uint32_t *indices, size_t n)
{
#pragma GCC unroll 8
  for (size_t i = 0; i < n; i++)
    table[indices[i]]++;
}

/* Quicker where neighbours are often equal, since each addition would wait for the last. There must
 * be room for WORD_BITS more indices. */
PORTABLE void
add_repeats (uint32_t *table, uint32_t *indices, size_t n)
{
  for (size_t i = n; i <= round_up (n, WORD_BITS); i++)
    indices[i] = UINT32_MAX;
  for (size_t first = 0, counted = 0; first < n; first += WORD_BITS) {
    uint8_t is_last[WORD_BITS];
    uint64_t lasts = 0, eight;
    for (size_t i = 0; i < WORD_BITS; i++)
      is_last[i] = indices[first + i] != indices[first + i + 1];
    for (size_t i = 0; i < WORD_BITS; i += 8) {
      memcpy (&eight, is_last + i, sizeof eight);
      /* The product gathers each byte's low bit in the top byte. */
      lasts |= le64toh (eight) * UINT64_C (0x0102040810204080) >> 56 << i;
    }
    for (; lasts; lasts &= lasts - 1) {
      const size_t last = first + (size_t) __builtin_ctzll (lasts);
      table[indices[last]] += (uint32_t) (last + 1 - counted);
      counted = last + 1;
    }
  }
}

PORTABLE void
sum_chroma (Tracer *restrict tracer, const Strip *restrict strip)
{
  const CuhistAxis axis = tracer->trace->axis;
  const size_t n = strip->width, only = axis.weights[1] ? 1 : 2;
  if (axis.weights[1] && axis.weights[2]) {
    for (size_t i = 0; i < n; i++)
      tracer->sums[i] =
          axis.offset + axis.weights[1] * strip->codes[1][i] + axis.weights[2] * strip->codes[2][i];
  } else {
    for (size_t i = 0; i < n; i++)
      tracer->sums[i] = axis.offset + axis.weights[only] * strip->codes[only][i];
  }
}

/* Luma, red, green and blue mostly weigh luma alike, and so share this. */
PORTABLE void
weigh_luma (Strip *strip, int32_t weight)
{
  for (size_t i = 0, n = strip->width; i < n; i++)
    strip->terms[i] = weight * strip->codes[0][i];
  strip->weight = weight;
}

PORTABLE void
count_columns (const Tracer *tracer, const Strip *strip)
{
  const uint32_t cells = tracer->trace->axis.cells;
  uint32_t indices[RUN_SAMPLES];
  for (size_t i = 0, n = strip->width; i < n; i++)
    indices[i] = cell_of_sum (tracer->sums[i] + strip->terms[i], cells) * tracer->stride +
        tracer->columns[i];
  add_ones (tracer->table, indices, strip->width);
}

#if HAVE_AVX2
/* Leaves each 16 in another order, and the last few undone. Returns how many it did. */
AVX2 static inline size_t
find_bars_in_bulk (const Tracer *tracer, const Strip *strip, uint16_t *cells)
{
  const __m256i *sums = (const __m256i *) tracer->sums, *terms = (const __m256i *) strip->terms;
  const __m256i last = _mm256_set1_epi16 ((short) (tracer->trace->axis.cells - 1));
  const size_t n = strip->width / 16;
#pragma GCC unroll 4
  for (size_t i = 0; i < n; i++) {
    const __m256i left = _mm256_add_epi32 (sums[2 * i], terms[2 * i]),
                  right = _mm256_add_epi32 (sums[2 * i + 1], terms[2 * i + 1]);
    const __m256i raised = _mm256_packus_epi32 (
        _mm256_srai_epi32 (left, AXIS_BITS), _mm256_srai_epi32 (right, AXIS_BITS));
    _mm256_storeu_si256 ((__m256i *) cells + i, _mm256_min_epu16 (raised, last));
  }
  return 16 * n;
}
#endif

PORTABLE void
count_bars (Tracer *restrict tracer, const Strip *restrict strip, uint32_t y)
{
  const uint32_t row = y % TILE_ROWS, cells = tracer->trace->axis.cells;
  size_t i = 0;
#if HAVE_AVX2
  if (use_avx2 ())
    i = find_bars_in_bulk (tracer, strip, tracer->patch[row]);
#endif
  for (; i < strip->width; i++)
    tracer->patch[row][i] = (uint16_t) cell_of_sum (tracer->sums[i] + strip->terms[i], cells);
  if (row + 1 == TILE_ROWS || y + 1 == strip->picture->height)
    cuhist_count_patch (&(Patch){ (const uint8_t *) tracer->patch, sizeof tracer->patch[0],
                            strip->width, row + 1, true },
        &(Lookahead){ 0 }, &tracer->counters);
}

PORTABLE void
find_points (const Tracer *tracer, const Strip *strip, size_t n, bool is_u_and_v, uint32_t *indices)
{
  CuhistAxis axis = tracer->trace->axis, across = tracer->trace->across;
  if (is_u_and_v)
    axis.weights[0] = axis.weights[1] = across.weights[0] = across.weights[2] = 0;
  for (size_t i = 0; i < n; i++) {
    const uint32_t pixel[3] = { (uint32_t) strip->codes[0][i], (uint32_t) strip->codes[1][i],
      (uint32_t) strip->codes[2][i] };
    indices[i] = cell_of (&axis, pixel) * tracer->stride + cell_of (&across, pixel);
  }
}

PORTABLE void
count_points (const Tracer *tracer, const Strip *strip, size_t n)
{
  const Trace *trace = tracer->trace;
  uint32_t indices[RUN_SAMPLES + WORD_BITS];
  if (!trace->reads_luma && !trace->axis.weights[1] && !trace->across.weights[2])
    find_points (tracer, strip, n, true, indices);
  else
    find_points (tracer, strip, n, false, indices);
  add_repeats (tracer->table, indices, n);
}

/* The processor does not foresee a walk down a strip. */
PORTABLE void
fetch_ahead (const Reader *reader, uint32_t x, uint32_t y, uint32_t n)
{
  uint32_t shift;
  const uintptr_t ahead = ROWS_AHEAD * reader->row_bytes,
                  end = (uintptr_t) locate_sample (reader, x + n - 1, y, &shift) + ahead;
  for (uintptr_t at = (uintptr_t) locate_sample (reader, x, y, &shift) + ahead;
       at < end + CACHE_LINE_BYTES; at += CACHE_LINE_BYTES)
    __builtin_prefetch ((const void *) at);
}

PORTABLE void
read_pixels (Strip *strip, uint32_t component, uint32_t row)
{
  const Sampler *sampler = &strip->picture->sampler;
  const Reader *reader = &sampler->current[component];
  const uint32_t x = strip->picture->x + strip->x, log2_x = reader->layout.log2_x;
  fetch_ahead (reader, x >> log2_x, row, MAX (strip->width >> log2_x, 1));
  cuhist_read_pixel_run (
      &(SampleRun){ reader, sampler->access, x, row, strip->width }, strip->codes[component]);
}

PORTABLE void
count_row (Tracer *tracer, Strip *strip, uint32_t y, bool has_new_chroma)
{
  const Trace *trace = tracer->trace;
  if (trace->kind == CUHIST_TRACE_POINTS) {
    if (!counts_chroma_samples (trace))
      count_points (tracer, strip, strip->width);
    return;
  }
  if (y == 0 || (has_new_chroma && trace->reads_chroma))
    sum_chroma (tracer, strip);
  if (strip->weight != trace->axis.weights[0])
    weigh_luma (strip, trace->axis.weights[0]);
  if (trace->kind == CUHIST_TRACE_COLUMNS)
    count_columns (tracer, strip);
  else
    count_bars (tracer, strip, y);
}

VECTORISED (static, count_pixels, (Strip * strip, bool reads_chroma), (strip, reads_chroma))
{
  const Picture *picture = strip->picture;
  const Sampler *sampler = &picture->sampler;
  uint32_t last_row = UINT32_MAX;
  for (uint32_t y = 0; y < picture->height; y++) {
    const uint32_t row =
        reads_chroma ? chroma_row (sampler, sampler->current, picture->y + y) : last_row;
    read_pixels (strip, 0, picture->y + y);
    weigh_luma (strip, strip->weight);
    for (uint32_t component = 1; row != last_row && component < 3; component++)
      read_pixels (strip, component, row);
    for (uint32_t i = 0; i < strip->n_tracers; i++)
      count_row (&strip->tracers[i], strip, y, row != last_row);
    last_row = row;
  }
}

/* Its tables are small, so it needs no strips, but shares the rows as they share the columns. */
VECTORISED (static, count_chroma_samples, (const Tracer *tracer, Strip *strip), (tracer, strip))
{
  const Picture *picture = strip->picture;
  const SampleArea area = cuhist_counted_samples (tracer->trace, picture);
  const uint32_t end = (strip->x + strip->width) * area.rows / picture->width;
  for (uint32_t y = strip->x * area.rows / picture->width; y < end; y++) {
    for (uint32_t x = 0; x < area.columns; x += RUN_SAMPLES) {
      const uint32_t n = MIN (area.columns - x, RUN_SAMPLES);
      for (uint32_t component = 1; component < 3; component++)
        cuhist_read_run (&(SampleRun){ &picture->sampler.current[component],
                             picture->sampler.access, area.x + x, area.y + y, n },
            strip->codes[component]);
      count_points (tracer, strip, n);
    }
  }
}

static void
count_strip (Strip *strip)
{
  bool reads_pixels = false, reads_chroma = false;
  for (Tracer *tracer = strip->tracers; tracer < strip->tracers + strip->n_tracers; tracer++) {
    const Trace *trace = tracer->trace;
    if (counts_chroma_samples (trace)) {
      count_chroma_samples (tracer, strip);
      continue;
    }
    reads_pixels = true;
    reads_chroma |= trace->reads_chroma;
    for (uint32_t i = 0; trace->kind == CUHIST_TRACE_COLUMNS && i < strip->width; i++)
      tracer->columns[i] = (strip->x + i) / trace->column_pixels - tracer->first_column;
  }
  if (reads_pixels)
    count_pixels (strip, reads_chroma);
}

static uint32_t
bar_counters (const Trace *trace)
{
  uint32_t size = FEWEST_BAR_COUNTERS;
  while (size < trace->axis.cells)
    size *= 2;
  return size;
}

static uint32_t
own_columns (const Counting *counting, const Trace *trace)
{
  return trace->kind == CUHIST_TRACE_COLUMNS ? counting->worker_pixels / trace->column_pixels + 2
                                             : trace->columns;
}

/* 0: the worker is alone, and counts straight into the scope's table. */
static size_t
own_counts (const Counting *counting, const Trace *trace)
{
  if (trace->kind == CUHIST_TRACE_BARS)
    return cuhist_counters_room (bar_counters (trace));
  return counting->n_workers > 1 ? (size_t) trace->axis.cells * own_columns (counting, trace) : 0;
}

static uint32_t *
table_of (const CuhistScope *scope, const Trace *trace)
{
  return (uint32_t *) scope->counts.address + trace->first_count;
}

/* For a worker that starts at column @x of the picture. */
static void
start_tracer (
    Tracer *tracer, const Counting *counting, const Trace *trace, uint32_t x, uint32_t *own)
{
  const size_t n_own = own_counts (counting, trace);
  tracer->trace = trace;
  tracer->table = n_own ? memset (own, 0, n_own * sizeof *own) : table_of (counting->scope, trace);
  tracer->stride = n_own ? own_columns (counting, trace) : trace->stride;
  tracer->first_column = trace->kind == CUHIST_TRACE_COLUMNS ? x / trace->column_pixels : 0;
  tracer->n_columns = n_own ? MIN (tracer->stride, trace->columns - tracer->first_column) : 0;
  tracer->counters = (Counters){ own, bar_counters (trace) };
  cuhist_counters_start (&tracer->counters, UINT64_MAX);
}

static void
hand_over (Tracer *tracer, Counting *counting)
{
  const Trace *trace = tracer->trace;
  uint32_t *to = table_of (counting->scope, trace) + tracer->first_column;
  if (trace->kind == CUHIST_TRACE_BARS)
    cuhist_counters_fold (&tracer->counters);
  pthread_mutex_lock (&counting->lock);
  for (size_t cell = 0; cell < trace->axis.cells; cell++) {
    for (size_t i = 0, n = tracer->n_columns; i < n; i++)
      to[cell * trace->stride + i] += tracer->table[cell * tracer->stride + i];
  }
  pthread_mutex_unlock (&counting->lock);
}

static void
count_strips (void *data, uint32_t worker)
{
  Counting *counting = data;
  const CuhistScope *scope = counting->scope;
  Strip strip = { counting->picture, .x = worker * counting->worker_pixels,
    .tracers = (Tracer *) (counting->rooms + worker * counting->room_size) };
  uint32_t *own = (uint32_t *) (strip.tracers + counting->n_tracers);
  for (const Trace *trace = scope->traces; trace < scope->traces + scope->n_traces; trace++) {
    if (!is_counted (scope, trace))
      continue;
    start_tracer (&strip.tracers[strip.n_tracers++], counting, trace, strip.x, own);
    own += own_counts (counting, trace);
  }
  const uint32_t end = MIN (strip.x + counting->worker_pixels, scope->width);
  for (; strip.x < end; strip.x += strip.width) {
    strip.width = MIN (end - strip.x, RUN_SAMPLES);
    count_strip (&strip);
  }
  for (uint32_t i = 0; i < strip.n_tracers; i++)
    hand_over (&strip.tracers[i], counting);
}

VECTORISED (static, sum_columns,
    (const CuhistScope *scope, const Trace *bars, const Trace *columns), (scope, bars, columns))
{
  for (size_t cell = 0; cell < bars->axis.cells; cell++) {
    const uint32_t *row = table_of (scope, columns) + cell * columns->stride;
    uint32_t sum = 0;
    for (size_t i = 0, n = columns->columns; i < n; i++)
      sum += row[i];
    table_of (scope, bars)[cell] = sum;
  }
}

bool
cuhist_count_traces (
    CuhistScope *scope, const Picture *picture, const Team *team, CuhistError *error)
{
  const Trace *end = scope->traces + scope->n_traces;
  Counting counting = { scope, picture, .lock = PTHREAD_MUTEX_INITIALIZER,
    .worker_pixels =
        (uint32_t) round_up (divide_up (scope->width, team->n_workers), CACHE_LINE_BYTES) };
  counting.n_workers = (uint32_t) divide_up (scope->width, counting.worker_pixels);
  for (const Trace *trace = scope->traces; trace < end; trace++) {
    if (!is_counted (scope, trace))
      continue;
    counting.n_tracers++;
    counting.room_size += round_up (
        sizeof (Tracer) + own_counts (&counting, trace) * sizeof (uint32_t), CACHE_LINE_BYTES);
  }
  if (!cuhist_reserve (
          team->room, counting.n_workers * counting.room_size + CACHE_LINE_BYTES, error))
    return false;
  counting.rooms = (uint8_t *) round_up ((uintptr_t) team->room->data, CACHE_LINE_BYTES);
  cuhist_pool_run (team->pool, counting.n_workers, count_strips, &counting);
  for (const Trace *trace = scope->traces; trace < end; trace++) {
    const Trace *columns = columns_behind (scope, trace);
    if (columns)
      sum_columns (scope, trace, columns);
  }
  return true;
}

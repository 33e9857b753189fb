/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Several workers each count their own strips into their own tables, and add those to the
 * scope's. */

#include "count.h"

#include <pthread.h>

#include "cpu/simd.h"
#include "strip.h"

/* Past BYTE_CODES, counters take 16-bit patches. */
#define FEWEST_BAR_COUNTERS (2 * BYTE_CODES)

typedef struct {
  CuhistScope *scope;
  const Picture *picture;
  uint32_t n_workers, worker_pixels; /* the columns of the picture that each has */
  uint32_t n_tracers;
  uint8_t *rooms; /* for each worker, its tracers and then their tables */
  size_t room_size;
  pthread_mutex_t lock; /* of the scope's counts */
} Counting;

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
    return MAX (cuhist_counters_room (bar_counters (trace)), cuhist_counters_room (BYTE_CODES));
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
  const Sampler *sampler = &counting->picture->sampler;
  tracer->trace = trace;
  tracer->table = n_own ? memset (own, 0, n_own * sizeof *own) : table_of (counting->scope, trace);
  tracer->stride = n_own ? own_columns (counting, trace) : trace->stride;
  tracer->first_column = trace->kind == CUHIST_TRACE_COLUMNS ? x / trace->column_pixels : 0;
  tracer->n_columns = n_own ? MIN (tracer->stride, trace->columns - tracer->first_column) : 0;
  tracer->counts_codes = trace->kind == CUHIST_TRACE_BARS && !trace->reads_chroma &&
      sampler->access == ACCESS_BYTES && sampler->current[0].layout.group_bytes == 1;
  tracer->counters = (Counters){ own, tracer->counts_codes ? BYTE_CODES : bar_counters (trace) };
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
  for (uint32_t code = 0; tracer->counts_codes && code < BYTE_CODES; code++)
    to[cell_of (&trace->axis, (uint32_t[3]){ code })] += tracer->table[code];
  for (size_t cell = 0; !tracer->counts_codes && cell < trace->axis.cells; cell++) {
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
    cuhist_count_strip (&strip);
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a strip row by row, and counts each row for all its traces. */

#include "strip.h"

#include <endian.h>

#define ROWS_AHEAD 8
#define WORD_BITS 64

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
  if (strip->has_terms && strip->weight == weight)
    return;
  for (size_t i = 0, n = strip->width; i < n; i++)
    strip->terms[i] = weight * strip->codes[0][i];
  strip->weight = weight;
  strip->has_terms = true;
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

PORTABLE bool
ends_patch (const Strip *strip, uint32_t y)
{
  return (y + 1) % TILE_ROWS == 0 || y + 1 == strip->picture->height;
}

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
  if (ends_patch (strip, y))
    cuhist_count_patch (&(Patch){ (const uint8_t *) tracer->patch, sizeof tracer->patch[0],
                            strip->width, row + 1, true },
        &(Lookahead){ 0 }, &tracer->counters);
}

PORTABLE void
count_codes (Tracer *tracer, const Strip *strip, uint32_t y)
{
  const Picture *picture = strip->picture;
  const Reader *luma = &picture->sampler.current[0];
  const uint32_t row = y % TILE_ROWS;
  uint32_t shift;
  if (ends_patch (strip, y))
    cuhist_count_patch (
        &(Patch){ locate_sample (luma, picture->x + strip->x, picture->y + y - row, &shift),
            luma->row_bytes, strip->width, row + 1, false },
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
  if (tracer->counts_codes) {
    count_codes (tracer, strip, y);
    return;
  }
  if (y == 0 || (has_new_chroma && trace->reads_chroma))
    sum_chroma (tracer, strip);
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
    strip->has_terms = false;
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

void
cuhist_count_strip (Strip *strip)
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tiles.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <pthread.h>

#define AVX2 __attribute__ ((target ("avx2")))
#define HALF_BYTES 16
#define CACHE_LINE_BYTES 64
#define CODES_AT_ONCE (TILE_OVERRUN + 1)
/* Somewhat past this range, comparing costs as much as counting one by one. */
#define WIDEST_RANGE 40

/* For each spacing, channel and vector of a tile's row: the shuffle that moves the channel's bytes
 * to places that the row's other vectors leave empty. */
static _Alignas(
    sizeof (__m256i)) uint8_t gathers[MAX_PERIOD + 1][MAX_PERIOD][MAX_PERIOD][TILE_COLUMNS];

static void
fill_gathers (void)
{
  const uint8_t takes_nothing = 0x80;
  memset (gathers, takes_nothing, sizeof gathers);
  for (uint32_t spacing = 2; spacing <= MAX_PERIOD; spacing++) {
    uint32_t filled[MAX_PERIOD][2] = { 0 };
    for (uint32_t byte = 0; byte < spacing * TILE_COLUMNS; byte++) {
      const uint32_t channel = byte % spacing, half = byte / HALF_BYTES % 2;
      gathers[spacing][channel][byte / TILE_COLUMNS][half * HALF_BYTES + filled[channel][half]++] =
          byte % HALF_BYTES;
    }
  }
}

bool
cuhist_tiles_available (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, fill_gathers);
  return __builtin_cpu_supports ("avx2");
}

/* One channel of a tile, with each row's samples in any order. */
typedef struct {
  __m256i rows[TILE_ROWS];
  uint32_t lowest, highest;
} Tile;

AVX2 PORTABLE __m256i
gather_row (const uint8_t *row, uint32_t spacing, uint32_t channel)
{
  const __m256i *vectors = (const __m256i *) row;
  if (spacing == 1)
    return _mm256_loadu_si256 (vectors);
  __m256i samples = _mm256_setzero_si256 ();
  for (uint32_t i = 0; i < spacing; i++)
    samples |= _mm256_shuffle_epi8 (_mm256_loadu_si256 (vectors + i),
        _mm256_load_si256 ((const __m256i *) gathers[spacing][channel][i]));
  return samples;
}

AVX2 PORTABLE uint32_t
lowest_byte (__m256i bytes)
{
  __m128i half = _mm_min_epu8 (_mm256_castsi256_si128 (bytes), _mm256_extracti128_si256 (bytes, 1));
  half = _mm_min_epu8 (half, _mm_srli_epi16 (half, 8));
  return (uint8_t) _mm_cvtsi128_si32 (_mm_minpos_epu16 (half));
}

AVX2 PORTABLE void
load_tile (Tile *tile, const uint8_t *start, size_t row_bytes, uint32_t spacing, uint32_t channel)
{
  __m256i lowest = _mm256_set1_epi8 (-1), highest = _mm256_setzero_si256 ();
#pragma GCC unroll 8
  for (size_t row = 0; row < TILE_ROWS; row++) {
    tile->rows[row] = gather_row (start + row * row_bytes, spacing, channel);
    lowest = _mm256_min_epu8 (lowest, tile->rows[row]);
    highest = _mm256_max_epu8 (highest, tile->rows[row]);
  }
  tile->lowest = lowest_byte (lowest);
  tile->highest = 255 - lowest_byte (~highest);
}

/* How many samples equal @code, as four partial sums of 64 bits. */
AVX2 PORTABLE __m256i
count_equal (const Tile *tile, __m256i code)
{
  __m256i matches = _mm256_setzero_si256 ();
#pragma GCC unroll 8
  for (int row = 0; row < TILE_ROWS; row++)
    matches = _mm256_sub_epi8 (matches, _mm256_cmpeq_epi8 (tile->rows[row], code));
  return _mm256_sad_epu8 (matches, _mm256_setzero_si256 ());
}

AVX2 PORTABLE void
count_tile (const Tile *tile, uint32_t *counters)
{
  __m256i code = _mm256_set1_epi8 ((char) tile->lowest);
  for (uint32_t first = tile->lowest, last = tile->highest; first <= last; first += CODES_AT_ONCE) {
    /* Each code gets 16 bits of the partial sums, so that they are all added up together. */
    __m256i parts = _mm256_setzero_si256 ();
#pragma GCC unroll 4
    for (int i = 0; i < CODES_AT_ONCE; i++) {
      parts |= _mm256_slli_epi64 (count_equal (tile, code), 16 * i);
      code = _mm256_add_epi8 (code, _mm256_set1_epi8 (1));
    }
    __m128i sums =
        _mm_add_epi16 (_mm256_castsi256_si128 (parts), _mm256_extracti128_si256 (parts, 1));
    sums = _mm_cvtepu16_epi32 (_mm_add_epi16 (sums, _mm_unpackhi_epi64 (sums, sums)));
    __m128i *to = (__m128i *) (counters + first);
    _mm_storeu_si128 (to, _mm_add_epi32 (_mm_loadu_si128 (to), sums));
  }
}

/* The processor does not see the next rows coming. They may lie past the frame, which is harmless.
 */
PORTABLE void
prefetch_tile (uintptr_t start, size_t row_bytes, size_t tile_bytes)
{
  for (size_t row = 0; row < TILE_ROWS; row++) {
    for (size_t byte = 0; byte < tile_bytes; byte += CACHE_LINE_BYTES)
      _mm_prefetch ((const char *) (start + row * row_bytes + byte), _MM_HINT_T1);
  }
}

AVX2 PORTABLE size_t
count_tiles (const Tiling *tiling, const uint8_t *start, size_t n_bytes, uint32_t spacing)
{
  const size_t tile_bytes = (size_t) spacing * TILE_COLUMNS;
  size_t done = 0;
  for (; done + tile_bytes <= n_bytes; done += tile_bytes) {
    prefetch_tile (
        (uintptr_t) start + TILE_ROWS * tiling->row_bytes + done, tiling->row_bytes, tile_bytes);
    Tile tiles[MAX_PERIOD];
    int32_t excess = 0;
    for (uint32_t i = 0; i < spacing; i++) {
      if (!tiling->counters[i])
        continue;
      load_tile (&tiles[i], start + done, tiling->row_bytes, spacing, i);
      excess += (int32_t) (tiles[i].highest - tiles[i].lowest) - WIDEST_RANGE;
    }
    if (excess > 0)
      break;
    for (uint32_t i = 0; i < spacing; i++) {
      if (tiling->counters[i])
        count_tile (&tiles[i], tiling->counters[i]);
    }
  }
  return done;
}

AVX2 size_t
cuhist_count_smooth_tiles (const Tiling *tiling, const uint8_t *start, size_t n_bytes)
{
  /* Vector stores may alias anything but a copy. */
  const Tiling copy = *tiling;
  switch (copy.spacing) {
    case 1:
      return count_tiles (&copy, start, n_bytes, 1);
    case 2:
      return count_tiles (&copy, start, n_bytes, 2);
    case 3:
      return count_tiles (&copy, start, n_bytes, 3);
    default:
      return count_tiles (&copy, start, n_bytes, 4);
  }
}

#else

bool
cuhist_tiles_available (void)
{
  return false;
}

size_t
cuhist_count_smooth_tiles (const Tiling *tiling, const uint8_t *start, size_t n_bytes)
{
  return 0;
}

#endif

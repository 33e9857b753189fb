/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts smooth tiles with byte shuffles, and rough ones sample by sample. */

#include "tiles.h"

#include "simd.h"

#if HAVE_AVX2

#define HALF_COLUMNS (TILE_COLUMNS / 2)
/* A shuffle looks up a *window* of so many codes, and its bytes have room to count four. */
#define WINDOW_CODES 16
#define CODES_AT_ONCE 4
#ifndef TILES_AT_ONCE
#define TILES_AT_ONCE 4
#endif
#ifndef HINT
#define HINT _MM_HINT_T1
#endif
/* Somewhat past this range, shuffling costs as much as counting one by one. */
#ifndef WIDEST_RANGE
#define WIDEST_RANGE 64
#endif

_Static_assert(LANE_PADDING >= CODES_AT_ONCE, "tiles add zeros past the last code");
_Static_assert(TILE_ROWS < 16, "a column's count must fit four bits");
_Static_assert(WIDEST_RANGE <= 128, "a shuffle ignores bytes from 128");

/* A smooth tile: how far each sample is above the lowest, in any order. 255 is no sample. */
typedef struct {
  __m256i rows[TILE_ROWS];
  uint32_t *counters; /* from the lowest code's */
  uint32_t n_codes;
} Tile;

/* Where a tile is in its block. One that would pass the block's edge has its halves moved back and
 * its last row repeated, so that it reads only samples of the block. */
typedef struct {
  const uint8_t *start;
  size_t row_bytes;
  uint32_t columns, rows;
  ptrdiff_t halves[2]; /* the first column of each, from @start */
} Place;

/* For each four codes of a window: a one in the two bits that count the code. */
static const _Alignas(16) uint8_t ones[WINDOW_CODES / CODES_AT_ONCE][WINDOW_CODES] = {
  { [0] = 1, 4, 16, 64 }, { [4] = 1, 4, 16, 64 }, { [8] = 1, 4, 16, 64 }, { [12] = 1, 4, 16, 64 }
};

/* How many samples have each of the window's codes from 4 * @quarter. */
AVX2 PORTABLE __m128i
count_four_codes (const __m256i rows[TILE_ROWS], uint32_t quarter)
{
  const __m256i table = _mm256_broadcastsi128_si256 (*(const __m128i *) ones[quarter]);
  const __m256i zero = _mm256_setzero_si256 (), pairs = _mm256_set1_epi8 (0x33),
                nibble = _mm256_set1_epi8 (0x0f);
  /* Two bits can count three rows. Then the odd codes move out, so that each has four bits. */
  __m256i all = zero, odd = zero;
#pragma GCC unroll 5
  for (int top = 0; top < TILE_ROWS; top += 3) {
    __m256i three = zero;
#pragma GCC unroll 3
    for (int row = top; row < MIN (top + 3, TILE_ROWS); row++)
      three = _mm256_add_epi8 (three, _mm256_shuffle_epi8 (table, rows[row]));
    all = _mm256_add_epi16 (all, three);
    odd = _mm256_add_epi8 (odd, _mm256_srli_epi16 (three, 2) & pairs);
  }
  const __m256i even = _mm256_sub_epi16 (all, _mm256_slli_epi16 (odd, 2));

  const __m256i low = _mm256_packus_epi32 (
      _mm256_sad_epu8 (even & nibble, zero), _mm256_sad_epu8 (odd & nibble, zero));
  const __m256i high =
      _mm256_packus_epi32 (_mm256_sad_epu8 (_mm256_srli_epi16 (even, 4) & nibble, zero),
          _mm256_sad_epu8 (_mm256_srli_epi16 (odd, 4) & nibble, zero));
  const __m256i sums = _mm256_madd_epi16 (_mm256_packus_epi32 (low, high), _mm256_set1_epi16 (1));
  return _mm_add_epi32 (_mm256_castsi256_si128 (sums), _mm256_extracti128_si256 (sums, 1));
}

/* A shuffle reads only four bits, so a window also counts the samples of all later windows. Each of
 * those takes its own count back from the one before it. */
AVX2 PORTABLE void
count_window (const __m256i rows[TILE_ROWS], uint32_t *counters, uint32_t n_codes, bool is_first)
{
#pragma GCC unroll 4
  for (uint32_t quarter = 0; quarter < WINDOW_CODES / CODES_AT_ONCE; quarter++) {
    if (quarter > 0 && quarter * CODES_AT_ONCE >= n_codes)
      break;
    const __m128i counts = count_four_codes (rows, quarter);
    __m128i *to = (__m128i *) counters + quarter;
    _mm_storeu_si128 (to, _mm_add_epi32 (_mm_loadu_si128 (to), counts));
    if (!is_first) {
      to -= WINDOW_CODES / CODES_AT_ONCE;
      _mm_storeu_si128 (to, _mm_sub_epi32 (_mm_loadu_si128 (to), counts));
    }
  }
}

static AVX2 __attribute__ ((noinline)) void
count_smooth (Tile *tiles, const Tile *end)
{
  for (Tile *tile = tiles; tile < end; tile++) {
    uint32_t *const counters = tile->counters;
    const uint32_t n_codes = tile->n_codes;
    count_window (tile->rows, counters, n_codes, true);
    for (uint32_t done = WINDOW_CODES; done < n_codes; done += WINDOW_CODES) {
#pragma GCC unroll 16
      for (int row = 0; row < TILE_ROWS; row++)
        tile->rows[row] = _mm256_sub_epi8 (tile->rows[row], _mm256_set1_epi8 (WINDOW_CODES));
      count_window (tile->rows, counters + done, n_codes - done, false);
    }
  }
}

AVX2 PORTABLE __m128i
least_word (__m256i words)
{
  return _mm_minpos_epu16 (
      _mm_min_epu16 (_mm256_castsi256_si128 (words), _mm256_extracti128_si256 (words, 1)));
}

AVX2 PORTABLE __m128i
least_byte (__m256i bytes)
{
  const __m128i half =
      _mm_min_epu8 (_mm256_castsi256_si128 (bytes), _mm256_extracti128_si256 (bytes, 1));
  return _mm_minpos_epu16 (_mm_min_epu8 (half, _mm_srli_epi16 (half, 8)));
}

AVX2 PORTABLE CodeRange
range_between (__m128i lowest, __m128i inverted_highest, uint32_t top)
{
  return (CodeRange){ (uint32_t) _mm_cvtsi128_si32 (lowest) & top,
    top + 1 - ((uint32_t) _mm_cvtsi128_si32 (inverted_highest) & top) };
}

/* 255 for each column that a half has read only because it was moved back. */
AVX2 PORTABLE __m256i
repeated_columns (const Place *place)
{
  const __m256i columns = _mm256_setr_epi64x (
      0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x0706050403020100, 0x0f0e0d0c0b0a0908);
  return _mm256_cmpgt_epi8 (_mm256_setr_m128i (_mm_set1_epi8 ((char) -place->halves[0]),
                                _mm_set1_epi8 ((char) (HALF_COLUMNS - place->halves[1]))),
      columns);
}

AVX2 PORTABLE __m256i
absent_row (const Place *place, int row, bool ragged)
{
  if (!ragged)
    return _mm256_setzero_si256 ();
  return _mm256_cmpgt_epi32 (_mm256_set1_epi32 (row + 1), _mm256_set1_epi32 ((int) place->rows));
}

/* These two fill the tile's rows, which mean nothing if the range is too wide. */

AVX2 PORTABLE CodeRange
load_bytes (Tile *tile, const Place *place, bool ragged)
{
  __m256i rows[TILE_ROWS], lowest = _mm256_set1_epi8 (-1), highest = _mm256_setzero_si256 ();
  const uint8_t *at = place->start;
#pragma GCC unroll 16
  for (uint32_t row = 0; row < TILE_ROWS; row++) {
    rows[row] = ragged ? _mm256_loadu2_m128i ((const __m128i *) (at + place->halves[1]),
                             (const __m128i *) (at + place->halves[0]))
                       : _mm256_loadu_si256 ((const __m256i *) at);
    lowest = row ? _mm256_min_epu8 (lowest, rows[row]) : rows[0];
    highest = row ? _mm256_max_epu8 (highest, rows[row]) : rows[0];
    at += row + 1 < place->rows ? place->row_bytes : 0;
  }
  const __m128i least = least_byte (lowest);
  const __m256i base = _mm256_broadcastb_epi8 (least),
                absent = ragged ? repeated_columns (place) : _mm256_setzero_si256 ();
#pragma GCC unroll 16
  for (int row = 0; row < TILE_ROWS; row++)
    tile->rows[row] = _mm256_sub_epi8 (rows[row], base) | absent | absent_row (place, row, ragged);
  return range_between (least, least_byte (~highest), UINT8_MAX);
}

AVX2 PORTABLE CodeRange
load_words (Tile *tile, const Place *place, bool ragged)
{
  __m256i lowest = _mm256_set1_epi8 (-1), highest = _mm256_setzero_si256 (), rows[TILE_ROWS];
  const __m256i low_byte = _mm256_set1_epi16 (UINT8_MAX);
  const uint8_t *at = place->start;
#pragma GCC unroll 16
  for (uint32_t row = 0; row < TILE_ROWS; row++) {
    const __m256i left = _mm256_loadu_si256 ((const __m256i *) (at + 2 * place->halves[0])),
                  right = _mm256_loadu_si256 ((const __m256i *) (at + 2 * place->halves[1]));
    lowest = _mm256_min_epu16 (lowest, _mm256_min_epu16 (left, right));
    highest = _mm256_max_epu16 (highest, _mm256_max_epu16 (left, right));
    /* In a narrow range, the low bytes tell the samples apart. */
    rows[row] = _mm256_packus_epi16 (left & low_byte, right & low_byte);
    at += row + 1 < place->rows ? place->row_bytes : 0;
  }
  const __m128i least = least_word (lowest);
  const __m256i base = _mm256_broadcastb_epi8 (least);
  /* Packing swaps the middle quarters of a row. */
  const __m256i absent = ragged
      ? _mm256_permute4x64_epi64 (repeated_columns (place), _MM_SHUFFLE (3, 1, 2, 0))
      : _mm256_setzero_si256 ();
#pragma GCC unroll 16
  for (int row = 0; row < TILE_ROWS; row++)
    tile->rows[row] = _mm256_sub_epi8 (rows[row], base) | absent | absent_row (place, row, ragged);
  return range_between (least, least_word (~highest), UINT16_MAX);
}

PORTABLE void
count_rough_rows (const uint8_t *at, size_t row_bytes, size_t columns, size_t rows, bool words,
    const Counters *counters)
{
  uint32_t *const lanes = counters->lanes;
  const uint32_t mask = counters->size - 1, lane_step = counters->lane_step;
  for (size_t row = 0; row < rows; row++, at += row_bytes) {
    if (words)
      count_word_row ((const uint16_t *) at, columns, mask, lanes, lane_step);
    else
      count_byte_row (at, columns, lanes);
  }
}

static __attribute__ ((noinline)) void
count_rough (const uint8_t *start, size_t row_bytes, size_t columns, size_t rows, bool words,
    const Counters *counters)
{
  if (columns < TILE_COLUMNS)
    count_rough_rows (start, row_bytes, columns, rows, words, counters);
  else if (words)
    count_rough_rows (start, row_bytes, TILE_COLUMNS, rows, true, counters);
  else
    count_rough_rows (start, row_bytes, TILE_COLUMNS, rows, false, counters);
}

/* Counts a rough tile at once. Returns whether it is smooth instead, and left in @tile. */
AVX2 PORTABLE bool
load_tile (Tile *tile, const Place *place, bool words, bool ragged, Counters *counters)
{
  const CodeRange range =
      words ? load_words (tile, place, ragged) : load_bytes (tile, place, ragged);
  if (range.end - range.first > WIDEST_RANGE || (words && range.end > counters->size)) {
    count_rough (place->start, place->row_bytes, place->columns, place->rows, words, counters);
    note_spread (counters, range.end > counters->size ? (CodeRange){ 0, counters->size } : range);
    return false;
  }
  tile->counters = counters->lanes + range.first;
  tile->n_codes = range.end - range.first;
  widen (&counters->occupied, range);
  return true;
}

/* The processor does not foresee a walk in tiles. Returns how much of each row is now fetched. */
static __attribute__ ((noinline)) size_t
fetch_ahead (const Lookahead *lookahead, size_t fetched, size_t wanted)
{
  const size_t row_bytes = lookahead->row_bytes;
  for (; fetched < wanted; fetched += CACHE_LINE_BYTES) {
    for (int i = 0; i < 2 && lookahead->starts[i]; i++) {
      uintptr_t at = lookahead->starts[i] + fetched;
#pragma GCC unroll 16
      for (size_t row = 0; row < TILE_ROWS; row++, at += row_bytes)
        _mm_prefetch ((const char *) at, HINT);
    }
  }
  return fetched;
}

AVX2 PORTABLE void
count_tiles (Block block, const Lookahead *lookahead, bool words, Counters *counters)
{
  const uint32_t whole_columns = block.rows == TILE_ROWS ? block.columns & -TILE_COLUMNS : 0;
  size_t fetched = 0;
  for (uint32_t x = 0; x < block.columns;) {
    /* Several tiles are loaded before any is counted. Their ranges are long known by then, so a
     * wrong guess at the length of a loop is put right quickly. */
    Tile tiles[TILES_AT_ONCE], *tile = tiles;
    const uint32_t end = MIN (x + TILES_AT_ONCE * TILE_COLUMNS, block.columns);
    for (; x < MIN (end, whole_columns); x += TILE_COLUMNS) {
      const Place place = { block.start + (x << words), block.row_bytes, TILE_COLUMNS, TILE_ROWS,
        { 0, HALF_COLUMNS } };
      tile += load_tile (tile, &place, words, false, counters);
    }
    for (; x < end; x += TILE_COLUMNS) {
      const ptrdiff_t left = MIN (end - x, TILE_COLUMNS);
      const Place place = { block.start + (x << words), block.row_bytes, (uint32_t) left,
        block.rows, { MIN (0, left - HALF_COLUMNS), left - HALF_COLUMNS } };
      tile += load_tile (tile, &place, words, true, counters);
    }
    fetched = fetch_ahead (lookahead, fetched, x / TILE_COLUMNS * lookahead->tile_bytes);
    count_smooth (tiles, tile);
  }
}

static AVX2 void
count_byte_tiles (const Block *block, const Lookahead *lookahead, Counters *counters)
{
  count_tiles (*block, lookahead, false, counters);
}

static AVX2 void
count_word_tiles (const Block *block, const Lookahead *lookahead, Counters *counters)
{
  count_tiles (*block, lookahead, true, counters);
}

#endif

void
cuhist_count_block (const Block *block, const Lookahead *lookahead, Counters *counters)
{
#if HAVE_AVX2
  if (use_avx2 () && block->columns >= HALF_COLUMNS) {
    (block->words ? count_word_tiles : count_byte_tiles) (block, lookahead, counters);
    return;
  }
#endif
  cuhist_count_block_plainly (block, counters);
}

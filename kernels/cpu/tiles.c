/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts smooth tiles with byte shuffles, and rough ones sample by sample. */

#include "tiles.h"

#include "simd.h"

#if HAVE_AVX2

#define HALF_COLUMNS (TILE_COLUMNS / 2)
/* A shuffle looks up a *window* of so many codes, and its bytes have room to count four. */
#define WINDOW_CODES 16
#define CODES_AT_ONCE 4
#define TILES_AT_ONCE 4
/* When all of those are rough, so many more are taken to be. */
#define UNTRIED_TILES 8
/* Somewhat past this range, shuffling costs as much as counting one by one. */
#define WIDEST_RANGE 96

_Static_assert(LANE_PADDING >= CODES_AT_ONCE, "tiles add zeros past the last code");
_Static_assert(TILE_ROWS == 12, "absent_rows has twelve, and a column's count must fit four bits");
_Static_assert(TILE_COLUMNS <= RUN, "a rough tile's row is one run");
_Static_assert(WIDEST_RANGE < 128, "a shuffle ignores bytes from 128");

/* A smooth tile: how far each sample is above the lowest, in any order. Negative bytes are none. */
typedef struct {
  __m256i rows[TILE_ROWS];
  uint32_t *counters; /* from the lowest code's */
  uint32_t n_codes;
} Tile;

/* Where a tile is in its patch. One that would pass the patch's edge is moved back, and so reads
 * some samples again. */
typedef struct {
  const uint8_t *halves[2]; /* the start of each, in its first row */
  __m256i repeats;          /* 128 in each column that is not to be counted */
} Place;

/* For each four codes of a window: a one in the two bits that count the code. */
static const _Alignas(16) uint8_t ones[WINDOW_CODES / CODES_AT_ONCE][WINDOW_CODES] = {
  { [0] = 1, 4, 16, 64 }, { [4] = 1, 4, 16, 64 }, { [8] = 1, 4, 16, 64 }, { [12] = 1, 4, 16, 64 }
};

/* From entry TILE_ROWS - n: what to set in each row of a tile that has only n. */
static const int32_t absent_rows[2 * TILE_ROWS] = {
  [TILE_ROWS] = -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1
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

PORTABLE void
fetch_lines (uintptr_t at, size_t lines, size_t step)
{
  for (size_t done = 0; done < lines; done += TILE_ROWS / 2) {
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS / 2; i++, at += step)
      _mm_prefetch ((const char *) at, _MM_HINT_T1);
  }
}

PORTABLE void
fetch_ahead (Lookahead *lookahead)
{
  fetch_lines (lookahead->next, lookahead->lines, lookahead->line_step);
  if (lookahead->to_previous)
    fetch_lines (lookahead->next + lookahead->to_previous, lookahead->lines, lookahead->line_step);
  lookahead->next += lookahead->tile_step;
}

static AVX2 __attribute__ ((noinline)) void
count_smooth (Tile *tiles, const Tile *end, Lookahead *lookahead)
{
  for (Tile *tile = tiles; tile < end; tile++) {
    uint32_t *const counters = tile->counters;
    const uint32_t n_codes = tile->n_codes;
    fetch_ahead (lookahead);
    count_window (tile->rows, counters, n_codes, true);
    for (uint32_t done = WINDOW_CODES; done < n_codes; done += WINDOW_CODES) {
#pragma GCC unroll 16
      for (int row = 0; row < TILE_ROWS; row++)
        tile->rows[row] = _mm256_subs_epi8 (tile->rows[row], _mm256_set1_epi8 (WINDOW_CODES));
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

AVX2 PORTABLE uint32_t
first_word (__m128i words)
{
  return (uint16_t) _mm_cvtsi128_si32 (words);
}

/* 128 in the first @n of 32 bytes, and 0 in the rest. */
AVX2 PORTABLE __m256i
first_bytes (size_t n)
{
  static const uint64_t bytes[8] = { 0x8080808080808080, 0x8080808080808080, 0x8080808080808080,
    0x8080808080808080 };
  return _mm256_loadu_si256 ((const __m256i *) ((const uint8_t *) bytes + TILE_COLUMNS - n));
}

/* A patch that is @small lacks some of a tile's rows or columns. */
AVX2 PORTABLE Place
place_tile (const Patch *patch, size_t x, bool words, bool small)
{
  const size_t right = MIN (x + HALF_COLUMNS, patch->columns - HALF_COLUMNS),
               left = small ? MIN (x, right) : right - HALF_COLUMNS;
  const __m256i repeats = small ? _mm256_permute2x128_si256 (first_bytes (x - left),
                                      first_bytes (x + HALF_COLUMNS - right), 0x20)
                                : first_bytes (x - left);
  /* Packing words swaps the middle quarters of a row. */
  return (Place){ { patch->start + (left << words), patch->start + (right << words) },
    words ? _mm256_permute4x64_epi64 (repeats, _MM_SHUFFLE (3, 1, 2, 0)) : repeats };
}

/* Words have @lift added, and saturate to bytes. */
AVX2 PORTABLE __m256i
load_row (const Place *place, size_t offset, bool words, bool small, __m256i lift)
{
  const void *left = place->halves[0] + offset,
             *right = small ? place->halves[1] + offset : (const uint8_t *) left + sizeof (__m256i);
  if (words)
    return _mm256_packus_epi16 (_mm256_add_epi16 (_mm256_loadu_si256 (left), lift),
        _mm256_add_epi16 (_mm256_loadu_si256 (right), lift));
  return small ? _mm256_loadu2_m128i (right, left) : _mm256_loadu_si256 (left);
}

/* Fills the tile, and returns its lowest code. Both mean nothing if it has too many codes, and
 * words that are far apart may also seem close across the ends of the table. */
AVX2 PORTABLE int32_t
load_tile (Tile *tile, const Patch *patch, size_t x, bool words, bool small)
{
  const Place place = place_tile (patch, x, words, small);
  /* Words in a smooth tile all fit a byte once its first is moved to the middle. */
  const int32_t floor = words ? *(const uint16_t *) place.halves[0] - 128 : 0;
  const __m256i lift = _mm256_set1_epi16 ((short) -floor);
  __m256i rows[TILE_ROWS], lowest = _mm256_set1_epi8 (-1), highest = _mm256_setzero_si256 ();
#pragma GCC unroll 16
  for (size_t row = 0; row < TILE_ROWS; row++) {
    const size_t offset = (small ? MIN (row, patch->rows - 1) : row) * patch->row_bytes;
    rows[row] = load_row (&place, offset, words, small, lift);
    lowest = row ? _mm256_min_epu8 (lowest, rows[row]) : rows[0];
    highest = row ? _mm256_max_epu8 (highest, rows[row]) : rows[0];
  }
  const __m128i least = least_byte (lowest);
  const __m256i base = _mm256_broadcastb_epi8 (least) ^ place.repeats;
#pragma GCC unroll 16
  for (size_t row = 0; row < TILE_ROWS; row++) {
    tile->rows[row] = _mm256_sub_epi8 (rows[row], base);
    if (small)
      tile->rows[row] |= _mm256_set1_epi32 (absent_rows[TILE_ROWS - patch->rows + row]);
  }
  tile->n_codes = BYTE_CODES - first_word (least_byte (~highest)) - first_word (least);
  return floor + (int32_t) first_word (least);
}

/* Of a tile of words, stray bits and all. */
AVX2 PORTABLE CodeRange
range_of_words (const Patch *patch, size_t x)
{
  const Place place = place_tile (patch, x, true, true);
  __m256i lowest = _mm256_set1_epi8 (-1), highest = _mm256_setzero_si256 ();
  for (size_t row = 0; row < patch->rows; row++) {
    for (int half = 0; half < 2; half++) {
      const __m256i words =
          _mm256_loadu_si256 ((const __m256i *) (place.halves[half] + row * patch->row_bytes));
      lowest = _mm256_min_epu16 (lowest, words);
      highest = _mm256_max_epu16 (highest, words);
    }
  }
  return (CodeRange){ first_word (least_word (lowest)),
    UINT16_MAX + 1 - first_word (least_word (~highest)) };
}

PORTABLE void
count_rough_rows (Patch tile, uint32_t columns, bool words, const Counters *counters)
{
  const WordLanes lanes = word_lanes (counters);
  for (size_t row = 0; row < tile.rows; row++, tile.start += tile.row_bytes) {
    if (words)
      count_word_run ((const uint16_t *) tile.start, columns, UINT16_MAX, lanes);
    else
      count_byte_run (tile.start, columns, lanes.starts[0]);
  }
}

/* Bytes must be in @range. Words have theirs found here. */
static AVX2 __attribute__ ((noinline)) void
count_rough (const Patch *patch, size_t x, CodeRange range, Counters *counters)
{
  const Patch tile = { patch->start + (x << patch->words), patch->row_bytes,
    (uint32_t) MIN (patch->columns - x, TILE_COLUMNS), patch->rows, patch->words };
  if (tile.words)
    range = range_of_words (patch, x);
  if (tile.words && range.end > counters->size) {
    cuhist_count_patch_plainly (
        &(Patch){ tile.start, tile.row_bytes, tile.columns, tile.rows, true }, counters);
    return;
  }
  note_spread (counters, range);
  if (tile.columns < TILE_COLUMNS)
    count_rough_rows (tile, tile.columns, tile.words, counters);
  else if (tile.words)
    count_rough_rows (tile, TILE_COLUMNS, true, counters);
  else
    count_rough_rows (tile, TILE_COLUMNS, false, counters);
}

/* The column that is so many @tiles past @x, or the patch's end. */
PORTABLE size_t
column_after (const Patch *patch, size_t x, size_t tiles)
{
  return MIN (x + tiles * TILE_COLUMNS, patch->columns);
}

AVX2 PORTABLE void
count_tiles (const Patch *patch, Lookahead *lookahead, Counters *counters, bool words, bool small)
{
  /* Vector stores may alias anything but a copy. */
  const Patch copy = *patch;
  for (size_t x = 0; x < copy.columns;) {
    /* Several tiles are loaded before any is counted. Their ranges are long known by then, so a
     * wrong guess at the length of a loop is put right quickly. */
    Tile tiles[TILES_AT_ONCE], *tile = tiles;
    for (const size_t end = column_after (&copy, x, TILES_AT_ONCE); x < end; x += TILE_COLUMNS) {
      const int32_t lowest = load_tile (tile, &copy, x, words, small);
      const CodeRange range = { (uint32_t) lowest, (uint32_t) lowest + tile->n_codes };
      if (tile->n_codes > WIDEST_RANGE || (words && (lowest < 0 || range.end > counters->size))) {
        fetch_ahead (lookahead);
        count_rough (patch, x, range, counters);
      } else {
        widen (&counters->occupied, range);
        tile++->counters = counters->lanes + lowest;
      }
    }
    if (tile > tiles) {
      count_smooth (tiles, tile, lookahead);
      continue;
    }
    for (const size_t end = column_after (&copy, x, UNTRIED_TILES); x < end; x += TILE_COLUMNS) {
      fetch_ahead (lookahead);
      count_rough (patch, x, (CodeRange){ 0, BYTE_CODES }, counters);
    }
  }
}

static AVX2 void
count_with_avx2 (const Patch *patch, Lookahead *lookahead, Counters *counters)
{
  const bool small = patch->rows < TILE_ROWS || patch->columns < TILE_COLUMNS;
  if (patch->words && small)
    count_tiles (patch, lookahead, counters, true, true);
  else if (patch->words)
    count_tiles (patch, lookahead, counters, true, false);
  else if (small)
    count_tiles (patch, lookahead, counters, false, true);
  else
    count_tiles (patch, lookahead, counters, false, false);
}

/* Differences start from zero, so the tile holds them as they are. */
AVX2 PORTABLE void
load_differences (Tile *tile, const uint8_t *now, uint8_t *before, size_t row_bytes, bool keeps)
{
  __m256i highest = _mm256_setzero_si256 ();
#pragma GCC unroll 16
  for (size_t row = 0, offset = 0; row < TILE_ROWS; row++, offset += row_bytes) {
    const __m256i a = _mm256_loadu_si256 ((const __m256i *) (now + offset)),
                  b = _mm256_loadu_si256 ((const __m256i *) (before + offset));
    const __m256i differences = _mm256_subs_epu8 (a, b) | _mm256_subs_epu8 (b, a);
    tile->rows[row] = differences;
    highest = _mm256_max_epu8 (highest, differences);
    if (keeps)
      _mm256_storeu_si256 ((__m256i *) (before + offset), a);
  }
  tile->n_codes = BYTE_CODES - first_word (least_byte (~highest));
}

static AVX2 void
count_difference_tiles (
    Patch patch, uint8_t *before, bool keeps, Lookahead *lookahead, Counters *counters)
{
  for (size_t x = 0; x < patch.columns;) {
    Tile tiles[TILES_AT_ONCE], *tile = tiles;
    for (const size_t end = column_after (&patch, x, TILES_AT_ONCE); x < end; x += TILE_COLUMNS) {
      if (keeps)
        load_differences (tile, patch.start + x, before + x, patch.row_bytes, true);
      else
        load_differences (tile, patch.start + x, before + x, patch.row_bytes, false);
      const CodeRange range = { 0, tile->n_codes };
      if (tile->n_codes > WIDEST_RANGE) {
        fetch_ahead (lookahead);
        count_rough (
            &(Patch){ (const uint8_t *) tile->rows, TILE_COLUMNS, TILE_COLUMNS, TILE_ROWS }, 0,
            range, counters);
      } else {
        widen (&counters->occupied, range);
        tile++->counters = counters->lanes;
      }
    }
    count_smooth (tiles, tile, lookahead);
  }
}

#endif

uint32_t
cuhist_count_byte_differences (
    const Patch *patch, uint8_t *before, bool keeps, Lookahead *lookahead, Counters *counters)
{
#if HAVE_AVX2
  if (use_avx2 () && patch->rows == TILE_ROWS) {
    const uint32_t columns = patch->columns / TILE_COLUMNS * TILE_COLUMNS;
    count_difference_tiles ((Patch){ patch->start, patch->row_bytes, columns, TILE_ROWS }, before,
        keeps, lookahead, counters);
    return columns;
  }
#endif
  return 0;
}

void
cuhist_count_patch (const Patch *patch, Lookahead *lookahead, Counters *counters)
{
#if HAVE_AVX2
  if (use_avx2 () && patch->columns >= HALF_COLUMNS) {
    count_with_avx2 (patch, lookahead, counters);
    return;
  }
#endif
  cuhist_count_patch_plainly (patch, counters);
}

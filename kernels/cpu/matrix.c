/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A shortcut for the formulas that apply a colour matrix: AVX2 turns a strip into a patch for each
 * channel, which is then counted in tiles. It reads bytes and words where they are, and other
 * layouts from lines. */

#include "count.h"
#include "lines.h"
#include "simd.h"
#include "unpack.h"

#if HAVE_AVX2

/* Each half of a vector takes so many pixels, from one load for each component. */
#define HALF_PIXELS 4
#define LOAD_BYTES 16
/* Sums of words need more than 32 bits, so so many low bits of a row are summed apart. */
#define LOW_BITS 12

_Static_assert(UNPACKED_COLUMNS <= LINE_CODES, "a patch's row makes a line");

typedef struct {
  __m256i weights[3], bias;
} VectorRow;

typedef struct {
  __m256i shuffles[3]; /* give each pixel its component, in 32 bits */
  VectorRow rows[3];
  /* For words only. */
  VectorRow low_rows[3];
  __m256i shifts[3], masks[3], tops[3], top;
} Converter;

/* As read_pixel () has it. */
static uint32_t
log2_x_of (const Sampler *sampler, int component)
{
  return component ? sampler->current[1].layout.log2_x : 0;
}

static size_t
offset_of_pixel (const Sampler *sampler, int component, size_t x)
{
  if (sampler->access == ACCESS_ANY)
    return x * sizeof (uint16_t);
  return (x >> log2_x_of (sampler, component)) * sampler->current[component].layout.group_bytes;
}

static bool
suits (const Walk *walk)
{
  const Sampler *sampler = walk->sampler;
  const PassKind kind = walk->pass->kind;
  bool suited = (follows_from_rgb (kind) || kind == PASS_YUV) && !sampler->clipping.of_cells &&
      walk->step_x == 1;
  for (int i = 0; suited && sampler->access != ACCESS_ANY && i < 3; i++) {
    /* From the first pixel of a load to the last, wherever they start. */
    const size_t reach =
        offset_of_pixel (sampler, i, HALF_PIXELS - 2 + (1u << log2_x_of (sampler, i)));
    suited = 1u << log2_x_of (sampler, i) <= HALF_PIXELS &&
        reach + sampler->current[i].layout.word_bytes <= LOAD_BYTES;
  }
  return suited;
}

/* The bits of @row from number @shift that are in @mask. */
static AVX2 VectorRow
part_of_row (const MatrixRow *row, int shift, int32_t mask)
{
  VectorRow part = { .bias = _mm256_set1_epi32 ((int32_t) (row->bias >> shift) & mask) };
  for (int k = 0; k < 3; k++)
    part.weights[k] = _mm256_set1_epi32 (row->weights[k] >> shift & mask);
  return part;
}

/* For rows that start at pixel @x. */
static AVX2 void
plan_conversion (const Walk *walk, size_t x, Converter *converter)
{
  const Sampler *sampler = walk->sampler;
  const MatrixRow *rows = walk->pass->kind == PASS_YUV ? sampler->matrix.yuv : sampler->matrix.rgb;
  const bool words = sampler->access != ACCESS_BYTES;
  const uint32_t zeros = 0x80808080;
  for (int i = 0; i < 3; i++) {
    const CuhistComponent *c = &sampler->current[i].layout;
    uint32_t bytes[HALF_PIXELS];
    for (size_t k = 0; k < HALF_PIXELS; k++) {
      const uint32_t at =
          (uint32_t) (offset_of_pixel (sampler, i, x + k) - offset_of_pixel (sampler, i, x));
      bytes[k] = words ? zeros << 16 | (at + 1) << 8 | at : zeros << 8 | at;
    }
    converter->shuffles[i] = _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((__m128i *) bytes));
    converter->rows[i] = part_of_row (&rows[i], words ? LOW_BITS : NARROW_SHIFT, -1);
    converter->low_rows[i] = part_of_row (&rows[i], 0, (1 << LOW_BITS) - 1);
    converter->shifts[i] = _mm256_set1_epi32 (sampler->access == ACCESS_ANY ? 0 : c->shift[0]);
    converter->tops[i] = _mm256_set1_epi32 ((1 << c->depth) - 1);
    converter->masks[i] = c->saturates ? _mm256_set1_epi32 (-1) : converter->tops[i];
  }
  converter->top = _mm256_set1_epi16 ((short) ((1 << sampler->matrix.depth) - 1));
}

AVX2 PORTABLE __m256i
load_component (const Converter *converter, int k, const uint8_t *at, size_t step, bool words)
{
  const __m256i codes = _mm256_shuffle_epi8 (
      _mm256_loadu2_m128i ((const __m128i *) (at + step), (const __m128i *) at),
      converter->shuffles[k]);
  if (!words)
    return codes;
  return _mm256_min_epu32 (
      _mm256_srlv_epi32 (codes, converter->shifts[k]) & converter->masks[k], converter->tops[k]);
}

AVX2 PORTABLE __m256i
sum_row (const VectorRow *row, const __m256i pixel[3])
{
  __m256i sum = row->bias;
  for (int k = 0; k < 3; k++)
    sum = _mm256_add_epi32 (sum, _mm256_mullo_epi32 (pixel[k], row->weights[k]));
  return sum;
}

/* It follows apply_row (), but does not clamp. */
AVX2 PORTABLE __m256i
apply_vector_row (const Converter *converter, int i, const __m256i pixel[3], bool words)
{
  const __m256i sum = sum_row (&converter->rows[i], pixel);
  if (!words)
    return _mm256_srai_epi32 (sum, MATRIX_SHIFT - NARROW_SHIFT);
  const __m256i carry = _mm256_srli_epi32 (sum_row (&converter->low_rows[i], pixel), LOW_BITS);
  return _mm256_srai_epi32 (_mm256_add_epi32 (sum, carry), MATRIX_SHIFT - LOW_BITS);
}

/* Each of these clamps eight @codes of each channel, and stores them at @column of its @row. */

AVX2 PORTABLE void
store_bytes (const __m256i codes[MAX_TABLES], Unpacked *rooms, size_t row, size_t column)
{
  uint64_t bytes[MAX_TABLES];
  _mm256_storeu_si256 ((__m256i *) bytes,
      _mm256_permutevar8x32_epi32 (_mm256_packus_epi16 (_mm256_packs_epi32 (codes[0], codes[1]),
                                       _mm256_packs_epi32 (codes[2], codes[3])),
          _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7)));
  for (int i = 0; i < MAX_TABLES; i++)
    memcpy (&rooms[i].rows[row][column], &bytes[i], sizeof bytes[i]);
}

AVX2 PORTABLE void
store_words (
    const __m256i codes[MAX_TABLES], __m256i top, Unpacked *rooms, size_t row, size_t column)
{
  for (int i = 0; i < MAX_TABLES; i += 2) {
    const __m256i both = _mm256_min_epu16 (_mm256_packus_epi32 (codes[i], codes[i + 1]), top);
    _mm256_storeu2_m128i ((__m128i *) &rooms[i + 1].rows[row][2 * column],
        (__m128i *) &rooms[i].rows[row][2 * column],
        _mm256_permute4x64_epi64 (both, _MM_SHUFFLE (3, 1, 2, 0)));
  }
}

/* Into each channel's room, and their largest into the last. */
AVX2 PORTABLE void
convert_pixels (const Converter *restrict converter, const uint8_t *const at[3],
    const size_t steps[3], size_t n, bool words, Unpacked *restrict rooms, size_t row)
{
  for (size_t half = 0; half * HALF_PIXELS < n; half += 2) {
    __m256i pixel[3], codes[MAX_TABLES];
    for (int k = 0; k < 3; k++)
      pixel[k] = load_component (converter, k, at[k] + half * steps[k], steps[k], words);
    for (int i = 0; i < 3; i++)
      codes[i] = apply_vector_row (converter, i, pixel, words);
    codes[TABLE_MAX_RGB] = _mm256_max_epi32 (_mm256_max_epi32 (codes[0], codes[1]), codes[2]);
    if (words)
      store_words (codes, converter->top, rooms, row, half * HALF_PIXELS);
    else
      store_bytes (codes, rooms, row, half * HALF_PIXELS);
  }
}

/* Converts @n pixels from (@x, @y) into @row of each of @rooms; or none, at the end of a plane. */
static AVX2 bool
convert_row (const Walk *walk, const Converter *converter, uint32_t x, uint32_t y, size_t n,
    Unpacked *rooms, size_t row)
{
  const Sampler *sampler = walk->sampler;
  const uint8_t *at[3];
  size_t steps[3];
  for (int k = 0; k < 3; k++) {
    const Reader *reader = &sampler->current[k];
    const CuhistPlane *plane = &walk->planes[reader->layout.plane];
    at[k] = reader->first_row + reader->layout.offset[0] + offset_of_pixel (sampler, k, x) +
        (k ? chroma_row (sampler, sampler->current, y) : y) * reader->row_bytes;
    steps[k] = offset_of_pixel (sampler, k, HALF_PIXELS);
    if ((size_t) (at[k] - (const uint8_t *) plane->data) + (n / HALF_PIXELS + 1) * steps[k] +
            LOAD_BYTES >
        plane->size)
      return false;
  }
  if (sampler->access == ACCESS_WORDS)
    convert_pixels (converter, at, steps, n, true, rooms, row);
  else
    convert_pixels (converter, at, steps, n, false, rooms, row);
  return true;
}

static void
convert_row_plainly (
    const Walk *walk, uint32_t x, uint32_t y, uint32_t n, Unpacked *rooms, size_t row)
{
  const Access access = walk->sampler->access;
  for (uint32_t i = 0; i < n; i++) {
    uint32_t codes[MAX_TABLES] = { 0 };
    find_codes ((Position){ walk->sampler, access, .x = x + i, .y = y },
        walk->pass->kind == PASS_YUV ? PASS_YUV : PASS_RGB, codes);
    for (int table = 0; table < MAX_TABLES; table++) {
      if (access == ACCESS_WORDS)
        ((uint16_t *) rooms[table].rows[row])[i] = (uint16_t) codes[table];
      else
        rooms[table].rows[row][i] = (uint8_t) codes[table];
    }
  }
}

static AVX2 void
convert_lines (const Walk *walk, const Converter *converter, PatchArea area, Unpacked *rooms)
{
  const Sampler *sampler = walk->sampler;
  Line lines[3] = { 0 };
  LineReader readers[3];
  const uint8_t *at[3];
  size_t steps[3];
  for (int k = 0; k < 3; k++) {
    readers[k] = cuhist_line_reader (
        (SampleRun){ &sampler->current[k], ACCESS_ANY, area.x, 0, area.columns }, true,
        walk->planes);
    at[k] = (const uint8_t *) lines[k].codes;
    steps[k] = offset_of_pixel (sampler, k, HALF_PIXELS);
  }
  for (uint32_t row = 0; row < area.rows; row++) {
    const uint32_t y = walk->y + (area.top + row) * walk->step_y;
    for (int k = 0; k < 3; k++)
      cuhist_read_line (
          &readers[k], k ? chroma_row (sampler, sampler->current, y) : y, lines[k].codes);
    convert_pixels (converter, at, steps, area.columns, true, rooms, row);
  }
}

static void
convert_rows (const Walk *walk, const Converter *converter, PatchArea area, Unpacked *rooms)
{
  if (walk->sampler->access == ACCESS_ANY) {
    convert_lines (walk, converter, area, rooms);
    return;
  }
  for (uint32_t row = 0; row < area.rows; row++) {
    const uint32_t y = walk->y + (area.top + row) * walk->step_y;
    if (!convert_row (walk, converter, area.x, y, area.columns, rooms, row))
      convert_row_plainly (walk, area.x, y, area.columns, rooms, row);
  }
}

bool
cuhist_convert_patch (const Walk *walk, PatchArea area, Unpacked rooms[MAX_TABLES])
{
  if (!use_avx2 () || !suits (walk))
    return false;
  Converter converter;
  plan_conversion (walk, area.x, &converter);
  convert_rows (walk, &converter, area, rooms);
  return true;
}

PORTABLE void
look_up_light (const HlgTables *tables, const Unpacked *rooms, PatchArea area, bool words,
    Unpacked *restrict light)
{
  for (size_t row = 0; row < area.rows; row++) {
    for (size_t column = 0; column < area.columns; column++) {
      uint32_t rgb[MAX_TABLES];
      for (int i = 0; i < MAX_TABLES; i++)
        rgb[i] = code_at (&rooms[i].rows[row][column << words], words);
      ((uint16_t *) light->rows[row])[column] = (uint16_t) hlg_code_of (tables, rgb);
    }
  }
}

static AVX2 void
count_light (const Sampler *sampler, const Unpacked *rooms, PatchArea area, Counters *counters)
{
  Unpacked light;
  if (sampler->access != ACCESS_BYTES)
    look_up_light (sampler->hlg, rooms, area, true, &light);
  else
    look_up_light (sampler->hlg, rooms, area, false, &light);
  cuhist_count_patch (&(Patch){ light.rows[0], UNPACKED_ROW_BYTES, area.columns, area.rows, true },
      &(Lookahead){ 0 }, counters);
}

static void
count_converted (
    const Walk *walk, const Destination *destination, const Converter *converter, PatchArea area)
{
  Unpacked rooms[MAX_TABLES];
  convert_rows (walk, converter, area, rooms);
  if (walk->pass->kind == PASS_HLG) {
    count_light (walk->sampler, rooms, area, &destination->counters[walk->pass->tables[0].channel]);
    return;
  }
  const bool words = walk->sampler->access != ACCESS_BYTES;
  for (int i = 0; i < MAX_TABLES; i++) {
    Counters *counters = counters_of (destination, &walk->pass->tables[i]);
    if (counters)
      cuhist_count_patch (
          &(Patch){ rooms[i].rows[0], UNPACKED_ROW_BYTES, area.columns, area.rows, words },
          &(Lookahead){ 0 }, counters);
  }
}

bool
cuhist_count_through_matrix (const Walk *walk, const Destination *destination)
{
  const PassKind kind = walk->pass->kind;
  if (!use_avx2 () || !suits (walk) || walk->shape ||
      (kind != PASS_RGB && kind != PASS_YUV && kind != PASS_HLG))
    return false;
  Converter converter;
  plan_conversion (walk, destination->span->x, &converter);
  for (uint32_t top = 0; top < walk->rows; top += TILE_ROWS) {
    for (uint32_t left = 0; left < destination->span->columns; left += UNPACKED_COLUMNS)
      count_converted (
          walk, destination, &converter, patch_area (walk, destination->span, left, top));
  }
  return true;
}

#else

bool
cuhist_convert_patch (const Walk *walk, PatchArea area, Unpacked rooms[MAX_TABLES])
{
  return false;
}

bool
cuhist_count_through_matrix (const Walk *walk, const Destination *destination)
{
  return false;
}

#endif

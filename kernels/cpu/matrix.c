/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A shortcut for the formulas that apply a colour matrix to 8-bit pixels: AVX2 turns a strip into a
 * patch for each channel, which is then counted in tiles. */

#include "count.h"
#include "simd.h"
#include "unpack.h"

#if HAVE_AVX2

/* Each half of a vector takes so many pixels, from one load for each component. */
#define HALF_PIXELS 4
#define LOAD_BYTES 16

typedef struct {
  __m256i shuffles[3]; /* give each pixel its component, in 32 bits */
  __m256i weights[3][3], biases[3];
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
  return (x >> log2_x_of (sampler, component)) * sampler->current[component].layout.group_bytes;
}

static bool
suits (const Walk *walk)
{
  const Sampler *sampler = walk->sampler;
  bool suited = (walk->pass->kind == PASS_RGB || walk->pass->kind == PASS_YUV ||
                    (walk->pass->kind == PASS_UNCLIPPED && !sampler->clipping.of_cells)) &&
      sampler->access == ACCESS_BYTES && walk->step_x == 1;
  for (int i = 0; suited && i < 3; i++)
    suited = 1u << log2_x_of (sampler, i) <= HALF_PIXELS &&
        sampler->current[i].layout.group_bytes * (HALF_PIXELS - 1) < LOAD_BYTES;
  return suited;
}

/* For rows that start at pixel @x. */
static AVX2 void
plan_conversion (const Walk *walk, size_t x, Converter *converter)
{
  const Sampler *sampler = walk->sampler;
  const MatrixRow *rows = walk->pass->kind == PASS_YUV ? sampler->matrix.yuv : sampler->matrix.rgb;
  const uint32_t zero_extends = 0x80808000;
  for (int i = 0; i < 3; i++) {
    uint32_t bytes[HALF_PIXELS];
    for (size_t k = 0; k < HALF_PIXELS; k++)
      bytes[k] = zero_extends |
          (uint32_t) (offset_of_pixel (sampler, i, x + k) - offset_of_pixel (sampler, i, x));
    converter->shuffles[i] = _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((__m128i *) bytes));
    converter->biases[i] = _mm256_set1_epi32 ((int32_t) (rows[i].bias >> NARROW_SHIFT));
    for (int k = 0; k < 3; k++)
      converter->weights[i][k] = _mm256_set1_epi32 (rows[i].weights[k] >> NARROW_SHIFT);
  }
}

/* Returns eight bytes of each channel, and then of their largest. It follows apply_row (). */
AVX2 PORTABLE __m256i
convert_pixels (const Converter *converter, const uint8_t *const at[3], const size_t steps[3])
{
  __m256i pixel[3], codes[3];
  for (int k = 0; k < 3; k++)
    pixel[k] = _mm256_shuffle_epi8 (
        _mm256_loadu2_m128i ((const __m128i *) (at[k] + steps[k]), (const __m128i *) at[k]),
        converter->shuffles[k]);
  for (int i = 0; i < 3; i++) {
    __m256i sum = converter->biases[i];
    for (int k = 0; k < 3; k++)
      sum = _mm256_add_epi32 (sum, _mm256_mullo_epi32 (pixel[k], converter->weights[i][k]));
    codes[i] = _mm256_srai_epi32 (sum, MATRIX_SHIFT - NARROW_SHIFT);
  }
  const __m256i largest = _mm256_max_epi32 (_mm256_max_epi32 (codes[0], codes[1]), codes[2]);
  return _mm256_permutevar8x32_epi32 (_mm256_packus_epi16 (_mm256_packs_epi32 (codes[0], codes[1]),
                                          _mm256_packs_epi32 (codes[2], largest)),
      _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7));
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
  for (size_t done = 0; done < n; done += (size_t) 2 * HALF_PIXELS) {
    uint64_t codes[MAX_TABLES];
    _mm256_storeu_si256 ((__m256i *) codes, convert_pixels (converter, at, steps));
    for (int i = 0; i < MAX_TABLES; i++)
      memcpy (&rooms[i].rows[row][done], &codes[i], sizeof codes[i]);
    for (int k = 0; k < 3; k++)
      at[k] += 2 * steps[k];
  }
  return true;
}

static void
convert_row_plainly (
    const Walk *walk, uint32_t x, uint32_t y, uint32_t n, Unpacked *rooms, size_t row)
{
  for (uint32_t i = 0; i < n; i++) {
    uint32_t codes[MAX_TABLES] = { 0 };
    find_tallies (walk->sampler, walk->pass, walk->pass->kind == PASS_YUV ? PASS_YUV : PASS_RGB,
        ACCESS_BYTES, x + i, y, codes);
    for (int table = 0; table < MAX_TABLES; table++)
      rooms[table].rows[row][i] = (uint8_t) codes[table];
  }
}

static void
convert_rows (const Walk *walk, const Converter *converter, PatchArea area, Unpacked *rooms)
{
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

static void
count_converted (
    const Walk *walk, const Destination *destination, const Converter *converter, PatchArea area)
{
  Unpacked rooms[MAX_TABLES];
  convert_rows (walk, converter, area, rooms);
  for (int i = 0; i < MAX_TABLES; i++) {
    const Table *table = &walk->pass->tables[i];
    if (table->size && destination->channels >> table->channel & 1)
      cuhist_count_patch (&(Patch){ rooms[i].rows[0], UNPACKED_ROW_BYTES, area.columns, area.rows },
          &(Lookahead){ 0 }, &destination->counters[table->channel]);
  }
}

bool
cuhist_count_through_matrix (const Walk *walk, const Destination *destination)
{
  if (!use_avx2 () || !suits (walk))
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

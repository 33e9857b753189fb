/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks down one bay at a time, so that only its four tables need to be in the cache. */

#include "map.h"

#include "cpu/counters.h"
#include "cpu/simd.h"
#include "rows.h"

/* How far down a bay memory is fetched early: the processor does not foresee so narrow a walk. */
#define ROWS_AHEAD 4
#define VECTOR_PIXELS 8
/* With room for a vector to overrun the last pixel. */
#define PADDED_PIXELS (SEGMENT_PIXELS + VECTOR_PIXELS)

/* Up to SEGMENT_PIXELS columns of a bay. */
typedef struct {
  const uint16_t *tables[4];
  bool has_one_table, has_vectors;
  uint32_t weights[PADDED_PIXELS]; /* across */
  /* Only for vectors of bytes. Each code's corners, a byte apiece; and each column's two weights.
   */
  bool is_packed;
  uint32_t corners[BYTE_CODES];
  uint32_t weight_pairs[PADDED_PIXELS];
} Bay;

static void
look_up (const uint16_t *table, uint32_t n, const uint16_t *lumas, uint16_t *restrict values)
{
#pragma GCC unroll 4
  for (size_t i = 0; i < n; i++)
    values[i] = table[lumas[i]];
}

static void
blend (const Bay *bay, uint32_t down, uint32_t n, const uint16_t *lumas, uint16_t *restrict values)
{
  const uint16_t *const *tables = bay->tables;
  for (size_t i = 0; i < n; i++) {
    const size_t luma = lumas[i];
    const uint32_t corners[] = { tables[0][luma], tables[1][luma], tables[2][luma],
      tables[3][luma] };
    values[i] = (uint16_t) blend_corners (corners, bay->weights[i], down);
  }
}

#if HAVE_AVX2

static AVX2 void
pack_bay (Bay *bay, uint32_t n)
{
  const uint16_t *const *tables = bay->tables;
  /* The upper corners are the even bytes. */
  for (size_t i = 0; i < BYTE_CODES; i++)
    bay->corners[i] = tables[0][i] | (uint32_t) tables[2][i] << 8 | (uint32_t) tables[1][i] << 16 |
        (uint32_t) tables[3][i] << 24;
  for (size_t i = 0; i < n; i++) {
    const uint32_t weight = bay->weights[i] >> (ACROSS_BITS - BYTE_BLEND_BITS);
    bay->weight_pairs[i] = weight << 16 | ((1u << BYTE_BLEND_BITS) - weight);
  }
  bay->is_packed = true;
}

/* The four bytes at each of eight @lumas' entries. The gather instruction is slower than this on
 * many processors. */
AVX2 PORTABLE __m256i
gather (const void *table, size_t entry_bytes, const uint16_t *lumas)
{
#define ONE(i) \
  _mm256_broadcastd_epi32 (_mm_loadu_si32 ((const uint8_t *) table + lumas[i] * entry_bytes))
#define TWO(i) _mm256_blend_epi32 (ONE (i), ONE ((i) + 1), 0xaa)
  return _mm256_blend_epi32 (_mm256_blend_epi32 (TWO (0), TWO (2), 0xcc),
      _mm256_blend_epi32 (TWO (4), TWO (6), 0xcc), 0xf0);
#undef TWO
#undef ONE
}

/* This and blend_unpacked () are blend_corners (), for eight pixels from number @first. */
AVX2 PORTABLE __m256i
blend_packed (const Bay *bay, uint32_t down, const uint16_t *lumas, size_t first)
{
  const __m256i corners = gather (bay->corners, sizeof (uint32_t), lumas + first),
                pairs = _mm256_loadu_si256 ((const __m256i *) (bay->weight_pairs + first)),
                upper = _mm256_madd_epi16 (corners & _mm256_set1_epi16 (255), pairs),
                lower = _mm256_madd_epi16 (_mm256_srli_epi16 (corners, 8), pairs),
                downs = _mm256_set1_epi32 ((int) (down >> (POSITION_BITS - BYTE_BLEND_BITS))),
                half = _mm256_set1_epi32 (1 << (2 * BYTE_BLEND_BITS - 1));
  const __m256i sum =
      _mm256_add_epi32 (_mm256_add_epi32 (_mm256_slli_epi32 (upper, BYTE_BLEND_BITS), half),
          _mm256_mullo_epi32 (_mm256_sub_epi32 (lower, upper), downs));
  return _mm256_srli_epi32 (sum, 2 * BYTE_BLEND_BITS);
}

AVX2 PORTABLE __m256i
blend_across (const Bay *bay, size_t left_corner, const uint16_t *lumas, size_t first)
{
  const __m256i word = _mm256_set1_epi32 (UINT16_MAX),
                left = gather (bay->tables[left_corner], sizeof (uint16_t), lumas + first) & word,
                right =
                    gather (bay->tables[left_corner + 1], sizeof (uint16_t), lumas + first) & word,
                weights = _mm256_loadu_si256 ((const __m256i *) (bay->weights + first));
  return _mm256_add_epi32 (_mm256_slli_epi32 (left, ACROSS_BITS),
      _mm256_mullo_epi32 (_mm256_sub_epi32 (right, left), weights));
}

/* Of the even pixels, in 64 bits each. */
AVX2 PORTABLE __m256i
blend_down (__m256i upper, __m256i lower, uint32_t down)
{
  return _mm256_mul_epu32 (upper, _mm256_set1_epi32 ((int) ((1u << POSITION_BITS) - down))) +
      _mm256_mul_epu32 (lower, _mm256_set1_epi32 ((int) down)) +
      _mm256_set1_epi64x (INT64_C (1) << (ACROSS_BITS + POSITION_BITS - 1));
}

AVX2 PORTABLE __m256i
blend_unpacked (const Bay *bay, uint32_t down, const uint16_t *lumas, size_t first)
{
  const __m256i upper = blend_across (bay, 0, lumas, first),
                lower = blend_across (bay, 2, lumas, first), even = blend_down (upper, lower, down),
                odd =
                    blend_down (_mm256_srli_epi64 (upper, 32), _mm256_srli_epi64 (lower, 32), down);
  return _mm256_srli_epi32 (_mm256_blend_epi32 (_mm256_srli_epi64 (even, 32), odd, 0xaa),
      ACROSS_BITS + POSITION_BITS - 32);
}

static AVX2 void
blend_with_avx2 (
    const Bay *bay, uint32_t down, uint32_t n, const uint16_t *lumas, uint16_t *restrict values)
{
  for (size_t i = 0; i < n; i += VECTOR_PIXELS) {
    const __m256i eight =
        bay->is_packed ? blend_packed (bay, down, lumas, i) : blend_unpacked (bay, down, lumas, i);
    _mm_storeu_si128 ((__m128i *) (values + i),
        _mm_packus_epi32 (_mm256_castsi256_si128 (eight), _mm256_extracti128_si256 (eight, 1)));
  }
}

#endif

/* What a worker maps with. It starts zeroed, so that what a vector overruns is a code too. */
typedef struct {
  Bay bay;
  uint16_t lumas[PADDED_PIXELS], values[PADDED_PIXELS];
} Mapper;

static void
open_bay (Bay *bay, const Mapping *mapping, Box part)
{
  const uint32_t bay_x = bay_of (position_of (&mapping->across, part.x0)),
                 bay_y = bay_of (position_of (&mapping->down, part.y0)), n = part.x1 - part.x0;
  for (uint32_t i = 0; i < 4; i++)
    bay->tables[i] = table_of_corner (mapping, bay_x, bay_y, i);
  bay->has_one_table = bay->tables[0] == bay->tables[3];
  bay->has_vectors = use_avx2 ();
  bay->is_packed = false;
  for (uint32_t i = 0; i < n; i++)
    bay->weights[i] = weight_at (position_of (&mapping->across, part.x0 + i), ACROSS_BITS);
#if HAVE_AVX2
  if (bay->has_vectors && !bay->has_one_table && mapping->codes == BYTE_CODES)
    pack_bay (bay, n);
#endif
}

static void
fetch_segment (const LumaPicture *picture, Segment segment)
{
  if (picture->layout == LUMA_ANYWHERE || segment.y >= picture->height)
    return;
  const uint8_t *slots = locate_slot (picture, picture->layout, segment.x, segment.y);
  const size_t size = (size_t) segment.pixels * slot_bytes_of (picture->layout);
  for (size_t i = 0; i < size; i += CACHE_LINE_BYTES)
    __builtin_prefetch (slots + i, 1);
}

static void
map_segment (Mapper *mapper, const Mapping *mapping, Segment segment)
{
  const Bay *bay = &mapper->bay;
  const uint32_t down = weight_at (position_of (&mapping->down, segment.y), POSITION_BITS);
  cuhist_read_lumas (&mapping->picture, segment, mapper->lumas);
  if (bay->has_one_table)
    look_up (bay->tables[0], segment.pixels, mapper->lumas, mapper->values);
#if HAVE_AVX2
  else if (bay->has_vectors)
    blend_with_avx2 (bay, down, segment.pixels, mapper->lumas, mapper->values);
#endif
  else
    blend (bay, down, segment.pixels, mapper->lumas, mapper->values);
  cuhist_write_lumas (mapping, segment, mapper->lumas, mapper->values);
}

/* @area is all in one bay. */
static void
map_bay (Mapper *mapper, const Mapping *mapping, Box area)
{
  for (uint32_t x = area.x0; x < area.x1; x += SEGMENT_PIXELS) {
    const uint32_t n = MIN (area.x1 - x, SEGMENT_PIXELS);
    open_bay (&mapper->bay, mapping, (Box){ x, x + n, area.y0, area.y1 });
    for (uint32_t y = area.y0; y < area.y1; y++) {
      fetch_segment (&mapping->picture, (Segment){ x, y + ROWS_AHEAD, n });
      map_segment (mapper, mapping, (Segment){ x, y, n });
    }
  }
}

void
cuhist_map_band (const Mapping *mapping, uint32_t band, uint32_t n_bands)
{
  const TileAxis *across = &mapping->across, *down = &mapping->down;
  const uint32_t width = mapping->picture.width, height = mapping->picture.height,
                 top = height * band / n_bands, end = height * (band + 1) / n_bands;
  Mapper mapper = { 0 };
  for (uint32_t row = 0; row <= down->tiles; row++) {
    const uint32_t y0 = MAX (top, bay_start (down, row, end)), y1 = bay_start (down, row + 1, end);
    for (uint32_t column = 0; y0 < y1 && column <= across->tiles; column++)
      map_bay (&mapper, mapping,
          (Box){
              bay_start (across, column, width), bay_start (across, column + 1, width), y0, y1 });
  }
}

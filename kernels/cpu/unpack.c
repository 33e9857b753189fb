/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Unpacks slots: most of each row with AVX2 where it can, and the rest in plain C. */

#include "unpack.h"

#include "simd.h"

PORTABLE uint32_t
read_slot (const Slots *slots, Packing packing, const uint8_t *row, size_t slot)
{
  const uint8_t *at = row + slot_offset (packing, slot);
  if (packing == PACKING_8)
    return *at;
  if (packing == PACKING_3X10)
    return (at[0] | at[1] << 8 | at[2] << 16 | (uint32_t) at[3] << 24) >> slot % 3 * 10 & 1023;
  const uint16_t word = (uint16_t) (at[0] | at[1] << 8);
  const uint32_t value = slots->big_endian ? __builtin_bswap16 (word) : word;
  return slots->saturates ? MIN (value, slots->mask) : value >> slots->shift & slots->mask;
}

PORTABLE void
unpack_plainly (
    Slots slots, Packing packing, size_t spacing, size_t y, size_t from, uint8_t *restrict to)
{
  const size_t row = y * slots.row_bytes;
  for (size_t x = from; x < slots.columns; x++) {
    const size_t slot = slots.first + x * spacing;
    uint32_t code = read_slot (&slots, packing, slots.now + row, slot);
    if (slots.before) {
      const uint32_t before = read_slot (&slots, packing, slots.before + row, slot);
      code = MAX (code, before) - MIN (code, before);
    }
    if (packing == PACKING_8)
      to[x] = (uint8_t) code;
    else
      ((uint16_t *) to)[x] = (uint16_t) code;
  }
}

/* Runs the caller's macro UNPACK (packing, spacing) with constants, which specialise its loop. */
#define UNPACK_WITH_SPACING(packing, spacing)    \
  ((spacing) == 1          ? UNPACK (packing, 1) \
          : (spacing) == 2 ? UNPACK (packing, 2) \
          : (spacing) == 3 ? UNPACK (packing, 3) \
                           : UNPACK (packing, 4))
#define UNPACK_WITH_CONSTANTS(slots)                                                            \
  ((slots)->packing == PACKING_8           ? UNPACK_WITH_SPACING (PACKING_8, (slots)->spacing)  \
          : (slots)->packing == PACKING_16 ? UNPACK_WITH_SPACING (PACKING_16, (slots)->spacing) \
                                           : UNPACK_WITH_SPACING (PACKING_3X10, (slots)->spacing))

/* These two take row @y, from column @from. */

PORTABLE void
keep_rest_of_row (const Slots *slots, size_t y, size_t from)
{
  const size_t offset = y * slots->row_bytes + slot_offset (slots->packing, slots->first + from);
  if (slots->keeps)
    memcpy ((uint8_t *) slots->before + offset, slots->now + offset,
        slot_offset (slots->packing, slots->columns - from));
}

static __attribute__ ((noinline)) void
finish_row (const Slots *slots, size_t y, size_t from, uint8_t *to)
{
#define UNPACK(packing, spacing) unpack_plainly (*slots, packing, spacing, y, from, to)
  UNPACK_WITH_CONSTANTS (slots);
#undef UNPACK
  keep_rest_of_row (slots, y, from);
}

#if HAVE_AVX2

#define VECTOR_BYTES 32
#define HALF_BYTES 16

/* Slots that are whole bytes or words */

/* 255 in each byte of a vector whose index, plus @lead, is a multiple of @spacing. */
AVX2 PORTABLE __m256i
every_nth_byte (size_t spacing, size_t lead)
{
  _Alignas(VECTOR_BYTES) uint8_t bytes[VECTOR_BYTES];
#pragma GCC unroll 32
  for (size_t i = 0; i < VECTOR_BYTES; i++)
    bytes[i] = (i + lead) % spacing ? 0 : UINT8_MAX;
  return _mm256_load_si256 ((const __m256i *) bytes);
}

/* Fills a vector with every @spacing-th slot from @at. Each load starts at the last slot of the one
 * before, which puts its samples in that one's gaps. */
AVX2 PORTABLE __m256i
gather (const uint8_t *at, Packing packing, size_t spacing)
{
  const size_t step = VECTOR_BYTES - slot_offset (packing, 1);
#define LOAD(i) _mm256_loadu_si256 ((const __m256i *) (at + step * (i)))
  if (spacing == 1)
    return LOAD (0);
  if (packing == PACKING_16 && spacing == 2)
    return _mm256_blend_epi16 (LOAD (0), LOAD (1), 0xaa);
  if (packing == PACKING_16)
    return _mm256_blend_epi32 (_mm256_blend_epi16 (LOAD (0), LOAD (1), 0xaa),
        _mm256_blend_epi16 (LOAD (2), LOAD (3), 0xaa), 0xaa);
  __m256i samples = _mm256_setzero_si256 ();
#pragma GCC unroll 4
  for (size_t i = 0; i < spacing; i++)
    samples |= LOAD (i) & every_nth_byte (spacing, step * i);
  return samples;
#undef LOAD
}

/* Order matters only in a vector that the row ends in. @spacing is not 3. */
AVX2 PORTABLE __m256i
put_in_order (__m256i gathered, Packing packing, size_t spacing)
{
  const size_t width = slot_offset (packing, 1), per_load = HALF_BYTES / width / spacing;
  _Alignas(VECTOR_BYTES) uint8_t by_load[VECTOR_BYTES];
  if (spacing == 1)
    return gathered;
#pragma GCC unroll 32
  for (size_t i = 0; i < VECTOR_BYTES; i++) {
    const size_t sample = i % HALF_BYTES / width;
    by_load[i] = (uint8_t) ((sample % per_load * spacing + sample / per_load) * width + i % width);
  }
  return _mm256_permutevar8x32_epi32 (
      _mm256_shuffle_epi8 (gathered, _mm256_load_si256 ((const __m256i *) by_load)),
      spacing == 2 ? _mm256_setr_epi32 (0, 1, 4, 5, 2, 3, 6, 7)
                   : _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7));
}

AVX2 PORTABLE __m256i
gather_codes (const Slots *slots, const uint8_t *at, Packing packing, size_t spacing)
{
  __m256i codes = gather (at, packing, spacing);
  if (packing == PACKING_8)
    return codes;
  if (slots->big_endian)
    codes = _mm256_slli_epi16 (codes, 8) | _mm256_srli_epi16 (codes, 8);
  const __m256i tops = _mm256_set1_epi16 ((short) slots->mask);
  if (slots->saturates)
    return _mm256_min_epu16 (codes, tops);
  return _mm256_srlv_epi32 (codes, _mm256_set1_epi32 ((int) slots->shift)) & tops;
}

AVX2 PORTABLE __m256i
difference (__m256i a, __m256i b, Packing packing)
{
  return packing == PACKING_8 ? _mm256_subs_epu8 (a, b) | _mm256_subs_epu8 (b, a)
                              : _mm256_subs_epu16 (a, b) | _mm256_subs_epu16 (b, a);
}

/* The samples from byte @offset of the slots. */
AVX2 PORTABLE __m256i
unpack_vector (const Slots *slots, size_t offset, Packing packing, size_t spacing)
{
  const __m256i now = gather_codes (slots, slots->now + offset, packing, spacing);
  return slots->before
      ? difference (now, gather_codes (slots, slots->before + offset, packing, spacing), packing)
      : now;
}

/* Returns how many columns of row @y it has unpacked. */
AVX2 PORTABLE size_t
unpack_run (const Slots *slots, Packing packing, size_t spacing, size_t y, __m256i *to)
{
  const size_t at_once = VECTOR_BYTES / slot_offset (packing, 1), step = VECTOR_BYTES * spacing;
  size_t offset = y * slots->row_bytes + slot_offset (packing, slots->first), x = 0;
  if (packing == PACKING_16 && spacing == 3)
    return 0;
#pragma GCC unroll 2
  for (; x + at_once <= slots->columns; x += at_once, offset += step) {
    const __m256i codes = unpack_vector (slots, offset, packing, spacing);
    if (spacing == 1 && slots->keeps)
      _mm256_storeu_si256 (
          (__m256i *) (slots->before + offset), gather (slots->now + offset, packing, 1));
    *to++ = codes;
  }
  if (x == slots->columns || spacing == 3 || offset + step > slots->readable)
    return x;
  *to = put_in_order (unpack_vector (slots, offset, packing, spacing), packing, spacing);
  keep_rest_of_row (slots, y, x);
  return slots->columns;
}

/* Fields of ten bits */

/* Each half of a vector takes its samples from one load, or from two if they are far apart. */
typedef struct {
  __m256i shuffles[2]; /* put the two bytes that hold each sample in a word */
  __m256i scales;      /* move it to the top of that */
} FieldGather;

PORTABLE size_t
fields_per_load (size_t spacing)
{
  return spacing == 1 ? 6 : 12 / spacing;
}

PORTABLE size_t
loads_per_half (size_t spacing)
{
  return spacing <= 2 ? 1 : 2;
}

/* Field k of a word starts at bit 2k of its byte k. The first sample is field @phase. */
AVX2 PORTABLE FieldGather
plan_field_gather (size_t spacing, size_t phase)
{
  const uint16_t takes_nothing = 0x8080;
  uint16_t shuffles[2][HALF_BYTES / 2], scales[HALF_BYTES / 2];
#pragma GCC unroll 8
  for (size_t i = 0; i < HALF_BYTES / 2; i++) {
    const size_t load = i / fields_per_load (spacing),
                 slot = phase + i % fields_per_load (spacing) * spacing,
                 byte = slot_offset (PACKING_3X10, slot) + slot % 3 - phase;
    shuffles[0][i] = load == 0 ? (uint16_t) ((byte + 1) << 8 | byte) : takes_nothing;
    shuffles[1][i] = load == 1 ? (uint16_t) ((byte + 1) << 8 | byte) : takes_nothing;
    scales[i] = (uint16_t) (1 << (6 - 2 * (slot % 3)));
  }
#define BOTH_HALVES(words) _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const __m128i *) (words)))
  return (FieldGather){ { BOTH_HALVES (shuffles[0]), BOTH_HALVES (shuffles[1]) },
    BOTH_HALVES (scales) };
#undef BOTH_HALVES
}

AVX2 PORTABLE __m256i
gather_fields (const FieldGather *how, const uint8_t *at, size_t spacing)
{
  const size_t load_bytes = slot_offset (PACKING_3X10, fields_per_load (spacing) * spacing),
               half_bytes = load_bytes * loads_per_half (spacing);
  __m256i words = _mm256_setzero_si256 ();
  for (size_t i = 0; i < loads_per_half (spacing); i++, at += load_bytes) {
    const __m256i bytes = half_bytes == HALF_BYTES
        ? _mm256_loadu_si256 ((const __m256i *) at)
        : _mm256_loadu2_m128i ((const __m128i *) (at + half_bytes), (const __m128i *) at);
    words |= _mm256_shuffle_epi8 (bytes, how->shuffles[i]);
  }
  return _mm256_srli_epi16 (_mm256_mullo_epi16 (words, how->scales), 6);
}

/* Returns how many columns of row @y it has unpacked, which may be more than there are. */
AVX2 PORTABLE size_t
unpack_fields (const Slots *slots, const FieldGather *how, size_t spacing, size_t y, uint16_t *to)
{
  const size_t per_half = fields_per_load (spacing) * loads_per_half (spacing),
               step = slot_offset (PACKING_3X10, 2 * per_half * spacing),
               reach = MAX (step, VECTOR_BYTES);
  size_t offset =
      y * slots->row_bytes + slot_offset (PACKING_3X10, slots->first) + slots->first % 3;
  size_t x = 0;
  for (; x < slots->columns && offset + reach <= slots->readable;
       x += 2 * per_half, offset += step) {
    __m256i codes = gather_fields (how, slots->now + offset, spacing);
    if (slots->before)
      codes = difference (codes, gather_fields (how, slots->before + offset, spacing), PACKING_16);
    _mm256_storeu2_m128i ((__m128i *) (to + x + per_half), (__m128i *) (to + x), codes);
  }
  return x;
}

AVX2 PORTABLE void
unpack_rows (const Slots *original, Packing packing, size_t spacing, Unpacked *room)
{
  /* Vector stores may alias anything but a copy. */
  const Slots slots = *original;
  const FieldGather how = plan_field_gather (spacing, slots.first % 3);
  for (size_t y = 0; y < slots.rows; y++) {
    const size_t done = packing == PACKING_3X10
        ? unpack_fields (&slots, &how, spacing, y, (uint16_t *) room->rows[y])
        : unpack_run (&slots, packing, spacing, y, (__m256i *) room->rows[y]);
    if (done < slots.columns)
      finish_row (original, y, done, room->rows[y]);
  }
}

static AVX2 void
unpack_with_avx2 (const Slots *slots, Unpacked *room)
{
#define UNPACK(packing, spacing) unpack_rows (slots, packing, spacing, room)
  UNPACK_WITH_CONSTANTS (slots);
#undef UNPACK
}

#endif

Patch
cuhist_unpack (const Slots *slots, Unpacked *room)
{
  const Patch patch = { room->rows[0], UNPACKED_ROW_BYTES, slots->columns, slots->rows,
    slots->packing != PACKING_8 };
#if HAVE_AVX2
  if (use_avx2 ()) {
    unpack_with_avx2 (slots, room);
    return patch;
  }
#endif
  for (size_t y = 0; y < slots->rows; y++)
    finish_row (slots, y, 0, room->rows[y]);
  return patch;
}

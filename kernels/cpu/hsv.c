/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows hsv_of_rgb (). With AVX2, only its two products need more than 16 bits. */

#include "hsv.h"

#include "simd.h"

#if HAVE_AVX2

AVX2 PORTABLE __m256i
load_color (const Row *row, int color, size_t i, bool words)
{
  const uint8_t *at = row->starts[color] + (i << words);
  if (!words)
    return _mm256_cvtepu8_epi16 (_mm_loadu_si128 ((const __m128i *) at));
  return _mm256_srli_epi16 (_mm256_sll_epi16 (_mm256_loadu_si256 ((const __m256i *) at),
                                _mm_cvtsi32_si128 (16 - (int) row->depth)),
      8);
}

AVX2 PORTABLE void
store_bytes (uint8_t *to, __m256i words)
{
  _mm_storeu_si128 ((__m128i *) to,
      _mm_packus_epi16 (_mm256_castsi256_si128 (words), _mm256_extracti128_si256 (words, 1)));
}

/* Of 32-bit lanes. */
AVX2 PORTABLE __m256i
scale_half (__m256i factor, int scale, __m256i divisor)
{
  const __m256i reciprocal = _mm256_cvtps_epi32 (
      _mm256_div_ps (_mm256_set1_ps ((float) (scale << HSV_BITS)), _mm256_cvtepi32_ps (divisor)));
  return _mm256_srai_epi32 (_mm256_add_epi32 (_mm256_mullo_epi32 (factor, reciprocal),
                                _mm256_set1_epi32 (1 << (HSV_BITS - 1))),
      HSV_BITS);
}

/* About @factor * @scale / @divisor, in each word. */
AVX2 PORTABLE __m256i
scale_words (__m256i factor, int scale, __m256i divisor)
{
  divisor = _mm256_max_epi16 (divisor, _mm256_set1_epi16 (1));
  const __m256i evens = scale_half (_mm256_srai_epi32 (_mm256_slli_epi32 (factor, 16), 16), scale,
                    divisor & _mm256_set1_epi32 (UINT16_MAX)),
                odds = scale_half (
                    _mm256_srai_epi32 (factor, 16), scale, _mm256_srli_epi32 (divisor, 16));
  return _mm256_blend_epi16 (evens, _mm256_slli_epi32 (odds, 16), 0xaa);
}

AVX2 PORTABLE __m256i
sixths_of (__m256i r, __m256i g, __m256i b, __m256i value, __m256i spread)
{
  const __m256i if_green =
                    _mm256_add_epi16 (_mm256_sub_epi16 (b, r), _mm256_slli_epi16 (spread, 1)),
                if_blue = _mm256_add_epi16 (_mm256_sub_epi16 (r, g), _mm256_slli_epi16 (spread, 2));
  return _mm256_blendv_epi8 (_mm256_blendv_epi8 (if_blue, if_green, _mm256_cmpeq_epi16 (value, g)),
      _mm256_sub_epi16 (g, b), _mm256_cmpeq_epi16 (value, r));
}

AVX2 PORTABLE void
convert_vectors (Row row, bool words, uint8_t *h, uint8_t *s, uint8_t *v)
{
  for (size_t i = 0; i < row.n; i += ROW_VECTOR) {
    const __m256i r = load_color (&row, 0, i, words), g = load_color (&row, 1, i, words),
                  b = load_color (&row, 2, i, words);
    const __m256i value = _mm256_max_epi16 (_mm256_max_epi16 (r, g), b),
                  spread = _mm256_sub_epi16 (value, _mm256_min_epi16 (_mm256_min_epi16 (r, g), b)),
                  hue = scale_words (sixths_of (r, g, b, value, spread), HSV_HUES / 6, spread);
    store_bytes (
        h + i, _mm256_add_epi16 (hue, _mm256_srai_epi16 (hue, 15) & _mm256_set1_epi16 (HSV_HUES)));
    store_bytes (s + i, scale_words (spread, HSV_CODES - 1, value));
    store_bytes (v + i, value);
  }
}

static AVX2 void
convert_with_avx2 (const Row *rgb, uint8_t *const to[3])
{
  if (rgb->words)
    convert_vectors (*rgb, true, to[0], to[1], to[2]);
  else
    convert_vectors (*rgb, false, to[0], to[1], to[2]);
}

#endif

PORTABLE void
convert_plainly (Row row, bool words, uint8_t *restrict h, uint8_t *restrict s, uint8_t *restrict v)
{
  for (size_t i = 0; i < row.n; i++) {
    uint32_t codes[3];
    for (int k = 0; k < 3; k++)
      codes[k] = code_in_row (&row, k, i, words);
    hsv_of_rgb (codes, row.depth);
    h[i] = (uint8_t) codes[0];
    s[i] = (uint8_t) codes[1];
    v[i] = (uint8_t) codes[2];
  }
}

Row
cuhist_row_to_hsv (const Row *rgb, uint8_t *const to[3])
{
  const Row hsv = { { to[0], to[1], to[2] }, rgb->n, false, 8 };
#if HAVE_AVX2
  if (use_avx2 ()) {
    convert_with_avx2 (rgb, to);
    return hsv;
  }
#endif
  if (rgb->words)
    convert_plainly (*rgb, true, to[0], to[1], to[2]);
  else
    convert_plainly (*rgb, false, to[0], to[1], to[2]);
  return hsv;
}

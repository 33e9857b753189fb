/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Looks for clipped pixels a vector at a time with AVX2, or else one by one. */

#include "clipped.h"

#include "simd.h"

static void
take_back_plainly (const Clipping *clipping, const Patch *patches, uint32_t *const *tallies)
{
  const int n_colors = (int) colors_of (clipping);
  for (size_t y = 0; y < patches->rows; y++) {
    for (size_t x = 0; x < patches->columns; x++) {
      uint32_t colors[MAX_TABLES];
      for (int i = 0; i < n_colors; i++)
        colors[i] = code_at (
            patches[i].start + y * patches->row_bytes + (x << patches->words), patches->words);
      if (!is_clipped (clipping, colors, n_colors))
        continue;
      for (int i = 0; i < n_colors; i++) {
        if (tallies[i])
          tallies[i][colors[i]]--;
      }
    }
  }
}

#if HAVE_AVX2

#define VECTOR_BYTES 32

/* A set of a vector's pixels has a bit for the first byte of each. */

AVX2 PORTABLE __m256i
fill (uint32_t code, bool words)
{
  return words ? _mm256_set1_epi16 ((short) code) : _mm256_set1_epi8 ((char) code);
}

AVX2 PORTABLE uint32_t
equal_pixels (__m256i a, __m256i b, bool words)
{
  return (uint32_t) _mm256_movemask_epi8 (
      words ? _mm256_cmpeq_epi16 (a, b) : _mm256_cmpeq_epi8 (a, b));
}

/* By how much each code of @a is above @b's, or 0. */
AVX2 PORTABLE __m256i
excess (__m256i a, __m256i b, bool words)
{
  return words ? _mm256_subs_epu16 (a, b) : _mm256_subs_epu8 (a, b);
}

/* Clipped pixels come in runs of one code, which would wait on its tally. So those like the first
 * go at once. */
AVX2 PORTABLE void
take_back_pixels (const uint8_t *at, uint32_t pixels, bool words, uint32_t *tallies)
{
  const uint32_t first = code_at (at + __builtin_ctz (pixels), words),
                 alike = pixels &
      equal_pixels (_mm256_loadu_si256 ((const __m256i *) at), fill (first, words), words);
  tallies[first] -= (uint32_t) __builtin_popcount (alike);
  for (pixels &= ~alike; pixels; pixels &= pixels - 1)
    tallies[code_at (at + __builtin_ctz (pixels), words)]--;
}

AVX2 PORTABLE void
take_back_vectors (const Clipping *clipping, const Patch *patches, int n_colors, bool words,
    uint32_t *const *tallies)
{
  const __m256i lowest = fill (clipping->lowest, words), highest = fill (clipping->highest, words),
                zeros = _mm256_setzero_si256 ();
  const uint32_t all = words ? 0x55555555 : UINT32_MAX, width = patches->columns << words;
  for (size_t y = 0; y < patches->rows; y++) {
    for (uint32_t x = 0; x < width; x += VECTOR_BYTES) {
      const size_t offset = y * patches->row_bytes + x;
      __m256i outside = zeros;
#pragma GCC unroll 4
      for (int i = 0; i < n_colors; i++) {
        const __m256i codes = _mm256_loadu_si256 ((const __m256i *) (patches[i].start + offset));
        outside |= excess (codes, highest, words) | excess (lowest, codes, words);
      }
      const uint32_t clipped =
          _bzhi_u32 (all, MIN (width - x, VECTOR_BYTES)) & ~equal_pixels (outside, zeros, words);
      for (int i = 0; clipped && i < n_colors; i++) {
        if (tallies[i])
          take_back_pixels (patches[i].start + offset, clipped, words, tallies[i]);
      }
    }
  }
}

static AVX2 void
take_back_with_avx2 (const Clipping *clipping, const Patch *patches, uint32_t *const *tallies)
{
#define TAKE_BACK(words)                                                         \
  (clipping->of_cells ? take_back_vectors (clipping, patches, 4, words, tallies) \
                      : take_back_vectors (clipping, patches, 3, words, tallies))
  if (patches->words)
    TAKE_BACK (true);
  else
    TAKE_BACK (false);
#undef TAKE_BACK
}

#endif

void
cuhist_take_back_clipped (
    const Clipping *clipping, const Patch *patches, uint32_t *const tallies[MAX_TABLES])
{
#if HAVE_AVX2
  if (use_avx2 ()) {
    take_back_with_avx2 (clipping, patches, tallies);
    return;
  }
#endif
  take_back_plainly (clipping, patches, tallies);
}

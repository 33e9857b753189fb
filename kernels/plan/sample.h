/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads samples and pixels from a frame of any layout, on the CPU and on the GPU. */

#pragma once

#include <math.h>
#include <string.h>

#include "color.h"
#include "cuhist.h"

/* The common layouts have loops of their own. Both are unsigned, with one sample to a group. */
typedef enum {
  ACCESS_BYTES,
  ACCESS_WORDS, /* aligned, little-endian, 16 bits */
  ACCESS_ANY,
} Access;

/* Pixels x0 <= x < x1, y0 <= y < y1, all inside the frame. */
typedef struct {
  uint32_t x0, x1, y0, y1;
} Box;

/* One component of one frame. */
typedef struct {
  const uint8_t *first_row;
  uint64_t row_bytes; /* between rows of samples */
  CuhistComponent layout;
} Reader;

typedef struct {
  Reader current[CUHIST_MAX_COMPONENTS];
  Reader previous[CUHIST_MAX_COMPONENTS];
  ColorMatrix matrix;
  Clipping clipping;
  GamutRules gamut;
  const double *edges;
  const struct HlgTables *hlg;
  const uint32_t *joints; /* see joint.h */
  Box crop;
  uint32_t last_chroma_row;
  bool interlaced_chroma;
  bool has_fields; /* the frame is interlaced, or only one field is counted */
  uint8_t access;  /* the simplest Access that reads every component */
} Sampler;

/* How many samples of a component stand before @pixel. */
PORTABLE uint64_t
samples_before (uint64_t pixel, uint32_t log2_spacing, uint32_t phase)
{
  return (pixel + (1u << log2_spacing) - 1 - phase) >> log2_spacing;
}

PORTABLE uint64_t
load_word (const uint8_t *at, uint32_t bytes, bool big_endian)
{
  uint64_t word = 0;
#ifdef __CUDACC__
  if (bytes == 4 && !big_endian && (uintptr_t) at % 4 == 0)
    return *(const uint32_t *) at;
#pragma unroll 1
#endif
  for (uint32_t i = 0; i < bytes; i++)
    word = word << 8 | at[big_endian ? i : bytes - 1 - i];
  return word;
}

/* Returns the word that holds sample (@x, @y), which starts at bit @shift of it. */
PORTABLE const uint8_t *
locate_sample (const Reader *reader, uint32_t x, uint32_t y, uint32_t *shift)
{
  const CuhistComponent *c = &reader->layout;
  uint32_t group = x, k = 0;
  if (c->group_samples > 1) {
    group = x / c->group_samples;
    k = x % c->group_samples;
  }
  *shift = c->shift[k];
  return reader->first_row + y * reader->row_bytes + (group * c->group_bytes + c->offset[k]);
}

/* The sample that starts at bit @shift of @word. */
PORTABLE uint64_t
bits_of_word (const CuhistComponent *c, uint64_t word, uint32_t shift)
{
  const uint64_t top = UINT64_MAX >> (64 - c->depth);
  return c->saturates && word > top ? top : word >> shift & top;
}

PORTABLE uint64_t
read_bits (const Reader *reader, Access access, uint32_t x, uint32_t y)
{
  const CuhistComponent *c = &reader->layout;
  const uint8_t *row = reader->first_row + y * reader->row_bytes;
  if (access == ACCESS_BYTES)
    return row[x * c->group_bytes + c->offset[0]];
  if (access == ACCESS_WORDS) {
    const uint32_t word = *(const uint16_t *) (row + (x * c->group_bytes + c->offset[0])),
                   top = (1u << c->depth) - 1, mask = c->saturates ? UINT16_MAX : top,
                   value = word >> c->shift[0] & mask;
    return value < top ? value : top;
  }

  uint32_t shift;
  const uint8_t *at = locate_sample (reader, x, y, &shift);
  return bits_of_word (c, load_word (at, c->word_bytes, c->big_endian), shift);
}

/* The caller knows that the frame may be written to. */
PORTABLE void
write_bits (const Reader *reader, Access access, uint32_t x, uint32_t y, uint32_t code)
{
  const CuhistComponent *c = &reader->layout;
  uint8_t *row = (uint8_t *) reader->first_row + y * reader->row_bytes;
  const uint32_t top = (1u << c->depth) - 1;
  if (access == ACCESS_BYTES) {
    row[x * c->group_bytes + c->offset[0]] = (uint8_t) code;
  } else if (access == ACCESS_WORDS) {
    uint16_t *word = (uint16_t *) (row + (x * c->group_bytes + c->offset[0]));
    *word =
        (uint16_t) (c->saturates ? code : (*word & ~(top << c->shift[0])) | code << c->shift[0]);
  } else {
    uint32_t shift;
    uint8_t *at = (uint8_t *) locate_sample (reader, x, y, &shift);
    const uint32_t old = (uint32_t) load_word (at, c->word_bytes, c->big_endian),
                   word = c->saturates ? code : (old & ~(top << shift)) | code << shift;
    for (uint32_t i = 0; i < c->word_bytes; i++)
      at[c->big_endian ? c->word_bytes - 1 - i : i] = (uint8_t) (word >> 8 * i);
  }
}

/* Signed samples count from their lowest value. */
PORTABLE uint32_t
read_code (const Reader *reader, Access access, uint32_t x, uint32_t y)
{
  bool is_signed = access == ACCESS_ANY && reader->layout.type == CUHIST_TYPE_SIGNED;
  return (uint32_t) read_bits (reader, access, x, y) ^
      (uint32_t) is_signed << (reader->layout.depth - 1);
}

PORTABLE double
half_value (uint32_t bits)
{
  uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = fraction * 0x1p-24;
  if (exponent == 31)
    magnitude = fraction ? NAN : INFINITY;
  else if (exponent > 0)
    magnitude = (1024 + fraction) * 0x1p-25 * (1u << exponent);
  return bits >> 15 ? -magnitude : magnitude;
}

/* A double holds every type of sample exactly. */
PORTABLE double
read_value (const Reader *reader, uint32_t x, uint32_t y)
{
  const CuhistComponent *c = &reader->layout;
  if (c->type != CUHIST_TYPE_FLOAT) {
    uint32_t zero = (uint32_t) (c->type == CUHIST_TYPE_SIGNED) << (c->depth - 1);
    return (double) read_code (reader, ACCESS_ANY, x, y) - zero;
  }
  uint64_t bits = read_bits (reader, ACCESS_ANY, x, y);
  uint32_t low_bits = (uint32_t) bits;
  if (c->word_bytes == 2)
    return half_value (low_bits);
  float single;
  double value;
  memcpy (&single, &low_bits, sizeof single);
  memcpy (&value, &bits, sizeof value);
  return c->word_bytes == 4 ? single : value;
}

PORTABLE uint32_t
find_bin (const double *edges, uint32_t bins, double value)
{
  if (isnan (value))
    return bins + CUHIST_NAN;
  if (value < edges[0])
    return bins + CUHIST_BELOW;
  if (value >= edges[bins])
    return bins + CUHIST_ABOVE;

  /* A guess that is nearly always right for even bins; the edges have the last word. */
  float guess = (float) (value - edges[0]) / (float) (edges[bins] - edges[0]) * (float) bins;
  uint32_t low = guess < (float) bins ? (uint32_t) guess : bins - 1, high = low + 1;
  if (value < edges[low])
    low = 0;
  if (value >= edges[high])
    high = bins;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    if (value < edges[middle])
      high = middle;
    else
      low = middle;
  }
  return low;
}

/* The row of chroma that is nearest to row @y of pixels. */
PORTABLE uint32_t
chroma_row (const Sampler *sampler, const Reader readers[3], uint32_t y)
{
  uint32_t row = y >> readers[1].layout.log2_y;
  if (!sampler->interlaced_chroma)
    return row;
  row = (row & ~1u) | (y & 1);
  return row < sampler->last_chroma_row ? row : sampler->last_chroma_row;
}

PORTABLE void
read_pixel (const Sampler *sampler, const Reader readers[3], Access access, uint32_t x, uint32_t y,
    uint32_t pixel[3])
{
  const uint32_t chroma_x = x >> readers[1].layout.log2_x,
                 chroma_y = chroma_row (sampler, readers, y);
  pixel[0] = (uint32_t) read_bits (&readers[0], access, x, y);
  pixel[1] = (uint32_t) read_bits (&readers[1], access, chroma_x, chroma_y);
  pixel[2] = (uint32_t) read_bits (&readers[2], access, chroma_x, chroma_y);
}

PORTABLE uint32_t
read_level (const Sampler *sampler, const Reader *readers, uint32_t component, Access access,
    uint32_t x, uint32_t y)
{
  if (!sampler->matrix.from_rgb)
    return read_code (&readers[component], access, x, y);
  uint32_t pixel[3];
  read_pixel (sampler, readers, access, x, y, pixel);
  return apply_row (&sampler->matrix.yuv[0], pixel, sampler->matrix.depth, access == ACCESS_BYTES);
}

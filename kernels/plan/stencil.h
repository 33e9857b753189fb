/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A *stencil* is a shape as rows of bits: one for each pixel, or for each of a pass's samples or
 * slots. It says where those are among some words, which may be on the host or on the GPU. */

#pragma once

#include "sample.h"

#define STENCIL_BITS 32
#define LOG2_STENCIL_BITS 5

typedef struct {
  uint32_t origin;    /* the word that position (0, 0) would be in, modulo 2^32 */
  uint32_t row_words; /* 0: there is no stencil */
} StencilRows;

/* Each row of its bounds has a spare word at each end. */
typedef struct {
  StencilRows rows;
  Box bounds;
} Stencil;

PORTABLE uint32_t
stencil_index (StencilRows rows, int32_t x, uint32_t y)
{
  return rows.origin + y * rows.row_words + (uint32_t) (x >> LOG2_STENCIL_BITS);
}

/* The STENCIL_BITS from position (@x, @y), at least one of which must be in bounds. */
PORTABLE uint32_t
stencil_bits (const uint32_t *words, StencilRows rows, int32_t x, uint32_t y)
{
  const uint32_t *at = words + stencil_index (rows, x, y);
#ifdef __CUDACC__
  return __funnelshift_r (__ldg (at), __ldg (at + 1), x);
#else
  return (uint32_t) (((uint64_t) at[1] << STENCIL_BITS | at[0]) >> (uint32_t) x % STENCIL_BITS);
#endif
}

PORTABLE bool
stencil_has (const uint32_t *words, const Stencil *stencil, uint32_t x, uint32_t y)
{
  const Box *bounds = &stencil->bounds;
  return x >= bounds->x0 && x < bounds->x1 && y >= bounds->y0 && y < bounds->y1 &&
      words[stencil_index (stencil->rows, (int32_t) x, y)] >> x % STENCIL_BITS & 1;
}

/* Whether a stencil of pixels has the one that sample (@x, @y) of component @c stands at. */
PORTABLE bool
stencil_has_sample (
    const uint32_t *words, const Stencil *stencil, const CuhistComponent *c, uint32_t x, uint32_t y)
{
  return stencil_has (words, stencil, (x << c->log2_x) + c->x_phase, (y << c->log2_y) + c->y_phase);
}

/* One whose words start at number @first. */
static inline Stencil
stencil_over (Box bounds, uint32_t first)
{
  const uint32_t left = bounds.x0 / STENCIL_BITS - 1,
                 row_words = (bounds.x1 + STENCIL_BITS - 1) / STENCIL_BITS + 1 - left;
  const Stencil stencil = { { first - bounds.y0 * row_words - left, row_words }, bounds };
  return stencil;
}

static inline size_t
stencil_words (const Stencil *stencil)
{
  return (size_t) (stencil->bounds.y1 - stencil->bounds.y0) * stencil->rows.row_words;
}

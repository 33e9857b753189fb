/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where an equaliser's tiles lie, and how a pixel's value is blended from their tables.
 *
 * The pixels between the centres of four tiles are a *bay*, and those tiles are its *corners*. Each
 * way there is one more bay than there are tiles: the first and the last have one tile twice. */

#pragma once

#include "luma.h"

/* The binary places of a position, and so of the weight of a bay's lower corners. */
#define POSITION_BITS 24
/* Those that are used across, so that a row's blend fits 32 bits. */
#define ACROSS_BITS 16
/* Those that are used each way if the codes are bytes, so that the whole blend does. */
#define BYTE_BLEND_BITS 12
/* The further places that a position is worked out with. */
#define GUARD_BITS 16

/* Across or down. The tiles may reach past the picture, which is then mirrored. */
typedef struct {
  uint32_t tiles, tile_pixels;
  uint64_t step, origin; /* of the position, with its guard bits */
  uint32_t used_bits;    /* a mask */
} TileAxis;

/* The whole part is the pixel's bay, and the rest is how far through that it is. */
PORTABLE uint32_t
position_of (const TileAxis *axis, uint32_t pixel)
{
  return (uint32_t) ((pixel * axis->step + axis->origin) >> GUARD_BITS) & axis->used_bits;
}

PORTABLE uint32_t
bay_of (uint32_t position)
{
  return position >> POSITION_BITS;
}

/* Of a bay's second tile, to so many @bits. */
PORTABLE uint32_t
weight_at (uint32_t position, uint32_t bits)
{
  return (position & ((1u << POSITION_BITS) - 1)) >> (POSITION_BITS - bits);
}

/* @side is 0 for the bay's first tile, and 1 for its second. */
PORTABLE uint32_t
tile_of_bay (const TileAxis *axis, uint32_t bay, uint32_t side)
{
  return at_most (above (bay + side, 1), axis->tiles - 1);
}

/* The first pixel of @bay, or the end of the @length if it has none. */
static inline uint32_t
bay_start (const TileAxis *axis, uint32_t bay, uint32_t length)
{
  const uint64_t position = (uint64_t) bay << (POSITION_BITS + GUARD_BITS),
                 pixel = bay ? (position - axis->origin + axis->step - 1) / axis->step : 0;
  return pixel < length ? (uint32_t) pixel : length;
}

/* The pixel that stands in for one past the end of the @length, which is not itself repeated. */
PORTABLE uint32_t
mirrored (uint32_t pixel, uint32_t length)
{
  if (pixel < length)
    return pixel;
  const uint32_t period = 2 * (length - 1), phase = period ? pixel % period : 0;
  return phase < length ? phase : period - phase;
}

/* Corners go from left to right, and then down. The weights have ACROSS_BITS and POSITION_BITS. */
PORTABLE uint32_t
blend_corners (const uint32_t corners[4], uint32_t across, uint32_t down)
{
  const uint32_t upper = (corners[0] << ACROSS_BITS) + (corners[1] - corners[0]) * across,
                 lower = (corners[2] << ACROSS_BITS) + (corners[3] - corners[2]) * across;
  const uint64_t half = UINT64_C (1) << (ACROSS_BITS + POSITION_BITS - 1);
  return (uint32_t) (((uint64_t) upper * ((1u << POSITION_BITS) - down) + (uint64_t) lower * down +
                         half) >>
      (ACROSS_BITS + POSITION_BITS));
}

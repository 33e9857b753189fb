/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills a polygon by the even-odd rule. Each edge marks the first pixel that is not to its left in
 * each row that it crosses, and a pixel is inside if an odd number of marks come up to it. */

#include "frame.h"
#include "shape.h"

/* Corners are in fixed point, so that an edge that two polygons share falls alike in both. */
#define PIXEL (INT64_C (1) << 32)

typedef struct {
  int64_t x, y;
} Corner;

static Corner
corner_at (const double *polygon, size_t index)
{
  return (Corner){ llround (polygon[2 * index] * PIXEL), llround (polygon[2 * index + 1] * PIXEL) };
}

static int64_t
centre_of (int64_t pixel)
{
  return pixel * PIXEL + PIXEL / 2;
}

/* The first pixel whose centre is at or past @position. */
static int64_t
first_pixel_from (int64_t position)
{
  return (position + PIXEL / 2 - 1) >> __builtin_ctzll (PIXEL);
}

static bool
is_left_of_edge (Corner top, Corner bottom, int64_t x, int64_t y)
{
  return (__int128) (centre_of (x) - top.x) * (bottom.y - top.y) <
      (__int128) (centre_of (y) - top.y) * (bottom.x - top.x);
}

/* A double finds the pixel to within one, and integers have the last word. */
static int64_t
find_crossing (Corner top, Corner bottom, int64_t y)
{
  const double way_down = (double) (centre_of (y) - top.y) / (double) (bottom.y - top.y);
  int64_t x = first_pixel_from (top.x + (int64_t) (way_down * (double) (bottom.x - top.x))) - 1;
  while (is_left_of_edge (top, bottom, x, y))
    x++;
  return x;
}

static void
mark_edge (CuhistShape *shape, Corner top, Corner bottom)
{
  const Box bounds = shape->stencil.bounds;
  const uint32_t end = clip (first_pixel_from (bottom.y), bounds.y0, bounds.y1);
  for (uint32_t y = clip (first_pixel_from (top.y), bounds.y0, bounds.y1); y < end; y++) {
    const uint32_t x = clip (find_crossing (top, bottom, y), bounds.x0, bounds.x1);
    *shape_word (shape, x, y) ^= 1u << x % STENCIL_BITS;
  }
}

/* Each row has an even number of marks, so all rows can be taken as one. */
static void
fill_between_marks (uint32_t *words, size_t n)
{
  uint32_t inside = 0;
  for (size_t i = 0; i < n; i++) {
    uint32_t word = words[i];
    for (int distance = 1; distance < STENCIL_BITS; distance *= 2)
      word ^= word << distance;
    words[i] = word ^ inside;
    inside = -(words[i] >> (STENCIL_BITS - 1));
  }
}

void
cuhist_fill_polygon (CuhistShape *shape, const double *polygon, uint32_t n_corners)
{
  for (size_t i = 0; i < n_corners; i++) {
    const Corner from = corner_at (polygon, i), to = corner_at (polygon, (i + 1) % n_corners);
    mark_edge (shape, from.y < to.y ? from : to, from.y < to.y ? to : from);
  }
  fill_between_marks (shape->words, stencil_words (&shape->stencil));
}

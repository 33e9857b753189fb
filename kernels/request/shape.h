/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A shape: the stencil of its pixels, and that stencil's words. */

#pragma once

#include "base/common.h"
#include "plan/stencil.h"

struct CuhistShape {
  uint64_t serial; /* no other shape's, and not 0 */
  Stencil stencil;
  uint32_t words[];
};

/* Flips, in each row of the zeroed @shape, the pixels of its bounds that are inside @polygon. */
void cuhist_fill_polygon (CuhistShape *shape, const double *polygon, uint32_t n_corners);

/* The word that has pixel (@x, @y), which must be within a word of the bounds. */
static inline uint32_t *
shape_word (const CuhistShape *shape, uint32_t x, uint32_t y)
{
  return (uint32_t *) &shape->words[stencil_index (shape->stencil.rows, (int32_t) x, y)];
}

/* The pixels of @box that are in the bounds of @shape, which may be NULL. */
static inline Box
shape_clip (const CuhistShape *shape, Box box)
{
  if (!shape)
    return box;
  const Box *bounds = &shape->stencil.bounds;
  const uint32_t x0 = MAX (box.x0, bounds->x0), y0 = MAX (box.y0, bounds->y0);
  return (Box){ x0, MAX (x0, MIN (box.x1, bounds->x1)), y0, MAX (y0, MIN (box.y1, bounds->y1)) };
}

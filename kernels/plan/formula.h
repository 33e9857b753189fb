/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a file in formulas/ defines. A formula derives up to MAX_TABLES channels in one walk.
 *
 * NAME_formula () describes it to the plan. NAME_codes () is compiled for both back ends: it sets
 * codes[i] for its channel i at sample (x, y), and may leave out those whose bit in @wanted is
 * clear. Integers must decide each code, so that the back ends agree. */

#pragma once

#include "sample.h"

#define MAX_TABLES 4

typedef struct {
  CuhistSource source; /* a new one takes the number after the last that has a name */
  const char *name;
  uint32_t codes; /* 0: as many as the samples that it is derived from have */
  bool circular;  /* its codes are equal steps around a circle */
} DerivedChannel;

typedef enum {
  READS_PIXEL,         /* three colour components, at each pixel */
  READS_PIXEL_OR_GREY, /* the same, or a lone component that stands for all three */
  READS_RGB,           /* three, which must be RGB */
  READS_CHROMA,        /* three, at each chroma sample */
  READS_LEVEL,         /* the luma of RGB, or else the channel's component: see read_level () */
  READS_COLORS,        /* as READS_PIXEL, or the four components of a mosaic at each of its cells */
} Reads;

typedef struct {
  DerivedChannel channels[MAX_TABLES];
  Reads reads;
  uint32_t cost;        /* a sample's time on the GPU, relative to a byte's in a packed pass */
  bool reads_history;   /* the sampler's previous frame too */
  bool reads_neighbors; /* see neighbors.h */
} Formula;

/* The arguments of NAME_codes (). */
typedef struct {
  const Sampler *sampler;
  Access access;
  uint32_t component; /* whose samples are walked */
  uint32_t wanted;
  uint32_t x, y;
} Position;

/* The stored colour at @at, and a @row of the matrix applied to one. */
PORTABLE void
pixel_at (Position at, uint32_t pixel[3])
{
  read_pixel (at.sampler, at.sampler->current, at.access, at.x, at.y, pixel);
}

PORTABLE uint32_t
convert (Position at, const MatrixRow *row, const uint32_t pixel[3])
{
  return apply_row (row, pixel, at.sampler->matrix.depth, at.access == ACCESS_BYTES);
}

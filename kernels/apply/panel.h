/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a panel's marks become samples of a frame, on the CPU and on the GPU. */

#pragma once

#include "apply/paint.h"
#include "apply/trace.h"

/* One component's codes for ground and for ink, in the low and the high half. */
typedef uint32_t Paint;

/* A panel's paints for one component: one for each sample, or in a picture for each cell. */
typedef struct {
  uint32_t first_paint, stride;
} Coat;

typedef struct {
  CuhistRect area; /* in the picture */
  bool shows_picture;
  uint32_t opacity;                  /* up to FULL_MARK */
  uint32_t first_mark, marks_stride; /* zeros pad the marks to whole samples of chroma */
  Coat coats[CUHIST_MAX_COMPONENTS];
} Panel;

/* Some of one component's samples. */
typedef struct {
  uint32_t x, y, columns, rows;
} SampleArea;

/* A panel on one frame. It covers the samples that stand at its pixels. */
typedef struct {
  Panel panel;
  Reader readers[CUHIST_MAX_COMPONENTS];
  SampleArea covered[CUHIST_MAX_COMPONENTS];
  uint32_t n_components;
  uint8_t access;
  const uint16_t *marks; /* the scope's */
  const Paint *paints;
} PlacedPanel;

/* @share is of @to, out of FULL_MARK. */
PORTABLE uint32_t
mix (uint32_t from, uint32_t to, uint32_t share)
{
  return (from * (FULL_MARK - share) + to * share + FULL_MARK / 2) >> MARK_BITS;
}

PORTABLE uint32_t
code_of_paint (Paint paint, uint32_t mark)
{
  return mix (paint & UINT16_MAX, paint >> 16, mark);
}

/* The mark of the pixel that a component's covered sample (@x, @y) stands at. */
PORTABLE const uint16_t *
locate_mark (const PlacedPanel *placed, uint32_t log2_x, uint32_t log2_y, uint32_t x, uint32_t y)
{
  return placed->marks +
      (placed->panel.first_mark + (y << log2_y) * placed->panel.marks_stride + (x << log2_x));
}

PORTABLE uint32_t
mean_mark (const uint16_t *marks, size_t stride, uint32_t log2_x, uint32_t log2_y)
{
  uint32_t sum = 0;
  for (size_t y = 0; y < 1u << log2_y; y++) {
    for (size_t x = 0; x < 1u << log2_x; x++)
      sum += marks[y * stride + x];
  }
  return sum >> (log2_x + log2_y);
}

/* What a loop over one component's samples is quicker for knowing when it is compiled. */
typedef struct {
  bool shows_picture;
  uint32_t log2_x, log2_y;
} Grain;

PORTABLE Grain
grain_of (const PlacedPanel *placed, uint32_t component)
{
  const CuhistComponent *c = &placed->readers[component].layout;
  const Grain grain = { placed->panel.shows_picture, c->log2_x, c->log2_y };
  return grain;
}

/* The panel's own code for one of the component's covered samples. */
PORTABLE uint32_t
opaque_code (const PlacedPanel *placed, uint32_t component, Grain grain, uint32_t x, uint32_t y)
{
  const Coat coat = placed->panel.coats[component];
  const uint16_t *marks = locate_mark (placed, grain.log2_x, grain.log2_y, x, y);
  return grain.shows_picture
      ? placed->paints[coat.first_paint + *marks]
      : code_of_paint (placed->paints[coat.first_paint + y * coat.stride + x],
            mean_mark (marks, placed->panel.marks_stride, grain.log2_x, grain.log2_y));
}

PORTABLE void
paint_sample (const PlacedPanel *placed, Access access, uint32_t component, uint32_t x, uint32_t y)
{
  const Reader *reader = &placed->readers[component];
  const SampleArea covered = placed->covered[component];
  const uint32_t under = (uint32_t) read_bits (reader, access, covered.x + x, covered.y + y),
                 code = opaque_code (placed, component, grain_of (placed, component), x, y);
  write_bits (
      reader, access, covered.x + x, covered.y + y, mix (under, code, placed->panel.opacity));
}

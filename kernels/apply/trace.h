/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where a trace counts a pixel, and how its counts become marks, on the CPU and on the GPU.
 *
 * A trace counts into a *table*, with a row for each cell of its axis. A *mark* says what to paint
 * on one pixel of a panel: how much ink, from 0 to FULL_MARK, or in a picture which colour. */

#pragma once

#include "plan/sample.h"

#define MARK_BITS 8
#define FULL_MARK (1u << MARK_BITS)
/* A single pixel is this strong, so that nothing in the picture goes unseen. */
#define FAINTEST_MARK 48u
/* Of the inside of a bar, and of the ring round a full point. */
#define PALE_MARK 150u
#define BAR_EDGE_PIXELS 2
#define AXIS_BITS 16
#define GAIN_BITS 20

typedef struct {
  CuhistTraceKind kind;
  CuhistAxis axis, across;
  uint32_t column_pixels;        /* of the picture, in one column of the table */
  bool reads_luma, reads_chroma; /* component 0, and 1 and 2 */

  /* Zeros surround a table of points, so that each of its counts has four neighbours. */
  uint32_t first_count, columns, stride;
  bool logarithmic;
  uint32_t full, gain; /* of a mark over the faintest, for each unit of weight */

  uint32_t first_mark, marks_stride;
  uint32_t width, height; /* of its area */
} Trace;

/* The pixels that are measured. */
typedef struct {
  Sampler sampler;
  uint32_t x, y, width, height;
} Picture;

/* Points of chroma alone count each of its samples once. */
PORTABLE bool
counts_chroma_samples (const Trace *trace)
{
  return trace->kind == CUHIST_TRACE_POINTS && !trace->reads_luma;
}

PORTABLE uint32_t
cell_of_sum (int32_t sum, uint32_t cells)
{
  const int32_t cell = sum >> AXIS_BITS, last = (int32_t) cells - 1, raised = cell < 0 ? 0 : cell;
  return (uint32_t) (raised < last ? raised : last);
}

PORTABLE uint32_t
cell_of (const CuhistAxis *axis, const uint32_t pixel[3])
{
  int32_t sum = axis->offset;
  for (int i = 0; i < 3; i++)
    sum += axis->weights[i] * (int32_t) pixel[i];
  return cell_of_sum (sum, axis->cells);
}

/* With no luma, (@x, @y) is in the frame's samples of chroma, and else in its pixels. */
PORTABLE void
read_samples (const Sampler *sampler, Access access, bool reads_luma, bool reads_chroma, uint32_t x,
    uint32_t y, uint32_t pixel[3])
{
  pixel[0] = pixel[1] = pixel[2] = 0;
  if (!reads_luma) {
    for (int i = 1; i < 3; i++)
      pixel[i] = (uint32_t) read_bits (&sampler->current[i], access, x, y);
  } else if (reads_chroma) {
    read_pixel (sampler, sampler->current, access, x, y, pixel);
  } else {
    pixel[0] = (uint32_t) read_bits (&sampler->current[0], access, x, y);
  }
}

/* Reads only what the trace needs. (@x, @y) is in the frame, in the samples that it counts. */
PORTABLE void
read_for_trace (const Trace *trace, const Sampler *sampler, Access access, uint32_t x, uint32_t y,
    uint32_t pixel[3])
{
  read_samples (sampler, access, !counts_chroma_samples (trace), trace->reads_chroma, x, y, pixel);
}

/* The column of the table for @pixel, which is @x from the picture's left. */
PORTABLE uint32_t
column_of (const Trace *trace, const uint32_t pixel[3], uint32_t x)
{
  return trace->kind == CUHIST_TRACE_POINTS ? cell_of (&trace->across, pixel)
                                            : x / trace->column_pixels;
}

/* Which of @n things lies under the middle of pixel @i, when they are stretched over @pixels. */
PORTABLE uint32_t
stretched (uint32_t i, uint32_t pixels, uint32_t n)
{
  return (2 * i + 1) * n / (2 * pixels);
}

/* Cells rise from the bottom of the area. */
PORTABLE uint32_t
cell_at_row (const Trace *trace, uint32_t y)
{
  return stretched (trace->height - 1 - y, trace->height, trace->axis.cells);
}

/* A float's bits are nearly its logarithm, and the same on every processor. */
PORTABLE uint32_t
weight_of (uint32_t count, bool logarithmic)
{
  const float value = (float) (int32_t) (count + 1);
  uint32_t bits;
  memcpy (&bits, &value, sizeof bits);
  return logarithmic ? (bits - (127u << 23)) >> 15 : count;
}

PORTABLE uint32_t
mark_of_count (const Trace *trace, uint32_t count)
{
  const uint32_t weight = weight_of (count, trace->logarithmic);
  const uint32_t partial = FAINTEST_MARK + (weight * trace->gain >> GAIN_BITS);
  const uint32_t mark = count < trace->full ? partial : FULL_MARK;
  return count ? mark : 0;
}

PORTABLE uint32_t
larger (uint32_t a, uint32_t b)
{
  return a > b ? a : b;
}

/* A flat colour is a single point, which needs a ring to be seen. */
PORTABLE uint32_t
mark_of_point (const Trace *trace, const uint32_t *count)
{
  const uint32_t neighbour = larger (
      larger (count[-1], count[1]), larger (*(count - trace->stride), count[trace->stride]));
  return larger (mark_of_count (trace, *count), neighbour < trace->full ? 0 : PALE_MARK);
}

/* Of pixel (@x, @y) of the area of a picture trace. */
PORTABLE uint32_t
mark_of_picture (const Trace *trace, const Picture *picture, Access access, uint32_t x, uint32_t y)
{
  uint32_t pixel[3];
  x = trace->width == picture->width ? x : stretched (x, trace->width, picture->width);
  y = trace->height == picture->height ? y : stretched (y, trace->height, picture->height);
  read_for_trace (trace, &picture->sampler, access, picture->x + x, picture->y + y, pixel);
  return cell_of (&trace->axis, pixel);
}

/* In pixels. The tallest bar has the count @peak. */
PORTABLE uint32_t
height_of_bar (const Trace *trace, uint32_t count, uint32_t peak)
{
  const uint64_t whole = larger (weight_of (peak, trace->logarithmic), 1);
  return (
      uint32_t) (((uint64_t) weight_of (count, trace->logarithmic) * trace->height + whole - 1) /
      whole);
}

PORTABLE uint32_t
mark_of_bar (const Trace *trace, uint32_t height, uint32_t y)
{
  const uint32_t above_base = trace->height - 1 - y;
  return above_base + BAR_EDGE_PIXELS < height ? PALE_MARK : above_base < height ? FULL_MARK : 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where a frame's samples are, and the checks that keep every access inside its planes. */

#pragma once

#include "plan/sample.h"

/* Pixels x0 <= x < x1, y0 <= y < y1, all inside the frame. */
typedef struct {
  uint32_t x0, x1, y0, y1;
} Box;

static inline uint32_t
clip (int64_t position, uint64_t size)
{
  return position < 0 ? 0 : (uint32_t) ((uint64_t) position < size ? (uint64_t) position : size);
}

static inline Box
cuhist_frame_clip (const CuhistFrame *frame, const CuhistRect *rect)
{
  return (Box){ clip (rect->x, frame->width), clip ((int64_t) rect->x + rect->width, frame->width),
    clip (rect->y, frame->height), clip ((int64_t) rect->y + rect->height, frame->height) };
}

Reader cuhist_frame_reader (const CuhistPlane *planes, const CuhistComponent *component);
/* For the stored samples of @frame, which it finds at @planes. */
void cuhist_frame_sampler (const CuhistFrame *frame, const CuhistPlane *planes,
    const CuhistFormat *format, Sampler *sampler);

/* Checks that @frame's planes hold all of its samples, and cuts each plane's size down to them. */
bool cuhist_frame_trim (CuhistFrame *frame, const CuhistFormat *format, CuhistError *error);

/* Planes whose addresses are equal modulo this are read in the same vectors. */
#define PHASE_BYTES 16

/* Copies @from's strides and sizes to the planes in @mask, placing them one after another from
 * @base: aligned, or with @in_phase as @from are. Returns the bytes that they take. */
size_t cuhist_place_planes (
    const CuhistPlane *from, uint32_t mask, uintptr_t base, bool in_phase, CuhistPlane *to);

/* How many samples of a component stand before @pixel. */
static inline uint64_t
samples_before (uint64_t pixel, uint32_t log2_spacing, uint32_t phase)
{
  return (pixel + (1u << log2_spacing) - 1 - phase) >> log2_spacing;
}

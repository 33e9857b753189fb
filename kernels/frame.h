/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "sample.h"

/* Pixels x0 <= x < x1, y0 <= y < y1, all inside the frame. */
typedef struct {
  uint32_t x0, x1, y0, y1;
} Box;

Box cuhist_frame_clip (const CuhistFrame *frame, const CuhistRect *rect);
Reader cuhist_frame_reader (const CuhistPlane *planes, const CuhistComponent *component);

/* Checks that @frame's planes hold all of its samples, and cuts each plane's size down to them. */
bool cuhist_frame_trim (CuhistFrame *frame, const CuhistFormat *format, CuhistError *error);

/* How many samples of a component stand before @pixel. */
static inline uint64_t
samples_before (uint64_t pixel, uint32_t log2_spacing, uint32_t phase)
{
  return (pixel + (1u << log2_spacing) - 1 - phase) >> log2_spacing;
}

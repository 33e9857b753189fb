/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The counting rules, written plainly. It shares no code with the engine. */

#pragma once

#include "picture.h"

/* Adds to @counts (bins, below, above, nan) the @samples of @component that @job takes in @region.
 * @channel has no defaults left; its range is in sixteenths, so that the arithmetic is exact. */
void reference_count (const Samples *samples, const CuhistComponent *component,
    const CuhistChannel *channel, const CuhistJob *job, const CuhistRect *region, uint64_t *counts);

/* Which of its counts @value goes to. */
uint32_t reference_bin (const CuhistChannel *channel, double value);

uint32_t reference_color_depth (const CuhistFormat *format);
/* The row of component @index that pixels in row @y share. */
uint32_t reference_row (const Picture *picture, uint32_t index, uint32_t y);
/* The sample of component @index that pixel (@x, @y) shares. */
double reference_stored (const Picture *picture, uint32_t index, uint32_t x, uint32_t y);
/* A derived channel's formula at pixel (@x, @y) in double precision, before rounding. */
double reference_color (const Picture *picture, CuhistSource source, uint32_t x, uint32_t y);
uint32_t reference_saturation (double u, double v, uint32_t depth);
uint32_t reference_hue (double u, double v, uint32_t depth);
/* OpenCV's, of 8-bit colours. */
void reference_hsv (const uint32_t rgb[3], uint32_t hsv[3]);
/* BT.2100's display light for the largest of three HLG @levels, which are from 0 to 1. */
double reference_hlg_nits (const double levels[3]);

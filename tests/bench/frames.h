/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frames that benchmarks run on. */

#pragma once

#include "cuhist.h"

typedef struct {
  const char *format_name, *content;
  CuhistFormat format;
  CuhistFrame frame;
  uint8_t *bytes; /* all planes */
  size_t size;
  size_t row_bytes[CUHIST_MAX_PLANES];
  uint32_t rows[CUHIST_MAX_PLANES];
  uint32_t n_planes;
  uint32_t codes;
  uint16_t *samples[3]; /* as they were drawn, before packing */
} BenchFrame;

/* @content is footage, noise, flat or two-valued. Footage is the 1920x1080 I420 frame in the file
 * that BENCH_FOOTAGE names, tiled, with random low bits at greater depths.
 * @pitched rows are padded as a decoder leaves them. */
BenchFrame *bench_frame_new (
    const char *format, uint32_t width, uint32_t height, const char *content, bool pitched);
void bench_frame_free (BenchFrame *frame);

/* The frame, as copied to @bytes on the device. */
CuhistFrame bench_frame_on_device (const BenchFrame *frame, const uint8_t *bytes);
/* A 16x9 "grid", 100 "regions" or 1000 "regions-x10"; else the whole frame. To g_free (). */
CuhistRect *bench_frame_regions (const BenchFrame *frame, const char *layout, uint32_t *n);
/* All colour channels; 0 @bins is one for each code. */
CuhistPlan *bench_frame_plan (const BenchFrame *frame, uint32_t bins);
/* Counts the drawn samples of @channel in @region onto @counts. */
void bench_frame_count (
    const BenchFrame *frame, uint32_t channel, CuhistRect region, uint32_t bins, uint64_t *counts);

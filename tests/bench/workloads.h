/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The jobs that the library and CUB both do, with their right answers. */

#pragma once

#include "frames.h"
#include "summary.h"

typedef struct {
  BenchFrame *frame;
  uint32_t batch; /* frames in a call */
  uint32_t bins;
  CuhistRect *regions;
  uint32_t n_regions;
  uint32_t n_channels;
  Summary *found; /* by frame of the batch, region and channel */
} Workload;

/* @name is frame, p010, gray16, grid, boxes, boxes-x10 or batch. */
Workload workload_new (const char *name, bool pitched);
/* Ends the program unless @found is right. Then empties it. */
void workload_check (const Workload *workload, const char *whose);
void workload_clear (Workload *workload);

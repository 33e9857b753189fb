/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The device memory that a job works in. It is the caller's, or else the engine's own, which keeps
 * what the next job can use again. */

#pragma once

#include "gpu.h"
#include "plan/plan.h"

typedef enum {
  AREA_FRAME,
  AREA_TALLIES,
  AREA_QUEUE,
  AREA_EDGES,
  AREA_BIN_MAP,
  N_AREAS,
} Area;

typedef struct {
  size_t sizes[N_AREAS]; /* that the job needs; set before opening */
  CUdeviceptr addresses[N_AREAS];
  DeviceBuffer own[N_AREAS];
  /* An own area holds this many bytes from an earlier job. */
  size_t kept[N_AREAS];
  CuhistPlan *kept_plan;
  HostBuffer kept_queue;
  bool borrowed;
} Scratch;

size_t cuhist_scratch_total (const Scratch *scratch);
/* Sets the addresses, and queues whatever fills all areas but the frame's. */
bool cuhist_scratch_open (
    Scratch *scratch, const CuhistJob *job, const void *queue, CuhistError *error);
/* After a failure, nothing in the areas can be trusted. */
void cuhist_scratch_forget (Scratch *scratch);

void cuhist_scratch_release (Scratch *scratch);

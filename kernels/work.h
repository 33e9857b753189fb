/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A job, checked and resolved into spans. Every back end starts from this. */

#pragma once

#include "common.h"
#include "plan.h"

typedef struct {
  const CuhistPlan *plan;
  /* A long array is folded into rows. Each plane ends soon after its last sample. */
  CuhistFrame frame;
  CuhistAlgorithm algorithm;
  const PassList *passes;
  uint32_t step_x, step_y;
  uint32_t n_regions;
  const Span *spans; /* none is empty */
  uint32_t n_spans;
  uint64_t most_samples; /* no tally can exceed this */
} Work;

/* The last frame's planes, in the back end's memory. */
typedef struct {
  CuhistPlane planes[CUHIST_MAX_PLANES];
  bool valid;
} History;

typedef struct {
  CuhistAlgorithm algorithm; /* only shared-atomic, and the CPU's auto, take the fast path */
  bool differences;          /* there is a last frame */
} WorkOptions;

/* @work's spans live in @storage. */
bool cuhist_work_init (
    Work *work, const CuhistJob *job, WorkOptions options, HostBuffer *storage, CuhistError *error);

/* A sampler that finds the frame at @planes. */
void cuhist_work_sampler (
    const Work *work, const CuhistPlane *planes, const History *history, Sampler *sampler);

/* Copies @from's strides and sizes to the planes in @mask, placing them one after another from
 * @base. Returns the bytes that they take. */
size_t cuhist_place_planes (
    const CuhistPlane *from, uint32_t mask, uintptr_t base, CuhistPlane *to);

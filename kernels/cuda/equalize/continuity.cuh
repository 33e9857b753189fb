/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One block makes the frame's thumbnail, and finds how it follows on from the last. */

#pragma once

#include "launch.h"

namespace cuhist
{

template <typename Use>
__device__ __forceinline__ void
for_each_cell (Use use)
{
#pragma unroll 1
  for (uint32_t cell = threadIdx.x; cell < CONTINUITY_CELLS; cell += blockDim.x)
    use (cell);
  __syncthreads ();
}

__device__ __forceinline__ void
follow_continuity (const Mapping &mapping, ContinuityScratch &shared)
{
  Continuity *continuity = mapping.continuity;
  if (threadIdx.x == 0) {
    shared.total = shared.last_total = shared.n_drifting = 0;
    shared.evidence = {};
    continuity->drift = 0;
  }
  for_each_cell ([&] (uint32_t i) {
    shared.cells[i] = 0;
    shared.last_cells[i] = mapping.is_first ? 0 : continuity->cells[i];
  });

#pragma unroll 4
  for (uint32_t i = threadIdx.x; i < CONTINUITY_SAMPLES; i += blockDim.x)
    atomicAdd (&shared.cells[cell_of_sample (i)], read_cell_sample (&mapping.picture, i));
  __syncthreads ();

  for_each_cell ([&] (uint32_t i) {
    continuity->cells[i] = shared.cells[i];
    shared.drifts[i] = drift_of_cell (shared.cells[i], shared.last_cells[i]);
    atomicAdd (&shared.total, shared.cells[i]);
    atomicAdd (&shared.last_total, shared.last_cells[i]);
    atomicAdd (&shared.n_drifting, shared.drifts[i] != NO_DRIFT);
  });
  for_each_cell ([&] (uint32_t i) {
    const CutEvidence one =
        weigh_cell (shared.cells[i], shared.total, shared.last_cells[i], shared.last_total);
    atomicAdd (&shared.evidence.step, one.step);
    atomicAdd (&shared.evidence.contrast, one.contrast);
    if (is_median_drift (shared.drifts, shared.n_drifting, shared.drifts[i]))
      continuity->drift = shared.drifts[i];
  });
  if (threadIdx.x == 0) {
    judge_cut (continuity, shared.evidence, mapping.is_first);
    settle_drift (continuity, mapping.pace);
  }
}

} // namespace cuhist

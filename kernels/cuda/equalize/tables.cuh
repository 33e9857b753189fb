/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A block builds one tile's table, and clears its tallies for the next frame. */

#pragma once

#include "cuda/overlap.cuh"
#include "launch.h"

namespace cuhist
{

/* Each warp takes a run of codes, 32 at a time. Sums replace the tallies, and start again in each
 * run, so no thread reads another's. */
class TableBuilder
{
public:
  struct Shared {
    TileSurvey survey;
    uint32_t run_totals[MAX_BLOCK_THREADS / 32];
    uint16_t black_value, white_value;
  };

  __device__ __forceinline__ TableBuilder (const Mapping &mapping, Shared &shared)
      : mapping (mapping), rules (mapping.rules), shared (shared),
        tallies (mapping.tallies + blockIdx.x * mapping.codes), lane (threadIdx.x % 32),
        warp (threadIdx.x / 32), turns (mapping.codes / blockDim.x),
        first (warp * turns * 32 + lane)
  {
  }

  __device__ __forceinline__ void run ()
  {
    let_next_launch_start ();
    if (threadIdx.x == 0)
      shared.survey = blank_survey ();
    __syncthreads ();

    const Steadying steadying = mapping.smooths ? steadying_of (&mapping, blockIdx.x) : Steadying{};
    if (surveys_tallies (&rules))
      survey_tallies ();
    add_up_run (cap_of (&rules, &shared.survey));
    const uint32_t run_total = lane < blockDim.x / 32 ? shared.run_totals[lane] : 0,
                   runs_so_far = sum_through_lane (run_total),
                   before = __shfl_sync (~0u, runs_so_far - run_total, warp);
    if (surveys_sums (&rules))
      survey_sums (before);
    follow_curve (
        curve_of (&rules, &shared.survey, __shfl_sync (~0u, runs_so_far, 31)), before, steadying);
    fill_ends ();
  }

private:
  const Mapping &mapping;
  const CurveRules &rules;
  Shared &shared;
  uint32_t *const tallies;
  const uint32_t lane, warp, turns, first;

  __device__ __forceinline__ uint32_t sum_through_lane (uint32_t value) const
  {
#pragma unroll
    for (uint32_t distance = 1; distance < 32; distance *= 2) {
      const uint32_t lower = __shfl_up_sync (~0u, value, distance);
      value += lane >= distance ? lower : 0;
    }
    return value;
  }

  /* Gives @use each of the thread's codes, and its tally or sum. Several are loaded at once. */
  template <typename Use>
  __device__ __forceinline__ void for_each_code (Use use) const
  {
    constexpr uint32_t LOADS = 4;
#pragma unroll 1
    for (uint32_t turn = 0; turn < turns; turn += LOADS) {
      uint32_t loaded[LOADS];
#pragma unroll
      for (uint32_t i = 0; i < LOADS; i++)
        loaded[i] = turn + i < turns ? tallies[first + (turn + i) * 32] : 0;
#pragma unroll
      for (uint32_t i = 0; i < LOADS; i++) {
        if (turn + i < turns)
          use (first + (turn + i) * 32, loaded[i]);
      }
    }
  }

  __device__ __forceinline__ void survey_tallies ()
  {
    TileSurvey own = blank_survey ();
    for_each_code ([&] (uint32_t, uint32_t tally) { survey_tally (&own, tally); });
    atomicAdd (&shared.survey.occupied, own.occupied);
    atomicMax (&shared.survey.peak, own.peak);
    __syncthreads ();
  }

  __device__ __forceinline__ void add_up_run (uint32_t cap)
  {
    uint32_t total = 0;
    for_each_code ([&] (uint32_t code, uint32_t tally) {
      const uint32_t sum = sum_through_lane (at_most (tally, cap));
      tallies[code] = total + sum;
      total += __shfl_sync (~0u, sum, 31);
    });
    if (lane == 0)
      shared.run_totals[warp] = total;
    __syncthreads ();
  }

  /* @before is the total of the runs before this one. */
  __device__ __forceinline__ void survey_sums (uint32_t before)
  {
    TileSurvey own = blank_survey ();
    for_each_code ([&] (uint32_t, uint32_t sum) { survey_sum (&own, &rules, before + sum); });
    atomicMin (&shared.survey.first_sum, own.first_sum);
    atomicAdd (&shared.survey.low, own.low);
    atomicAdd (&shared.survey.high, own.high);
    __syncthreads ();
  }

  __device__ __forceinline__ void follow_curve (
      const Curve &curve, uint32_t before, const Steadying &steadying)
  {
    const uint32_t start = blockIdx.x * mapping.codes;
    for_each_code ([&] (uint32_t code, uint32_t sum) {
      tallies[code] = 0;
      if (code >= rules.n_codes)
        return;
      uint32_t value = value_on_curve (&rules, &curve, code, before + sum);
      if (mapping.smooths)
        value = steady_value (&steadying, code, value);
      value = weaken_value (&rules, code, value);
      mapping.tables[start + mapping.picture.black + code] = (uint16_t) value;
      if (code == 0)
        shared.black_value = (uint16_t) value;
      if (code == rules.n_codes - 1)
        shared.white_value = (uint16_t) value;
    });
    __syncthreads ();
  }

  __device__ __forceinline__ void fill_ends () const
  {
    uint16_t *table = mapping.tables + blockIdx.x * mapping.codes;
    const uint32_t black = mapping.picture.black;
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < mapping.codes - rules.n_codes; i += blockDim.x)
      table[i < black ? i : i + rules.n_codes] =
          i < black ? shared.black_value : shared.white_value;
  }
};

} // namespace cuhist

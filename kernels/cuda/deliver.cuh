/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GPU's way through the reduction: see delivery.h. */

#pragma once

#include "delivery.h"
#include "overlap.cuh"

namespace cuhist
{

__device__ __forceinline__ Total
warp_sum (Total value)
{
#if __CUDA_ARCH__ >= 800
  /* The hardware sums 32 bits, so the parts leave room for the carries. */
  constexpr uint32_t PART_BITS = 27, PART = (1u << PART_BITS) - 1;
  return __reduce_add_sync (~0u, (uint32_t) value & PART) +
      ((Total) __reduce_add_sync (~0u, (uint32_t) (value >> PART_BITS) & PART) << PART_BITS) +
      ((Total) __reduce_add_sync (~0u, (uint32_t) (value >> 2 * PART_BITS)) << 2 * PART_BITS);
#else
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync (~0u, value, distance);
  return value;
#endif
}

/* The sum of this lane's value and those before it. */
__device__ __forceinline__ uint32_t
warp_running_sum (uint32_t value)
{
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    const uint32_t before = __shfl_up_sync (~0u, value, distance);
    value += threadIdx.x % 32 >= distance ? before : 0;
  }
  return value;
}

/* One block's work. Thread t holds tallies t, t + DELIVERY_THREADS, and so on, of its section. */
class SectionReducer
{
  static constexpr int ROUNDS = SECTION_TALLIES / DELIVERY_THREADS, WARPS = DELIVERY_THREADS / 32;
  static_assert (ROUNDS * WARPS == 32, "one warp sums the runs of 32 tallies");
  /* With so few blocks, latency is all that counts, and each can have its own logarithms. */
  static constexpr uint32_t FEW_BLOCKS = 128;

public:
  struct Shared {
    Logarithms logarithms;
    Total warp_totals[WARPS][MAX_TOTALS], totals[MAX_TOTALS];
    uint32_t run_samples[ROUNDS * WARPS];
    uint32_t through[SECTION_TALLIES], before_section[MAX_SECTIONS + 1];
    uint32_t first, end; /* of the occupied tallies */
  };

private:
  const Delivery &delivery;
  Shared &shared;
  uint32_t region, channel, section;
  uint32_t first_tally, n_tallies; /* of the section */
  uint32_t answers, n_totals;
  bool skipped;
  uint32_t *record;
  uint64_t *sum;
  const Logarithms *logarithms;
  Probe probe;
  uint64_t weights[ROUNDS];
  Tally tallies[ROUNDS];
  Tally samples;

  __device__ __forceinline__ const Reduction &reduction () const
  {
    return delivery.reductions[channel];
  }

  __device__ __forceinline__ size_t table_start () const
  {
    return (size_t) region * delivery.region_tallies + reduction ().tally_offset;
  }

  __device__ __forceinline__ const Probe *probes () const
  {
    return (const Probe *) (delivery.recipe + reduction ().probes);
  }

  __device__ __forceinline__ void find_section ()
  {
    region = blockIdx.x / delivery.region_sections;
    section = blockIdx.x % delivery.region_sections;
#pragma unroll 1
    for (channel = 0; section >= sections_of (&reduction ()); channel++)
      section -= sections_of (&reduction ());
    first_tally = section * SECTION_TALLIES;
    n_tallies = min (reduction ().n_tallies - first_tally, SECTION_TALLIES);
  }

  __device__ __forceinline__ void follow_outlet (Outlet outlet)
  {
    record = delivery.mailbox + outlet.first_word;
#pragma unroll 1
    for (uint32_t before = 0; before < channel; before++)
      record += mailbox_words (&delivery.reductions[before],
          region_answers (delivery.answers, outlet.tallied_channels, before));
    answers = region_answers (delivery.answers, outlet.tallied_channels, channel);
    skipped = outlet.skipped_channels >> channel & 1;
    n_totals = probes_in_record (&reduction (), answers) > WORDS_WITHOUT_STATISTICS
        ? TOTAL_FIRST_WEIGHTS + 2 * reduction ().n_weight_tables
        : 0;
    sum = delivery.sums && channel < delivery.sums[region].n_channels
        ? delivery.sums[region].tallies + reduction ().tally_offset + first_tally
        : nullptr;
  }

  __device__ __forceinline__ void load_weights (uint32_t table)
  {
    const uint64_t *first = (const uint64_t *) (delivery.recipe + reduction ().weights) +
        table * reduction ().n_tallies + first_tally;
#pragma unroll
    for (uint32_t round = 0, i = threadIdx.x; round < ROUNDS; round++, i += DELIVERY_THREADS)
      weights[round] = table < reduction ().n_weight_tables && i < n_tallies ? first[i] : 0;
  }

  /* All that does not need the tallies. Every load is on its way before any is waited for. */
  __device__ __forceinline__ void get_ready ()
  {
    constexpr uint32_t WORDS = sizeof (Logarithms) / sizeof (uint64_t) / DELIVERY_THREADS;
    static_assert (WORDS * sizeof (uint64_t) * DELIVERY_THREADS == sizeof (Logarithms), "");
    const bool copies = gridDim.x <= FEW_BLOCKS;
    uint64_t words[WORDS];
#pragma unroll
    for (uint32_t i = 0; i < WORDS; i++)
      words[i] =
          copies ? ((const uint64_t *) delivery.logarithms)[i * DELIVERY_THREADS + threadIdx.x] : 0;
    find_section ();
    const Outlet outlet = delivery.outlets[region];
    probe = probes ()[min (threadIdx.x, reduction ().n_probes - 1u)];
    load_weights (0);

#pragma unroll
    for (uint32_t i = 0; copies && i < WORDS; i++)
      ((uint64_t *) &shared.logarithms)[i * DELIVERY_THREADS + threadIdx.x] = words[i];
    logarithms = copies ? &shared.logarithms : delivery.logarithms;
    follow_outlet (outlet);
    if (threadIdx.x == 0) {
      shared.first = UINT32_MAX;
      shared.end = 0;
    }
    __syncthreads ();
  }

  /* The exchanges are done before the host sees a word, so the next request may start then. */
  __device__ __forceinline__ void take_tallies ()
  {
    uint32_t *first = delivery.tallies + table_start () + first_tally;
#pragma unroll
    for (uint32_t round = 0, i = threadIdx.x; round < ROUNDS; round++, i += DELIVERY_THREADS)
      tallies[round] = i < n_tallies ? atomicExch (first + i, 0) : 0;
#pragma unroll
    for (uint32_t round = 0, i = threadIdx.x; round < ROUNDS; round++, i += DELIVERY_THREADS) {
      tallies[round] = skipped ? 0 : tallies[round];
      if (sum && tallies[round])
        atomicAdd ((unsigned long long *) sum + i, tallies[round]);
    }
    if (sum)
      __threadfence ();
  }

  template <int N>
  __device__ __forceinline__ void post_totals (Total (&totals)[N], uint32_t first) const
  {
#pragma unroll
    for (int i = 0; i < N; i++) {
      const Total total = warp_sum (totals[i]);
      if (threadIdx.x % 32 == 0)
        shared.warp_totals[threadIdx.x / 32][first + i] = total;
    }
  }

  __device__ __forceinline__ void total_in_warp ()
  {
    Tally any = 0;
#pragma unroll
    for (Tally tally : tallies)
      any |= tally;
    if (!__any_sync (~0u, any)) {
      if (threadIdx.x % 32 < n_totals)
        shared.warp_totals[threadIdx.x / 32][threadIdx.x % 32] = 0;
      return;
    }

    Total plain[TOTAL_FIRST_WEIGHTS] = {};
#pragma unroll
    for (uint32_t round = 0; round < ROUNDS; round++) {
      if (round * DELIVERY_THREADS < n_tallies)
        add_to_totals (plain, logarithms, first_tally + round * DELIVERY_THREADS + threadIdx.x,
            tallies[round]);
    }
    post_totals (plain, 0);
#pragma unroll 1
    for (uint32_t table = 0; table < reduction ().n_weight_tables; table++) {
      Total halves[2] = {};
#pragma unroll
      for (uint32_t round = 0; round < ROUNDS; round++)
        add_weighted (halves, tallies[round], weights[round]);
      load_weights (table + 1);
      post_totals (halves, TOTAL_FIRST_WEIGHTS + 2 * table);
    }
  }

  /* Each tally becomes the sum of its run of 32 so far. */
  __device__ __forceinline__ void accumulate_in_warp ()
  {
    uint32_t first = UINT32_MAX, end = 0;
#pragma unroll
    for (uint32_t round = 0; round < ROUNDS && round * DELIVERY_THREADS < n_tallies; round++) {
      const uint32_t occupied = __ballot_sync (~0u, tallies[round] != 0),
                     run = round * WARPS + threadIdx.x / 32;
      if (occupied) {
        first = min (first, first_tally + 32 * run + __ffs (occupied) - 1);
        end = first_tally + 32 * run + 32 - __clz (occupied);
      }
      tallies[round] = warp_running_sum (tallies[round]);
      if (threadIdx.x % 32 == 31)
        shared.run_samples[run] = tallies[round];
    }
    if (threadIdx.x % 32 == 0 && end > 0) {
      atomicMin (&shared.first, first);
      atomicMax (&shared.end, end);
    }
  }

  __device__ __forceinline__ void join_warps (uint32_t *through)
  {
    const uint32_t run = threadIdx.x % 32, own = 32 * run < n_tallies ? shared.run_samples[run] : 0,
                   so_far = warp_running_sum (own);
    samples = __shfl_sync (~0u, so_far, 31);
#pragma unroll
    for (uint32_t round = 0, i = threadIdx.x; round < ROUNDS; round++, i += DELIVERY_THREADS) {
      const uint32_t before = __shfl_sync (~0u, so_far - own, i / 32);
      if (i < n_tallies)
        through[i] = before + tallies[round];
    }
    if (threadIdx.x < n_totals) {
      Total total = 0;
#pragma unroll
      for (int warp = 0; warp < WARPS; warp++)
        total += shared.warp_totals[warp][threadIdx.x];
      shared.totals[threadIdx.x] = total;
    }
  }

  /* True in the table's last block to finish. */
  __device__ __forceinline__ bool add_to_gathering (Gathering &gathering) const
  {
    if (samples > 0 && threadIdx.x < n_totals)
      atomicAdd ((unsigned long long *) &gathering.totals[threadIdx.x], shared.totals[threadIdx.x]);
    if (threadIdx.x == 0) {
      gathering.samples[section] = samples;
      atomicMax (&gathering.inverted_first, ~shared.first);
      atomicMax (&gathering.end, shared.end);
    }
    __syncthreads ();
    const uint32_t others = sections_of (&reduction ()) - 1;
    bool is_last = false;
    if (threadIdx.x == 0) {
      __threadfence ();
      is_last = atomicInc (&gathering.n_finished, others) == others;
      __threadfence ();
    }
    return __syncthreads_or (is_last);
  }

  __device__ __forceinline__ void take_gathering (Gathering &gathering)
  {
    const uint32_t n_sections = sections_of (&reduction ()), lane = threadIdx.x % 32;
    if (threadIdx.x < n_totals)
      shared.totals[threadIdx.x] = atomicExch ((unsigned long long *) &gathering.totals[lane], 0);
    if (threadIdx.x == 32)
      shared.first = ~atomicExch (&gathering.inverted_first, 0);
    if (threadIdx.x == 64)
      shared.end = atomicExch (&gathering.end, 0);

    constexpr uint32_t RUNS = (MAX_SECTIONS + 31) / 32;
    uint32_t own[RUNS];
#pragma unroll
    for (uint32_t run = 0, i = lane; run < RUNS; run++, i += 32)
      own[run] = i < n_sections ? gathering.samples[i] : 0;
    samples = 0;
#pragma unroll
    for (uint32_t run = 0, i = lane; run < RUNS; run++, i += 32) {
      const uint32_t so_far = samples + warp_running_sum (own[run]);
      if (threadIdx.x < 32 && i < n_sections)
        shared.before_section[i] = so_far - own[run];
      samples = __shfl_sync (~0u, so_far, 31);
    }
  }

  __device__ __forceinline__ void write_record (const Cumulative &cumulative) const
  {
    const uint32_t end = shared.end;
    const RecordShape shape =
        record_shape (&reduction (), delivery.recipe, answers, min (shared.first, end), end);
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < shape.n_probes; i += DELIVERY_THREADS)
      record[i] = ARRIVED |
          read_probe (i == threadIdx.x ? probe : probes ()[i], &cumulative, shared.totals, false);
    /* The first warp is busy with ranks, so the second starts the runs. */
    const uint32_t n_run = shape.n_bins + shape.n_tallies;
    uint32_t first = (threadIdx.x - 32) % DELIVERY_THREADS, *run = record + shape.n_probes;
    /* A long one is read from device memory, so many reads go before their stores. */
    constexpr uint32_t AT_ONCE = 8;
#pragma unroll 1
    for (; cumulative.before_section && first + (AT_ONCE - 1) * DELIVERY_THREADS < n_run;
         first += AT_ONCE * DELIVERY_THREADS) {
      Tally words[AT_ONCE];
#pragma unroll
      for (uint32_t i = 0; i < AT_ONCE; i++)
        words[i] = read_run (
            &reduction (), delivery.recipe, &shape, &cumulative, first + i * DELIVERY_THREADS);
#pragma unroll
      for (uint32_t i = 0; i < AT_ONCE; i++)
        run[first + i * DELIVERY_THREADS] = ARRIVED | words[i];
    }
#pragma unroll 1
    for (; first < n_run; first += DELIVERY_THREADS)
      run[first] = ARRIVED | read_run (&reduction (), delivery.recipe, &shape, &cumulative, first);
  }

public:
  __device__ __forceinline__ SectionReducer (const Delivery &delivery, Shared &shared)
      : delivery (delivery), shared (shared)
  {
  }

  __device__ __forceinline__ void run ()
  {
    get_ready ();
    wait_for_last_launch ();
    take_tallies ();
    if (n_totals > 0)
      total_in_warp ();
    accumulate_in_warp ();
    __syncthreads ();

    if (reduction ().n_tallies <= SECTION_TALLIES) {
      join_warps (shared.through);
      __syncthreads ();
      write_record ({ shared.through, nullptr, 0, n_tallies, samples });
      return;
    }
    uint32_t *through = delivery.cumulative + table_start ();
    Gathering &gathering = delivery.gatherings[region * delivery.n_channels + channel];
    join_warps (through + first_tally);
    if (!add_to_gathering (gathering))
      return;
    take_gathering (gathering);
    __syncthreads ();
    write_record ({ through, shared.before_section, 0, reduction ().n_tallies, samples });
  }
};

} // namespace cuhist

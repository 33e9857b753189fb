/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The entry points of the embedded module. Blocks have one dimension, and a power of two threads.
 */

#include "count_general.cuh"
#include "count_packed.cuh"
#include "count_stripes.cuh"
#include "paint.h"

using namespace cuhist;

/* Few enough for two blocks on a multiprocessor. */
constexpr int STRIPE_REGISTERS = 32;

extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1) count_shared_atomic (const __grid_constant__ Launch launch)
{
  const Tile tile (launch);
  if (tile.kind == PASS_PACKED) {
    count_packed (launch, tile);
  } else {
    clear_for_next_launch (launch.sink);
    count_general (launch, tile, [&] (const Table &table, auto &tallies, Start start) {
      block_histogram_atomic (tallies, tile.counts (table.rank), start);
    });
  }
  flush_tile (launch, tile);
}

extern "C" __global__ void
__maxnreg__ (STRIPE_REGISTERS) count_shared_atomic_8 (const __grid_constant__ StripeLaunch launch)
{
  count_stripe<PACKING_8> (launch);
}

extern "C" __global__ void
__maxnreg__ (STRIPE_REGISTERS) count_shared_atomic_16 (const __grid_constant__ StripeLaunch launch)
{
  count_stripe<PACKING_16> (launch);
}

extern "C" __global__ void
__maxnreg__ (STRIPE_REGISTERS)
    count_shared_atomic_3x10 (const __grid_constant__ StripeLaunch launch)
{
  count_stripe<PACKING_3X10> (launch);
}

extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1) count_global_atomic (const __grid_constant__ Launch launch)
{
  const Tile tile (launch);
  clear_for_next_launch (launch.sink);
  count_any<1> (launch, tile, [&] (const Table &table, uint32_t (&tallies)[1], Start) {
    /* One lane adds for all that hold its value, or flat pictures would queue at one address. */
    const uint32_t equal_lanes = __match_any_sync (~0u, tallies[0]);
    if (tallies[0] != NO_SAMPLE && equal_lanes >> threadIdx.x % 32 == 1)
      add_to_sink (launch.sink, tile.span.region, table, tallies[0], __popc (equal_lanes));
  });
}

extern "C" __global__ void
__launch_bounds__ (SORT_THREADS) count_sort (const __grid_constant__ Launch launch)
{
  __shared__ SortHistogramStorage<uint32_t, SORT_THREADS, SORT_ITEMS> storage;
  static_assert (sizeof storage <= SORT_STORAGE_BYTES, "the host leaves room for this");
  const Tile tile (launch);
  clear_for_next_launch (launch.sink);
  count_any<SORT_ITEMS> (
      launch, tile, [&] (const Table &table, uint32_t (&tallies)[SORT_ITEMS], Start start) {
        block_histogram_sort (storage, tallies, tile.counts (table.rank), start);
      });
  flush_tile (launch, tile);
}

extern "C" __global__ void
deliver (const Delivery delivery)
{
  deliver_words (delivery, blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x);
}

extern "C" __global__ void
paint (const __grid_constant__ Painter painter)
{
  const uint32_t cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < painter.columns * painter.rows)
    paint_cell (&painter, cell % painter.columns, cell / painter.columns);
}

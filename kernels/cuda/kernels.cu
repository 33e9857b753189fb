/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The entry points of the embedded module. Blocks have one dimension, and a power of two threads.
 */

#include "apply/paint.h"
#include "count_colors.cuh"
#include "count_detail.cuh"
#include "count_gamut.cuh"
#include "count_general.cuh"
#include "count_joint.cuh"
#include "count_packed.cuh"
#include "count_rgb.cuh"
#include "count_stripes.cuh"
#include "deliver.cuh"
#include "equalize/count.cuh"
#include "equalize/map.cuh"
#include "equalize/tables.cuh"
#include "scope/count.cuh"
#include "scope/paint.cuh"
#include "scope/shade.cuh"
#include "thumbnails.cuh"

using namespace cuhist;

/* One frame's stored samples are quicker in a kernel that has no other paths. */
extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1) count_shared_atomic (const __grid_constant__ Launch launch)
{
  const Piece piece (launch);
  count_packed<Reach::OneInput> (launch, piece);
  flush_piece (launch, piece);
}

extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1)
    count_any_shared_atomic (const __grid_constant__ Launch launch)
{
  const Piece piece (launch);
  if (piece.kind == PASS_PACKED && piece.differences) {
    count_packed<Reach::Differences> (launch, piece);
  } else if (piece.kind == PASS_PACKED) {
    count_packed<Reach::AnyInput> (launch, piece);
  } else if (piece.row_vectors > 0) {
    let_next_launch_start ();
    clear_for_next_launch (launch.destination.clearing);
    if (piece.period > 0)
      count_vector_colors (launch, piece);
    else
      count_vector_rgb (launch, piece);
  } else {
    let_next_launch_start ();
    clear_for_next_launch (launch.destination.clearing);
    count_general (launch, piece);
  }
  flush_any_piece (launch, piece);
}

#define PATH_KERNEL(name, threads, count)                   \
  extern "C" __global__ void __launch_bounds__ (threads, 1) \
      name (const __grid_constant__ Launch launch)          \
  {                                                         \
    const Piece piece (launch);                             \
    let_next_launch_start ();                               \
    clear_for_next_launch (launch.destination.clearing);    \
    count (launch, piece);                                  \
    flush_piece (launch, piece);                            \
  }
PATH_KERNEL (count_detail, MAX_BLOCK_THREADS, count_detail_in_ribbons)
PATH_KERNEL (count_gamut, GAMUT_THREADS, count_gamut_in_ribbons<0>)
PATH_KERNEL (count_subsampled_gamut, GAMUT_THREADS, count_gamut_in_ribbons<1>)
PATH_KERNEL (count_joint, MAX_BLOCK_THREADS, count_hsv_or_joint)

/* These measure faster when held to 32 registers, which nvcc can be told from 12.4. */
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204
#define STRIPE_BOUNDS __maxnreg__ (32)
#else
#define STRIPE_BOUNDS __launch_bounds__ (STRIPE_THREADS)
#endif

#define STRIPE_KERNEL(name, packing, skipped, saturates)                \
  extern "C" __global__ void STRIPE_BOUNDS count_shared_atomic_##name ( \
      const __grid_constant__ StripeLaunch launch)                      \
  {                                                                     \
    count_stripe<packing, skipped, saturates> (launch);                 \
  }
STRIPE_KERNELS (STRIPE_KERNEL)

extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1) count_global_atomic (const __grid_constant__ Launch launch)
{
  const Piece piece (launch);
  clear_for_next_launch (launch.destination.clearing);
  count_any<1> (launch, piece, [&] (const Table &table, uint32_t (&tallies)[1], Start) {
    /* One lane adds for all that hold its value, or flat pictures would queue at one address. */
    const uint32_t equal_lanes = __match_any_sync (~0u, tallies[0]);
    if (tallies[0] == NO_SAMPLE || equal_lanes >> threadIdx.x % 32 != 1)
      return;
    if (piece.kind == PASS_UNCLIPPED)
      add_unclipped (launch, piece.span, &table - launch.passes[piece.span.pass].tables, tallies[0],
          __popc (equal_lanes));
    else
      add_to_destination (
          launch.destination, piece.span.region, table, tallies[0], __popc (equal_lanes));
  });
}

extern "C" __global__ void
__launch_bounds__ (SORT_THREADS) count_sort (const __grid_constant__ Launch launch)
{
  __shared__ SortHistogramStorage<uint32_t, SORT_THREADS, SORT_ITEMS> storage;
  static_assert (sizeof storage <= SORT_STORAGE_BYTES, "the host leaves room for this");
  const Piece piece (launch);
  clear_for_next_launch (launch.destination.clearing);
  count_any<SORT_ITEMS> (
      launch, piece, [&] (const Table &table, uint32_t (&tallies)[SORT_ITEMS], Start start) {
        block_histogram_sort (storage, tallies, piece.counts (table.rank), start);
      });
  flush_any_piece (launch, piece);
}

extern "C" __global__ void
__launch_bounds__ (DELIVERY_THREADS) deliver (const __grid_constant__ Delivery delivery)
{
  __shared__ SectionReducer::Shared shared;
  SectionReducer (delivery, shared).run ();
}

extern "C" __global__ void
__launch_bounds__ (DELIVERY_THREADS)
    deliver_with_thumbnails (const __grid_constant__ ThumbnailDelivery delivery)
{
  __shared__ SectionReducer::Shared shared;
  if (blockIdx.x < delivery.first_block)
    SectionReducer (delivery.records, shared).run ();
  else
    deliver_cells (delivery);
}

extern "C" __global__ void
paint (const __grid_constant__ Painter painter)
{
  const uint32_t cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < painter.columns * painter.rows)
    paint_cell (&painter, cell % painter.columns, cell / painter.columns);
}

#define FOR_ACCESS(access, function, launch)                           \
  ((access) == ACCESS_BYTES          ? function<ACCESS_BYTES> (launch) \
          : (access) == ACCESS_WORDS ? function<ACCESS_WORDS> (launch) \
                                     : function<ACCESS_ANY> (launch))

extern "C" __global__ void
__launch_bounds__ (COUNT_THREADS, 2) count_traces (const __grid_constant__ CountLaunch launch)
{
  FOR_ACCESS (launch.picture.sampler.access, count_tile, launch);
}

extern "C" __global__ void
__launch_bounds__ (SCOPE_THREADS) shade_traces (const __grid_constant__ ShadeLaunch launch)
{
  FOR_ACCESS (launch.picture.sampler.access, shade_tile, launch);
}

extern "C" __global__ void
__launch_bounds__ (SCOPE_THREADS) paint_panel (const __grid_constant__ PanelLaunch launch)
{
  FOR_ACCESS (launch.placed.access, paint_tile, launch);
}

extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1)
    equalize_count_tiles (const __grid_constant__ MappingLaunch launch)
{
  count_tiles (launch);
}

extern "C" __global__ void
__launch_bounds__ (MAX_BLOCK_THREADS, 1)
    equalize_build_tables (const __grid_constant__ MappingLaunch launch)
{
  __shared__ TableBuilder::Shared shared;
  TableBuilder (launch.mapping, shared).run ();
}

extern "C" __global__ void
__launch_bounds__ (MAP_THREADS) equalize_map_groups (const __grid_constant__ MappingLaunch launch)
{
  wait_for_last_launch ();
  map_group (&launch, blockIdx.x * MAP_THREADS + threadIdx.x);
}

#define MAP_KERNEL(name, ...)                                            \
  extern "C" __global__ void __launch_bounds__ (MAP_THREADS, 3)          \
      equalize_map_##name (const __grid_constant__ MappingLaunch launch) \
  {                                                                      \
    map_vectors<__VA_ARGS__> (launch);                                   \
  }
MAP_KERNEL (bytes, LUMA_IN_BYTES, ByteCorners)
MAP_KERNEL (words, LUMA_IN_WORDS, WordCorners)
MAP_KERNEL (deep_words, LUMA_IN_WORDS, DistantCorners)
MAP_KERNEL (rgbx, LUMA_IN_RGBX, ByteCorners)

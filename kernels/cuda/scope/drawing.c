/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Launches a scope's kernels. Only its first frame uploads anything, unless the frame itself is on
 * the host: that is counted and shaded on the GPU, and painted where it is. */

#include "drawing.h"

#include "cpu/scope/paint.h"
#include "cuda/inputs.h"
#include "cuda/waiting.h"
#include "walks.h"

static bool
reserve_zeros (Storage *storage, size_t size, CUstream stream, CuhistError *error)
{
  return size == 0 ||
      (cuhist_device_reserve (storage, size, error) &&
          DRIVER (error, fill, storage->address, 0, size / sizeof (uint32_t), stream));
}

static bool
fill_storage (CuhistScope *scope, CUstream stream, CuhistError *error)
{
  const size_t paint_bytes = scope->n_paints * sizeof (Paint);
  return reserve_zeros (&scope->counts, scope->n_counts * sizeof (uint32_t), stream, error) &&
      reserve_zeros (&scope->device_marks, scope->n_marks * sizeof (uint16_t), stream, error) &&
      cuhist_device_reserve (&scope->device_paints, paint_bytes, error) &&
      DRIVER (error, upload, scope->device_paints.address, scope->paints, paint_bytes, stream);
}

/* Makes @frame the copy on the device, which has only the planes that the traces read. */
static bool
upload_frame (const Drawing *drawing, Storage *upload, CuhistFrame *frame, CuhistError *error)
{
  const CuhistScope *scope = drawing->scope;
  const CuhistComponent *c = scope->format.components;
  const CuhistPlane *from = drawing->frame->planes;
  uint32_t mask = 0;
  for (const Trace *trace = scope->traces; trace < scope->traces + scope->n_traces; trace++) {
    if (!counts_chroma_samples (trace))
      mask |= 1u << c[0].plane;
    if (trace->reads_chroma || trace->kind == CUHIST_TRACE_POINTS)
      mask |= 1u << c[1].plane | 1u << c[2].plane;
  }
  if (!cuhist_device_reserve (
          upload, cuhist_place_planes (from, mask, 0, false, frame->planes), error))
    return false;
  cuhist_place_planes (from, mask, upload->address, false, frame->planes);
  return cuhist_copy_planes (frame->planes, from, false, drawing->stream, error);
}

static bool
launch_count (const Drawing *drawing, const Gpu *gpu, const Picture *picture, CuhistError *error)
{
  CountLaunch launch;
  const uint32_t shared_bytes =
      cuhist_plan_walks (drawing->scope, picture, gpu->tuning.block_shared_bytes, &launch);
  const uint32_t blocks = launch.tilings[N_WALKS - 1].end_block;
  return blocks == 0 ||
      cuhist_gpu_launch (gpu,
          (KernelCall){ KERNEL_COUNT_TRACES, blocks, COUNT_THREADS, shared_bytes, &launch },
          drawing->stream, error);
}

static bool
launch_shade (const Drawing *drawing, const Gpu *gpu, const Picture *picture, CuhistError *error)
{
  const CuhistScope *scope = drawing->scope;
  ShadeLaunch launch = { *picture, .counts = (const uint32_t *) scope->counts.address,
    .marks = (uint16_t *) scope->device_marks.address };
  uint32_t blocks = 0;
  for (uint32_t i = 0; i < scope->n_traces; i++) {
    const Trace *trace = &scope->traces[i];
    launch.traces[i] = *trace;
    launch.tilings[i] = tiling_of (
        (SampleArea){ 0, 0, trace->width, trace->height }, SCOPE_THREADS, SHADE_TILE_ROWS, blocks);
    blocks = launch.tilings[i].end_block;
  }
  return blocks == 0 ||
      cuhist_gpu_launch (gpu,
          (KernelCall){ KERNEL_SHADE_TRACES, blocks, SCOPE_THREADS, 0, &launch }, drawing->stream,
          error);
}

static bool
shares_words (const PlacedPanel *placed)
{
  bool shares = placed->access == ACCESS_ANY;
  for (uint32_t i = 0; placed->access == ACCESS_WORDS && i < placed->n_components; i++)
    shares |= placed->readers[i].layout.depth <= 8;
  return shares;
}

/* These two return how many blocks there are. */
static uint32_t
tile_components (PanelLaunch *launch)
{
  uint32_t blocks = 0;
  for (uint32_t i = 0; i < launch->placed.n_components; i++) {
    const SampleArea covered = launch->placed.covered[i];
    launch->tilings[i] = tiling_of ((SampleArea){ 0, 0, covered.columns, covered.rows },
        SCOPE_THREADS, PAINT_TILE_ROWS, blocks);
    blocks = launch->tilings[i].end_block;
  }
  return blocks;
}

static uint32_t
tile_cells (PanelLaunch *launch)
{
  const SampleArea pixels = launch->placed.covered[0];
  const uint32_t width = launch->cell_width, height = launch->cell_height;
  const SampleArea cells = { pixels.x / width, pixels.y / height,
    (uint32_t) divide_up (pixels.x + pixels.columns, width) - pixels.x / width,
    (uint32_t) divide_up (pixels.y + pixels.rows, height) - pixels.y / height };
  launch->placed.access = ACCESS_ANY;
  launch->tilings[0] = tiling_of (cells, SCOPE_THREADS, 1, 0);
  return launch->tilings[0].end_block;
}

static bool
launch_panel (const Drawing *drawing, const Gpu *gpu, PlacedPanel placed, CuhistError *error)
{
  const CuhistScope *scope = drawing->scope;
  PanelLaunch launch = { placed, .cell_width = scope->cell_width,
    .cell_height = scope->cell_height };
  launch.placed.marks = (const uint16_t *) scope->device_marks.address;
  launch.placed.paints = (const Paint *) scope->device_paints.address;
  const uint32_t blocks = shares_words (&placed) ? tile_cells (&launch) : tile_components (&launch);
  return cuhist_gpu_launch (gpu,
      (KernelCall){ KERNEL_PAINT_PANEL, blocks, SCOPE_THREADS, 0, &launch }, drawing->stream,
      error);
}

static bool
paint_on_device (const Drawing *drawing, const Gpu *gpu, const Picture *picture, CuhistError *error)
{
  const CuhistScope *scope = drawing->scope;
  for (uint32_t i = 0; i < scope->n_panels; i++) {
    if (!launch_panel (drawing, gpu, cuhist_place_panel (scope, &scope->panels[i], picture), error))
      return false;
  }
  return cuhist_spin_for_stream (gpu, drawing->stream, error);
}

static bool
paint_on_host (const Drawing *drawing, CuhistError *error)
{
  const CuhistScope *scope = drawing->scope;
  const Picture picture = cuhist_scope_picture (scope, drawing->frame, drawing->x, drawing->y);
  if (!cuhist_gpu_download (scope->marks, scope->device_marks.address,
          scope->n_marks * sizeof *scope->marks, drawing->stream, error))
    return false;
  cuhist_paint_panels (scope, &picture, 0, 1);
  return true;
}

static bool
draw (const Drawing *drawing, const Gpu *gpu, Storage *upload, CuhistError *error)
{
  CuhistScope *scope = drawing->scope;
  CuhistFrame frame = *drawing->frame;
  if ((!scope->is_on_device && !fill_storage (scope, drawing->stream, error)) ||
      (!frame.on_device && !upload_frame (drawing, upload, &frame, error)))
    return false;
  const Picture picture = cuhist_scope_picture (scope, &frame, drawing->x, drawing->y);
  if (!launch_count (drawing, gpu, &picture, error) ||
      !launch_shade (drawing, gpu, &picture, error) ||
      !reserve_zeros (&scope->counts, scope->n_counts * sizeof (uint32_t), drawing->stream, error))
    return false;
  return frame.on_device ? paint_on_device (drawing, gpu, &picture, error)
                         : paint_on_host (drawing, error);
}

bool
cuhist_draw_on_gpu (const Drawing *drawing, const Gpu *gpu, Storage *upload, CuhistError *error)
{
  const bool drawn = draw (drawing, gpu, upload, error);
  /* The caller may now free the frame, so nothing may be left reading it. */
  if (!drawn)
    cuhist_driver.stream_synchronize (drawing->stream);
  drawing->scope->is_on_device = drawn;
  return drawn;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Our kernels, loaded into one CUDA context. */

#pragma once

#include "driver.h"
#include "launch.h"
#include "request/work.h"
#include "tuning.h"

/* The first three are numbered as their algorithms, less one. */
typedef enum {
  KERNEL_ANY_SHARED_ATOMIC,
  KERNEL_GLOBAL_ATOMIC,
  KERNEL_SORT,
  KERNEL_STORED_SHARED_ATOMIC,
  KERNEL_DETAIL, /* these four are in the order of their Paths */
  KERNEL_GAMUT,
  KERNEL_SUBSAMPLED_GAMUT,
  KERNEL_JOINT,
  KERNEL_COUNT_TRACES,
  KERNEL_COUNT_TILES,
  KERNEL_FIRST_STRIPES,
#define COUNT_ONE(...) +1 /* NOLINT: a term of the sum below */
  KERNEL_DELIVER = KERNEL_FIRST_STRIPES STRIPE_KERNELS (COUNT_ONE),
  KERNEL_DELIVER_WITH_THUMBNAILS,
  KERNEL_PAINT,
  KERNEL_SHADE_TRACES,
  KERNEL_PAINT_PANEL,
  KERNEL_BUILD_TABLES,
  KERNEL_MAP_GROUPS,
  KERNEL_MAP_BYTES, /* these four are in the order of their VectorPaths */
  KERNEL_MAP_WORDS,
  KERNEL_MAP_DEEP_WORDS,
  KERNEL_MAP_RGBX,
  N_KERNELS,
} Kernel;

typedef struct {
  CUcontext context;
  CUdevice device;
  bool retained_primary;
  CUmodule module;
  CUfunction functions[N_KERNELS];
  CUevent finished;
  bool can_overlap;
  Tuning tuning;
  void (*debug) (void *debug_data, const char *line);
  void *debug_data;
} Gpu;

typedef struct {
  Kernel kernel;
  uint32_t blocks, threads, shared_bytes;
  const void *argument;
  bool overlaps; /* it may start before the launch ahead of it ends: see overlap.cuh */
} KernelCall;

/* Close it even if opening fails. */
bool cuhist_gpu_open (Gpu *gpu, const CuhistEngineParams *params, CuhistError *error);
void cuhist_gpu_close (Gpu *gpu);

bool cuhist_gpu_enter (const Gpu *gpu, CuhistError *error);
void cuhist_gpu_leave (void);

/* The rest are called between entering and leaving. */
bool cuhist_gpu_launch (const Gpu *gpu, KernelCall call, CUstream stream, CuhistError *error);
/* Sleeps until the work now on @stream is done. */
bool cuhist_gpu_finish (const Gpu *gpu, CUstream stream, CuhistError *error);

/* Copies behind the work on @stream, and waits for that. */
bool cuhist_gpu_download (
    void *to, CUdeviceptr from, size_t size, CUstream stream, CuhistError *error);

/* Growing loses the contents, and leaves room for more. */
bool cuhist_device_reserve (Storage *storage, size_t size, CuhistError *error);
void cuhist_device_release (Storage *storage);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA driver, loaded at run time so that the library also loads where there is none. */

#pragma once

#include <cuda.h>

#include "base/common.h"

/* Each call is bound by its versioned symbol, because the header's plain names move between
 * versions from one toolkit to the next. */
#define DRIVER_CALLS(CALL)                                                                    \
  CALL (init, cuInit, unsigned)                                                               \
  CALL (get_error_string, cuGetErrorString, CUresult, const char **)                          \
  CALL (device_get, cuDeviceGet, CUdevice *, int)                                             \
  CALL (device_get_count, cuDeviceGetCount, int *)                                            \
  CALL (device_get_attribute, cuDeviceGetAttribute, int *, CUdevice_attribute, CUdevice)      \
  CALL (primary_context_retain, cuDevicePrimaryCtxRetain, CUcontext *, CUdevice)              \
  CALL (primary_context_release, cuDevicePrimaryCtxRelease_v2, CUdevice)                      \
  CALL (context_get_current, cuCtxGetCurrent, CUcontext *)                                    \
  CALL (context_get_device, cuCtxGetDevice, CUdevice *)                                       \
  CALL (context_push, cuCtxPushCurrent_v2, CUcontext)                                         \
  CALL (context_pop, cuCtxPopCurrent_v2, CUcontext *)                                         \
  CALL (module_load, cuModuleLoadData, CUmodule *, const void *)                              \
  CALL (module_unload, cuModuleUnload, CUmodule)                                              \
  CALL (module_get_function, cuModuleGetFunction, CUfunction *, CUmodule, const char *)       \
  CALL (function_set_attribute, cuFuncSetAttribute, CUfunction, CUfunction_attribute, int)    \
  CALL (function_get_attribute, cuFuncGetAttribute, int *, CUfunction_attribute, CUfunction)  \
  CALL (allocate, cuMemAlloc_v2, CUdeviceptr *, size_t)                                       \
  CALL (free, cuMemFree_v2, CUdeviceptr)                                                      \
  CALL (host_allocate, cuMemHostAlloc, void **, size_t, unsigned)                             \
  CALL (host_free, cuMemFreeHost, void *)                                                     \
  CALL (upload, cuMemcpyHtoDAsync_v2, CUdeviceptr, const void *, size_t, CUstream)            \
  CALL (download, cuMemcpyDtoHAsync_v2, void *, CUdeviceptr, size_t, CUstream)                \
  CALL (copy, cuMemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, size_t, CUstream)               \
  CALL (copy_rows, cuMemcpy2DAsync_v2, const CUDA_MEMCPY2D *, CUstream)                       \
  CALL (fill, cuMemsetD32Async, CUdeviceptr, unsigned, size_t, CUstream)                      \
  CALL (launch, cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
      unsigned, unsigned, CUstream, void **, void **)                                         \
  CALL (launch_with, cuLaunchKernelEx, const CUlaunchConfig *, CUfunction, void **, void **)  \
  CALL (stream_synchronize, cuStreamSynchronize, CUstream)                                    \
  CALL (event_create, cuEventCreate, CUevent *, unsigned)                                     \
  CALL (event_destroy, cuEventDestroy_v2, CUevent)                                            \
  CALL (event_record, cuEventRecord, CUevent, CUstream)                                       \
  CALL (event_query, cuEventQuery, CUevent)                                                   \
  CALL (event_synchronize, cuEventSynchronize, CUevent)

typedef struct {
#define DECLARE(name, symbol, ...) CUresult (*name) (__VA_ARGS__); /* NOLINT: a declarator */
  DRIVER_CALLS (DECLARE)
#undef DECLARE
} Driver;

/* Valid once cuhist_cuda_probe () has succeeded. */
extern Driver cuhist_driver;

bool cuhist_driver_check (CUresult result, const char *call, CuhistError *error);

/* Makes a driver call, and says whether it succeeded. */
#define DRIVER(error, call, ...) \
  cuhist_driver_check (cuhist_driver.call (__VA_ARGS__), #call, error)

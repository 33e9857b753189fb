/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads the kernels into a context, and launches them. */

#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

#include "launch.h"

extern const unsigned long long cuhist_fatbin[];

#define STRIPE_NAME(name, ...) "count_shared_atomic_" #name,
static const char *const kernel_names[N_KERNELS] = { "count_any_shared_atomic",
  "count_global_atomic", "count_sort", "count_shared_atomic", "count_detail", "count_gamut",
  "count_subsampled_gamut", "count_joint", "count_traces", "equalize_count_tiles",
  STRIPE_KERNELS (STRIPE_NAME) "deliver", "deliver_with_thumbnails", "paint", "shade_traces",
  "paint_panel", "equalize_build_tables", "equalize_map_groups", "equalize_map_bytes",
  "equalize_map_words", "equalize_map_deep_words", "equalize_map_rgbx" };

static void
print_debug (void *debug_data, const char *line)
{
  fprintf (stderr, "cuhist: %s\n", line);
}

static bool
find_context (Gpu *gpu, CUcontext given, CuhistError *error)
{
  gpu->context = given;
  if (!gpu->context && !DRIVER (error, context_get_current, &gpu->context))
    return false;
  if (gpu->context)
    return true;
  gpu->retained_primary = DRIVER (error, device_get, &gpu->device, 0) &&
      DRIVER (error, primary_context_retain, &gpu->context, gpu->device);
  return gpu->retained_primary;
}

static bool
read_tuning (Gpu *gpu, CuhistError *error)
{
  static const CUdevice_attribute attributes[] = { CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN };
  int values[4];
  if (!DRIVER (error, context_get_device, &gpu->device))
    return false;
  for (int i = 0; i < 4; i++) {
    if (!DRIVER (error, device_get_attribute, &values[i], attributes[i], gpu->device))
      return false;
  }
  gpu->tuning = cuhist_tuning (
      (uint32_t) (values[0] * 10 + values[1]), (uint32_t) values[2], (uint32_t) values[3]);
  return true;
}

static bool
load_kernels (Gpu *gpu, CuhistError *error)
{
  CUmodule module;
  if (!DRIVER (error, module_load, &module, cuhist_fatbin))
    return false;
  gpu->module = module;
  for (int i = 0; i < N_KERNELS; i++) {
    if (!DRIVER (error, module_get_function, &gpu->functions[i], gpu->module, kernel_names[i]))
      return false;
  }
  for (int i = 0; i < KERNEL_DELIVER; i++) {
    const uint32_t bytes =
        gpu->tuning.block_shared_bytes - (i == KERNEL_SORT ? SORT_STORAGE_BYTES : 0);
    if (!DRIVER (error, function_set_attribute, gpu->functions[i],
            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int) bytes))
      return false;
  }

  /* What matters is what the kernels were compiled for, which may be older than the GPU. */
  int architecture;
  if (!DRIVER (error, function_get_attribute, &architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION,
          gpu->functions[KERNEL_DELIVER]))
    return false;
  gpu->can_overlap = architecture >= 90;
  return true;
}

bool
cuhist_gpu_open (Gpu *gpu, const CuhistEngineParams *params, CuhistError *error)
{
  *gpu = (Gpu){ .debug = params->debug, .debug_data = params->debug_data };
  if (!gpu->debug && getenv ("CUHIST_DEBUG"))
    gpu->debug = print_debug;
  if (!cuhist_cuda_probe (0, error) || !find_context (gpu, params->context, error) ||
      !cuhist_gpu_enter (gpu, error))
    return false;
  bool opened = read_tuning (gpu, error) && load_kernels (gpu, error) &&
      DRIVER (
          error, event_create, &gpu->finished, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
  cuhist_gpu_leave ();
  return opened;
}

void
cuhist_gpu_close (Gpu *gpu)
{
  const bool entered = gpu->module && cuhist_gpu_enter (gpu, NULL);
  if (gpu->finished)
    cuhist_driver.event_destroy (gpu->finished);
  if (gpu->module)
    cuhist_driver.module_unload (gpu->module);
  if (entered)
    cuhist_gpu_leave ();
  if (gpu->retained_primary)
    cuhist_driver.primary_context_release (gpu->device);
}

bool
cuhist_gpu_enter (const Gpu *gpu, CuhistError *error)
{
  return DRIVER (error, context_push, gpu->context);
}

void
cuhist_gpu_leave (void)
{
  CUcontext ours;
  cuhist_driver.context_pop (&ours);
}

static bool
launch (const Gpu *gpu, KernelCall call, CUstream stream, CuhistError *error)
{
  void *arguments[] = { (void *) call.argument };
  CUfunction function = gpu->functions[call.kernel];
  if (!call.overlaps || !gpu->can_overlap)
    return DRIVER (error, launch, function, call.blocks, 1, 1, call.threads, 1, 1,
        call.shared_bytes, stream, arguments, NULL);
  CUlaunchAttribute overlap = { CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
    .value.programmaticStreamSerializationAllowed = 1 };
  const CUlaunchConfig config = { call.blocks, 1, 1, call.threads, 1, 1, call.shared_bytes, stream,
    &overlap, 1 };
  return DRIVER (error, launch_with, &config, function, arguments, NULL);
}

bool
cuhist_gpu_launch (const Gpu *gpu, KernelCall call, CUstream stream, CuhistError *error)
{
  if (!launch (gpu, call, stream, error))
    return false;
  if (!gpu->debug)
    return true;
  char line[128];
  snprintf (line, sizeof line, "%s: %u blocks of %u threads, %u bytes of shared counters",
      kernel_names[call.kernel], call.blocks, call.threads, call.shared_bytes);
  gpu->debug (gpu->debug_data, line);
  return DRIVER (error, stream_synchronize, stream);
}

bool
cuhist_gpu_finish (const Gpu *gpu, CUstream stream, CuhistError *error)
{
  return DRIVER (error, event_record, gpu->finished, stream) &&
      DRIVER (error, event_synchronize, gpu->finished);
}

bool
cuhist_gpu_download (void *to, CUdeviceptr from, size_t size, CUstream stream, CuhistError *error)
{
  return DRIVER (error, download, to, from, size, stream) &&
      DRIVER (error, stream_synchronize, stream);
}

bool
cuhist_device_reserve (Storage *storage, size_t size, CuhistError *error)
{
  if (size <= storage->size)
    return true;
  /* Freeing waits for the whole GPU, so a slowly growing need must not do it each time. */
  size = MAX (size, storage->size + storage->size / 2);
  CUdeviceptr address;
  cuhist_device_release (storage);
  if (!DRIVER (error, allocate, &address, size))
    return false;
  *storage = (Storage){ address, size };
  return true;
}

void
cuhist_device_release (Storage *storage)
{
  if (storage->size)
    cuhist_driver.free (storage->address);
  *storage = (Storage){ 0 };
}

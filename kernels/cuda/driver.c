/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads the driver, and looks for a GPU. */

#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

Driver cuhist_driver;
static CuhistError load_error;
static int driver_version; /* the newest CUDA that it runs, in the form of CUDA_VERSION */

static bool
too_old (int needed, CuhistError *error)
{
  return FAIL (error, CUHIST_ERROR_GPU,
      "the NVIDIA driver is too old: this build needs one for CUDA %d.%d or later, and it is for "
      "CUDA %d.%d",
      needed / 1000, needed % 1000 / 10, driver_version / 1000, driver_version % 1000 / 10);
}

/* Machine code runs on any driver of its toolkit's major version. The toolkit's stub has none. */
static bool
check_version (void *library, CuhistError *error)
{
  const int needed = CUDA_VERSION / 1000 * 1000;
  CUresult (*get_version) (int *);
  void *address = dlsym (library, "cuDriverGetVersion");
  memcpy (&get_version, &address, sizeof address);
  if (!address || get_version (&driver_version) != CUDA_SUCCESS)
    driver_version = 0;
  return driver_version == 0 || driver_version >= needed || too_old (needed, error);
}

static void
bind_call (void *library, const char *symbol, void *call)
{
  void *address = dlsym (library, symbol);
  memcpy (call, &address, sizeof address);
  if (!address)
    cuhist_set_error (
        &load_error, CUHIST_ERROR_GPU, "the NVIDIA driver is too old: it lacks %s", symbol);
}

static void
load_driver (void)
{
  void *library = dlopen ("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    cuhist_set_error (
        &load_error, CUHIST_ERROR_NO_GPU, "no NVIDIA driver is installed (%s)", dlerror ());
    return;
  }
  if (!check_version (library, &load_error))
    return;
#define BIND(name, symbol, ...) bind_call (library, #symbol, &cuhist_driver.name);
  DRIVER_CALLS (BIND)
#undef BIND
}

bool
cuhist_driver_check (CUresult result, const char *call, CuhistError *error)
{
  if (result == CUDA_SUCCESS)
    return true;
  /* PTX, unlike machine code, needs a driver as new as the toolkit. */
  if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
    return too_old (CUDA_VERSION, error);
  if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    return FAIL (error, CUHIST_ERROR_GPU,
        "this GPU is older than any in the gpu_architectures that the kernels were built for");
  const char *reason = NULL;
  cuhist_driver.get_error_string (result, &reason);
  return FAIL (error, CUHIST_ERROR_GPU, "CUDA error %d in %s: %s", result, call,
      reason ? reason : "unknown error");
}

bool
cuhist_cuda_probe (uint32_t device, CuhistError *error)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, load_driver);
  if (load_error.status != CUHIST_OK)
    return FAIL (error, load_error.status, "%s", load_error.message);

  int n_devices = 0;
  CUresult result = cuhist_driver.init (0);
  if (result == CUDA_ERROR_STUB_LIBRARY)
    return FAIL (error, CUHIST_ERROR_NO_GPU,
        "no NVIDIA driver is installed (libcuda.so.1 is the toolkit's stub)");
  if (result != CUDA_ERROR_NO_DEVICE &&
      !(cuhist_driver_check (result, "init", error) &&
          DRIVER (error, device_get_count, &n_devices)))
    return false;
  if (n_devices == 0)
    return FAIL (error, CUHIST_ERROR_NO_GPU, "the NVIDIA driver finds no GPU");
  if (device >= (uint32_t) n_devices)
    return INVALID (
        error, "there is no CUDA device %u: devices are 0 to %d", device, n_devices - 1);
  return true;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "device.h"

#include <dlfcn.h>
#include <glib.h>

#ifdef HAVE_CUDA
#include "cuda/backend.h"
#endif

/* The driver is called by name, so that these tests also build without the toolkit. */
static void *
driver_symbol (const char *name)
{
  void *symbol = dlsym (dlopen ("libcuda.so.1", RTLD_NOW), name);
  g_assert_nonnull (symbol);
  return symbol;
}

#define CALL(name, types, ...) \
  g_assert_cmpint (            \
      ((int (*) types) driver_symbol (#name)) (__VA_ARGS__), ==, 0) /* NOLINT: a declarator */

void
device_open (void)
{
  static void *context;
  if (!context) {
    CALL (cuInit, (unsigned), 0);
    CALL (cuDevicePrimaryCtxRetain, (void **, int), &context, 0);
  }
  CALL (cuCtxSetCurrent, (void *), context);
}

void
device_pose_as_small (CuhistEngine *engine)
{
#ifdef HAVE_CUDA
  *cuhist_cuda_tuning (engine) = cuhist_tuning (0, 5, 48 * 1024);
#endif
}

void
device_synchronize (void)
{
  CALL (cuCtxSynchronize, (void), );
}

void
device_fill_async (void *memory, uint8_t byte, size_t size, void *stream)
{
  CALL (cuMemsetD8Async, (void *, uint8_t, size_t, void *), memory, byte, size, stream);
}

void *
device_new (size_t size, uint8_t byte)
{
  void *memory = NULL;
  CALL (cuMemAlloc_v2, (void **, size_t), &memory, MAX (size, 1));
  device_fill_async (memory, byte, size, NULL);
  device_synchronize ();
  return memory;
}

void
device_free (void *memory)
{
  CALL (cuMemFree_v2, (void *), memory);
}

void
device_write (void *to, const void *from, size_t size)
{
  CALL (cuMemcpyHtoD_v2, (void *, const void *, size_t), to, from, size);
  device_synchronize ();
}

void
device_read (void *to, const void *from, size_t size)
{
  device_synchronize ();
  CALL (cuMemcpyDtoH_v2, (void *, const void *, size_t), to, from, size);
}

size_t
device_free_bytes (void)
{
  size_t free_bytes = 0, total;
  CALL (cuMemGetInfo_v2, (size_t *, size_t *), &free_bytes, &total);
  return free_bytes;
}

bool
device_is_pinned (void *host_memory)
{
  int (*get_flags) (unsigned *, void *) = driver_symbol ("cuMemHostGetFlags");
  unsigned flags;
  return get_flags (&flags, host_memory) == 0;
}

void *
device_stream_new (void)
{
  const unsigned non_blocking = 1;
  void *stream = NULL;
  CALL (cuStreamCreate, (void **, unsigned), &stream, non_blocking);
  return stream;
}

void
device_stream_free (void *stream)
{
  CALL (cuStreamDestroy_v2, (void *), stream);
}

static void
sleep_for (void *microseconds)
{
  g_usleep (GPOINTER_TO_UINT (microseconds));
}

void
device_stream_stall (void *stream, uint32_t microseconds)
{
  CALL (cuLaunchHostFunc, (void *, void (*) (void *), void *), stream, sleep_for,
      GUINT_TO_POINTER (microseconds));
}

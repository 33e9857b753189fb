/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA driver's calls that the plugin makes itself. They are found at run time, and need
 * neither the toolkit's headers nor GStreamer's CUDA library. */

#pragma once

#include <glib.h>

/* Handles are pointers, and so are device addresses. Each returns 0, or an error's number. */
#define DRIVER_CALLS(CALL)                                                         \
  CALL (init, cuInit, guint flags)                                                 \
  CALL (get_error_string, cuGetErrorString, gint result, const char **text)        \
  CALL (get_device, cuDeviceGet, gint *device, gint number)                        \
  CALL (get_attribute, cuDeviceGetAttribute, gint *value, gint which, gint device) \
  CALL (retain_primary, cuDevicePrimaryCtxRetain, gpointer *context, gint device)  \
  CALL (release_primary, cuDevicePrimaryCtxRelease_v2, gint device)                \
  CALL (push, cuCtxPushCurrent_v2, gpointer context)                               \
  CALL (pop, cuCtxPopCurrent_v2, gpointer *context)                                \
  CALL (create_stream, cuStreamCreate, gpointer *stream, guint flags)              \
  CALL (destroy_stream, cuStreamDestroy_v2, gpointer stream)                       \
  CALL (wait_for_stream, cuStreamSynchronize, gpointer stream)                     \
  CALL (allocate_pinned, cuMemAllocHost_v2, gpointer *memory, gsize size)          \
  CALL (free_pinned, cuMemFreeHost, gpointer memory)                               \
  CALL (download, cuMemcpyDtoH_v2, gpointer to, gconstpointer from, gsize size)    \
  CALL (upload, cuMemcpyHtoD_v2, gpointer to, gconstpointer from, gsize size)

typedef struct {
#define DECLARE_CALL(name, symbol, ...) gint (*name) (__VA_ARGS__); /* NOLINT: a declarator */
  DRIVER_CALLS (DECLARE_CALL)
#undef DECLARE_CALL
} Driver;

/* Valid once driver_load () has succeeded. */
extern Driver driver;

gboolean driver_load (GError **error);
/* A call that not every driver has, or NULL. */
gpointer driver_find (const char *symbol);
const char *driver_reason (gint result);
/* Whether @result is a success. If not, the error is @what and the driver's reason. */
gboolean driver_check (gint result, const char *what, GError **error);
/* As a Jetson's is. FALSE if there is no such GPU. */
gboolean driver_gpu_is_integrated (gint number);

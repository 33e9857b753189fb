/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps a context alive, and makes calls in it. */

#include "context.h"

GpuContext *
gpu_context_new_primary (gint gpu, GError **error)
{
  GpuContext context = { .gpu = gpu };
  gint device;
  if (!driver_load (error) ||
      !driver_check (driver.get_device (&device, gpu), "The GPU cannot be found", error) ||
      !driver_check (driver.retain_primary (&context.handle, device),
          "A CUDA context cannot be created", error))
    return NULL;
  return g_atomic_rc_box_dup (sizeof context, &context);
}

GpuContext *
gpu_context_new (gpointer handle, gint gpu, gpointer owner, GError **error)
{
  if (!driver_load (error))
    return NULL;
  GpuContext context = { handle, gpu, gst_object_ref (owner) };
  return g_atomic_rc_box_dup (sizeof context, &context);
}

GpuContext *
gpu_context_ref (GpuContext *context)
{
  return g_atomic_rc_box_acquire (context);
}

static void
release (gpointer data)
{
  const GpuContext *context = data;
  gint device;
  if (context->owner)
    gst_object_unref (context->owner);
  else if (driver.get_device (&device, context->gpu) == 0)
    driver.release_primary (device);
}

void
gpu_context_unref (GpuContext *context)
{
  g_atomic_rc_box_release_full (context, release);
}

gboolean
gpu_context_enter (const GpuContext *context, GError **error)
{
  return driver_check (
      driver.push (context->handle), "The CUDA context cannot be made current", error);
}

void
gpu_context_leave (void)
{
  gpointer left;
  driver.pop (&left);
}

static gboolean
leave_with (gint result, const char *what, GError **error)
{
  gpu_context_leave ();
  return driver_check (result, what, error);
}

gboolean
gpu_context_wait (const GpuContext *context, GError **error)
{
  return gpu_context_enter (context, error) &&
      leave_with (driver.wait_for_stream (NULL), "CUDA error while waiting for a frame", error);
}

gboolean
gpu_context_download (
    const GpuContext *context, gpointer to, gconstpointer from, gsize size, GError **error)
{
  return gpu_context_enter (context, error) &&
      leave_with (driver.download (to, from, size), "A frame cannot be read from its GPU", error);
}

/* The copy returns once it is staged. */
gboolean
gpu_context_upload (
    const GpuContext *context, gpointer to, gconstpointer from, gsize size, GError **error)
{
  return gpu_context_enter (context, error) &&
      leave_with (driver.upload (to, from, size), "A frame cannot be written to its GPU", error) &&
      gpu_context_wait (context, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Binds a context, and owns a stream in it. */

#include "cudalink.h"

#include "pinnedpool.h"

#define STREAM_NON_BLOCKING 1

gboolean
cuda_link_open (CudaLink *link, gboolean primary, GError **error)
{
  g_autoptr (GpuContext) context = primary
      ? gpu_context_new_primary (MAX (link->sharing.device_id, 0), error)
      : sharing_open (&link->sharing, error);
  return context && cuda_link_bind (link, context, error);
}

static void
replace_context (CudaLink *link, GpuContext *context)
{
  if (link->own_stream) {
    const gboolean entered = gpu_context_enter (link->bound, NULL);
    driver.destroy_stream (g_steal_pointer (&link->own_stream));
    if (entered)
      gpu_context_leave ();
  }
  g_mutex_lock (&link->sharing.lock);
  GpuContext *before = link->bound;
  link->bound = context ? gpu_context_ref (context) : NULL;
  g_mutex_unlock (&link->sharing.lock);
  g_clear_pointer (&before, gpu_context_unref);
}

gboolean
cuda_link_bind (CudaLink *link, GpuContext *context, GError **error)
{
  replace_context (link, context);
  if (!gpu_context_enter (context, error))
    return FALSE;
  /* In a primary context, others fill frames on the default stream and do not wait. */
  gpointer stream;
  const gint result = driver.create_stream (&stream, context->owner ? STREAM_NON_BLOCKING : 0);
  link->own_stream = result == 0 ? stream : NULL;
  gpu_context_leave ();
  return driver_check (result, "A CUDA stream cannot be created", error);
}

void
cuda_link_close (CudaLink *link)
{
  replace_context (link, NULL);
  sharing_close (&link->sharing);
}

gboolean
cuda_link_may_use (const CudaLink *link, gint gpu)
{
  return link && (link->sharing.device_id < 0 || link->sharing.device_id == gpu);
}

GstBufferPool *
cuda_link_pinned_pool (CudaLink *link)
{
  g_mutex_lock (&link->sharing.lock);
  g_autoptr (GpuContext) context = link->bound ? gpu_context_ref (link->bound) : NULL;
  g_mutex_unlock (&link->sharing.lock);
  return context ? pinned_pool_new (context) : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes part in the pipeline's search for a CUDA context. */

#include "sharing.h"

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

static gpointer
load_library (gpointer unused)
{
  return GINT_TO_POINTER (gst_cuda_load_library ());
}

static GpuContext *
failed (GError **error, const char *text)
{
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, text);
  return NULL;
}

GpuContext *
sharing_wrap (gpointer shared, GError **error)
{
  guint gpu;
  g_object_get (shared, "cuda-device-id", &gpu, NULL);
  return gpu_context_new (gst_cuda_context_get_handle (shared), (gint) gpu, shared, error);
}

void
sharing_set_context (Sharing *sharing, GstContext *context)
{
  g_mutex_lock (&sharing->lock);
  if (sharing->opening)
    gst_cuda_handle_set_context (
        sharing->element, context, sharing->device_id, (GstCudaContext **) &sharing->shared);
  g_mutex_unlock (&sharing->lock);
}

static void
set_opening (Sharing *sharing, gboolean opening)
{
  g_mutex_lock (&sharing->lock);
  sharing->opening = opening;
  g_mutex_unlock (&sharing->lock);
}

GpuContext *
sharing_open (Sharing *sharing, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  if (!g_once (&once, load_library, NULL))
    return failed (error, "GStreamer's CUDA library cannot load the NVIDIA driver");

  /* The search sets contexts on the element, so it runs without the lock. */
  set_opening (sharing, TRUE);
  g_autoptr (GstContext) given = gst_element_get_context (sharing->element, GST_CUDA_CONTEXT_TYPE);
  if (given)
    sharing_set_context (sharing, given);
  const gboolean found = gst_cuda_ensure_element_context (
      sharing->element, sharing->device_id, (GstCudaContext **) &sharing->shared);
  set_opening (sharing, FALSE);
  return found ? sharing_wrap (sharing->shared, error)
               : failed (error, "A CUDA context cannot be created");
}

void
sharing_close (Sharing *sharing)
{
  g_mutex_lock (&sharing->lock);
  gst_clear_object (&sharing->shared);
  g_mutex_unlock (&sharing->lock);
}

gboolean
sharing_answer_query (Sharing *sharing, GstQuery *query)
{
  g_mutex_lock (&sharing->lock);
  g_autoptr (GstObject) shared = sharing->shared ? gst_object_ref (sharing->shared) : NULL;
  g_mutex_unlock (&sharing->lock);
  return shared &&
      gst_cuda_handle_context_query (sharing->element, query, (GstCudaContext *) shared);
}

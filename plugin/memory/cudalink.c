/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares a CUDA context with the pipeline, and owns a stream in it. */

#include "cudalink.h"

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#include "pinnedpool.h"

#define GPU_FAILED(error, text) \
  (g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, text), FALSE)

static gpointer
load_library (gpointer unused)
{
  return GINT_TO_POINTER (gst_cuda_load_library ());
}

static GstCudaContext *
ref_shared (CudaLink *link)
{
  g_mutex_lock (&link->lock);
  GstCudaContext *context = link->shared ? gst_object_ref (link->shared) : NULL;
  g_mutex_unlock (&link->lock);
  return context;
}

void
cuda_link_set_context (CudaLink *link, GstContext *context)
{
  g_mutex_lock (&link->lock);
  if (link->opening)
    gst_cuda_handle_set_context (
        link->element, context, link->device_id, (GstCudaContext **) &link->shared);
  g_mutex_unlock (&link->lock);
}

static void
set_opening (CudaLink *link, gboolean opening)
{
  g_mutex_lock (&link->lock);
  link->opening = opening;
  g_mutex_unlock (&link->lock);
}

gboolean
cuda_link_open (CudaLink *link, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  if (!g_once (&once, load_library, NULL))
    return GPU_FAILED (error, "GStreamer's CUDA library cannot load the NVIDIA driver");

  /* The search sets contexts on the element, so it runs without the lock. */
  set_opening (link, TRUE);
  g_autoptr (GstContext) given = gst_element_get_context (link->element, GST_CUDA_CONTEXT_TYPE);
  if (given)
    cuda_link_set_context (link, given);
  gboolean found = gst_cuda_ensure_element_context (
      link->element, link->device_id, (GstCudaContext **) &link->shared);
  set_opening (link, FALSE);
  return found ? cuda_link_bind (link, link->shared, error)
               : GPU_FAILED (error, "A CUDA context cannot be created");
}

static void
unbind (CudaLink *link)
{
  if (link->own_stream) {
    const gboolean entered = gst_cuda_context_push (link->bound);
    CuStreamDestroy (link->own_stream);
    if (entered)
      gst_cuda_context_pop (NULL);
  }
  link->own_stream = NULL;
  gst_clear_object (&link->bound);
}

gboolean
cuda_link_bind (CudaLink *link, gpointer context, GError **error)
{
  unbind (link);
  link->bound = gst_object_ref (context);
  if (!gst_cuda_context_push (context))
    return GPU_FAILED (error, "The CUDA context cannot be made current");
  CUstream stream;
  if (CuStreamCreate (&stream, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS)
    link->own_stream = stream;
  gst_cuda_context_pop (NULL);
  return link->own_stream || GPU_FAILED (error, "A CUDA stream cannot be created");
}

void
cuda_link_close (CudaLink *link)
{
  unbind (link);
  g_mutex_lock (&link->lock);
  gst_clear_object (&link->shared);
  g_mutex_unlock (&link->lock);
}

gboolean
cuda_link_answer_query (CudaLink *link, GstQuery *query)
{
  g_autoptr (GstObject) context = (GstObject *) ref_shared (link);
  return context &&
      gst_cuda_handle_context_query (link->element, query, (GstCudaContext *) context);
}

gpointer
cuda_link_handle (const CudaLink *link)
{
  return gst_cuda_context_get_handle (link->bound);
}

GstBufferPool *
cuda_link_pinned_pool (CudaLink *link)
{
  g_autoptr (GstObject) context = (GstObject *) ref_shared (link);
  return context ? pinned_pool_new ((GstCudaContext *) context) : NULL;
}

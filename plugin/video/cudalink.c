/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cudalink.h"

#include <dlfcn.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#include "pinnedpool.h"

#define GPU_FAILED(error, text) \
  (g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, text), FALSE)

/* From 1.24, memory has a stream and mapping it does not wait. These are looked up at run time, so
 * that a plugin built on 1.22 stays correct after an upgrade. */
static gpointer (*memory_get_stream) (GstMemory *memory);
static gpointer (*stream_get_handle) (gpointer stream);

static gpointer
load_library (gpointer unused)
{
  *(void **) &memory_get_stream = dlsym (RTLD_DEFAULT, "gst_cuda_memory_get_stream");
  *(void **) &stream_get_handle = dlsym (RTLD_DEFAULT, "gst_cuda_stream_get_handle");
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

static GstCudaMemory *
cuda_memory_of (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0) : NULL;
  return memory && gst_is_cuda_memory (memory) ? (GstCudaMemory *) memory : NULL;
}

gpointer
cuda_link_context_of (const CudaLink *link, GstBuffer *buffer)
{
  GstCudaMemory *memory = cuda_memory_of (buffer);
  if (!memory)
    return NULL;
  guint device_id = (guint) link->device_id;
  if (link->device_id >= 0 && (gpointer) memory->context != link->bound)
    g_object_get (memory->context, "cuda-device-id", &device_id, NULL);
  return device_id == (guint) link->device_id ? memory->context : NULL;
}

gpointer
cuda_link_handle (const CudaLink *link)
{
  return gst_cuda_context_get_handle (link->bound);
}

gpointer
cuda_link_stream (const CudaLink *link, GstBuffer *buffer)
{
  /* In 1.22, producers finish before they push. */
  if (!buffer || !memory_get_stream)
    return link->own_stream;
  gpointer stream = memory_get_stream (gst_buffer_peek_memory (buffer, 0));
  return stream ? stream_get_handle (stream) : NULL;
}

GstBufferPool *
cuda_link_pinned_pool (CudaLink *link)
{
  g_autoptr (GstObject) context = (GstObject *) ref_shared (link);
  return context ? pinned_pool_new ((GstCudaContext *) context) : NULL;
}

GstMapFlags
cuda_map_flag (void)
{
  return GST_MAP_CUDA;
}

const GstVideoInfo *
cuda_buffer_info (GstBuffer *buffer)
{
  GstCudaMemory *memory = cuda_memory_of (buffer);
  return memory ? &memory->info : NULL;
}

GstCaps *
cuda_prepend_caps (GstCaps *caps)
{
  GstCaps *on_device = gst_caps_copy_nth (caps, 0);
  gst_caps_set_features (
      on_device, 0, gst_caps_features_from_string (GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY));
  gst_caps_append (on_device, caps);
  return on_device;
}

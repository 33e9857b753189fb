/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GStreamer allocates for each copy, which takes many times longer than drawing does. So a copy is
 * kept as a *spare*, and filled again once downstream has let go of it. */

#include "cudacopy.h"

#include <dlfcn.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#define MOST_SPARES 8

/* From 1.24, memory has a stream and mapping it does not wait. These are looked up at run time, so
 * that a plugin built on 1.22 stays correct after an upgrade. */
static gpointer (*memory_get_stream) (GstMemory *memory);
static gpointer (*stream_get_handle) (gpointer stream);

static gpointer
look_up_stream_calls (gpointer unused)
{
  *(void **) &memory_get_stream = dlsym (RTLD_DEFAULT, "gst_cuda_memory_get_stream");
  *(void **) &stream_get_handle = dlsym (RTLD_DEFAULT, "gst_cuda_stream_get_handle");
  return NULL;
}

gboolean
cuda_memory_has_streams (void)
{
  static GOnce once = G_ONCE_INIT;
  g_once (&once, look_up_stream_calls, NULL);
  return memory_get_stream != NULL;
}

gpointer
cuda_stream_of (GstMemory *memory)
{
  gpointer stream = cuda_memory_has_streams () ? memory_get_stream (memory) : NULL;
  return stream ? stream_get_handle (stream) : NULL;
}

static gboolean
can_hold (GstMemory *spare, GstMemory *memory)
{
  const GstCudaMemory *one = (GstCudaMemory *) spare, *other = (GstCudaMemory *) memory;
  return one->context == other->context && cuda_stream_of (spare) == cuda_stream_of (memory) &&
      spare->size == memory->size && gst_video_info_is_equal (&one->info, &other->info);
}

static gboolean
queue_copy (GstMemory *memory, const GstMapInfo *to, const GstMapInfo *from)
{
  const CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
    .srcDevice = (CUdeviceptr) from->data,
    .srcPitch = from->size,
    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
    .dstDevice = (CUdeviceptr) to->data,
    .dstPitch = from->size,
    .WidthInBytes = from->size,
    .Height = 1 };
  if (!gst_cuda_context_push (((GstCudaMemory *) memory)->context))
    return FALSE;
  const CUresult result = CuMemcpy2DAsync (&copy, cuda_stream_of (memory));
  gst_cuda_context_pop (NULL);
  return result == CUDA_SUCCESS;
}

/* The import that follows waits for this, as it does for GStreamer's own copies. */
static gboolean
refill (GstMemory *spare, GstMemory *memory)
{
  GstMapInfo to, from;
  gboolean is_queued = FALSE;
  if (!gst_memory_map (memory, &from, GST_MAP_READ | GST_MAP_CUDA))
    return FALSE;
  if (gst_memory_map (spare, &to, GST_MAP_WRITE | GST_MAP_CUDA)) {
    is_queued = queue_copy (memory, &to, &from);
    gst_memory_unmap (spare, &to);
  }
  gst_memory_unmap (memory, &from);
  return is_queued;
}

/* NULL if the GPU fails. */
static GstMemory *
copy_memory (GstMemory *memory, GQueue *spares)
{
  for (const GList *item = spares->head; item; item = item->next) {
    if (GST_MINI_OBJECT_REFCOUNT_VALUE (item->data) == 1 && can_hold (item->data, memory))
      return refill (item->data, memory) ? gst_memory_ref (item->data) : NULL;
  }
  GstMemory *copy = gst_memory_copy (memory, 0, -1);
  if (copy && gst_is_cuda_memory (copy) && can_hold (copy, memory))
    g_queue_push_head (spares, gst_memory_ref (copy));
  if (spares->length > MOST_SPARES)
    gst_memory_unref (g_queue_pop_tail (spares));
  return copy;
}

GstBuffer *
cuda_unshare (GstBuffer *buffer, GQueue *spares, GError **error)
{
  GstBuffer *own = gst_buffer_is_writable (buffer) ? buffer : gst_buffer_copy (buffer);
  GstMemory *memory = gst_buffer_peek_memory (own, 0);
  /* With no copy, mapping tries for one again, and says why it cannot. */
  GstMemory *copy = gst_memory_is_writable (memory) ? NULL : copy_memory (memory, spares);
  if (!copy)
    return own;
  /* The input keeps the original until the copy is done. */
  own = own == buffer ? gst_buffer_copy (buffer) : own;
  gst_buffer_replace_memory (own, 0, copy);
  return own;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Imports GStreamer's CUDA memory: in place, unless the engine is on the CPU or on another GPU. */

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#include "cudacopy.h"
#include "planes.h"

/* On memory that has been waited for once. */
static G_DEFINE_QUARK (histogram_is_filled, is_filled)

    static GstCudaMemory *memory_of (const Import *import)
{
  return (GstCudaMemory *) gst_buffer_peek_memory (import->buffer, 0);
}

static gboolean
claim (const Intake *intake, GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      gst_is_cuda_memory (gst_buffer_peek_memory (buffer, 0));
}

/* With the engine on the CPU, GStreamer does all that there is to do. */
static gboolean
locate (Import *import, GError **error)
{
  gpointer shared = memory_of (import)->context;
  if (!import->link || import->intake->signal.layout.unpacked)
    return TRUE;
  if (!*import->context || (*import->context)->owner != shared) {
    g_clear_pointer (import->context, gpu_context_unref);
    if (!(*import->context = sharing_wrap (shared, error)))
      return FALSE;
  }
  import->in_place = cuda_link_may_use (import->link, (*import->context)->gpu);
  return TRUE;
}

static gpointer
stream_of (const Import *import)
{
  /* In 1.22, producers finish before they push. Copies do not: see wait_for_copies (). */
  if (!import->in_place || !cuda_memory_has_streams ())
    return import->link->own_stream;
  return cuda_stream_of ((GstMemory *) memory_of (import));
}

/* A copy goes to new memory: not to a pool's own, nor to any that has been here before. */
static gboolean
may_be_a_new_copy (const Import *import, GstMemory *memory)
{
  const gboolean is_pools_own = import->buffer->pool &&
      !GST_BUFFER_FLAG_IS_SET (import->buffer, GST_BUFFER_FLAG_TAG_MEMORY) &&
      memory == (GstMemory *) memory_of (import);
  return !is_pools_own && !gst_mini_object_get_qdata (GST_MINI_OBJECT (memory), is_filled_quark ());
}

/* 1.22 copies memory on the default stream and does not wait, so our own stream could overtake the
 * copy. Reading must wait if this memory is its destination. Writing must also if this is its
 * source, and nothing shows whether it is. */
static gboolean
wait_for_copies (const Import *import, GError **error)
{
  GstMemory *memory = import->maps[0].memory;
  if (!(import->flags & GST_MAP_WRITE) && !may_be_a_new_copy (import, memory))
    return TRUE;
  if (!gpu_context_wait (*import->context, error))
    return FALSE;
  gst_mini_object_set_qdata (
      GST_MINI_OBJECT (memory), is_filled_quark (), GINT_TO_POINTER (TRUE), NULL);
  return TRUE;
}

/* GStreamer does not say why a map failed. A fault that lasts is returned by any further call. */
static void
add_lasting_fault (GstCudaContext *context, GError **error)
{
  CUresult result = CuCtxPushCurrent (gst_cuda_context_get_handle (context));
  if (result == CUDA_SUCCESS) {
    result = CuStreamSynchronize (NULL);
    gst_cuda_context_pop (NULL);
  }
  if (result == CUDA_SUCCESS)
    return;
  const char *reason = NULL;
  CuGetErrorString (result, &reason);
  g_clear_error (error);
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "Frames in CUDA memory are out of reach until the process restarts, because their GPU has "
      "failed: %s",
      reason ? reason : "unknown error");
}

static gboolean
map (Import *import, GError **error)
{
  /* Mapping can replace the memory with a copy. */
  const GstVideoInfo layout = memory_of (import)->info;
  import->stream = import->link ? stream_of (import) : NULL;
  if (planes_map (import, &layout, import->flags | (import->in_place ? GST_MAP_CUDA : 0), error))
    return !import->in_place || cuda_memory_has_streams () || wait_for_copies (import, error);
  if ((*error)->domain == GST_RESOURCE_ERROR)
    add_lasting_fault (memory_of (import)->context, error);
  return FALSE;
}

const Importer cuda_importer = { "CUDA", GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY, .claim = claim,
  .locate = locate, .map = map, .unmap = planes_unmap, .unshare = cuda_unshare };

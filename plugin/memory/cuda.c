/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Imports GStreamer's CUDA memory: in place, unless the engine is on the CPU or on another GPU. */

#include <dlfcn.h>
#include <gst/cuda/gstcudamemory.h>

#include "planes.h"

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

static GstCudaMemory *
memory_of (const Import *import)
{
  return (GstCudaMemory *) gst_buffer_peek_memory (import->buffer, 0);
}

static gboolean
is_on_wanted_device (const CudaLink *link, GstCudaContext *context)
{
  guint device_id = (guint) link->device_id;
  if (link->device_id >= 0 && (gpointer) context != link->bound)
    g_object_get (context, "cuda-device-id", &device_id, NULL);
  return device_id == (guint) link->device_id;
}

static gboolean
claim (Import *import)
{
  if (gst_buffer_n_memory (import->buffer) != 1 ||
      !gst_is_cuda_memory ((GstMemory *) memory_of (import)))
    return FALSE;
  GstCudaContext *context = memory_of (import)->context;
  if (import->link && !import->signal->layout.unpacked &&
      is_on_wanted_device (import->link, context))
    import->context = context;
  return TRUE;
}

static gpointer
stream_of (const Import *import)
{
  static GOnce once = G_ONCE_INIT;
  g_once (&once, look_up_stream_calls, NULL);
  /* In 1.22, producers finish before they push. */
  if (!import->context || !memory_get_stream)
    return import->link->own_stream;
  gpointer stream = memory_get_stream ((GstMemory *) memory_of (import));
  return stream ? stream_get_handle (stream) : NULL;
}

static gboolean
map (Import *import, GError **error)
{
  import->stream = import->link ? stream_of (import) : NULL;
  return planes_map (import, &memory_of (import)->info,
      import->flags | (import->context ? GST_MAP_CUDA : 0), error);
}

const Importer cuda_importer = { "CUDA", GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY, claim, map,
  planes_unmap };

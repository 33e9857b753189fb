/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GStreamer copies only the NvBufSurface, which points to the same pixels. */

#include "copy.h"

#include "library.h"
#include "surfaces.h"

/* Each surface is made on its own, since their sizes may differ. */
typedef struct {
  NvBufSurface batch;
  NvBufSurface *singles[]; /* NULL for system memory, which is our own */
} Copy;

static void
copy_free (gpointer data)
{
  Copy *copy = data;
  for (guint i = 0; i < copy->batch.numFilled; i++) {
    if (copy->singles[i])
      surface_library (NULL)->Destroy (copy->singles[i]);
    else
      g_free (copy->batch.surfaceList[i].dataPtr);
  }
  g_free (copy->batch.surfaceList);
  g_free (copy);
}

/* With no GPU, DeepStream's own copy does nothing, and says that it has worked. */
static gboolean
add_system_surface (Copy *copy, const NvBufSurface *surfaces)
{
  NvBufSurfaceParams surface = surfaces->surfaceList[copy->batch.numFilled];
  gpointer pixels = surface.dataPtr ? g_try_malloc (surface.dataSize) : NULL;
  if (!pixels)
    return FALSE;
  surface.dataPtr = memcpy (pixels, surface.dataPtr, surface.dataSize);
  surface.mappedAddr = (NvBufSurfaceMappedAddr){ 0 };
  surface.paramex = NULL;
  copy->batch.surfaceList[copy->batch.numFilled++] = surface;
  return TRUE;
}

static gboolean
add_surface (Copy *copy, const NvBufSurface *surfaces)
{
  const SurfaceLibrary *library = surface_library (NULL);
  const guint index = copy->batch.numFilled;
  NvBufSurfaceParams *surface = &surfaces->surfaceList[index];
  NvBufSurface one = { .gpuId = surfaces->gpuId,
    .batchSize = 1,
    .numFilled = 1,
    .memType = surfaces->memType,
    .surfaceList = surface };
  NvBufSurfaceCreateParams wanted = { .gpuId = one.gpuId,
    .width = surface->width,
    .height = surface->height,
    .colorFormat = surface->colorFormat,
    .layout = surface->layout,
    .memType = one.memType };
  if (!library || library->Create (&copy->singles[index], 1, &wanted) != 0)
    return FALSE;
  copy->batch.numFilled++;
  copy->batch.surfaceList[index] = copy->singles[index]->surfaceList[0];
  return library->Copy (&one, copy->singles[index]) == 0;
}

static GstMemory *
copy_surfaces (const NvBufSurface *surfaces, GError **error)
{
  const guint n_filled = surfaces_filled (surfaces);
  Copy *copy = g_malloc0 (sizeof (Copy) + n_filled * sizeof (NvBufSurface *));
  copy->batch = (NvBufSurface){ .gpuId = surfaces->gpuId,
    .batchSize = surfaces->batchSize,
    .memType = surfaces->memType,
    .surfaceList = g_new0 (NvBufSurfaceParams, MIN (surfaces->batchSize, CUHIST_MAX_INPUTS)) };
  gboolean copied = TRUE;
  while (copied && copy->batch.numFilled < n_filled)
    copied = surfaces->memType == NVBUF_MEM_SYSTEM ? add_system_surface (copy, surfaces)
                                                   : add_surface (copy, surfaces);
  if (copied)
    return gst_memory_new_wrapped (GST_MEMORY_FLAG_READONLY, &copy->batch, sizeof copy->batch, 0,
        sizeof copy->batch, copy, copy_free);
  copy_free (copy);
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
      "DeepStream cannot copy a frame that another branch shares: put nvvideoconvert "
      "disable-passthrough=true in front");
  return NULL;
}

/* A parent with memory is the buffer that this one is a copy of. */
static gboolean
is_shared (GstBuffer *buffer)
{
  gboolean shared = !gst_buffer_is_writable (buffer) ||
      GST_MINI_OBJECT_REFCOUNT_VALUE (gst_buffer_peek_memory (buffer, 0)) > 1;
  gpointer state = NULL;
  for (GstMeta *meta;
       (meta = gst_buffer_iterate_meta_filtered (buffer, &state, GST_PARENT_BUFFER_META_API_TYPE));)
    shared |= gst_buffer_n_memory (((GstParentBufferMeta *) meta)->buffer) > 0;
  return shared;
}

GstBuffer *
surfaces_unshare (GstBuffer *buffer, GQueue *spares, GError **error)
{
  const NvBufSurface *surfaces = surfaces_of (buffer, error);
  if (!surfaces || !is_shared (buffer))
    return surfaces ? buffer : NULL;
  GstMemory *memory = copy_surfaces (surfaces, error);
  if (!memory)
    return NULL;
  GstBuffer *copy = gst_buffer_new ();
  gst_buffer_copy_into (copy, buffer, GST_BUFFER_COPY_METADATA, 0, (gsize) -1);
  gst_buffer_append_memory (copy, memory);
  return copy;
}

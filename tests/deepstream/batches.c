/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "batches.h"

#include <dlfcn.h>

#include "device.h"

static __typeof__ (NvBufSurfaceCreate) *create;
static __typeof__ (NvBufSurfaceDestroy) *destroy;

/* It links to CUDA. With no driver, the toolkit's stub lets it load. */
gboolean
load_surface_library (void)
{
  if (!dlopen ("libcuda.so.1", RTLD_LAZY))
    dlopen (CUDA_STUB, RTLD_LAZY);
  gpointer library = dlopen ("libnvbufsurface.so", RTLD_LAZY);
  *(gpointer *) &create = library ? dlsym (library, "NvBufSurfaceCreate") : NULL;
  *(gpointer *) &destroy = library ? dlsym (library, "NvBufSurfaceDestroy") : NULL;
  return create && destroy;
}

gboolean
skip_without_surfaces (void)
{
  if (load_surface_library ())
    return FALSE;
  g_assert_null (g_getenv ("REQUIRE_GPU"));
  g_test_skip (dlerror ());
  return TRUE;
}

NvBufSurfaceMemType
usual_memory (void)
{
  return g_str_equal (current_backend (), "cpu") ? NVBUF_MEM_SYSTEM : NVBUF_MEM_CUDA_DEVICE;
}

typedef struct {
  NvBufSurface batch;
  NvBufSurface *singles[];
} Surfaces;

static void
surfaces_free (gpointer data)
{
  Surfaces *surfaces = data;
  for (guint i = 0; surfaces->singles[i]; i++)
    destroy (surfaces->singles[i]);
  g_free (surfaces->batch.surfaceList);
  g_free (surfaces);
}

NvBufSurface *
surfaces_in (GstBuffer *buffer)
{
  GstMapInfo map;
  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READ));
  NvBufSurface *surfaces = (NvBufSurface *) map.data;
  gst_buffer_unmap (buffer, &map);
  return surfaces;
}

/* The stand-in's device memory is the host's, and CUDA's runtime cannot run on it. */
static gboolean
has_real_gpu (void)
{
  return !g_getenv ("STAND_IN_DRIVER");
}

static gboolean
is_out_of_reach (GstBuffer *buffer)
{
  return surfaces_in (buffer)->memType == NVBUF_MEM_CUDA_DEVICE && has_real_gpu ();
}

guint8 *
surface_read (GstBuffer *buffer, guint index)
{
  const NvBufSurfaceParams *surface = &surfaces_in (buffer)->surfaceList[index];
  if (!is_out_of_reach (buffer))
    return g_memdup2 (surface->dataPtr, surface->dataSize);
  guint8 *bytes = g_malloc (surface->dataSize);
  device_open ();
  device_read (bytes, surface->dataPtr, surface->dataSize);
  return bytes;
}

void
surface_write (GstBuffer *buffer, guint index, const guint8 *bytes)
{
  const NvBufSurfaceParams *surface = &surfaces_in (buffer)->surfaceList[index];
  if (is_out_of_reach (buffer)) {
    device_open ();
    device_write (surface->dataPtr, bytes, surface->dataSize);
  } else {
    memcpy (surface->dataPtr, bytes, surface->dataSize);
  }
}

static void
fill (GstBuffer *buffer, guint index, const Shot *shot)
{
  const gsize size = surfaces_in (buffer)->surfaceList[index].dataSize;
  g_autofree guint8 *bytes = memset (g_malloc (size), shot->byte, size);
  g_autoptr (GRand) rand = shot->seed ? g_rand_new_with_seed (shot->seed) : NULL;
  for (gsize i = 0; rand && i < size; i++)
    bytes[i] = (guint8) g_rand_int (rand);
  surface_write (buffer, index, bytes);
}

GstBuffer *
surfaces_new (const Shot *shots, guint n, NvBufSurfaceMemType type)
{
  Surfaces *surfaces = g_malloc0 (sizeof *surfaces + (n + 1) * sizeof (NvBufSurface *));
  surfaces->batch = (NvBufSurface){ .batchSize = MAX (n, 2),
    .numFilled = n,
    .memType = type,
    .surfaceList = g_new0 (NvBufSurfaceParams, MAX (n, 2)) };
  GstBuffer *buffer = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY, &surfaces->batch,
      sizeof surfaces->batch, 0, sizeof surfaces->batch, surfaces, surfaces_free);
  for (guint i = 0; i < n; i++) {
    NvBufSurfaceCreateParams wanted = { .width = shots[i].width ? shots[i].width : 64,
      .height = shots[i].height ? shots[i].height : 48,
      .colorFormat = shots[i].format ? shots[i].format : NVBUF_COLOR_FORMAT_NV12,
      .memType = has_real_gpu () ? type : NVBUF_MEM_SYSTEM };
    g_assert_cmpint (create (&surfaces->singles[i], 1, &wanted), ==, 0);
    surfaces->batch.surfaceList[i] = surfaces->singles[i]->surfaceList[0];
    fill (buffer, i, &shots[i]);
  }
  return buffer;
}

static NvDsBatchMeta *
add_batch_meta (GstBuffer *buffer, guint n)
{
  NvDsBatchMeta *batch = nvds_create_batch_meta (MAX (n, 1));
  gst_buffer_add_nvds_meta (
      buffer, batch, NULL, nvds_batch_meta_copy_func, nvds_batch_meta_release_func)
      ->meta_type = NVDS_BATCH_GST_META;
  batch->max_frames_in_batch = MAX (n, 1);
  batch->base_meta.batch_meta = batch;
  batch->base_meta.copy_func = nvds_batch_meta_copy_func;
  batch->base_meta.release_func = nvds_batch_meta_release_func;
  return batch;
}

void
batch_add_meta (GstBuffer *buffer, const Shot *shots, guint n)
{
  NvDsBatchMeta *batch = add_batch_meta (buffer, n);
  for (guint i = 0; i < n; i++) {
    NvDsFrameMeta *frame = nvds_acquire_frame_meta_from_pool (batch);
    frame->source_id = shots[i].source;
    frame->pad_index = shots[i].source + PAD_OFFSET;
    frame->batch_id = i;
    frame->frame_num = (gint) shots[i].number;
    frame->buf_pts = shots[i].number * PERIOD;
    frame->num_surfaces_per_frame = 1;
    nvds_add_frame_meta_to_batch (batch, frame);
  }
  /* A multiplexer's own clock has nothing to do with its sources'. */
  GST_BUFFER_PTS (buffer) = 999 * GST_SECOND;
}

GstBuffer *
batch_new (const Shot *shots, guint n, NvBufSurfaceMemType type)
{
  GstBuffer *buffer = surfaces_new (shots, n, type);
  batch_add_meta (buffer, shots, n);
  return buffer;
}

NvDsFrameMeta *
frame_meta_at (GstBuffer *batch, guint index)
{
  const GList *item = gst_buffer_get_nvds_batch_meta (batch)->frame_meta_list;
  while (((NvDsFrameMeta *) item->data)->batch_id != index)
    item = item->next;
  return item->data;
}

NvDsObjectMeta *
add_object (NvDsFrameMeta *frame, gfloat x, gfloat y, gfloat width, gfloat height)
{
  NvDsObjectMeta *object = nvds_acquire_obj_meta_from_pool (frame->base_meta.batch_meta);
  object->rect_params = (NvOSD_RectParams){ x, y, width, height };
  object->object_id = UNTRACKED_OBJECT_ID;
  nvds_add_obj_meta_to_frame (frame, object, NULL);
  return object;
}

GstBuffer *
batch_take_apart (GstBuffer *batch, guint index)
{
  NvBufSurface *one = g_memdup2 (surfaces_in (batch), sizeof *one);
  one->batchSize = one->numFilled = 1;
  one->surfaceList += index;
  GstBuffer *buffer = gst_buffer_new_wrapped (one, sizeof *one);
  gst_mini_object_set_qdata (GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0)),
      g_quark_from_static_string ("batch"), gst_buffer_ref (batch),
      (GDestroyNotify) gst_mini_object_unref);
  NvDsBatchMeta *meta = add_batch_meta (buffer, 1);
  NvDsFrameMeta *frame = nvds_acquire_frame_meta_from_pool (meta);
  nvds_copy_frame_meta (frame_meta_at (batch, index), frame);
  frame->batch_id = 0;
  nvds_add_frame_meta_to_batch (meta, frame);
  return buffer;
}

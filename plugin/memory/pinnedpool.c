/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An allocator of page-locked memory, and a pool that insists on it. */

#include "pinnedpool.h"

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#include <string.h>

G_DECLARE_FINAL_TYPE (
    GstHistogramPinnedAllocator, pinned_allocator, GST_HISTOGRAM, PINNED_ALLOCATOR, GstAllocator)
G_DECLARE_FINAL_TYPE (
    GstHistogramPinnedPool, pinned_pool, GST_HISTOGRAM, PINNED_POOL, GstVideoBufferPool)

struct _GstHistogramPinnedAllocator {
  GstAllocator parent;
  GstCudaContext *context;
};

struct _GstHistogramPinnedPool {
  GstVideoBufferPool parent;
  GstAllocator *allocator;
};

G_DEFINE_TYPE (GstHistogramPinnedAllocator, pinned_allocator, GST_TYPE_ALLOCATOR)
G_DEFINE_TYPE (GstHistogramPinnedPool, pinned_pool, GST_TYPE_VIDEO_BUFFER_POOL)

typedef struct {
  GstCudaContext *context;
  void *data;
} PinnedBlock;

static void
free_block (gpointer data)
{
  PinnedBlock *block = data;
  gboolean entered = gst_cuda_context_push (block->context);
  CuMemFreeHost (block->data);
  if (entered)
    gst_cuda_context_pop (NULL);
  gst_object_unref (block->context);
  g_free (block);
}

/* The result is ordinary system memory to everyone else. */
static GstMemory *
pinned_allocator_alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstCudaContext *context = GST_HISTOGRAM_PINNED_ALLOCATOR (allocator)->context;
  const gsize total = params->prefix + size + params->padding;
  void *data = NULL;
  if (gst_cuda_context_push (context)) {
    if (CuMemAllocHost (&data, total + params->align) != CUDA_SUCCESS)
      data = NULL;
    gst_cuda_context_pop (NULL);
  }
  if (!data)
    return gst_allocator_alloc (NULL, size, params);

  PinnedBlock *block = g_new (PinnedBlock, 1);
  *block = (PinnedBlock){ gst_object_ref (context), data };
  guint8 *start = (guint8 *) data + (-(guintptr) data & params->align);
  memset (start, 0, params->prefix);
  memset (start + params->prefix + size, 0, params->padding);
  return gst_memory_new_wrapped (
      params->flags, start, total, params->prefix, size, block, free_block);
}

static void
pinned_allocator_finalize (GObject *object)
{
  gst_object_unref (GST_HISTOGRAM_PINNED_ALLOCATOR (object)->context);
  G_OBJECT_CLASS (pinned_allocator_parent_class)->finalize (object);
}

static void
pinned_allocator_class_init (GstHistogramPinnedAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pinned_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = pinned_allocator_alloc;
}

static void
pinned_allocator_init (GstHistogramPinnedAllocator *self)
{
}

/* Upstream configures the pool with an allocator of its own, usually none. */
static gboolean
pinned_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstAllocator *theirs = NULL;
  GstAllocationParams params;
  gst_buffer_pool_config_get_allocator (config, &theirs, &params);
  if (!theirs || g_strcmp0 (theirs->mem_type, GST_ALLOCATOR_SYSMEM) == 0)
    gst_buffer_pool_config_set_allocator (
        config, GST_HISTOGRAM_PINNED_POOL (pool)->allocator, &params);
  return GST_BUFFER_POOL_CLASS (pinned_pool_parent_class)->set_config (pool, config);
}

static void
pinned_pool_finalize (GObject *object)
{
  gst_object_unref (GST_HISTOGRAM_PINNED_POOL (object)->allocator);
  G_OBJECT_CLASS (pinned_pool_parent_class)->finalize (object);
}

static void
pinned_pool_class_init (GstHistogramPinnedPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pinned_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = pinned_pool_set_config;
}

static void
pinned_pool_init (GstHistogramPinnedPool *self)
{
}

GstBufferPool *
pinned_pool_new (GstCudaContext *context)
{
  GstHistogramPinnedAllocator *allocator = g_object_new (pinned_allocator_get_type (), NULL);
  GstHistogramPinnedPool *pool = g_object_new (pinned_pool_get_type (), NULL);
  allocator->context = gst_object_ref (context);
  pool->allocator = gst_object_ref_sink (allocator);
  return gst_object_ref_sink (pool);
}

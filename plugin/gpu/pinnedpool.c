/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An allocator of page-locked memory, and a pool that insists on it. */

#include "pinnedpool.h"

#include <gst/video/video.h>
#include <string.h>

G_DECLARE_FINAL_TYPE (
    GstHistogramPinnedAllocator, pinned_allocator, GST_HISTOGRAM, PINNED_ALLOCATOR, GstAllocator)
G_DECLARE_FINAL_TYPE (
    GstHistogramPinnedPool, pinned_pool, GST_HISTOGRAM, PINNED_POOL, GstVideoBufferPool)

struct _GstHistogramPinnedAllocator {
  GstAllocator parent;
  GpuContext *context;
};

struct _GstHistogramPinnedPool {
  GstVideoBufferPool parent;
  GstAllocator *allocator;
};

G_DEFINE_TYPE (GstHistogramPinnedAllocator, pinned_allocator, GST_TYPE_ALLOCATOR)
G_DEFINE_TYPE (GstHistogramPinnedPool, pinned_pool, GST_TYPE_VIDEO_BUFFER_POOL)

typedef struct {
  GpuContext *context;
  void *data;
} PinnedBlock;

static void
free_block (gpointer data)
{
  PinnedBlock *block = data;
  gboolean entered = gpu_context_enter (block->context, NULL);
  driver.free_pinned (block->data);
  if (entered)
    gpu_context_leave ();
  gpu_context_unref (block->context);
  g_free (block);
}

/* The result is ordinary system memory to everyone else. */
static GstMemory *
pinned_allocator_alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GpuContext *context = GST_HISTOGRAM_PINNED_ALLOCATOR (allocator)->context;
  const gsize total = params->prefix + size + params->padding;
  void *data = NULL;
  if (gpu_context_enter (context, NULL)) {
    if (driver.allocate_pinned (&data, total + params->align) != 0)
      data = NULL;
    gpu_context_leave ();
  }
  if (!data)
    return gst_allocator_alloc (NULL, size, params);

  PinnedBlock *block = g_new (PinnedBlock, 1);
  *block = (PinnedBlock){ gpu_context_ref (context), data };
  guint8 *start = (guint8 *) data + (-(guintptr) data & params->align);
  memset (start, 0, params->prefix);
  memset (start + params->prefix + size, 0, params->padding);
  return gst_memory_new_wrapped (
      params->flags, start, total, params->prefix, size, block, free_block);
}

static void
pinned_allocator_finalize (GObject *object)
{
  gpu_context_unref (GST_HISTOGRAM_PINNED_ALLOCATOR (object)->context);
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
pinned_pool_new (GpuContext *context)
{
  GstHistogramPinnedAllocator *allocator = g_object_new (pinned_allocator_get_type (), NULL);
  GstHistogramPinnedPool *pool = g_object_new (pinned_pool_get_type (), NULL);
  allocator->context = gpu_context_ref (context);
  pool->allocator = gst_object_ref_sink (allocator);
  return gst_object_ref_sink (pool);
}

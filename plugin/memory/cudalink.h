/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's tie to GStreamer's CUDA library: its context and stream. A build without
 * CUDA has the same functions, and never finds any of these. */

#pragma once

#include <gst/video/video.h>

typedef struct {
  GstElement *element;
  gint device_id;
  GMutex lock;         /* guards the next two, which other threads use */
  gboolean opening;    /* contexts are taken only while starting */
  gpointer shared;     /* the GstCudaContext that the pipeline shares */
  gpointer bound;      /* the one that work goes to, which follows the frames */
  gpointer own_stream; /* a CUstream in that one */
} CudaLink;

/* Finds the pipeline's context or makes one, and binds it. There must be a GPU. */
gboolean cuda_link_open (CudaLink *link, GError **error);
void cuda_link_close (CudaLink *link);
void cuda_link_set_context (CudaLink *link, GstContext *context);
gboolean cuda_link_answer_query (CudaLink *link, GstQuery *query);

/* @context is a GstCudaContext. */
gboolean cuda_link_bind (CudaLink *link, gpointer context, GError **error);
/* The bound CUcontext. */
gpointer cuda_link_handle (const CudaLink *link);
/* A pool of page-locked memory, which uploads several times faster; NULL with no context. */
GstBufferPool *cuda_link_pinned_pool (CudaLink *link);

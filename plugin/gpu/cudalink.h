/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's tie to a GPU: the context that its work goes to, and a stream in that. */

#pragma once

#include "sharing.h"

typedef struct {
  Sharing sharing;
  GpuContext *bound;   /* follows the frames; changed under the sharing's lock */
  gpointer own_stream; /* a CUstream in that one */
} CudaLink;

/* Binds the pipeline's context, or with @primary the GPU's primary one. There must be a GPU. */
gboolean cuda_link_open (CudaLink *link, gboolean primary, GError **error);
void cuda_link_close (CudaLink *link);
gboolean cuda_link_bind (CudaLink *link, GpuContext *context, GError **error);
/* Whether work may go to this GPU. @link may be NULL, for an engine on the CPU. */
gboolean cuda_link_may_use (const CudaLink *link, gint gpu);
/* A pool of page-locked memory, which uploads several times faster; NULL with no context. */
GstBufferPool *cuda_link_pinned_pool (CudaLink *link);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A reference to a CUDA context: one of GStreamer's, or a GPU's primary one, which DeepStream uses.
 */

#pragma once

#include <gst/gst.h>

#include "driver.h"

typedef struct {
  gpointer handle;  /* a CUcontext */
  gint gpu;         /* its number */
  GstObject *owner; /* a GstCudaContext; NULL for a primary context */
} GpuContext;

/* These return NULL if there is no driver or no such GPU. */
GpuContext *gpu_context_new_primary (gint gpu, GError **error);
GpuContext *gpu_context_new (gpointer handle, gint gpu, gpointer owner, GError **error);
GpuContext *gpu_context_ref (GpuContext *context);
void gpu_context_unref (GpuContext *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuContext, gpu_context_unref)

/* Makes it the thread's current context, until gpu_context_leave (). */
gboolean gpu_context_enter (const GpuContext *context, GError **error);
void gpu_context_leave (void);

/* Each of these follows the work on the context's default stream, and returns when it is done. */
gboolean gpu_context_wait (const GpuContext *context, GError **error);
gboolean gpu_context_download (
    const GpuContext *context, gpointer to, gconstpointer from, gsize size, GError **error);
gboolean gpu_context_upload (
    const GpuContext *context, gpointer to, gconstpointer from, gsize size, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies of CUDA memory that another buffer shares, to draw on. */

#pragma once

#include <gst/gst.h>

/* An Importer's unshare. */
GstBuffer *cuda_unshare (GstBuffer *buffer, GQueue *spares, GError **error);
/* From 1.24, the memory's CUstream. Else, or if that is the default stream, NULL. */
gpointer cuda_stream_of (GstMemory *memory);
gboolean cuda_memory_has_streams (void);

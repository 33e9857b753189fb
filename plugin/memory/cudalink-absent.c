/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For builds without CUDA. */

#include "cudalink.h"

gboolean
cuda_link_open (CudaLink *link, GError **error)
{
  return cuda_link_bind (link, NULL, error);
}

gboolean
cuda_link_bind (CudaLink *link, gpointer context, GError **error)
{
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
      "This build of the plugin lacks GStreamer's CUDA library");
  return FALSE;
}

void
cuda_link_close (CudaLink *link)
{
}

void
cuda_link_set_context (CudaLink *link, GstContext *context)
{
}

gboolean
cuda_link_answer_query (CudaLink *link, GstQuery *query)
{
  return FALSE;
}

gpointer
cuda_link_handle (const CudaLink *link)
{
  return NULL;
}

GstBufferPool *
cuda_link_pinned_pool (CudaLink *link)
{
  return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For builds without GStreamer's CUDA library, which came in 1.22. */

#include "sharing.h"

GpuContext *
sharing_open (Sharing *sharing, GError **error)
{
  return gpu_context_new_primary (MAX (sharing->device_id, 0), error);
}

void
sharing_close (Sharing *sharing)
{
}

void
sharing_set_context (Sharing *sharing, GstContext *context)
{
}

gboolean
sharing_answer_query (Sharing *sharing, GstQuery *query)
{
  return FALSE;
}

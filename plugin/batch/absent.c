/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For builds without DeepStream. With no frame metas, nothing is ever asked of one. */

#include "batchmeta.h"
#include "events.h"

const GList *
batch_frame_metas (GstBuffer *buffer)
{
  return NULL;
}

SourceEvent
source_event_read (GstEvent *event)
{
  return (SourceEvent){ SOURCE_NO_NEWS };
}

FrameFacts
frame_meta_facts (const FrameMeta *meta)
{
  g_assert_not_reached ();
}

void
frame_meta_add_detections (const FrameMeta *meta, GArray *detections)
{
  g_assert_not_reached ();
}

GstBuffer *
frame_meta_find_carrier (const FrameMeta *meta, GType api)
{
  g_assert_not_reached ();
}

gboolean
frame_meta_put_carrier (FrameMeta *meta, GstBuffer *carrier, GstBuffer *replaced, GError **error)
{
  g_assert_not_reached ();
}

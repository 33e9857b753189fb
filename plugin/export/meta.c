/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Registers the meta, attaches it, and finds a result in it. */

#include "meta.h"

#include "form.h"
#include "resultobject.h"

#define META_NAME "GstHistogramMeta"

static GstMiniObjectFreeFunction free_buffer;
/* Looking it up by name takes a lock that all threads share. */
static const GstMetaInfo *meta_info;

void
histogram_meta_register (void)
{
  static const char *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  g_autoptr (GstBuffer) any = gst_buffer_new ();
  free_buffer = GST_MINI_OBJECT (any)->free;
  meta_info = gst_meta_get_info (META_NAME);
  if (!meta_info)
    meta_info = gst_meta_register_custom (META_NAME, tags, NULL, NULL, NULL);
}

/* Before 1.22.8, a buffer lets go of its parent before its memory. */
static void
free_before_parent (GstMiniObject *copy)
{
  g_autoptr (GPtrArray) parents =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);
  gpointer state = NULL;
  GstMeta *meta;
  while ((meta = gst_buffer_iterate_meta_filtered (
              GST_BUFFER_CAST (copy), &state, GST_PARENT_BUFFER_META_API_TYPE)))
    g_ptr_array_add (parents, gst_buffer_ref (((GstParentBufferMeta *) meta)->buffer));
  free_buffer (copy);
}

/* A pool discards a buffer that returns while its memory is shared, so the copy holds it back. */
GstBuffer *
histogram_meta_copy_buffer (GstBuffer *buffer)
{
  GstBuffer *copy = gst_buffer_copy (buffer);
  if (buffer->pool)
    gst_buffer_add_parent_buffer_meta (copy, buffer);
  GST_MINI_OBJECT (copy)->free = free_before_parent;
  return copy;
}

GstStructure *
histogram_meta_attach (GstBuffer *buffer, GstBuffer *original)
{
  /* A pool may have claimed an earlier one. */
  for (GstMeta *earlier; (earlier = gst_buffer_get_meta (buffer, meta_info->api));) {
    GST_META_FLAG_UNSET (earlier, GST_META_FLAG_LOCKED);
    gst_buffer_remove_meta (buffer, earlier);
  }
  if (original)
    gst_buffer_copy_into (buffer, original, GST_BUFFER_COPY_META, 0, (gsize) -1);
  else
    gst_buffer_add_meta (buffer, meta_info, NULL);
  return gst_custom_meta_get_structure (
      (GstCustomMeta *) gst_buffer_get_meta (buffer, meta_info->api));
}

Result *
histogram_meta_result (GstBuffer *buffer)
{
  GstCustomMeta *meta = (GstCustomMeta *) gst_buffer_get_meta (buffer, meta_info->api);
  return meta ? result_in_value (structure_get_result (gst_custom_meta_get_structure (meta)))
              : NULL;
}

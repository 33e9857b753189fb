/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "meta.h"

#include "recordstructure.h"

#define META_NAME "GstHistogramMeta"

static GstMiniObjectFreeFunction free_buffer;

void
histogram_meta_register (void)
{
  static const char *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  g_autoptr (GstBuffer) any = gst_buffer_new ();
  free_buffer = GST_MINI_OBJECT (any)->free;
  if (!gst_meta_get_info (META_NAME))
    gst_meta_register_custom (META_NAME, tags, NULL, NULL, NULL);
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
static GstBuffer *
make_writable (GstBuffer *buffer)
{
  if (gst_buffer_is_writable (buffer))
    return buffer;
  GstBuffer *copy = gst_buffer_copy (buffer);
  if (buffer->pool)
    gst_buffer_add_parent_buffer_meta (copy, buffer);
  GST_MINI_OBJECT (copy)->free = free_before_parent;
  gst_buffer_unref (buffer);
  return copy;
}

GstBuffer *
histogram_meta_attach (GstBuffer *buffer, Result *result, const GstStructure **fields)
{
  buffer = make_writable (buffer);
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, META_NAME);
  GstStructure *structure =
      gst_custom_meta_get_structure (meta ? meta : gst_buffer_add_custom_meta (buffer, META_NAME));
  gst_structure_remove_all_fields (structure);
  structure_add_result (structure, result, COUNTS_PACKED);
  *fields = structure;
  return buffer;
}

Result *
histogram_meta_result (GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, META_NAME);
  const GValue *value =
      meta ? gst_structure_get_value (gst_custom_meta_get_structure (meta), "result") : NULL;
  Result *result =
      value && G_VALUE_HOLDS (value, GST_TYPE_HISTOGRAM_RESULT) ? g_value_get_object (value) : NULL;
  return result && result->setup ? result : NULL;
}

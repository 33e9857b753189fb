/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Registers the meta, attaches it, and finds results in it. */

#include "meta.h"

#include "form.h"
#include "resultobject.h"
#include "transport.h"

#define META_NAME "GstHistogramMeta"

static GstMiniObjectFreeFunction free_buffer;
/* Looking it up by name takes a lock that all threads share. */
static const GstMetaInfo *meta_info;

void
histogram_meta_register (GType producer)
{
  static const char *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  g_autoptr (GstBuffer) any = gst_buffer_new ();
  free_buffer = GST_MINI_OBJECT (any)->free;
  meta_info = gst_meta_get_info (META_NAME);
  if (!meta_info)
    meta_info = gst_meta_register_custom (META_NAME, tags, NULL, NULL, NULL);
  transport_install (meta_info, producer);
}

GType
histogram_meta_api (void)
{
  return meta_info->api;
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

/* The copy holds the original back. A pool discards a buffer that returns while its memory is
 * shared, and a copy of DeepStream's memory only points to the original's. */
GstBuffer *
histogram_meta_copy_buffer (GstBuffer *buffer)
{
  GstBuffer *copy = gst_buffer_copy (buffer);
  if (buffer->pool ||
      (gst_buffer_n_memory (buffer) > 0 &&
          gst_buffer_peek_memory (buffer, 0) != gst_buffer_peek_memory (copy, 0)))
    gst_buffer_add_parent_buffer_meta (copy, buffer);
  GST_MINI_OBJECT (copy)->free = free_before_parent;
  return copy;
}

static void
copy_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from)
{
  GstMetaTransformCopy whole = { FALSE, 0, (gsize) -1 };
  if (meta->info->transform_func)
    meta->info->transform_func (to, meta, from, _gst_meta_transform_copy, &whole);
}

static GstMeta *
next_meta (GstBuffer *buffer, gpointer *state)
{
  return gst_buffer_iterate_meta_filtered (buffer, state, meta_info->api);
}

GstStructure *
histogram_meta_attach (GstBuffer *buffer, GstBuffer *original)
{
  if (original)
    copy_meta (buffer, gst_buffer_get_meta (original, meta_info->api), original);
  else
    gst_buffer_add_meta (buffer, meta_info, NULL);
  gpointer state = NULL;
  GstMeta *last = NULL;
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));)
    last = meta;
  return gst_custom_meta_get_structure ((GstCustomMeta *) last);
}

GstBuffer *
histogram_meta_set_aside (GstBuffer *buffer)
{
  GstBuffer *aside = NULL;
  for (GstMeta *meta; (meta = gst_buffer_get_meta (buffer, meta_info->api));) {
    aside = aside ? aside : gst_buffer_new ();
    copy_meta (aside, meta, buffer);
    /* A pool may have claimed it. */
    GST_META_FLAG_UNSET (meta, GST_META_FLAG_LOCKED);
    gst_buffer_remove_meta (buffer, meta);
  }
  return aside;
}

/* NULL unless @meta is one of ours, and has one. */
static Result *
result_of (GstMeta *meta)
{
  if (!meta || meta->info != meta_info)
    return NULL;
  return result_in_value (
      structure_get_result (gst_custom_meta_get_structure ((GstCustomMeta *) meta)));
}

static gboolean
is_from (GstMeta *meta, const char *name)
{
  const Result *result = result_of (meta);
  return result && g_str_has_prefix (result->stream, name) &&
      result->stream[strlen (name)] == (result->header.source.is_known ? '/' : '\0');
}

gboolean
histogram_meta_are_all_from (GstBuffer *buffer, const char *name)
{
  gpointer state = NULL;
  GstMeta *meta = gst_buffer_iterate_meta (buffer, &state);
  const gboolean has_any = meta != NULL;
  while (meta && is_from (meta, name))
    meta = gst_buffer_iterate_meta (buffer, &state);
  return has_any && !meta;
}

void
histogram_meta_put_back (GstBuffer *buffer, GstBuffer *earlier, const char *name)
{
  gpointer state = NULL;
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (earlier, &state));) {
    if (!is_from (meta, name))
      copy_meta (buffer, meta, earlier);
  }
}

static guint
read_carriers (const GList *frame_metas, ResultReader read, gpointer data)
{
  guint n_read = 0;
  for (const GList *item = frame_metas; item; item = item->next) {
    GstBuffer *carrier = frame_meta_find_carrier (item->data, meta_info->api);
    Result *result = carrier ? result_of (gst_buffer_get_meta (carrier, meta_info->api)) : NULL;
    n_read += result != NULL;
    if (result && !read (data, result, frame_meta_facts (item->data).source))
      break;
  }
  return n_read;
}

/* Frames keep their own results when a batch is taken apart or put together, so those come first.
 */
guint
histogram_meta_read (GstBuffer *buffer, ResultReader read, gpointer data)
{
  gpointer state = NULL;
  Result *result = result_of (next_meta (buffer, &state));
  guint n_read = result && !result->header.source.is_known
      ? 0
      : read_carriers (batch_frame_metas (buffer), read, data);
  if (n_read > 0 || !result)
    return n_read;
  const guint n_together = result->header.n_together;
  while (result && n_read < n_together) {
    n_read++;
    if (!read (data, result, result->header.source))
      break;
    result = n_read < n_together ? result_of (next_meta (buffer, &state)) : NULL;
  }
  return n_read;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads DeepStream's structures, and adds to them through its own library. */

#include "batchmeta.h"

#include <dlfcn.h>
#include <gstnvdsmeta.h>
#include <string.h>

#define META_API_NAME "NvDsMetaAPI"
#define META_LIBRARY "libnvds_meta.so"
#define CARRIER_TYPE ((NvDsMetaType) NVDS_BUFFER_GST_AS_FRAME_USER_META)
/* Far outside any frame. */
#define FARTHEST (1 << 24)

static __typeof__ (nvds_acquire_user_meta_from_pool) *acquire_user_meta;
static __typeof__ (nvds_add_user_meta_to_frame) *add_user_meta;

/* Comparing the name needs neither DeepStream's library nor GLib's lock on types. */
const GList *
batch_frame_metas (GstBuffer *buffer)
{
  gpointer state = NULL;
  for (const NvDsMeta *meta; (meta = (NvDsMeta *) gst_buffer_iterate_meta (buffer, &state));) {
    if (g_str_equal (g_type_name (meta->meta.info->api), META_API_NAME) &&
        meta->meta_type == NVDS_BATCH_GST_META && meta->meta_data)
      return ((NvDsBatchMeta *) meta->meta_data)->frame_meta_list;
  }
  return NULL;
}

FrameFacts
frame_meta_facts (const FrameMeta *meta)
{
  return (FrameFacts){ meta->batch_id, { TRUE, meta->source_id, meta->pad_index },
    (guint) MAX (meta->num_surfaces_per_frame, 1), meta->buf_pts, (guint) meta->frame_num };
}

/* The first pixel whose centre is at or past @edge, which may be NaN. */
static gint64
pixel_at (gfloat edge)
{
  return FARTHEST -
      (gint64) (FARTHEST + 0.5 - (edge > -FARTHEST ? MIN (edge, FARTHEST) : -FARTHEST));
}

void
frame_meta_add_detections (const FrameMeta *meta, GArray *detections)
{
  for (const GList *item = meta->obj_meta_list; item; item = item->next) {
    const NvDsObjectMeta *object = item->data;
    const NvOSD_RectParams *box = &object->rect_params;
    const gint64 x = pixel_at (box->left), y = pixel_at (box->top);
    const Detection detection = { x, y, pixel_at (box->left + box->width) - x,
      pixel_at (box->top + box->height) - y,
      object->object_id == UNTRACKED_OBJECT_ID ? -1 : (gint) (object->object_id & G_MAXINT),
      object->obj_label[0] ? object->obj_label : NULL,
      strnlen (object->obj_label, sizeof object->obj_label) };
    g_array_append_val (detections, detection);
  }
}

static GstBuffer *
carrier_in (const NvDsUserMeta *user_meta)
{
  return user_meta->base_meta.meta_type == CARRIER_TYPE ? user_meta->user_meta_data : NULL;
}

GstBuffer *
frame_meta_find_carrier (const FrameMeta *meta, GType api)
{
  for (const GList *item = meta->frame_user_meta_list; item; item = item->next) {
    GstBuffer *carrier = carrier_in (item->data);
    if (carrier && gst_buffer_get_meta (carrier, api))
      return carrier;
  }
  return NULL;
}

/* Whatever made the batch meta has loaded the library already. */
static gpointer
look_up_calls (gpointer unused)
{
  gpointer library = dlopen (META_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return NULL;
  *(gpointer *) &acquire_user_meta = dlsym (library, "nvds_acquire_user_meta_from_pool");
  *(gpointer *) &add_user_meta = dlsym (library, "nvds_add_user_meta_to_frame");
  return GINT_TO_POINTER (acquire_user_meta && add_user_meta);
}

static NvDsUserMeta *
new_user_meta (FrameMeta *meta)
{
  static GOnce once = G_ONCE_INIT;
  NvDsUserMeta *user_meta =
      g_once (&once, look_up_calls, NULL) ? acquire_user_meta (meta->base_meta.batch_meta) : NULL;
  if (user_meta)
    add_user_meta (meta, user_meta);
  return user_meta;
}

static NvDsUserMeta *
emptied_user_meta (FrameMeta *meta, const GstBuffer *carrier)
{
  const GList *item = meta->frame_user_meta_list;
  while (carrier_in (item->data) != carrier)
    item = item->next;
  NvDsUserMeta *user_meta = item->data;
  if (user_meta->base_meta.release_func)
    user_meta->base_meta.release_func (user_meta, NULL);
  return user_meta;
}

/* Ours do not change while they are shared. */
static gpointer
share_carrier (gpointer user_meta, gpointer unused)
{
  return gst_buffer_ref (((NvDsUserMeta *) user_meta)->user_meta_data);
}

static void
release_carrier (gpointer user_meta, gpointer unused)
{
  g_clear_pointer (&((NvDsUserMeta *) user_meta)->user_meta_data, gst_mini_object_unref);
}

gboolean
frame_meta_put_carrier (FrameMeta *meta, GstBuffer *carrier, GstBuffer *replaced, GError **error)
{
  NvDsUserMeta *user_meta = replaced ? emptied_user_meta (meta, replaced) : new_user_meta (meta);
  if (!user_meta) {
    g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
        "A result cannot be added to its frame: DeepStream's " META_LIBRARY " gives no user meta");
    return FALSE;
  }
  user_meta->user_meta_data = gst_buffer_ref (carrier);
  user_meta->base_meta.meta_type = CARRIER_TYPE;
  user_meta->base_meta.copy_func = share_carrier;
  user_meta->base_meta.release_func = release_carrier;
  return TRUE;
}

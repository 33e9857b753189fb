/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A custom meta is serialised as its structure's text, which cannot hold the `result` object. So
 * that field crosses as bytes, and a process with no plugin can still read the others. */

#include "transport.h"

#if GST_CHECK_VERSION(1, 24, 0)
#include "base/errors.h"
#include "form.h"
#include "resultobject.h"
#include "savedresult.h"

#define SAVED_FIELD "saved-result"

static GType producer_type;
static GstMetaDeserializeFunction deserialize_fields;

/* GStreamer leaves the text of bytes unquoted, and then cannot parse it if it ends in padding. */
static char *
text_of (GstStructure *fields)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  for (gint i = gst_structure_n_fields (fields); i-- > 0;) {
    const char *name = gst_structure_nth_field_name (fields, (guint) i);
    const GValue *value = gst_structure_get_value (fields, name);
    if (!G_VALUE_HOLDS (value, G_TYPE_BYTES))
      continue;
    g_autofree char *digits = gst_value_serialize (value);
    if (!digits)
      return NULL;
    g_string_append_printf (bytes, ", %s=(GBytes)\"%s\"", name, digits);
    gst_structure_remove_field (fields, name);
  }
  g_autofree char *others = gst_structure_serialize_full (fields, GST_SERIALIZE_FLAG_STRICT);
  /* That ends in a semicolon. */
  return others ? g_strdup_printf ("%.*s%s;", (int) strlen (others) - 1, others, bytes->str) : NULL;
}

static gboolean
serialize (const GstMeta *meta, GstByteArrayInterface *data, guint8 *version)
{
  g_autoptr (GstStructure) fields =
      gst_structure_copy (gst_custom_meta_get_structure ((GstCustomMeta *) meta));
  const Result *result = result_in_value (structure_get_result (fields));
  g_autoptr (GBytes) saved = result ? result_save (result) : NULL;
  gst_structure_remove_field (fields, RESULT_FIELD);
  if (saved)
    gst_structure_set (fields, SAVED_FIELD, G_TYPE_BYTES, saved, NULL);
  g_autofree char *text = text_of (fields);
  return text && gst_byte_array_interface_append_data (data, (guint8 *) text, strlen (text) + 1);
}

static GstMeta *
deserialize (
    const GstMetaInfo *info, GstBuffer *buffer, const guint8 *data, gsize size, guint8 version)
{
  GstMeta *meta = deserialize_fields (info, buffer, data, size, version);
  if (!meta)
    return NULL;
  GstStructure *fields = gst_custom_meta_get_structure ((GstCustomMeta *) meta);
  g_autoptr (GBytes) saved = NULL;
  gst_structure_get (fields, SAVED_FIELD, G_TYPE_BYTES, &saved, NULL);
  g_autoptr (Result) result = saved ? result_load (saved, producer_type) : NULL;
  if (!result) {
    GST_WARNING ("a result from another version of the plugin has only its flat fields");
    return meta;
  }
  g_autoptr (GObject) object = result_object_new (result);
  gst_structure_remove_all_fields (fields);
  structure_add_result (fields, result, 0, object, COUNTS_PACKED);
  return meta;
}

/* GStreamer has no call that registers a custom meta with these two. */
void
transport_install (const GstMetaInfo *info, GType producer)
{
  producer_type = producer;
  deserialize_fields = info->deserialize_func;
  ((GstMetaInfo *) info)->serialize_func = serialize;
  ((GstMetaInfo *) info)->deserialize_func = deserialize;
}
#else
void
transport_install (const GstMetaInfo *info, GType producer)
{
}
#endif

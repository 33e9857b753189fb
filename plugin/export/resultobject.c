/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Its calls are signals, so that any language can make them with no library of ours. */

#include "resultobject.h"

#include "form.h"
#include "logformat.h"
#include "packedcolumn.h"

G_DECLARE_FINAL_TYPE (GstHistogramResult, result_object, GST, HISTOGRAM_RESULT, GObject)

struct _GstHistogramResult {
  GObject parent;
  Result *result; /* NULL in one that an application has made */
};

G_DEFINE_TYPE (GstHistogramResult, result_object, G_TYPE_OBJECT)

static GstStructure *
get_region (GstHistogramResult *self, guint index)
{
  if (!self->result || index >= self->result->regions->len)
    return NULL;
  GstStructure *fields = gst_structure_new_empty ("histogram-region");
  structure_add_result (fields, self->result, index, NULL, COUNTS_PACKED);
  return fields;
}

static GBytes *
get_column (GstHistogramResult *self, const char *field)
{
  return self->result && field ? pack_column (self->result, field) : NULL;
}

static gint
find_region (GstHistogramResult *self, const char *name)
{
  return self->result && name ? result_find_region (self->result, name) : -1;
}

static char *
to_json (GstHistogramResult *self)
{
  if (!self->result)
    return NULL;
  GString *line = g_string_new (NULL);
  format_result (line, (LogStyle){ &json_lines_format, .with_counts = TRUE }, self->result);
  return g_string_free (g_string_truncate (line, line->len - 1), FALSE);
}

static void
result_object_finalize (GObject *object)
{
  g_clear_pointer (&GST_HISTOGRAM_RESULT (object)->result, result_unref);
  G_OBJECT_CLASS (result_object_parent_class)->finalize (object);
}

/* For gst-launch-1.0 -m, which would print NULL. */
static void
describe_result (const GValue *value, GValue *text)
{
  g_value_set_static_string (text, "emit-get-region");
}

static void
add_action (gpointer klass, const char *name, GCallback handler, GType returned, GType parameter)
{
  g_signal_new_class_handler (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      handler, NULL, NULL, NULL, returned, parameter != G_TYPE_NONE, parameter);
}

static void
result_object_class_init (GstHistogramResultClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = result_object_finalize;
  g_value_register_transform_func (G_TYPE_FROM_CLASS (klass), G_TYPE_STRING, describe_result);

  /**
   * GstHistogramResult::get-region:
   * @result: the `result` field of a message or meta
   * @index: from 0 to its `n-regions` less one
   *
   * Returns: (transfer full) (nullable): the region's fields, named as the first region's are in
   * the meta
   */
  add_action (klass, "get-region", G_CALLBACK (get_region), GST_TYPE_STRUCTURE, G_TYPE_UINT);

  /**
   * GstHistogramResult::get-column:
   * @result: the `result` field of a message or meta
   * @field: a region's numeric field, such as "y-mean" or "y-counts"
   *
   * Returns: (transfer full) (nullable): that field of every region: a little-endian double each,
   * with NaN for null, or for counts a uint64 for each bin of each region
   */
  add_action (klass, "get-column", G_CALLBACK (get_column), G_TYPE_BYTES, G_TYPE_STRING);

  /**
   * GstHistogramResult::find-region:
   * @result: the `result` field of a message or meta
   * @name: such as "zone-0-1"
   *
   * Returns: the region's index, or -1
   */
  add_action (klass, "find-region", G_CALLBACK (find_region), G_TYPE_INT, G_TYPE_STRING);

  /**
   * GstHistogramResult::to-json:
   * @result: the `result` field of a message or meta
   *
   * Returns: (transfer full): the line that histogramlog would write, without its newline
   */
  add_action (klass, "to-json", G_CALLBACK (to_json), G_TYPE_STRING, G_TYPE_NONE);
}

static void
result_object_init (GstHistogramResult *self)
{
}

GObject *
result_object_new (Result *result)
{
  GstHistogramResult *self = g_object_new (result_object_get_type (), NULL);
  self->result = result_ref (result);
  return &self->parent;
}

Result *
result_in_value (const GValue *value)
{
  const GstHistogramResult *self =
      value && G_VALUE_HOLDS (value, result_object_get_type ()) ? g_value_get_object (value) : NULL;
  return self ? self->result : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "result.h"

#include "recordstructure.h"

G_DEFINE_TYPE (GstHistogramResult, histogram_result, G_TYPE_OBJECT)

static GstStructure *
histogram_result_get_region (Result *self, guint index)
{
  if (index >= self->regions->len)
    return NULL;
  GstStructure *fields = gst_structure_new_empty ("histogram-region");
  structure_add_region (fields, self, index, COUNTS_PACKED);
  return fields;
}

static void
histogram_result_finalize (GObject *object)
{
  Result *self = GST_HISTOGRAM_RESULT (object);
  g_clear_pointer (&self->setup, setup_unref);
  g_clear_pointer (&self->regions, g_array_unref);
  g_free (self->tallies);
  g_free (self->max_fall);
  G_OBJECT_CLASS (histogram_result_parent_class)->finalize (object);
}

/* For gst-launch-1.0 -m, which would print NULL. */
static void
describe_result (const GValue *value, GValue *text)
{
  g_value_set_static_string (text, "emit-get-region");
}

static void
histogram_result_class_init (GstHistogramResultClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = histogram_result_finalize;
  g_value_register_transform_func (G_TYPE_FROM_CLASS (klass), G_TYPE_STRING, describe_result);

  /**
   * GstHistogramResult::get-region:
   * @result: the `result` field of a message or meta
   * @index: from 0 to its `n-regions` less one
   *
   * A signal, so that any language can call it with no library of ours.
   *
   * Returns: (transfer full) (nullable): the region's fields, named as the first region's are in
   * the meta
   */
  g_signal_new_class_handler ("get-region", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, G_CALLBACK (histogram_result_get_region), NULL, NULL,
      NULL, GST_TYPE_STRUCTURE, 1, G_TYPE_UINT);
}

static void
histogram_result_init (Result *self)
{
}

Result *
result_new (Setup *setup, const ResultHeader *header, GArray *regions)
{
  Result *self = g_object_new (GST_TYPE_HISTOGRAM_RESULT, NULL);
  self->header = *header;
  self->setup = setup_ref (setup);
  self->regions = regions;
  self->tallies = g_new (guint64, regions->len * cuhist_plan_n_tallies (setup->channels.plan));
  return self;
}

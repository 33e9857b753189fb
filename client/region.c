/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramRegion: one region's fields. */

#include <math.h>
#include <string.h>

#include "private.h"

/* Every channel has this field, and nothing else does. */
#define CHANNEL_SUFFIX "-counts"

/* These are null, and not misspelt, where the video or the channels do not allow them. */
static const char *const optional_fields[] = { "region-id", "exposure-level",
  "exposure-shadows-clipped", "exposure-highlights-clipped", "exposure-ev-error",
  "white-balance-red-gain", "white-balance-blue-gain", "light-max-nits", "light-mean-nits",
  "light-max-cll", "light-max-fall", NULL };

struct _GstHistogramRegion {
  GObject parent;
  GObject *result;
  GstStructure *fields;
};

static void
gst_histogram_region_clear (GstHistogramRegion *self)
{
  g_clear_object (&self->result);
  gst_clear_structure (&self->fields);
}

DEFINE_ACCESSOR_TYPE (GstHistogramRegion, gst_histogram_region)

GstHistogramRegion *
histogram_region_new (GObject *result, GstStructure *fields)
{
  GstHistogramRegion *self = g_object_new (GST_TYPE_HISTOGRAM_REGION, NULL);
  self->result = g_object_ref (result);
  self->fields = fields;
  return self;
}

const GstStructure *
histogram_region_fields (GstHistogramRegion *region)
{
  return region->fields;
}

/**
 * gst_histogram_region_get_name:
 * @self: a region
 *
 * Returns: its name, such as "frame", "zone-0-1" or "detection-0"
 */
const char *
gst_histogram_region_get_name (GstHistogramRegion *self)
{
  return gst_structure_get_string (self->fields, "region-name");
}

/**
 * gst_histogram_region_get_rectangle:
 * @self: a region
 * @x: (out): its left edge
 * @y: (out): its top edge
 * @width: (out): its width
 * @height: (out): its height
 *
 * Gets the pixels of the picture that were counted.
 */
void
gst_histogram_region_get_rectangle (
    GstHistogramRegion *self, guint *x, guint *y, guint *width, guint *height)
{
  gst_structure_get (self->fields, "region-x", G_TYPE_UINT, x, "region-y", G_TYPE_UINT, y,
      "region-width", G_TYPE_UINT, width, "region-height", G_TYPE_UINT, height, NULL);
}

/**
 * gst_histogram_region_get_detection:
 * @self: a region
 * @id: (out): the detection's id
 * @label: (out) (transfer none) (nullable): its label
 *
 * Returns: whether the region is a detection
 */
gboolean
gst_histogram_region_get_detection (GstHistogramRegion *self, gint *id, const char **label)
{
  *id = 0;
  *label = gst_structure_get_string (self->fields, "region-label");
  return gst_structure_get_int (self->fields, "region-id", id);
}

/* A column reads every region, so the result remembers which it has been found to have. */
static gboolean
has_column (GObject *result, const char *field)
{
  g_autofree char *key = g_strconcat ("gst-histogram-has-", field, NULL);
  if (g_object_get_data (result, key))
    return TRUE;
  g_autoptr (GBytes) column = NULL;
  g_signal_emit_by_name (result, "get-column", field, &column);
  if (column)
    g_object_set_data (result, key, GINT_TO_POINTER (TRUE));
  return column != NULL;
}

/**
 * gst_histogram_region_get_number:
 * @self: a region
 * @field: a name such as "exposure-ev-error" or "y-p99", in any letter case
 *
 * A name that is no numeric field, or is of a channel or a percentile that was not asked for, also
 * gives a warning.
 *
 * Returns: its value, or NaN if it has none
 */
gdouble
gst_histogram_region_get_number (GstHistogramRegion *self, const char *field)
{
  g_return_val_if_fail (field != NULL, NAN);
  g_autofree char *name = g_ascii_strdown (field, -1);
  gdouble number;
  if (!histogram_read_number (self->fields, name, &number) &&
      !g_strv_contains (optional_fields, name) && !has_column (self->result, name))
    g_warning ("There is no field \"%s\" in this result's regions", field);
  return number;
}

/**
 * gst_histogram_region_get_channel:
 * @self: a region
 * @name: such as "y"
 *
 * Returns: (transfer full) (nullable): the channel, or %NULL if it was not counted
 */
GstHistogramChannel *
gst_histogram_region_get_channel (GstHistogramRegion *self, const char *name)
{
  g_autofree char *field = g_strconcat (name, CHANNEL_SUFFIX, NULL);
  return gst_structure_has_field (self->fields, field) ? histogram_channel_new (self, name) : NULL;
}

/**
 * gst_histogram_region_list_channels:
 * @self: a region
 *
 * Returns: (transfer full) (element-type GstHistogramChannel): its channels, in order
 */
GList *
gst_histogram_region_list_channels (GstHistogramRegion *self)
{
  GList *channels = NULL;
  for (gint i = gst_structure_n_fields (self->fields) - 1; i >= 0; i--) {
    const char *field = gst_structure_nth_field_name (self->fields, (guint) i);
    if (!g_str_has_suffix (field, CHANNEL_SUFFIX))
      continue;
    g_autofree char *name = g_strndup (field, strlen (field) - strlen (CHANNEL_SUFFIX));
    channels = g_list_prepend (channels, histogram_channel_new (self, name));
  }
  return channels;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramChannel: one channel's fields in a region. */

#include "private.h"

struct _GstHistogramChannel {
  GObject parent;
  GstHistogramRegion *region;
  char *name;
};

static void
gst_histogram_channel_clear (GstHistogramChannel *self)
{
  g_clear_object (&self->region);
  g_free (self->name);
}

DEFINE_ACCESSOR_TYPE (GstHistogramChannel, gst_histogram_channel)

GstHistogramChannel *
histogram_channel_new (GstHistogramRegion *region, const char *name)
{
  GstHistogramChannel *self = g_object_new (GST_TYPE_HISTOGRAM_CHANNEL, NULL);
  self->region = g_object_ref (region);
  self->name = g_strdup (name);
  return self;
}

static const GValue *
value_of (GstHistogramChannel *self, const char *field)
{
  g_autofree char *name = g_strjoin ("-", self->name, field, NULL);
  return gst_structure_get_value (histogram_region_fields (self->region), name);
}

/**
 * gst_histogram_channel_get_name:
 * @self: a channel
 *
 * Returns: its name, such as "y"
 */
const char *
gst_histogram_channel_get_name (GstHistogramChannel *self)
{
  return self->name;
}

/**
 * gst_histogram_channel_get_samples:
 * @self: a channel
 *
 * Returns: how many samples were counted
 */
guint64
gst_histogram_channel_get_samples (GstHistogramChannel *self)
{
  return g_value_get_uint64 (value_of (self, "samples"));
}

/**
 * gst_histogram_channel_get_min:
 * @self: a channel
 *
 * Returns: the lowest code, or NaN if there are no samples
 */
gdouble
gst_histogram_channel_get_min (GstHistogramChannel *self)
{
  return gst_histogram_channel_get_number (self, "min");
}

/**
 * gst_histogram_channel_get_max:
 * @self: a channel
 *
 * Returns: the highest code, or NaN if there are no samples
 */
gdouble
gst_histogram_channel_get_max (GstHistogramChannel *self)
{
  return gst_histogram_channel_get_number (self, "max");
}

/**
 * gst_histogram_channel_get_mean:
 * @self: a channel
 *
 * Returns: the mean code, or NaN if there are no samples
 */
gdouble
gst_histogram_channel_get_mean (GstHistogramChannel *self)
{
  return gst_histogram_channel_get_number (self, "mean");
}

/**
 * gst_histogram_channel_get_stddev:
 * @self: a channel
 *
 * Returns: the standard deviation, or NaN if there are no samples
 */
gdouble
gst_histogram_channel_get_stddev (GstHistogramChannel *self)
{
  return gst_histogram_channel_get_number (self, "stddev");
}

/**
 * gst_histogram_channel_get_number:
 * @self: a channel
 * @field: a name such as "entropy", "below" or "p99"
 *
 * A name that is no numeric field of this channel also gives a warning.
 *
 * Returns: its value, or NaN if it has none
 */
gdouble
gst_histogram_channel_get_number (GstHistogramChannel *self, const char *field)
{
  g_autofree char *name = g_strjoin ("-", self->name, field, NULL);
  return gst_histogram_region_get_number (self->region, name);
}

/**
 * gst_histogram_channel_get_counts:
 * @self: a channel
 *
 * Returns: (transfer full): a little-endian #guint64 for each bin
 */
GBytes *
gst_histogram_channel_get_counts (GstHistogramChannel *self)
{
  return g_value_dup_boxed (value_of (self, "counts"));
}

/**
 * gst_histogram_channel_get_axis_bins:
 * @self: a channel
 * @n_axes: (out): two or three for a joint channel, else one
 *
 * Its counts are an array of these dimensions, whose first varies slowest.
 *
 * Returns: (transfer full) (array length=n_axes): the number of bins on each axis
 */
guint *
gst_histogram_channel_get_axis_bins (GstHistogramChannel *self, guint *n_axes)
{
  const GValue *axes = value_of (self, "axis-bins");
  *n_axes = axes ? gst_value_array_get_size (axes) : 1;
  guint *bins = g_new (guint, *n_axes);
  for (guint i = 0; axes && i < *n_axes; i++)
    bins[i] = g_value_get_uint (gst_value_array_get_value (axes, i));
  if (!axes)
    *bins = g_bytes_get_size (g_value_get_boxed (value_of (self, "counts"))) / sizeof (guint64);
  return bins;
}

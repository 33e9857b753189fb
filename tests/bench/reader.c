/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads messages as an application would, from this release or an earlier one. */

#include "reader.h"

#include <math.h>

#include "rig.h"

static LumaReading
read_columns (GObject *result)
{
  g_autoptr (GBytes) means = NULL, counts = NULL;
  g_signal_emit_by_name (result, "get-column", "y-mean", &means);
  g_signal_emit_by_name (result, "get-column", "y-counts", &counts);
  if (!counts)
    return (LumaReading){ 0 };
  LumaReading reading = { 0, g_bytes_get_size (counts) };
  const gdouble *mean = g_bytes_get_data (means, NULL);
  for (gsize i = 0; i < g_bytes_get_size (means) / sizeof *mean; i++)
    reading.sum_of_means += mean[i];
  return reading;
}

LumaReading
read_luma (const GstStructure *message)
{
  LumaReading reading = { 0 };
  guint n_regions;
  if (!gst_structure_get_uint (message, "n-regions", &n_regions))
    return reading;
  GObject *result = g_value_get_object (gst_structure_get_value (message, "result"));
  if (g_signal_lookup ("get-column", G_OBJECT_TYPE (result)))
    return read_columns (result);
  for (guint i = 0; i < n_regions; i++) {
    g_autoptr (GstStructure) region = region_of (message, i);
    reading.sum_of_means += number_of (region, "y-mean");
    reading.bytes_of_counts +=
        g_bytes_get_size (g_value_get_boxed (gst_structure_get_value (region, "y-counts")));
  }
  return reading;
}

void
read_column (const GstStructure *message, const char *field)
{
  g_autoptr (GBytes) column = NULL;
  g_signal_emit_by_name (g_value_get_object (gst_structure_get_value (message, "result")),
      "get-column", field, &column);
  g_assert_nonnull (column);
}

/* Leaves the object open. */
static void
append_numbers (GString *line, const GstStructure *fields)
{
  g_string_append_printf (line, "{\"name\": \"%s\"", gst_structure_get_name (fields));
  for (gint i = 0; i < gst_structure_n_fields (fields); i++) {
    const char *name = gst_structure_nth_field_name (fields, i);
    const GValue *value = gst_structure_get_value (fields, name);
    if (G_VALUE_HOLDS_STRING (value)) {
      g_string_append_printf (line, ", \"%s\": \"%s\"", name, g_value_get_string (value));
    } else if (G_VALUE_HOLDS (value, G_TYPE_BYTES)) {
      g_string_append_printf (line, ", \"%s\": [", name);
      for (guint bin = 0; bin < g_bytes_get_size (g_value_get_boxed (value)) / 8; bin++)
        g_string_append_printf (
            line, "%s%" G_GUINT64_FORMAT, bin ? "," : "", count_of (fields, name, bin));
      g_string_append_c (line, ']');
    } else if (isfinite (number_of (fields, name))) {
      g_string_append_printf (line, ", \"%s\": %.17g", name, number_of (fields, name));
    }
  }
}

void
print_message (const GstStructure *message)
{
  if (gst_structure_has_name (message, "histogram-alarm"))
    return;
  g_autoptr (GString) line = g_string_new (NULL);
  append_numbers (line, message);
  const LumaReading reading = read_luma (message);
  g_string_append_printf (line, ", \"sum-of-means\": %.17g, \"bytes-of-counts\": %zu",
      reading.sum_of_means, reading.bytes_of_counts);

  guint n_regions = 0;
  gst_structure_get_uint (message, "n-regions", &n_regions);
  g_string_append (line, ", \"regions\": [");
  for (guint i = 0; i < n_regions; i++) {
    g_autoptr (GstStructure) region = region_of (message, i);
    append_numbers (line, region);
    g_string_append (line, i + 1 < n_regions ? "}, " : "}");
  }
  g_print ("%s]}\n", line->str);
}

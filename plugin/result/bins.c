/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads bins, lower, upper and edges, and then channel-bins over them. */

#include "bins.h"

#include "base/errors.h"
#include "base/parse.h"
#include "base/property.h"

typedef struct {
  const GPtrArray *channels;
  GPtrArray *edge_arrays;
  guint usual_bins;
} Reading;

static gboolean
read_edges (const Reading *reading, const char *where, const GValue *value, CuhistChannel *wanted,
    GError **error)
{
  GArray *edges = read_numbers (where, "edges", value, -G_MAXDOUBLE, G_MAXDOUBLE, error);
  if (!edges)
    return FALSE;
  g_ptr_array_add (reading->edge_arrays, edges);
  if (edges->len > 0) {
    wanted->edges = (const double *) edges->data;
    wanted->bins = edges->len - 1;
  }
  return TRUE;
}

static gboolean
override_bins (const Reading *reading, const char *where, const GstStructure *override,
    CuhistChannel *wanted, GError **error)
{
  enum {
    BINS,
    LOWER,
    UPPER,
    EDGES,
    N_FIELDS
  };
  static const char *const field_names[] = { "bins", "lower", "upper", "edges", NULL };
  const GValue *fields[N_FIELDS];
  gdouble bins = reading->usual_bins;
  if (!read_fields (where, override, field_names, fields, error) ||
      !read_whole_number (where, "bins", fields[BINS], 0, CUHIST_MAX_BINS, &bins, error) ||
      !read_number (
          where, "lower", fields[LOWER], -G_MAXDOUBLE, G_MAXDOUBLE, &wanted->lower, error) ||
      !read_number (
          where, "upper", fields[UPPER], -G_MAXDOUBLE, G_MAXDOUBLE, &wanted->upper, error))
    return FALSE;
  if (fields[LOWER] && fields[UPPER] && wanted->upper != 0 && wanted->lower >= wanted->upper)
    return BAD_SETTING (
        error, "%s: lower=%g must be below upper=%g", where, wanted->lower, wanted->upper);
  if (fields[BINS] || fields[LOWER] || fields[UPPER]) {
    wanted->edges = NULL;
    wanted->bins = (guint) bins;
  }
  return !fields[EDGES] || read_edges (reading, where, fields[EDGES], wanted, error);
}

/* Free only the array. */
static const char **
distinct_names (const GPtrArray *channels)
{
  const char **names = g_new0 (const char *, channels->len + 1);
  for (guint i = 0, n = 0; i < channels->len; i++) {
    const CuhistChannel *channel = channels->pdata[i];
    if (!g_strv_contains (names, channel->name))
      names[n++] = channel->name;
  }
  return names;
}

static gboolean
read_override (const Reading *reading, const GstStructure *override, GError **error)
{
  g_autofree const char **names = distinct_names (reading->channels);
  g_autofree char *where = where_is_item ("channel-bins", override);
  const gint index =
      find_name (where, "counted channel", gst_structure_get_name (override), names, error);
  gboolean valid = index >= 0;
  for (guint i = 0; valid && i < reading->channels->len; i++) {
    CuhistChannel *channel = reading->channels->pdata[i];
    if (g_str_equal (channel->name, names[index]))
      valid = override_bins (reading, where, override, channel, error);
  }
  return valid;
}

gboolean
read_bins (
    const GPtrArray *channels, const GstStructure *settings, GPtrArray *edge_arrays, GError **error)
{
  const Reading reading = { channels, edge_arrays, SETTING (settings, "bins", uint) };
  CuhistChannel common = { .bins = reading.usual_bins,
    .lower = SETTING (settings, "lower", double),
    .upper = SETTING (settings, "upper", double) };
  if (!read_edges (&reading, "edges", gst_structure_get_value (settings, "edges"), &common, error))
    return FALSE;
  for (guint i = 0; i < channels->len; i++) {
    CuhistChannel *wanted = channels->pdata[i];
    *wanted = (CuhistChannel){ wanted->name, wanted->source, wanted->component, common.bins,
      common.lower, common.upper, common.edges };
  }

  const GValue *overrides = gst_structure_get_value (settings, "channel-bins");
  for (guint i = 0; i < gst_value_array_get_size (overrides); i++) {
    const GstStructure *override = structure_at ("channel-bins", overrides, i, error);
    if (!override || !read_override (&reading, override, error))
      return FALSE;
  }
  return TRUE;
}

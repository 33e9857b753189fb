/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The life of a result, and the names of its regions. */

#include "result.h"

#include <string.h>

Result *
result_new (Schema *schema, char *stream, const ResultHeader *header, GArray *regions)
{
  Result *result = g_atomic_rc_box_new (Result);
  *result = (Result){ schema_ref (schema), g_atomic_rc_box_acquire (stream), *header,
    g_array_ref (regions) };
  return result;
}

Result *
result_ref (Result *result)
{
  return g_atomic_rc_box_acquire (result);
}

static void
result_clear (gpointer data)
{
  Result *result = data;
  schema_unref (result->schema);
  g_atomic_rc_box_release (result->stream);
  g_array_unref (result->regions);
  g_clear_pointer (&result->footprints, g_array_unref);
  cuhist_result_free (result->answers);
  g_free (result->max_fall);
}

void
result_unref (Result *result)
{
  g_atomic_rc_box_release_full (result, result_clear);
}

const Footprint *
result_footprint (const Result *result, guint region)
{
  const GArray *all = result->footprints;
  const Footprint *footprint =
      all && region < all->len ? &g_array_index (all, Footprint, region) : NULL;
  return footprint && footprint->hash != 0 ? footprint : NULL;
}

static gdouble
overlap (gint64 a, gint64 a_length, gint64 b, gint64 b_length)
{
  return (gdouble) MAX (MIN (a + a_length, b + b_length) - MAX (a, b), 0);
}

gdouble
result_bar_share (const Result *result, guint region)
{
  const Footprint *footprint = result_footprint (result, region);
  if (footprint)
    return footprint->bar_share;
  const CuhistRect *inside = &result->header.inside,
                   *rect = &g_array_index (result->regions, Region, region).rect;
  const gdouble area = overlap (rect->x, rect->width, inside->x, inside->width) *
      overlap (rect->y, rect->height, inside->y, inside->height);
  return area > 0 ? 1 - area / ((gdouble) rect->width * rect->height) : 0;
}

gint
result_find_region (const Result *result, const char *name)
{
  const RegionRules *rules = &result->schema->regions;
  const gsize length = strlen (DETECTION_PREFIX);
  const gint fixed = region_rules_find (rules, name);
  guint64 number;
  if (fixed >= 0 || result->regions->len == rules->n_fixed ||
      g_ascii_strncasecmp (name, DETECTION_PREFIX, length) != 0 ||
      !g_ascii_string_to_unsigned (
          name + length, 10, 0, result->regions->len - rules->n_fixed - 1, &number, NULL))
    return fixed;
  return (gint) (rules->n_fixed + number);
}

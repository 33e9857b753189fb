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
  cuhist_result_free (result->answers);
  g_free (result->max_fall);
}

void
result_unref (Result *result)
{
  g_atomic_rc_box_release_full (result, result_clear);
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

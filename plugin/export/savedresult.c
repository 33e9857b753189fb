/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GVariant holds the schema, the stream's name, the header, the regions, their footprints and the
 * answers. */

#include "savedresult.h"

#include <math.h>

#include "savedschema.h"

#define REGION_TYPE "(iiuumsi)"
#define SAVED_TYPE "(" SAVED_SCHEMA_TYPE "sbaya" REGION_TYPE "ayay)"
#define SAVED_FORMAT "(@" SAVED_SCHEMA_TYPE "&sb@aya" REGION_TYPE "@ay@ay)"

static GVariant *
save_header (ResultHeader header)
{
  header.backend = NULL;
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, &header, sizeof header, 1);
}

static GVariant *
save_footprints (const GArray *footprints)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, footprints ? footprints->data : NULL,
      footprints ? footprints->len * sizeof (Footprint) : 0, 1);
}

static GVariant *
save_answers (const CuhistResult *answers)
{
  const gsize size = cuhist_result_save (answers, NULL);
  gpointer bytes = g_malloc (size);
  cuhist_result_save (answers, bytes);
  return g_variant_new_from_data (G_VARIANT_TYPE_BYTESTRING, bytes, size, TRUE, g_free, bytes);
}

GBytes *
result_save (const Result *result)
{
  GVariantBuilder regions;
  g_variant_builder_init (&regions, G_VARIANT_TYPE ("a" REGION_TYPE));
  for (guint i = 0; i < result->regions->len; i++) {
    const Region *region = &g_array_index (result->regions, Region, i);
    g_autofree char *label = region->label ? g_utf8_make_valid (region->label, -1) : NULL;
    g_variant_builder_add (&regions, REGION_TYPE, region->rect.x, region->rect.y,
        region->rect.width, region->rect.height, label, region->id);
  }
  g_autoptr (GVariant) saved =
      g_variant_ref_sink (g_variant_new (SAVED_FORMAT, schema_save (result->schema), result->stream,
          g_str_equal (result->header.backend, "cuda"), save_header (result->header), &regions,
          save_footprints (result->footprints), save_answers (result->answers)));
  return g_variant_get_data_as_bytes (saved);
}

static gboolean
is_in_a_frame (CuhistRect rect)
{
  return rect.x >= 0 && rect.y >= 0 && (gint64) rect.x + rect.width <= CUHIST_MAX_SIZE &&
      (gint64) rect.y + rect.height <= CUHIST_MAX_SIZE;
}

static gboolean
load_header (ResultHeader *header, GVariant *saved, gboolean on_gpu)
{
  if (g_variant_get_size (saved) != sizeof *header)
    return FALSE;
  memcpy (header, g_variant_get_data (saved), sizeof *header);
  Times *times = &header->times;
  header->backend = on_gpu ? "cuda" : "cpu";
  times->timecode.config.latest_daily_jam = NULL;
  return is_in_a_frame (header->inside) && header->n_together > 0 && isnormal (times->rate) &&
      MAX (MAX (times->elapsed, times->doubt), MAX (times->period, times->sure_period)) <=
      LONGEST_TIME;
}

static GArray *
load_regions (const RegionRules *rules, GVariantIter *saved)
{
  const gsize n = g_variant_iter_n_children (saved);
  if (n < rules->n_fixed || n > rules->limit)
    return NULL;
  g_autoptr (GArray) regions = regions_new ((guint) n);
  Region region = { .owns_label = TRUE };
  while (g_variant_iter_next (saved, REGION_TYPE, &region.rect.x, &region.rect.y,
      &region.rect.width, &region.rect.height, &region.label, &region.id)) {
    region.name = regions->len < rules->n_fixed ? rules->names->pdata[regions->len] : NULL;
    g_array_append_val (regions, region);
    if (!is_in_a_frame (region.rect))
      return NULL;
  }
  return g_steal_pointer (&regions);
}

static gboolean
load_footprints (Result *result, GVariant *saved)
{
  const gsize size = g_variant_get_size (saved), n = result->schema->regions.named->len;
  if (size != n * sizeof (Footprint))
    return size == 0;
  result->footprints = g_array_append_vals (
      g_array_new (FALSE, FALSE, sizeof (Footprint)), g_variant_get_data (saved), n);
  gboolean are_valid = TRUE;
  for (gsize i = 0; i < n; i++)
    are_valid &= footprint_is_valid (&g_array_index (result->footprints, Footprint, i));
  return are_valid;
}

static gboolean
load_answers (Result *result, GVariant *saved)
{
  const Schema *schema = result->schema;
  const guint n = result->regions->len;
  g_autofree CuhistRegion *wants = g_new (CuhistRegion, n);
  for (guint i = 0; i < n; i++)
    wants[i] = schema_region (schema, i, g_array_index (result->regions, Region, i).rect);
  result->answers = cuhist_result_load (
      schema->plan, wants, n, g_variant_get_data (saved), g_variant_get_size (saved), NULL);

  gboolean has_counts = result->answers != NULL;
  for (guint i = 0; has_counts && i < n * schema->channels.n_shown; i++)
    has_counts = cuhist_result_counts (result->answers, i % n, i / n, 0, 1, &(guint64){ 0 });
  return has_counts;
}

Result *
result_load (GBytes *saved, GType producer)
{
  g_autoptr (GVariant) whole =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (SAVED_TYPE), saved, FALSE));
  g_autoptr (GVariant) saved_schema = NULL, saved_header = NULL, saved_footprints = NULL,
                       saved_answers = NULL;
  g_autoptr (GVariantIter) saved_regions = NULL;
  const char *name;
  gboolean on_gpu;
  g_variant_get (whole, SAVED_FORMAT, &saved_schema, &name, &on_gpu, &saved_header, &saved_regions,
      &saved_footprints, &saved_answers);

  ResultHeader header;
  g_autoptr (Schema) schema = schema_load (saved_schema, producer);
  g_autoptr (GArray) regions = schema ? load_regions (&schema->regions, saved_regions) : NULL;
  if (!regions || !load_header (&header, saved_header, on_gpu))
    return NULL;
  char *stream = g_atomic_rc_box_dup (strlen (name) + 1, (char *) name);
  g_autoptr (Result) result = result_new (schema, stream, &header, regions);
  g_atomic_rc_box_release (stream);
  return load_footprints (result, saved_footprints) && load_answers (result, saved_answers)
      ? g_steal_pointer (&result)
      : NULL;
}

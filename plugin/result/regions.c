/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the settings for regions, and places them and any detections in a picture. */

#include "regions.h"

#include "base/errors.h"
#include "base/parse.h"
#include "base/settings.h"
#include "metering.h"

static gboolean
check_names_differ (const RegionRules *rules, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < rules->names->len; i++) {
    const char *name = rules->names->pdata[i];
    if (!g_hash_table_add (seen, g_ascii_strdown (name, -1)))
      return BAD_SETTING (error, "regions: the name \"%s\" is used twice", name);
  }
  return TRUE;
}

static gboolean
add_named (RegionRules *rules, const GValue *named, GError **error)
{
  const guint n_named = gst_value_array_get_size (named);
  g_autoptr (GstStructure) whole_frame = gst_structure_new_empty (WHOLE_FRAME);
  g_array_set_clear_func (rules->named, (GDestroyNotify) outline_clear);
  for (guint i = 0; i < MAX (n_named, 1); i++) {
    const GstStructure *structure =
        n_named ? structure_at ("regions", named, i, error) : whole_frame;
    if (!structure)
      return FALSE;
    Outline *outline = &g_array_index (g_array_set_size (rules->named, i + 1), Outline, i);
    if (!outline_read (outline, structure, error))
      return FALSE;
    rules->has_shapes |= outline_is_shaped (outline);
    g_ptr_array_add (rules->names, g_strdup (gst_structure_get_name (structure)));
  }
  return TRUE;
}

gboolean
region_rules_init (RegionRules *rules, const GstStructure *settings, guint limit, GError **error)
{
  const GValue *named = gst_structure_get_value (settings, "regions");
  const guint n_named = gst_value_array_get_size (named);
  const guint columns = SETTING (settings, "grid-columns", uint),
              rows = SETTING (settings, "grid-rows", uint),
              least = columns || rows ? 1 : metering_own_grid (settings);
  *rules = (RegionRules){
    .named = g_array_new (FALSE, FALSE, sizeof (Outline)),
    .names = g_ptr_array_new_with_free_func (g_free),
    .grid_columns = MAX (columns, least),
    .grid_rows = MAX (rows, least),
    .limit = limit,
    .detections = SETTING (settings, "roi-meta", boolean),
  };
  rules->n_fixed = MAX (n_named, 1) + rules->grid_columns * rules->grid_rows;
  if (rules->n_fixed > limit)
    return BAD_SETTING (error,
        "regions (%u), grid-columns=%u and grid-rows=%u make %u regions, and at most %u are "
        "allowed: the limits are %d regions, and %d for regions x channels x bins",
        MAX (n_named, 1), rules->grid_columns, rules->grid_rows, rules->n_fixed, limit,
        CUHIST_MAX_REGIONS, CUHIST_MAX_COUNTERS);

  if (!add_named (rules, named, error))
    return FALSE;
  for (guint i = 0; i < rules->grid_columns * rules->grid_rows; i++)
    g_ptr_array_add (rules->names,
        g_strdup_printf ("zone-%u-%u", i / rules->grid_columns, i % rules->grid_columns));
  if (!check_names_differ (rules, error))
    return FALSE;
  g_ptr_array_add (rules->names, NULL);
  if (!metering_is_on (settings))
    return TRUE;
  rules->weights = metering_weights (settings, rules->grid_columns, rules->grid_rows, error);
  return rules->weights != NULL;
}

void
region_rules_clear (RegionRules *rules)
{
  g_clear_pointer (&rules->named, g_array_unref);
  g_clear_pointer (&rules->names, g_ptr_array_unref);
  g_clear_pointer (&rules->weights, g_array_unref);
}

typedef struct {
  const RegionRules *rules;
  GArray *regions;
  CuhistRect picture;
  Region *next;
} List;

static void
add_region (List *list, Region region, CuhistRect rect)
{
  const gsize index = list->next - (Region *) list->regions->data;
  region.rect = rect;
  if (index < list->rules->n_fixed)
    region.name = list->rules->names->pdata[index];
  *list->next++ = region;
}

/* Detectors mark the whole frame, of which the picture may be a part. The labels share a block. */
static void
add_detections (List *list, const Detection *all, guint n)
{
  gsize size = 0;
  for (const Detection *found = all; found < all + n; found++)
    size += found->label ? found->label_length + 1 : 0;
  char *const block = g_malloc0 (size), *room = block;
  for (const Detection *found = all; found < all + n; found++) {
    Region region = { .id = found->id };
    if (found->label) {
      region.owns_label = room == block;
      region.label = memcpy (room, found->label, found->label_length);
      room += found->label_length + 1;
    }
    const gint64 x = found->x - list->picture.x, y = found->y - list->picture.y;
    add_region (list, region,
        rect_clipped (
            x, y, x + found->width, y + found->height, list->picture.width, list->picture.height));
  }
}

static void
region_clear (gpointer region)
{
  if (((Region *) region)->owns_label)
    g_free (((Region *) region)->label);
}

GArray *
regions_new (guint room)
{
  GArray *regions = g_array_sized_new (FALSE, FALSE, sizeof (Region), room);
  g_array_set_clear_func (regions, region_clear);
  return regions;
}

GArray *
region_rules_apply (const RegionRules *rules, CuhistRect picture, const Detection *detections,
    guint n_detections, guint *skipped)
{
  const guint width = picture.width, height = picture.height;
  const guint n_kept = MIN (n_detections, rules->limit - rules->n_fixed),
              n = rules->n_fixed + n_kept;
  GArray *regions = g_array_set_size (regions_new (n), n);
  List list = { rules, regions, picture, (Region *) regions->data };
  for (guint i = 0; i < rules->named->len; i++)
    add_region (&list, (Region){ 0 },
        outline_rect (&g_array_index (rules->named, Outline, i), width, height));
  const guint columns = rules->grid_columns, rows = rules->grid_rows;
  for (guint row = 0; row < rows; row++) {
    for (guint column = 0; column < columns; column++)
      add_region (&list, (Region){ 0 },
          rect_clipped (column * width / columns, row * height / rows,
              (column + 1) * width / columns, (row + 1) * height / rows, width, height));
  }
  if (n_kept > 0)
    add_detections (&list, detections, n_kept);
  *skipped = n_detections - n_kept;
  return regions;
}

gint
region_rules_find_outside (const RegionRules *rules, const GArray *regions, CuhistRect picture)
{
  for (guint i = 0; picture.width > 0 && picture.height > 0 && i < rules->named->len; i++) {
    const Outline *outline = &g_array_index (rules->named, Outline, i);
    if (outline_is_shaped (outline) ? g_array_index (regions, Region, i).rect.width == 0
                                    : outline_misses (outline, picture.width, picture.height))
      return (gint) i;
  }
  return -1;
}

gint
region_rules_find (const RegionRules *rules, const char *name)
{
  for (guint i = 0; i < rules->n_fixed; i++) {
    if (g_ascii_strcasecmp (name, rules->names->pdata[i]) == 0)
      return (gint) i;
  }
  return -1;
}

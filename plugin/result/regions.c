/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the settings for regions, and places them and any detections in a picture. */

#include "regions.h"

#include <math.h>

#include "base/errors.h"
#include "base/parse.h"
#include "base/settings.h"
#include "metering.h"

/* 0.29 of 100 pixels is 29, although the double nearest to 0.29 is a little less. */
#define FRACTION_TOLERANCE 1e-9

enum {
  X,
  Y,
  WIDTH,
  HEIGHT,
  UNIT,
  N_FIELDS
};

typedef struct {
  gdouble geometry[4]; /* a size of NaN reaches the picture's edge */
  gboolean in_fractions;
} NamedRegion;

static gboolean
read_named (const GstStructure *structure, NamedRegion *region, GError **error)
{
  static const char *const field_names[] = { "x", "y", "width", "height", "unit", NULL };
  static const char *const units[] = { "pixel", "fraction", NULL };
  g_autofree char *where = where_is_item ("regions", structure);
  const GValue *fields[N_FIELDS];
  *region = (NamedRegion){ { 0, 0, NAN, NAN } };
  if (!read_fields (where, structure, field_names, fields, error))
    return FALSE;
  if (fields[UNIT]) {
    g_autofree char *name = value_text (fields[UNIT]);
    region->in_fractions = find_name (where, "unit", name, units, error);
    if (region->in_fractions < 0)
      return FALSE;
  }

  gboolean valid = TRUE;
  for (int i = X; valid && i <= HEIGHT; i++) {
    gdouble *number = &region->geometry[i];
    valid = region->in_fractions
        ? read_number (where, field_names[i], fields[i], 0, 1, number, error)
        : read_whole_number (
              where, field_names[i], fields[i], i < WIDTH ? G_MININT : 0, G_MAXINT, number, error);
  }
  return valid;
}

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

gboolean
region_rules_init (RegionRules *rules, const GstStructure *settings, guint limit, GError **error)
{
  const GValue *named = gst_structure_get_value (settings, "regions");
  const guint n_named = gst_value_array_get_size (named);
  const guint columns = SETTING (settings, "grid-columns", uint),
              rows = SETTING (settings, "grid-rows", uint),
              least = columns || rows ? 1 : metering_own_grid (settings);
  *rules = (RegionRules){
    .named = g_array_new (FALSE, FALSE, sizeof (NamedRegion)),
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
        MAX (n_named, 1), rules->grid_columns, rules->grid_rows, rules->n_fixed, limit, CUHIST_MAX_REGIONS,
        CUHIST_MAX_COUNTERS);

  g_autoptr (GstStructure) whole_frame = gst_structure_new_empty (WHOLE_FRAME);
  for (guint i = 0; i < MAX (n_named, 1); i++) {
    const GstStructure *structure =
        n_named ? structure_at ("regions", named, i, error) : whole_frame;
    NamedRegion region;
    if (!structure || !read_named (structure, &region, error))
      return FALSE;
    g_array_append_val (rules->named, region);
    g_ptr_array_add (rules->names, g_strdup (gst_structure_get_name (structure)));
  }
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
add_region (List *list, Region region, gint64 x0, gint64 y0, gint64 x1, gint64 y1)
{
  const gint64 width = list->picture.width, height = list->picture.height;
  x0 = CLAMP (x0, 0, width);
  y0 = CLAMP (y0, 0, height);
  region.rect = (CuhistRect){ (int32_t) x0, (int32_t) y0, CLAMP (x1, x0, width) - x0,
    CLAMP (y1, y0, height) - y0 };
  const gsize index = list->next - (Region *) list->regions->data;
  if (index < list->rules->n_fixed)
    region.name = list->rules->names->pdata[index];
  *list->next++ = region;
}

static gint64
to_pixels (const NamedRegion *region, gdouble position, gint64 size)
{
  if (isnan (position))
    return size;
  if (region->in_fractions)
    position = position * (gdouble) size + FRACTION_TOLERANCE;
  return (gint64) position;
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
    add_region (list, region, x, y, x + found->width, y + found->height);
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
  for (guint i = 0; i < rules->named->len; i++) {
    const NamedRegion *region = &g_array_index (rules->named, NamedRegion, i);
    const gdouble *g = region->geometry;
    add_region (&list, (Region){ 0 }, to_pixels (region, g[X], width),
        to_pixels (region, g[Y], height), to_pixels (region, g[X] + g[WIDTH], width),
        to_pixels (region, g[Y] + g[HEIGHT], height));
  }
  const guint columns = rules->grid_columns, rows = rules->grid_rows;
  for (guint row = 0; row < rows; row++) {
    for (guint column = 0; column < columns; column++)
      add_region (&list, (Region){ 0 }, column * width / columns, row * height / rows,
          (column + 1) * width / columns, (row + 1) * height / rows);
  }
  if (n_kept > 0)
    add_detections (&list, detections, n_kept);
  *skipped = n_detections - n_kept;
  return regions;
}

static gboolean
misses (gdouble start, gdouble length, guint size)
{
  return start >= size || (start < 0 && start + length <= 0);
}

const char *
region_rules_find_outside (const RegionRules *rules, CuhistRect picture)
{
  for (guint i = 0; picture.width > 0 && picture.height > 0 && i < rules->named->len; i++) {
    const NamedRegion *region = &g_array_index (rules->named, NamedRegion, i);
    const gdouble *g = region->geometry;
    if (misses (g[X], g[WIDTH], region->in_fractions ? 1 : picture.width) ||
        misses (g[Y], g[HEIGHT], region->in_fractions ? 1 : picture.height))
      return rules->names->pdata[i];
  }
  return NULL;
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

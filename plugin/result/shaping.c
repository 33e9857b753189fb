/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps them for as long as the picture and its bars stay as they are. */

#include "shaping.h"

static bool
follow_field (Shaping *shaping, Placements *placements, Geometry geometry, CuhistField field,
    CuhistError *error)
{
  Placement **placement = &shaping->placements[field];
  geometry.field = field;
  if (*placement && placement_fits (*placement, &geometry))
    return true;
  g_clear_pointer (&shaping->footprints, g_array_unref);
  placement_unref (*placement);
  *placement = placements_find (placements, &geometry, error);
  return *placement != NULL;
}

static GArray *
footprints_new (const Placement *placement, const Schema *schema, CuhistRect inside)
{
  GArray *footprints =
      g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Footprint)), placement->n);
  inside.x += placement->picture.x;
  inside.y += placement->picture.y;
  for (guint i = 0; i < placement->n; i++) {
    const Placed *placed = &placement->shapes[i];
    if (placed->shape)
      g_array_index (footprints, Footprint, i) = footprint_of (
          placed->shape, placed->hash, inside, schema->region_wants[i].thumbnail_columns > 0);
  }
  return footprints;
}

bool
shaping_follow (Shaping *shaping, Placements *placements, const Schema *schema,
    const Geometry *geometry, CuhistRect inside, CuhistError *error)
{
  if (!schema->regions.has_shapes)
    return true;
  if (!follow_field (shaping, placements, *geometry, CUHIST_FIELD_BOTH, error) ||
      !follow_field (shaping, placements, *geometry, geometry->field, error))
    return false;
  if (shaping->footprints && memcmp (&shaping->inside, &inside, sizeof inside) == 0)
    return true;
  g_clear_pointer (&shaping->footprints, g_array_unref);
  shaping->footprints = footprints_new (shaping->placements[CUHIST_FIELD_BOTH], schema, inside);
  shaping->inside = inside;
  return true;
}

void
shaping_bound (const Shaping *shaping, GArray *regions)
{
  const Placement *placement = shaping->placements[CUHIST_FIELD_BOTH];
  for (guint i = 0; placement && i < placement->n; i++) {
    if (!placement->shapes[i].shape)
      continue;
    CuhistRect bounds = cuhist_shape_bounds (placement->shapes[i].shape);
    if (bounds.width > 0) {
      bounds.x -= placement->picture.x;
      bounds.y -= placement->picture.y;
    }
    g_array_index (regions, Region, i).rect = bounds;
  }
}

const CuhistShape *
shaping_shape (const Shaping *shaping, CuhistField field, guint index)
{
  const Placement *placement = shaping->placements[field];
  return placement && index < placement->n ? placement->shapes[index].shape : NULL;
}

void
shaping_clear (Shaping *shaping)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shaping->placements); i++)
    g_clear_pointer (&shaping->placements[i], placement_unref);
  g_clear_pointer (&shaping->footprints, g_array_unref);
}

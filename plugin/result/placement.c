/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves each outline to where the picture is in its buffer, and has the engine make its shape. */

#include "placement.h"

/* A row of one field has the centre that it has in the whole frame. */
static void
place_corners (GArray *corners, const Geometry *geometry)
{
  const gdouble first_centre = geometry->field == CUHIST_FIELD_BOTTOM ? 1.5 : 0.5;
  for (guint i = 0; i < corners->len; i += 2) {
    gdouble *x = &g_array_index (corners, gdouble, i), *y = x + 1;
    *x += geometry->picture.x;
    *y += geometry->picture.y;
    if (geometry->field != CUHIST_FIELD_BOTH)
      *y = (*y - first_centre) / 2 + 0.5;
  }
}

/* The row of @mask that each of a field's rows in @area reads, as it would in the whole frame. */
static guint8 *
rows_of_field (const Mask *mask, const Geometry *geometry, CuhistRect area)
{
  guint8 *rows = g_malloc_n (area.height, mask->width);
  for (gsize i = 0; i < area.height; i++) {
    const gsize y = 2 * (area.y + i) + (geometry->field == CUHIST_FIELD_BOTTOM) -
        geometry->picture.y,
                row = (2 * y + 1) * mask->height / (2 * (gsize) geometry->picture.height);
    memcpy (rows + i * mask->width, mask->pixels + row * mask->width, mask->width);
  }
  return rows;
}

static CuhistShape *
shape_of_mask (
    CuhistShapeParams params, const Mask *mask, const Geometry *geometry, CuhistError *error)
{
  const gboolean is_of_field = geometry->field != CUHIST_FIELD_BOTH && params.area.height > 0;
  g_autofree guint8 *rows = is_of_field ? rows_of_field (mask, geometry, params.area) : NULL;
  params.mask = rows ? rows : mask->pixels;
  params.mask_width = mask->width;
  params.mask_height = rows ? params.area.height : mask->height;
  return cuhist_shape_new (&params, error);
}

static Placed
place (const Outline *outline, const Mask *mask, const Geometry *geometry, CuhistError *error)
{
  const CuhistRect picture = { 0, 0, geometry->picture.width, geometry->picture.height };
  CuhistShapeParams params = { sizeof params,
    geometry_place (geometry, outline_reach (outline, picture.width, picture.height)),
    .invert = outline->is_inverted };
  if (mask)
    return (Placed){ shape_of_mask (params, mask, geometry, error), mask->hash + params.invert };
  g_autoptr (GArray) corners = outline_corners (outline, picture.width, picture.height);
  place_corners (corners, geometry);
  params.polygon = (const double *) corners->data;
  params.n_corners = corners->len / 2;
  g_autoptr (GBytes) bytes = g_bytes_new_static (corners->data, corners->len * sizeof (gdouble));
  return (Placed){ cuhist_shape_new (&params, error), g_bytes_hash (bytes) + params.invert };
}

Placement *
placement_new (
    const GArray *outlines, GHashTable *masks, const Geometry *geometry, CuhistError *error)
{
  g_autoptr (Placement) placement =
      g_atomic_rc_box_alloc0 (sizeof (Placement) + outlines->len * sizeof (Placed));
  placement->picture = geometry->picture;
  placement->field = geometry->field;
  placement->n = outlines->len;
  for (guint i = 0; i < outlines->len; i++) {
    const Outline *outline = &g_array_index (outlines, Outline, i);
    if (!outline_is_shaped (outline))
      continue;
    const Mask *mask = outline->mask ? g_hash_table_lookup (masks, outline->mask) : NULL;
    placement->shapes[i] = place (outline, mask, geometry, error);
    if (!placement->shapes[i].shape)
      return NULL;
  }
  return g_steal_pointer (&placement);
}

gboolean
placement_fits (const Placement *placement, const Geometry *geometry)
{
  return placement->field == geometry->field &&
      memcmp (&placement->picture, &geometry->picture, sizeof placement->picture) == 0;
}

Placement *
placement_ref (Placement *placement)
{
  return placement ? g_atomic_rc_box_acquire (placement) : NULL;
}

static void
placement_clear (gpointer data)
{
  Placement *placement = data;
  for (guint i = 0; i < placement->n; i++)
    g_clear_pointer (&placement->shapes[i].shape, cuhist_shape_free);
}

void
placement_unref (Placement *placement)
{
  if (placement)
    g_atomic_rc_box_release_full (placement, placement_clear);
}

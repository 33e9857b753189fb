/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads each mask once, and keeps the placements of the latest pictures. */

#include "placements.h"

#include "base/errors.h"

/* Each stream also keeps its own, so a batch with more sizes than this makes none again. */
#define MOST_KEPT 8
/* Of one placement's bounds. Each takes a bit. */
#define MOST_SHAPED_PIXELS (1 << 30)

struct Placements {
  GArray *outlines;
  GHashTable *masks; /* by the outlines' paths */
  gsize mask_pixels;
  GQueue kept; /* the latest first */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Placements, placements_free)

static gboolean
check_shapes_fit (const GArray *outlines, const GstVideoInfo *info, GError **error)
{
  guint64 pixels = 0;
  for (guint i = 0; i < outlines->len; i++) {
    const Outline *outline = &g_array_index (outlines, Outline, i);
    const CuhistRect reach = outline_reach (outline, info->width, info->height);
    pixels += outline_is_shaped (outline) ? (guint64) reach.width * reach.height : 0;
  }
  return pixels <= MOST_SHAPED_PIXELS ||
      BAD_SETTING (error,
          "regions: at %dx%d, the rectangles round the shapes have %" G_GUINT64_FORMAT
          " pixels, and at most %d are "
          "allowed; a mask or an inverted region takes the whole picture",
          info->width, info->height, pixels, MOST_SHAPED_PIXELS);
}

static Mask *
current_mask (const Outline *outline, Mask *old, gboolean keeps_old, gsize room, GError **error)
{
  if (!old || (gsize) old->width * old->height > room)
    return mask_read (outline->where, outline->mask, room, error);
  if (!mask_is_stale (old, outline->mask))
    return mask_ref (old);
  Mask *mask = mask_read (outline->where, outline->mask, room, keeps_old ? NULL : error);
  return !mask && keeps_old ? mask_ref (old) : mask;
}

static Mask *
mask_of (const Placements *placements, const Outline *outline)
{
  return placements && outline->mask ? g_hash_table_lookup (placements->masks, outline->mask)
                                     : NULL;
}

static gboolean
add_masks (Placements *placements, const Placements *last, gboolean keeps_old, GError **error)
{
  for (guint i = 0; i < placements->outlines->len; i++) {
    const Outline *outline = &g_array_index (placements->outlines, Outline, i);
    if (!outline->mask || mask_of (placements, outline))
      continue;
    Mask *mask = current_mask (outline, mask_of (last, outline), keeps_old,
        MOST_MASK_PIXELS - placements->mask_pixels, error);
    if (!mask)
      return FALSE;
    placements->mask_pixels += (gsize) mask->width * mask->height;
    g_hash_table_insert (placements->masks, outline->mask, mask);
  }
  return TRUE;
}

static gboolean
make_the_same (const Placements *a, const Placements *b)
{
  gboolean same = a->outlines->len == b->outlines->len;
  for (guint i = 0; same && i < a->outlines->len; i++) {
    const Outline *outline = &g_array_index (a->outlines, Outline, i);
    same = outlines_are_equal (outline, &g_array_index (b->outlines, Outline, i)) &&
        mask_of (a, outline) == mask_of (b, outline);
  }
  return same;
}

Placements *
placements_new (
    const Schema *schema, const Placements *last, gboolean keeps_old_masks, GError **error)
{
  g_autoptr (Placements) placements = g_new (Placements, 1);
  *placements = (Placements){ g_array_ref (schema->regions.named),
    g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) mask_unref) };
  if (!check_shapes_fit (placements->outlines, &schema->signal.info, error) ||
      !add_masks (placements, last, keeps_old_masks, error))
    return NULL;
  if (last && make_the_same (placements, last)) {
    for (const GList *each = last->kept.head; each; each = each->next)
      g_queue_push_tail (&placements->kept, placement_ref (each->data));
  }
  return g_steal_pointer (&placements);
}

void
placements_free (Placements *placements)
{
  g_queue_clear_full (&placements->kept, (GDestroyNotify) placement_unref);
  g_hash_table_unref (placements->masks);
  g_array_unref (placements->outlines);
  g_free (placements);
}

static gint
compare_fit (gconstpointer placement, gconstpointer geometry)
{
  return !placement_fits (placement, geometry);
}

Placement *
placements_find (Placements *placements, const Geometry *geometry, CuhistError *error)
{
  GList *known = g_queue_find_custom (&placements->kept, geometry, compare_fit);
  if (known) {
    g_queue_unlink (&placements->kept, known);
    g_queue_push_head_link (&placements->kept, known);
    return placement_ref (known->data);
  }
  Placement *placement = placement_new (placements->outlines, placements->masks, geometry, error);
  if (!placement)
    return NULL;
  GST_DEBUG ("prepared the shapes for a picture of %ux%u at (%d, %d)", geometry->picture.width,
      geometry->picture.height, geometry->picture.x, geometry->picture.y);
  g_queue_push_head (&placements->kept, placement_ref (placement));
  if (placements->kept.length > MOST_KEPT)
    placement_unref (g_queue_pop_tail (&placements->kept));
  return placement;
}

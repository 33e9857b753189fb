/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A placement: the engine's shapes for the named regions, in one picture. It never changes. */

#pragma once

#include "mask.h"
#include "memory/geometry.h"
#include "outline.h"

typedef struct {
  CuhistShape *shape; /* in the buffer's own rows; NULL for a rectangle */
  guint hash;         /* of what it was made from */
} Placed;

typedef struct {
  CuhistRect picture;
  CuhistField field;
  guint n;
  Placed shapes[]; /* one for each named region */
} Placement;

/* @masks has a Mask for each path in the array of @outlines. */
Placement *placement_new (
    const GArray *outlines, GHashTable *masks, const Geometry *geometry, CuhistError *error);
gboolean placement_fits (const Placement *placement, const Geometry *geometry);
/* These two take NULL. */
Placement *placement_ref (Placement *placement);
void placement_unref (Placement *placement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Placement, placement_unref)

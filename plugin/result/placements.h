/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What one element makes its placements from, and those that it made last. It outlives a schema, so
 * that new caps, needs or bins read no file and make no shape again. */

#pragma once

#include "placement.h"
#include "schema.h"

typedef struct Placements Placements;

/* For @schema's regions. It takes over all that still suits them from @last, which may be NULL and
 * stays as it is. A mask's file is read again only if it has changed; if that fails and
 * @keeps_old_masks, the old one stays. */
Placements *placements_new (
    const Schema *schema, const Placements *last, gboolean keeps_old_masks, GError **error);
void placements_free (Placements *placements);

/* A new reference to the placement for @geometry. */
Placement *placements_find (Placements *placements, const Geometry *geometry, CuhistError *error);

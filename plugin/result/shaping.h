/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shaping: the placements and the footprints that one stream's frames use. */

#pragma once

#include "footprint.h"
#include "placements.h"

/* It starts zeroed, and stays so while no region is shaped. */
typedef struct {
  Placement *placements[3]; /* by field. Regions are reported from the whole frame's */
  CuhistRect inside;
  GArray *footprints; /* one for each named region */
} Shaping;

/* Call for each frame, with the part of its picture that is @inside black bars. */
bool shaping_follow (Shaping *shaping, Placements *placements, const Schema *schema,
    const Geometry *geometry, CuhistRect inside, CuhistError *error);
/* Makes each shaped one of @regions the rectangle round its shape. */
void shaping_bound (const Shaping *shaping, GArray *regions);
/* That region @index is counted in; or NULL. */
const CuhistShape *shaping_shape (const Shaping *shaping, CuhistField field, guint index);
/* Call before a new schema, too. */
void shaping_clear (Shaping *shaping);

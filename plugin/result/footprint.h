/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A footprint: all that is known of a region's shape downstream, or in another process. */

#pragma once

#include <glib.h>

#include "cuhist.h"

/* The grid of the detectors' thumbnail. */
#define FOOTPRINT_COLUMNS 32
#define FOOTPRINT_ROWS 18

/* That of a rectangle is all zeros. */
typedef struct {
  guint32 hash; /* differs from shape to shape, and is not 0 */
  /* A cell with few samples inside is noisy. These are the cells that have at least half as many as
   * the fullest, as a bit for each column; and the share of the emptiest of them that is inside. */
  guint32 cells[FOOTPRINT_ROWS];
  gfloat least_cover;
  gdouble bar_share; /* as result_bar_share () has it */
} Footprint;

/* Of a @shape whose picture is black bars but for @inside. Only @with_cells are those found. */
Footprint footprint_of (
    const CuhistShape *shape, guint hash, CuhistRect inside, gboolean with_cells);
/* For one that another process sent. */
gboolean footprint_is_valid (const Footprint *footprint);

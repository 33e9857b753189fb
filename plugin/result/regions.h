/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns named regions, zones and detections into one list of rectangles. */

#pragma once

#include <gst/gst.h>

#include "batch/batchmeta.h"
#include "outline.h"

/* The region that there is when none is named. */
#define WHOLE_FRAME "frame"

/* What the settings ask for. */
typedef struct {
  GArray *named;    /* of Outline; never empty: without any, the whole frame */
  GPtrArray *names; /* of those, then of the zones; NULL-terminated */
  guint grid_columns, grid_rows;
  GArray *weights; /* of the zones, for metering; NULL without it */
  guint n_fixed;   /* named regions and zones */
  guint limit;
  gboolean detections, has_shapes;
} RegionRules;

typedef struct {
  CuhistRect rect;  /* relative to the picture, and inside it; of a shape, its bounds */
  const char *name; /* belongs to the rules; NULL for a detection */
  char *label;
  gint id;
  gboolean owns_label; /* or else it lies in an earlier region's block */
} Region;

/* An empty array of them, which frees their labels. */
GArray *regions_new (guint room);

/* Clear @rules even if this fails. */
gboolean region_rules_init (
    RegionRules *rules, const GstStructure *settings, guint limit, GError **error);
void region_rules_clear (RegionRules *rules);
/* The index of a named region or a zone, or -1. */
gint region_rules_find (const RegionRules *rules, const char *name);

/* The Regions of a @picture. Detections past the limit are counted in @skipped. A shape's rectangle
 * is yet to be found: see shaping.h. */
GArray *region_rules_apply (const RegionRules *rules, CuhistRect picture,
    const Detection *detections, guint n_detections, guint *skipped);
/* Of the @regions of a @picture, the first named one that is wholly outside it, or is a shape with
 * no pixel in it; or -1. */
gint region_rules_find_outside (
    const RegionRules *rules, const GArray *regions, CuhistRect picture);

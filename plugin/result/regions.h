/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns named regions, zones and detections into one list of rectangles. */

#pragma once

#include <gst/gst.h>

#include "batch/batchmeta.h"
#include "cuhist.h"

/* The region that there is when none is named. */
#define WHOLE_FRAME "frame"

/* What the settings ask for. */
typedef struct {
  GArray *named;    /* never empty: without any, the whole frame */
  GPtrArray *names; /* of those, then of the zones; NULL-terminated */
  guint grid_columns, grid_rows;
  GArray *weights; /* of the zones, for metering; NULL without it */
  guint n_fixed; /* named regions and zones */
  guint limit;
  gboolean detections;
} RegionRules;

typedef struct {
  CuhistRect rect;  /* relative to the picture, and inside it */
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

/* The Regions of a @picture. Detections past the limit are counted in @skipped. */
GArray *region_rules_apply (const RegionRules *rules, CuhistRect picture,
    const Detection *detections, guint n_detections, guint *skipped);
/* The name of the first named region that is wholly outside such a @picture, or NULL. */
const char *region_rules_find_outside (const RegionRules *rules, CuhistRect picture);

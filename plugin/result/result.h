/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What was measured in one frame, or summed over several. Once shared, it never changes.
 * Its fields are read through its schema's columns. */

#pragma once

#include "footprint.h"
#include "schema.h"
#include "signal/source.h"
#include "signal/times.h"

typedef struct {
  Times times;
  Source source;
  guint n_together;    /* the results that its element made of the same buffer, itself included */
  guint width, height; /* of the picture */
  guint active_x, active_y; /* where that is, if it is the active area */
  CuhistRect inside;        /* the part of it that is not black bars */
  guint64 serial;           /* counts the stream's measured frames */
  guint run;                /* changes whenever a frame cannot be compared with the one before */
  CuhistField field;        /* which one, of alternate video */
  guint skipped_detections;
  const char *backend;
} ResultHeader;

typedef struct {
  Schema *schema;
  char *stream; /* its name, in an atomic reference-counted box */
  ResultHeader header;
  GArray *regions;
  GArray *footprints; /* of the named regions; NULL if none is shaped, and in a sum */
  CuhistResult *answers;
  gboolean is_summary;
  gdouble *max_fall; /* by region, in a summary that has light levels */
} Result;

/* It keeps its own references. The answers are yet to be set. */
Result *result_new (Schema *schema, char *stream, const ResultHeader *header, GArray *regions);
Result *result_ref (Result *result);
void result_unref (Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Result, result_unref)

/* NULL for a rectangle. */
const Footprint *result_footprint (const Result *result, guint region);
/* The share of a region that is black bars; 0 if it is nothing else. */
gdouble result_bar_share (const Result *result, guint region);

#define DETECTION_PREFIX "detection-"

/* The index of the region of that name, in any letter case, or -1. */
gint result_find_region (const Result *result, const char *name);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A schema: what is measured, given the caps, the settings and the needs. It never changes, and the
 * results that it shaped keep it alive. */

#pragma once

#include "channels.h"
#include "regions.h"

/* A share that was needed, and the question that answers it. */
typedef struct {
  guint channel;
  gdouble lowest, highest; /* levels */
  guint question;
} NeededShare;

typedef struct {
  Signal signal;
  Channels channels;
  RegionRules regions;
  GArray *columns; /* see columns.h */
  GArray *needed_shares;
  CuhistPlan *plan; /* the channels', with questions */
  /* What is counted in each named region and zone, and then in any detection. */
  CuhistRegion *region_wants;
} Schema;

Schema *schema_new (
    const Signal *signal, const GstStructure *settings, const Needs *needs, GError **error);
Schema *schema_ref (Schema *schema);
void schema_unref (Schema *schema);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Schema, schema_unref)

/* @rect is in the buffer's own rows. */
static inline CuhistRegion
schema_region (const Schema *schema, guint index, CuhistRect rect)
{
  CuhistRegion region = schema->region_wants[MIN (index, schema->regions.n_fixed)];
  region.rect = rect;
  return region;
}

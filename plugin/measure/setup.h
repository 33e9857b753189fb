/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* cudahistogram's properties, and what they make of a stream's caps. A setup never changes, and
 * the results that it shaped keep it alive. */

#pragma once

#include "channels.h"
#include "regions.h"
#include "settings.h"

typedef enum {
  COUNTS_ARRAY,
  COUNTS_PACKED,
  COUNTS_NONE,
} CountsStyle;

typedef struct {
  gdouble percent;
  char name[24];
} Percentile;

typedef struct {
  Video video;
  Channels channels;
  RegionRules regions;
  GArray *percentiles;
  CuhistJob job; /* all but the frame and its regions */
  guint n_threads;
  guint frame_step;
  gboolean post_messages;
  GstClockTime interval;
  CountsStyle message_counts;
  gboolean attach_meta;
} Setup;

void setup_install_properties (GObjectClass *klass, gsize settings_offset);
/* Sets the defaults that a GParamSpec cannot hold. */
void setup_set_defaults (Settings *settings);

Setup *setup_new (
    const Video *video, const GstStructure *settings, ChannelSet hidden, GError **error);
Setup *setup_ref (Setup *setup);
void setup_unref (Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Setup, setup_unref)

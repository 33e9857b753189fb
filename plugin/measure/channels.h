/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The channels that are counted: which the video has, which the settings ask for, and their bins.
 */

#pragma once

#include "video/video.h"

typedef enum {
  CHANNEL_Y,
  CHANNEL_U,
  CHANNEL_V,
  CHANNEL_R,
  CHANNEL_G,
  CHANNEL_GR,
  CHANNEL_GB,
  CHANNEL_B,
  CHANNEL_A,
  CHANNEL_MAXRGB,
  CHANNEL_SAT,
  CHANNEL_HUE,
  CHANNEL_DIFF,
  N_CHANNEL_IDS,
} ChannelId;

typedef guint ChannelSet; /* a bit for each ChannelId */
/* In a ChannelSet: whichever colour channels the format stores. */
#define STORED_COLORS (1u << N_CHANNEL_IDS)

typedef struct {
  ChannelId id;
  const char *name;
  guint index; /* in the plan */
  const CuhistChannelInfo *info;
  gboolean has_edges;
  gdouble black, white; /* the ends of the nominal range */
  gdouble *linear;      /* the linear light of each code; NULL if the channel is not a level */
} Channel;

typedef struct {
  CuhistPlan *plan;
  /* Those that results show, then those that only alarms asked for. */
  Channel list[N_CHANNEL_IDS];
  guint n_shown, n_counted;
} Channels;

/* In linear light, PQ and HLG have 1 at reference white. */
#define REFERENCE_WHITE_NITS 203.0

/* FALSE if @video can neither store nor derive the channel. */
gboolean channel_source (const Video *video, ChannelId id, CuhistChannel *channel);

/* Those of @hidden that the video lacks are left out. Clear @channels even if this fails. */
gboolean channels_init (Channels *channels, const Video *video, const GstStructure *settings,
    ChannelSet hidden, GError **error);
void channels_clear (Channels *channels);

/* NULL if there is none. */
const Channel *channels_shown (const Channels *channels, ChannelId id);
const Channel *channels_counted (const Channels *channels, ChannelId id);

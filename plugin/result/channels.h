/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The channels that are counted: which the video has, which the settings and needs ask for, and
 * their bins. */

#pragma once

#include "needs.h"
#include "signal/levels.h"

typedef struct {
  const char *name; /* static or interned */
  guint index;      /* in the plan */
  const CuhistChannelInfo *info;
  gboolean has_edges;
  gboolean is_stored_color, is_chroma;
  Range range;
  guint n_axes; /* 0 unless it is joint. Then it has no codes, and no range */
  const CuhistChannelInfo *axes[CUHIST_MAX_AXES];
} Channel;

typedef struct {
  CuhistPlan *plan; /* it asks no questions */
  /* Those that results show; then those that their measures are made from; then those that are only
   * needed. Each number includes those before it. */
  Channel list[CUHIST_MAX_CHANNELS];
  guint n_shown, n_measured, n_counted;
} Channels;

/* Channels that only measures and alarms read. The first four leave out pixels that have a clipped
 * channel. */
#define UNCLIPPED_RED "unclipped-r"
#define UNCLIPPED_GREEN "unclipped-g"
#define UNCLIPPED_SECOND_GREEN "unclipped-gb"
#define UNCLIPPED_BLUE "unclipped-b"
#define HLG_LIGHT "hlg-light" /* only HLG video has it. Needs may name it, and the next */
#define GAMUT_FAULTS "gamut-faults"

/* All that any video may have. It ends with NULL. */
GPtrArray *channel_names (void);
/* FALSE if @signal can neither store nor derive the channel. */
gboolean channel_source (const Signal *signal, const char *name, CuhistChannel *channel);
/* Of a channel with that source and so many @codes. */
Range channel_range (const Signal *signal, const CuhistChannel *channel, guint codes);

/* Clear @channels even if this fails. */
gboolean channels_init (Channels *channels, const Signal *signal, const GstStructure *settings,
    const Needs *needs, GError **error);
void channels_clear (Channels *channels);

/* The linear light that a @code of @channel stands for. */
gdouble channel_light (const Channel *channel, const Signal *signal, gdouble code);

/* NULL if there is none. */
const Channel *channels_shown (const Channels *channels, const char *name);
const Channel *channels_counted (const Channels *channels, const char *name);

static inline guint
channel_n_tallies (const Channel *channel)
{
  return channel->n_axes > 0 ? channel->info->bins + CUHIST_N_OUTLIERS : channel->info->codes;
}

static inline gboolean
need_is_about (const Need *need, const Channel *channel)
{
  if (!need_has_channel (need))
    return FALSE;
  return need->channel ? g_str_equal (need->channel, channel->name) : channel->is_stored_color;
}

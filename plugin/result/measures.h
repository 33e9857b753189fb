/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exposure, white balance and light level, from one region's tallies. NaN stands for no answer. */

#pragma once

#include "measure/channels.h"

/* The share of samples whose code is from @lowest to @highest. */
gdouble share_of_codes (
    const Channel *channel, const guint64 *tallies, gdouble lowest, gdouble highest);
/* The code at @level, where 0 is black and 1 is white. */
gdouble code_at_level (const Channel *channel, gdouble level);
gdouble mean_level (const Channel *channel, const guint64 *tallies);

typedef struct {
  gdouble level, shadows_clipped, highlights_clipped, ev_error;
} Exposure;

Exposure measure_exposure (const Channel *luma, const guint64 *tallies);

typedef struct {
  gdouble red_gain, blue_gain;
} WhiteBalance;

/* FALSE unless red, green and blue are shown. */
gboolean measure_white_balance (
    const Channels *channels, const guint64 *tallies, WhiteBalance *balance);

typedef struct {
  gdouble max_nits, mean_nits;
} Light;

/* FALSE unless the video is PQ or HLG, and maxrgb is shown. */
gboolean measure_light (
    const Channels *channels, const Video *video, const guint64 *tallies, Light *light);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "measures.h"

#include <math.h>

#define MIDDLE_GREY 0.18

typedef struct {
  gdouble sum, samples;
} Total;

static gdouble
mean_of (Total total)
{
  return total.samples > 0 ? total.sum / total.samples : NAN;
}

/* Adds the linear light of the codes from @first to before @end. */
static Total
add_light (Total total, const Channel *channel, const guint64 *tallies, guint first, guint end)
{
  tallies += channel->info->tally_offset;
  for (guint code = first; code < end; code++) {
    total.sum += (gdouble) tallies[code] * channel->linear[code];
    total.samples += (gdouble) tallies[code];
  }
  return total;
}

static gdouble
mean_light (const Channel *channel, const guint64 *tallies)
{
  return mean_of (add_light ((Total){ 0 }, channel, tallies, 0, channel->info->codes));
}

static guint64
samples_in (const guint64 *tallies, guint first, guint end)
{
  guint64 samples = 0;
  for (guint code = first; code < end; code++)
    samples += tallies[code];
  return samples;
}

gdouble
share_of_codes (const Channel *channel, const guint64 *tallies, gdouble lowest, gdouble highest)
{
  const guint codes = channel->info->codes;
  const guint first = (guint) CLAMP (ceil (lowest), 0, codes),
              end = (guint) CLAMP (floor (highest) + 1, 0, codes);
  tallies += channel->info->tally_offset;
  const guint64 inside = samples_in (tallies, first, end);
  const guint64 outside =
      samples_in (tallies, 0, first) + samples_in (tallies, MAX (first, end), codes);
  return mean_of ((Total){ (gdouble) inside, (gdouble) (inside + outside) });
}

gdouble
code_at_level (const Channel *channel, gdouble level)
{
  return channel->black + level * (channel->white - channel->black);
}

gdouble
mean_level (const Channel *channel, const guint64 *tallies)
{
  unsigned __int128 sum = 0;
  tallies += channel->info->tally_offset;
  for (guint code = 0; code < channel->info->codes; code++)
    sum += (unsigned __int128) tallies[code] * code;
  const gdouble mean =
      mean_of ((Total){ (gdouble) sum, (gdouble) samples_in (tallies, 0, channel->info->codes) });
  return (mean - channel->black) / (channel->white - channel->black);
}

Exposure
measure_exposure (const Channel *luma, const guint64 *tallies)
{
  const gdouble light = mean_light (luma, tallies);
  return (Exposure){
    .level = mean_level (luma, tallies),
    .shadows_clipped = share_of_codes (luma, tallies, 0, luma->black),
    .highlights_clipped = share_of_codes (luma, tallies, luma->white, INFINITY),
    .ev_error = light > 0 ? log2 (light / MIDDLE_GREY) : NAN,
  };
}

static Total
add_unclipped_light (Total total, const Channel *channel, const guint64 *tallies)
{
  return channel ? add_light (total, channel, tallies, (guint) channel->black + 1,
                       (guint) ceil (channel->white))
                 : total;
}

gboolean
measure_white_balance (const Channels *channels, const guint64 *tallies, WhiteBalance *balance)
{
  const Channel *red = channels_shown (channels, CHANNEL_R),
                *blue = channels_shown (channels, CHANNEL_B);
  const Channel *greens[] = { channels_shown (channels, CHANNEL_G),
    channels_shown (channels, CHANNEL_GR), channels_shown (channels, CHANNEL_GB) };
  if (!red || !blue || !(greens[0] || greens[1] || greens[2]))
    return FALSE;
  Total green = { 0 };
  for (gsize i = 0; i < G_N_ELEMENTS (greens); i++)
    green = add_unclipped_light (green, greens[i], tallies);
  balance->red_gain = mean_of (green) / mean_of (add_unclipped_light ((Total){ 0 }, red, tallies));
  balance->blue_gain =
      mean_of (green) / mean_of (add_unclipped_light ((Total){ 0 }, blue, tallies));
  return TRUE;
}

gboolean
measure_light (const Channels *channels, const Video *video, const guint64 *tallies, Light *light)
{
  const Channel *brightest = channels_shown (channels, CHANNEL_MAXRGB);
  if (!brightest || !video_is_hdr (video))
    return FALSE;
  const gdouble max = cuhist_percentile (channels->plan, brightest->index, tallies, 100);
  light->max_nits = isnan (max) ? NAN : brightest->linear[(guint) max] * REFERENCE_WHITE_NITS;
  light->mean_nits = mean_light (brightest, tallies) * REFERENCE_WHITE_NITS;
  return TRUE;
}

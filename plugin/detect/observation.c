/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a detector's numbers among a result's answers, or else in its tallies. */

#include "observation.h"

const Channel *
observed_channel (const Observation *seen, const char *name)
{
  const Schema *schema = seen->result->schema;
  const Channel *channel = channels_counted (&schema->channels, name);
  if (channel && schema->region_wants[seen->region].skipped_channels >> channel->index & 1)
    return NULL;
  return channel;
}

const Channel *
observed_luma (const Observation *seen)
{
  return observed_channel (seen, seen->result->schema->signal.is_bayer ? "gr" : "y");
}

gdouble
observed_mean (const Observation *seen, const Channel *channel)
{
  return channel ? cuhist_result_statistic (
                       seen->result->answers, seen->region, channel->index, CUHIST_STATISTIC_MEAN)
                 : NAN;
}

gdouble
observed_mean_level (const Observation *seen, const Channel *channel)
{
  return channel ? level_of_code (channel->range, observed_mean (seen, channel)) : NAN;
}

const guint64 *
observed_tallies (const Observation *seen, const Channel *channel)
{
  if (channel && seen->spare_tallies->len < channel->info->codes)
    g_array_set_size (seen->spare_tallies, channel->info->codes);
  guint64 *tallies = (guint64 *) seen->spare_tallies->data;
  return channel &&
          cuhist_result_tallies (seen->result->answers, seen->region, channel->index, tallies)
      ? tallies
      : NULL;
}

gdouble
share_of_codes (const Observation *seen, const Channel *channel, const guint64 *tallies,
    gdouble lowest, gdouble highest)
{
  const guint codes = channel->info->codes;
  const guint first = (guint) CLAMP (ceil (lowest), 0, codes),
              end = (guint) CLAMP (floor (highest) + 1, 0, codes);
  guint64 inside = 0;
  for (guint code = first; code < end; code++)
    inside += tallies[code];
  return (gdouble) inside / (gdouble) observed_samples (seen, channel);
}

gdouble
observed_share (const Observation *seen, const Channel *channel, gdouble lowest, gdouble highest)
{
  const GArray *shares = seen->result->schema->needed_shares;
  for (guint i = 0; channel && i < shares->len; i++) {
    const NeededShare *share = &g_array_index (shares, NeededShare, i);
    if (share->channel == channel->index && share->lowest == lowest && share->highest == highest)
      return cuhist_result_answer (seen->result->answers, seen->region, share->question);
  }
  const guint64 *tallies = observed_tallies (seen, channel);
  return tallies ? share_of_codes (seen, channel, tallies, code_at_level (channel->range, lowest),
                       code_at_level (channel->range, highest))
                 : NAN;
}

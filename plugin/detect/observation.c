/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a detector's numbers among a result's answers, or else in its tallies. Bars are taken out
 * by arithmetic, since counting the picture again without them would double the cost. */

#include "observation.h"

#include "result/columns.h"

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

static guint64
all_samples (const Observation *seen, const Channel *channel)
{
  return cuhist_result_samples (seen->result->answers, seen->region, channel->index);
}

static gdouble
bar_share (const Observation *seen)
{
  return result_bar_share (seen->result, seen->region);
}

static guint64
bar_samples (const Observation *seen, const Channel *channel)
{
  return (guint64) (bar_share (seen) * (gdouble) all_samples (seen, channel));
}

guint64
observed_samples (const Observation *seen, const Channel *channel)
{
  return all_samples (seen, channel) - bar_samples (seen, channel);
}

static gdouble
code_in_bars (const Channel *channel)
{
  return channel->is_chroma ? channel->info->codes / 2.0 : channel->range.black;
}

gdouble
observed_mean (const Observation *seen, const Channel *channel)
{
  if (!channel)
    return NAN;
  const gdouble bars = bar_share (seen),
                mean = cuhist_result_statistic (
                    seen->result->answers, seen->region, channel->index, CUHIST_STATISTIC_MEAN);
  return (mean - bars * code_in_bars (channel)) / (1 - bars);
}

gdouble
observed_mean_level (const Observation *seen, const Channel *channel)
{
  return channel ? level_of_code (channel->range, observed_mean (seen, channel)) : NAN;
}

static guint64 *
all_tallies (const Observation *seen, const Channel *channel)
{
  if (channel && seen->spare_tallies->len < channel->info->codes)
    g_array_set_size (seen->spare_tallies, channel->info->codes);
  guint64 *tallies = (guint64 *) seen->spare_tallies->data;
  return channel &&
          cuhist_result_tallies (seen->result->answers, seen->region, channel->index, tallies)
      ? tallies
      : NULL;
}

/* The bars are the darkest samples, and those that change least. */
const guint64 *
observed_tallies (const Observation *seen, const Channel *channel)
{
  guint64 *tallies = all_tallies (seen, channel);
  guint64 left = tallies ? bar_samples (seen, channel) : 0;
  for (guint code = 0; left > 0; code++) {
    const guint64 taken = MIN (tallies[code], left);
    tallies[code] -= taken;
    left -= taken;
  }
  return tallies;
}

static gdouble
samples_with_codes (const Channel *channel, const guint64 *tallies, gdouble lowest, gdouble highest)
{
  const guint codes = channel->info->codes;
  const guint first = (guint) CLAMP (ceil (lowest), 0, codes),
              end = (guint) CLAMP (floor (highest) + 1, 0, codes);
  guint64 inside = 0;
  for (guint code = first; code < end; code++)
    inside += tallies[code];
  return (gdouble) inside;
}

static gdouble
share_of_all (const Observation *seen, const Channel *channel, const Need *need)
{
  const Schema *schema = seen->result->schema;
  for (guint i = 0; channel && i < schema->needed_shares->len; i++) {
    const NeededShare *share = &g_array_index (schema->needed_shares, NeededShare, i);
    if (needed_share_is (share, channel, need))
      return cuhist_result_answer (seen->result->answers, seen->region, share->question);
  }
  const guint64 *tallies = all_tallies (seen, channel);
  if (!tallies)
    return NAN;
  const Range codes = schema_share_codes (schema, channel, need);
  return samples_with_codes (channel, tallies, codes.black, codes.white) /
      (gdouble) all_samples (seen, channel);
}

static gdouble
share_inside_bars (const Observation *seen, const Channel *channel, const Need *need)
{
  const gdouble bars = bar_share (seen), share = share_of_all (seen, channel, need);
  const gdouble of_picture = (share - (need->lowest <= 0 ? bars : 0)) / (1 - bars);
  return isnan (share) ? NAN : CLAMP (of_picture, 0, 1);
}

gdouble
observed_share (const Observation *seen, const Channel *channel, gdouble lowest, gdouble highest)
{
  return share_inside_bars (
      seen, channel, &(Need){ NEED_LIGHT_SHARE, .lowest = lowest, .highest = highest });
}

gdouble
observed_highlight_share (const Observation *seen, gdouble lowest)
{
  return share_inside_bars (seen, observed_luma (seen),
      &(Need){ NEED_HIGHLIGHT_SHARE, .lowest = lowest, .highest = INFINITY });
}

gdouble
observed_legal_share (const Observation *seen, const Channel *channel, gdouble margin)
{
  return share_of_all (
      seen, channel, &(Need){ NEED_SHARE, .lowest = -margin, .highest = 1 + margin });
}

gdouble
observed_field (const Observation *seen, const char *name)
{
  const Column *column = schema_find_number (seen->result->schema, name);
  return column ? column_number (column, seen->result, seen->region) : NAN;
}

static void
look_up_levels (const gfloat *by_code, gfloat *cells)
{
  for (guint i = 0; i < N_CELLS; i++) {
    const gint code = (gint) or_zero (cells[i]);
    cells[i] = by_code[code] + (cells[i] - (gfloat) code) * (by_code[code + 1] - by_code[code]);
  }
}

G_STATIC_ASSERT (FOOTPRINT_COLUMNS == CELL_COLUMNS && FOOTPRINT_ROWS == CELL_ROWS);

static void
keep_to_footprint (Cells *cells, const Footprint *footprint)
{
  for (guint y = 0; y < CELL_ROWS; y++) {
    for (guint x = 0; x < CELL_COLUMNS; x++) {
      if (!(footprint->cells[y] >> x & 1))
        cells->levels[y][x] = NAN;
      cells->n_outside += isnan (cells->levels[y][x]) != 0;
    }
  }
}

gboolean
observed_thumbnail_codes (const Observation *seen, Cells *codes)
{
  const CuhistRegion *wants = &seen->result->schema->region_wants[seen->region];
  if (wants->thumbnail_columns != CELL_COLUMNS || wants->thumbnail_rows != CELL_ROWS ||
      !cuhist_result_thumbnail (seen->result->answers, seen->region, codes->all))
    return FALSE;
  const Footprint *footprint = result_footprint (seen->result, seen->region);
  codes->n_outside = 0;
  if (footprint)
    keep_to_footprint (codes, footprint);
  return TRUE;
}

gboolean
observed_thumbnail (const Observation *seen, Cells *levels)
{
  const Schema *schema = seen->result->schema;
  const CuhistRegion *wants = &schema->region_wants[seen->region];
  if (!observed_thumbnail_codes (seen, levels))
    return FALSE;
  if (schema->sdr_levels) {
    look_up_levels (schema->sdr_levels, levels->all);
    return TRUE;
  }
  const Range range = schema->channels.list[wants->thumbnail_channel].range;
  const gfloat black = (gfloat) range.black, scale = (gfloat) (1 / (range.white - range.black));
  for (guint i = 0; i < N_CELLS; i++)
    levels->all[i] = (levels->all[i] - black) * scale;
  return TRUE;
}

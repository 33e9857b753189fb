/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "record.h"

#include <math.h>

#include "measures.h"

void
write_text (RecordWriter *writer, const char *name, const char *text)
{
  writer->field (writer, name, (Field){ text ? FIELD_TEXT : FIELD_NULL, .text = text });
}

void
write_uint64 (RecordWriter *writer, const char *name, guint64 value)
{
  writer->field (writer, name, (Field){ FIELD_UINT64, .natural = value });
}

void
write_time (RecordWriter *writer, const char *name, GstClockTime time)
{
  writer->field (writer, name,
      (Field){ GST_CLOCK_TIME_IS_VALID (time) ? FIELD_UINT64 : FIELD_NULL, .natural = time });
}

void
write_number (RecordWriter *writer, const char *name, gdouble number)
{
  writer->field (
      writer, name, (Field){ isfinite (number) ? FIELD_NUMBER : FIELD_NULL, .number = number });
}

/* Null for NaN. */
static void
write_uint (RecordWriter *writer, const char *name, gdouble value)
{
  writer->field (writer, name,
      isnan (value) ? (Field){ FIELD_NULL } : (Field){ FIELD_UINT, .natural = (guint64) value });
}

void
write_description (RecordWriter *writer, const Result *result)
{
  const Setup *setup = result->setup;
  write_text (writer, "format", setup->video.format_name);
  write_uint (writer, "width", result->header.width);
  write_uint (writer, "height", result->header.height);
  write_text (writer, "colorimetry", setup->video.colorimetry_name);
  write_text (writer, "backend", result->header.backend);
  if (setup->regions.detections)
    write_uint (writer, "skipped-detections", result->header.skipped_detections);
}

static void
write_identity (RecordWriter *writer, const Result *result, guint index)
{
  const Region *region = &g_array_index (result->regions, Region, index);
  char detection_name[24];
  if (!region->name)
    g_snprintf (detection_name, sizeof detection_name, "detection-%u",
        index - result->setup->regions.n_fixed);
  writer->open (writer, GROUP_INLINE, NULL, "region-");
  write_text (writer, "name", region->name ? region->name : detection_name);
  write_uint (writer, "x", region->rect.x);
  write_uint (writer, "y", region->rect.y);
  write_uint (writer, "width", region->rect.width);
  write_uint (writer, "height", region->rect.height);
  if (!region->name) {
    g_autofree char *label = region->label ? g_utf8_make_valid (region->label, -1) : NULL;
    writer->field (writer, "id", (Field){ FIELD_INT, .integer = region->id });
    write_text (writer, "label", label);
  }
  writer->close (writer, GROUP_INLINE);
}

static void
write_measures (RecordWriter *writer, const Result *result, guint index)
{
  const Channels *channels = &result->setup->channels;
  const guint64 *tallies = result_tallies (result, index);
  const Channel *luma = channels_shown (channels, CHANNEL_Y);
  WhiteBalance balance;
  Light light;

  if (luma) {
    const Exposure exposure = measure_exposure (luma, tallies);
    writer->open (writer, GROUP_OBJECT, "exposure", "exposure-");
    write_number (writer, "level", exposure.level);
    write_number (writer, "shadows-clipped", exposure.shadows_clipped);
    write_number (writer, "highlights-clipped", exposure.highlights_clipped);
    write_number (writer, "ev-error", exposure.ev_error);
    writer->close (writer, GROUP_OBJECT);
  }
  if (measure_white_balance (channels, tallies, &balance)) {
    writer->open (writer, GROUP_OBJECT, "white-balance", "white-balance-");
    write_number (writer, "red-gain", balance.red_gain);
    write_number (writer, "blue-gain", balance.blue_gain);
    writer->close (writer, GROUP_OBJECT);
  }
  if (measure_light (channels, &result->setup->video, tallies, &light)) {
    writer->open (writer, GROUP_OBJECT, "light", "light-");
    write_number (writer, "max-nits", light.max_nits);
    write_number (writer, "mean-nits", light.mean_nits);
    if (result->max_fall) {
      write_number (writer, "max-cll", light.max_nits);
      write_number (writer, "max-fall", isnan (light.max_nits) ? NAN : result->max_fall[index]);
    }
    writer->close (writer, GROUP_OBJECT);
  }
}

static void
write_channel (
    RecordWriter *writer, const Setup *setup, const Channel *channel, const guint64 *tallies)
{
  const CuhistPlan *plan = setup->channels.plan;
  const CuhistChannelInfo *info = channel->info;
  const CuhistStatistics statistics = cuhist_statistics (plan, channel->index, tallies);
  g_autofree guint64 *counts = g_new (guint64, info->bins + CUHIST_N_OUTLIERS);
  cuhist_counts (plan, channel->index, tallies, counts);

  write_uint (writer, "depth", info->depth);
  write_uint64 (writer, "samples", statistics.samples);
  write_number (writer, "lower", info->edges[0]);
  write_number (writer, "upper", info->edges[info->bins]);
  if (channel->has_edges)
    writer->field (
        writer, "edges", (Field){ FIELD_NUMBERS, info->bins + 1, .numbers = info->edges });
  write_uint64 (writer, "below", counts[info->bins + CUHIST_BELOW]);
  write_uint64 (writer, "above", counts[info->bins + CUHIST_ABOVE]);
  write_uint (writer, "min", statistics.min);
  write_uint (writer, "max", statistics.max);
  write_number (writer, "mean", statistics.mean);
  write_number (writer, "stddev", statistics.stddev);
  write_number (writer, "entropy", statistics.entropy);

  writer->open (writer, GROUP_OBJECT, "percentiles", "p");
  for (guint i = 0; i < setup->percentiles->len; i++) {
    const Percentile *percentile = &g_array_index (setup->percentiles, Percentile, i);
    write_uint (writer, percentile->name,
        cuhist_percentile (plan, channel->index, tallies, percentile->percent));
  }
  writer->close (writer, GROUP_OBJECT);

  write_number (
      writer, "under-nominal", share_of_codes (channel, tallies, 0, ceil (channel->black) - 1));
  write_number (writer, "over-nominal",
      share_of_codes (channel, tallies, floor (channel->white) + 1, INFINITY));
  if (writer->with_counts)
    writer->field (writer, "counts", (Field){ FIELD_COUNTS, info->bins, .counts = counts });
}

void
write_region (RecordWriter *writer, const Result *result, guint index)
{
  const Channels *channels = &result->setup->channels;
  write_identity (writer, result, index);
  write_measures (writer, result, index);
  writer->open (writer, GROUP_OBJECT, "channels", "");
  for (const Channel *channel = channels->list; channel < channels->list + channels->n_shown;
       channel++) {
    char prefix[16];
    g_stpcpy (g_stpcpy (prefix, channel->name), "-");
    writer->open (writer, GROUP_CHANNEL, channel->name, prefix);
    write_channel (writer, result->setup, channel, result_tallies (result, index));
    writer->close (writer, GROUP_CHANNEL);
  }
  writer->close (writer, GROUP_OBJECT);
}

void
flat_name_open (FlatName *flat, const char *prefix)
{
  flat->lengths[flat->depth + 1] = (guint8) strlen (flat_name_of (flat, prefix));
  flat->depth++;
}

const char *
flat_name_of (FlatName *flat, const char *name)
{
  const gsize length = flat->lengths[flat->depth];
  const gsize added = strnlen (name, sizeof flat->text - length - 1);
  memcpy (flat->text + length, name, added);
  flat->text[length + added] = '\0';
  return flat->text;
}

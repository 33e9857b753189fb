/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Asks for swatches, and says what their codes mean. */

#include "swatches.h"

void
need_swatches (const Asking *asking)
{
  add_need (asking,
      (Need){ NEED_SWATCHES, .channel = LUMA, .columns = SWATCH_COLUMNS, .rows = SWATCH_ROWS });
}

const guint32 *
observed_swatches (const Observation *seen)
{
  const CuhistRegion *wants = &seen->result->schema->region_wants[seen->region];
  return wants->swatch_columns == SWATCH_COLUMNS && wants->swatch_rows == SWATCH_ROWS
      ? cuhist_result_swatches (seen->result->answers, seen->region)
      : NULL;
}

guint
count_swatches (const Observation *seen, const guint32 *swatches)
{
  if (!result_footprint (seen->result, seen->region))
    return N_SWATCHES;
  guint n = 0;
  for (guint i = 0; i < N_SWATCHES; i++)
    n += swatches[i] != CUHIST_NO_SWATCH;
  return MAX (n, 1);
}

Range
observed_swatch_range (const Observation *seen)
{
  const Schema *schema = seen->result->schema;
  const Channel *luma =
      &schema->channels.list[schema->region_wants[seen->region].thumbnail_channel];
  const CuhistChannel colors = { "maxrgb", CUHIST_SOURCE_MAX_RGB };
  const guint codes = luma->info->codes;
  const Range range = signal_has_rgb (&schema->signal)
      ? channel_range (&schema->signal, &colors, codes)
      : luma->range;
  const gdouble scale = (gdouble) N_SWATCH_CODES / codes;
  return (Range){ range.black * scale, range.white * scale };
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Picks and derives samples, plainly. It shares no code with the engine. */

#include "selection.h"

#include <math.h>

#include "reference.h"

#define CONVERSION_ERROR 0.51

typedef struct {
  double low, high;
} Bounds;

static bool
reads_chroma (CuhistSource source)
{
  return source == CUHIST_SOURCE_SATURATION || source == CUHIST_SOURCE_HUE ||
      source == CUHIST_SOURCE_UV;
}

bool
may_round_either_way (const Survey *survey, uint32_t channel)
{
  const CuhistSource source = survey->channels[channel].source;
  return source != CUHIST_SOURCE_STORED &&
      (survey->format.model == CUHIST_MODEL_RGB ||
          !(reads_chroma (source) || source == CUHIST_SOURCE_DIFFERENCE));
}

static double
stored (const Picture *picture, uint32_t component, uint32_t x, uint32_t y)
{
  const Samples *samples = &picture->samples[component];
  return samples->values[y * samples->columns + x];
}

/* @source is a conversion, or LUMA, CB or CR for what YUV stores. */
static Bounds
color_at (const Picture *picture, CuhistSource source, uint32_t x, uint32_t y)
{
  if (picture->format.model == CUHIST_MODEL_YUV && source >= CUHIST_SOURCE_LUMA &&
      source <= CUHIST_SOURCE_CR) {
    const double value = stored (picture, source - CUHIST_SOURCE_LUMA, x, y);
    return (Bounds){ value, value };
  }
  const double value = reference_color (picture, source, x, y);
  return (Bounds){ ceil (value - CONVERSION_ERROR), floor (value + CONVERSION_ERROR) };
}

static Bounds
chroma_at (const Picture *picture, CuhistSource source, uint32_t x, uint32_t y)
{
  const uint32_t depth = reference_color_depth (&picture->format);
  const Bounds us = color_at (picture, CUHIST_SOURCE_CB, x, y),
               vs = color_at (picture, CUHIST_SOURCE_CR, x, y);
  Bounds bounds = { INFINITY, -INFINITY };
  for (int corner = 0; corner < 4; corner++) {
    const double u = corner % 2 ? us.high : us.low, v = corner / 2 ? vs.high : vs.low;
    const double value = source == CUHIST_SOURCE_SATURATION ? reference_saturation (u, v, depth)
        : source == CUHIST_SOURCE_HUE
        ? reference_hue (u, v, depth)
        : 256 * floor (ldexp (v, 8 - (int) depth)) + floor (ldexp (u, 8 - (int) depth));
    bounds = (Bounds){ fmin (bounds.low, value), fmax (bounds.high, value) };
  }
  return bounds;
}

static Bounds
sample_at (const CuhistChannel *channel, const Selection *selection, uint32_t x, uint32_t y)
{
  if (channel->source == CUHIST_SOURCE_STORED) {
    const double value = stored (selection->picture, channel->component, x, y);
    return (Bounds){ value, value };
  }
  if (reads_chroma (channel->source))
    return chroma_at (selection->picture, channel->source, x, y);
  if (channel->source != CUHIST_SOURCE_DIFFERENCE)
    return color_at (selection->picture, channel->source, x, y);
  const Bounds now = color_at (selection->picture, CUHIST_SOURCE_LUMA, x, y),
               before = color_at (selection->previous, CUHIST_SOURCE_LUMA, x, y);
  return (Bounds){ fmax (0, fmax (now.low - before.high, before.low - now.high)),
    fmax (now.high - before.low, before.high - now.low) };
}

static bool
within (int64_t position, int64_t start, int64_t size)
{
  return position >= start && position < start + size;
}

void
select_samples (
    const Survey *survey, uint32_t channel, const Selection *selection, GArray *lows, GArray *highs)
{
  const CuhistChannel *c = &survey->channels[channel];
  if (c->source == CUHIST_SOURCE_DIFFERENCE && !selection->previous)
    return;
  const uint32_t index = reads_chroma (c->source) ? 1 : c->component;
  const CuhistComponent *grid = &survey->format.components[index];
  const Samples *size = &selection->picture->samples[index];
  const CuhistRect *rect = &selection->rect;

  for (uint32_t y = 0, rows_seen = 0; y < size->rows; y++) {
    if (!within ((y << grid->log2_y) + grid->y_phase, rect->y, rect->height) ||
        selection->field == (y % 2 ? CUHIST_FIELD_TOP : CUHIST_FIELD_BOTTOM) ||
        rows_seen++ % MAX (selection->step_y, 1) != 0)
      continue;
    for (uint32_t x = 0, columns_seen = 0; x < size->columns; x++) {
      if (!within ((x << grid->log2_x) + grid->x_phase, rect->x, rect->width) ||
          columns_seen++ % MAX (selection->step_x, 1) != 0)
        continue;
      const Bounds bounds = sample_at (c, selection, x, y);
      g_array_append_val (lows, bounds.low);
      g_array_append_val (highs, bounds.high);
    }
  }
}

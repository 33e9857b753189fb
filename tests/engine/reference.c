/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference.h"

#include <math.h>

/* 113 bits hold a double times a number of bins. */
#ifdef __SIZEOF_FLOAT128__
typedef __float128 Quad;
#else
typedef long double Quad;
#endif

static bool
reaches_edge (const CuhistChannel *channel, double value, uint32_t edge)
{
  if (channel->edges)
    return value >= channel->edges[edge];
  double scaled_edge = channel->lower * (channel->bins - edge) + channel->upper * edge;
  return value == floor (value) && fabs (value) < 0x1p34
      ? value * channel->bins >= scaled_edge
      : (Quad) value * channel->bins >= scaled_edge;
}

uint32_t
reference_bin (const CuhistChannel *channel, double value)
{
  if (isnan (value))
    return channel->bins + CUHIST_NAN;
  if (!reaches_edge (channel, value, 0))
    return channel->bins + CUHIST_BELOW;
  if (reaches_edge (channel, value, channel->bins))
    return channel->bins + CUHIST_ABOVE;
  uint32_t bin = 0;
  for (uint32_t bit = CUHIST_MAX_BINS; bit; bit /= 2) {
    if (bin + bit < channel->bins && reaches_edge (channel, value, bin + bit))
      bin += bit;
  }
  return bin;
}

static bool
within (int64_t position, int64_t start, int64_t size)
{
  return position >= start && position < start + size;
}

void
reference_count (const Samples *samples, const CuhistComponent *component,
    const CuhistChannel *channel, const CuhistJob *job, const CuhistRect *region, uint64_t *counts)
{
  uint32_t rows_seen = 0;
  for (uint32_t y = 0; y < samples->rows; y++) {
    if (!within ((y << component->log2_y) + component->y_phase, region->y, region->height) ||
        (job->field == CUHIST_FIELD_TOP && y % 2 == 1) ||
        (job->field == CUHIST_FIELD_BOTTOM && y % 2 == 0) ||
        rows_seen++ % MAX (job->step_y, 1) != 0)
      continue;
    uint32_t columns_seen = 0;
    for (uint32_t x = 0; x < samples->columns; x++) {
      if (within ((x << component->log2_x) + component->x_phase, region->x, region->width) &&
          columns_seen++ % MAX (job->step_x, 1) == 0)
        counts[reference_bin (channel, samples->values[y * samples->columns + x])]++;
    }
  }
}

uint32_t
reference_color_depth (const CuhistFormat *format)
{
  return MAX (format->components[0].depth, format->components[1].depth);
}

uint32_t
reference_row (const Picture *picture, uint32_t index, uint32_t y)
{
  const uint32_t log2_y = picture->format.components[index].log2_y;
  return picture->frame.interlaced
      ? MIN ((y / 2 >> log2_y) * 2 + y % 2, picture->samples[index].rows - 1)
      : y >> log2_y;
}

double
reference_stored (const Picture *picture, uint32_t index, uint32_t x, uint32_t y)
{
  const Samples *samples = &picture->samples[index];
  return samples->values[reference_row (picture, index, y) * samples->columns +
      (x >> picture->format.components[index].log2_x)];
}

double
reference_color (const Picture *picture, CuhistSource source, uint32_t x, uint32_t y)
{
  const CuhistFormat *format = &picture->format;
  const bool is_rgb = format->model == CUHIST_MODEL_RGB;
  const double top = ldexp (1, (int) reference_color_depth (format)) - 1, unit = (top + 1) / 256;
  const double kr = format->kr, kb = format->kb, kg = 1 - kr - kb;
  double codes[3], in[3];
  for (uint32_t i = 0; i < 3; i++) {
    codes[i] = reference_stored (picture, i, x, y);
    if (!is_rgb && i > 0)
      in[i] = (codes[i] - 128 * unit) / (format->limited_range ? 224 * unit : top);
    else
      in[i] = format->limited_range ? (codes[i] - 16 * unit) / (219 * unit) : codes[i] / top;
  }

  double out[CUHIST_SOURCE_MAX_RGB + 1] = { 0 };
  if (is_rgb) {
    double luma = kr * in[0] + kg * in[1] + kb * in[2];
    out[CUHIST_SOURCE_LUMA] = luma * top;
    out[CUHIST_SOURCE_CB] = (in[2] - luma) / (2 - 2 * kb) * top + 128 * unit;
    out[CUHIST_SOURCE_CR] = (in[0] - luma) / (2 - 2 * kr) * top + 128 * unit;
    for (int i = 0; i < 3; i++)
      out[CUHIST_SOURCE_RED + i] = codes[i];
  } else {
    double red = in[0] + (2 - 2 * kr) * in[2], blue = in[0] + (2 - 2 * kb) * in[1];
    out[CUHIST_SOURCE_RED] = red * top;
    out[CUHIST_SOURCE_GREEN] = (in[0] - kr * red - kb * blue) / kg * top;
    out[CUHIST_SOURCE_BLUE] = blue * top;
  }
  out[CUHIST_SOURCE_MAX_RGB] =
      fmax (out[CUHIST_SOURCE_RED], fmax (out[CUHIST_SOURCE_GREEN], out[CUHIST_SOURCE_BLUE]));
  return CLAMP (out[source], 0, top);
}

uint32_t
reference_saturation (double u, double v, uint32_t depth)
{
  double mid = ldexp (1, (int) depth - 1);
  return (uint32_t) sqrt ((u - mid) * (u - mid) + (v - mid) * (v - mid));
}

uint32_t
reference_hue (double u, double v, uint32_t depth)
{
  /* The nudge keeps the multiples of 45 degrees, which are exact, from rounding down. */
  double mid = ldexp (1, (int) depth - 1);
  return (uint32_t) floor (180 + atan2 (u - mid, v - mid) * 180 / G_PI + 1e-11) % 360;
}

void
reference_hsv (const uint32_t rgb[3], uint32_t hsv[3])
{
  const int r = (int) rgb[0], g = (int) rgb[1], b = (int) rgb[2], v = MAX (r, MAX (g, b)),
            d = v - MIN (r, MIN (g, b)),
            h = v == r ? g - b
      : v == g         ? b - r + 2 * d
                       : r - g + 4 * d;
  const int per_value = v ? (2 * 255 * 4096 / v + 1) / 2 : 0,
            per_spread = d ? (2 * 180 * 4096 / (6 * d) + 1) / 2 : 0;
  hsv[0] = (uint32_t) (h * per_spread + 2048 + 180 * 4096) / 4096 % 180;
  hsv[1] = (uint32_t) (d * per_value + 2048) / 4096;
  hsv[2] = (uint32_t) v;
}

double
reference_hlg_nits (const double levels[3])
{
  double scene[3];
  for (int i = 0; i < 3; i++) {
    const double level = CLAMP (levels[i], 0, 1);
    scene[i] = level <= 0.5 ? level * level / 3
                            : (exp ((level - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  }
  const double luminance = 0.2627 * scene[0] + 0.6780 * scene[1] + 0.0593 * scene[2];
  return 1000 * pow (luminance, 0.2) * fmax (scene[0], fmax (scene[1], scene[2]));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Picks and derives samples, plainly. It shares no code with the engine. */

#include "selection.h"

#include <math.h>

#include "figure.h"
#include "reference.h"
#include "targets.h"

#define CONVERSION_ERROR 0.51
/* Beside its rounding, as a share of a code of HLG light. */
#define HLG_ERROR 0.0005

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

static double
hlg_code (const CuhistFormat *format, const double codes[3])
{
  const double top = ldexp (1, (int) reference_color_depth (format)) - 1, unit = (top + 1) / 256;
  const bool limited = format->limited_range && format->model == CUHIST_MODEL_RGB;
  double levels[3];
  for (int i = 0; i < 3; i++)
    levels[i] = limited ? (codes[i] - 16 * unit) / (219 * unit) : codes[i] / top;
  return 1023 * sqrt (reference_hlg_nits (levels) / 1000);
}

static Bounds
hlg_at (const Picture *picture, uint32_t x, uint32_t y)
{
  double lows[3], highs[3];
  for (uint32_t i = 0; i < 3; i++) {
    const Bounds color = color_at (picture, CUHIST_SOURCE_RED + i, x, y);
    lows[i] = color.low;
    highs[i] = color.high;
  }
  return (Bounds){ ceil (hlg_code (&picture->format, lows) * (1 - HLG_ERROR) - CONVERSION_ERROR),
    floor (hlg_code (&picture->format, highs) * (1 + HLG_ERROR) + CONVERSION_ERROR) };
}

static Bounds
hsv_at (const Picture *picture, CuhistSource source, uint32_t x, uint32_t y)
{
  Bounds colors[3], bounds = { INFINITY, -INFINITY };
  for (uint32_t i = 0; i < 3; i++)
    colors[i] = color_at (picture, CUHIST_SOURCE_RED + i, x, y);
  for (int corner = 0; corner < 8; corner++) {
    uint32_t rgb[3], hsv[3];
    for (int i = 0; i < 3; i++)
      rgb[i] = (uint32_t) (corner >> i & 1 ? colors[i].high : colors[i].low) * 256 >>
          reference_color_depth (&picture->format);
    reference_hsv (rgb, hsv);
    const double value = hsv[source - CUHIST_SOURCE_HSV_H];
    bounds = (Bounds){ fmin (bounds.low, value), fmax (bounds.high, value) };
  }
  return bounds;
}

/* Number @color of red, green and blue, or of a mosaic's components. */
static Bounds
any_color_at (const Picture *picture, uint32_t color, uint32_t x, uint32_t y)
{
  if (!picture->format.components[0].mosaic)
    return color_at (picture, CUHIST_SOURCE_RED + color, x, y);
  return (Bounds){ stored (picture, color, x, y), stored (picture, color, x, y) };
}

/* Which way the CPU's plain channel rounds, where the formula allows either. */
static double
rounded_color (const Picture *picture, CuhistSource source, uint32_t x, uint32_t y)
{
  CuhistEngine *cpu = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
  CuhistJob job = { new_plan (&picture->format, &(CuhistChannel){ .source = source, .bins = 1 }, 1),
    picture->frame, &(CuhistRect){ (int32_t) x, (int32_t) y, 1, 1 }, 1 };
  job.frame.on_device = false;
  for (int i = 0; i < CUHIST_MAX_PLANES; i++)
    job.frame.planes[i].data = picture->allocations[i] + picture->leads[i];
  g_autofree uint64_t *tallies = run_for_tallies (cpu, &(Target){ 0 }, job);
  const double code = cuhist_statistics (job.plan, 0, tallies).min;
  cuhist_plan_unref (job.plan);
  cuhist_engine_free (cpu);
  return code;
}

static bool
has_clipped_color (const Picture *picture, uint32_t x, uint32_t y)
{
  const CuhistFormat *format = &picture->format;
  const bool is_set = format->lowest_unclipped || format->highest_unclipped;
  const double lowest = is_set ? format->lowest_unclipped : 1,
               highest = is_set ? format->highest_unclipped
                                : ldexp (1, (int) reference_color_depth (format)) - 2;
  for (uint32_t i = 0; i < (format->components[0].mosaic ? 4 : 3); i++) {
    const Bounds color = any_color_at (picture, i, x, y);
    const bool unsure = color.low < color.high && (color.high == lowest || color.low == highest);
    const double code = unsure ? rounded_color (picture, CUHIST_SOURCE_RED + i, x, y) : color.low;
    if (code < lowest || code > highest)
      return true;
  }
  return false;
}

static Bounds
sample_at (const CuhistChannel *channel, const Selection *selection, uint32_t x, uint32_t y)
{
  if (channel->source == CUHIST_SOURCE_UNCLIPPED)
    return any_color_at (selection->picture, channel->component, x, y);
  if (channel->source == CUHIST_SOURCE_HLG_LIGHT)
    return hlg_at (selection->picture, x, y);
  if (channel->source >= CUHIST_SOURCE_HSV_H && channel->source <= CUHIST_SOURCE_HSV_V)
    return hsv_at (selection->picture, channel->source, x, y);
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

/* The component whose samples stand where the channel's do. */
static uint32_t
grid_of (const CuhistFormat *format, const CuhistChannel *c)
{
  if (c->source != CUHIST_SOURCE_UNCLIPPED)
    return reads_chroma (c->source) ? 1 : c->component;
  for (uint32_t i = 0; i < format->n_components; i++) {
    if (format->components[i].x_phase && format->components[i].y_phase)
      return i;
  }
  return 0;
}

static bool
is_in_shape (const CuhistChannel *c, const Selection *selection, uint32_t x, uint32_t y)
{
  const CuhistFormat *format = &selection->picture->format;
  return figure_has_sample (selection->shape, &format->components[grid_of (format, c)], x, y);
}

/* The columns and rows of a channel's grid that are selected. */
static void
select_lines (const Survey *survey, const CuhistChannel *c, const Selection *selection, GArray *xs,
    GArray *ys)
{
  const uint32_t index = grid_of (&survey->format, c);
  const CuhistComponent *grid = &survey->format.components[index];
  const Samples *size = &selection->picture->samples[index];
  const CuhistRect *rect = &selection->rect;
  for (uint32_t y = 0, seen = 0; y < size->rows; y++) {
    if (within ((y << grid->log2_y) + grid->y_phase, rect->y, rect->height) &&
        selection->field != (y % 2 ? CUHIST_FIELD_TOP : CUHIST_FIELD_BOTTOM) &&
        seen++ % MAX (selection->step_y, 1) == 0)
      g_array_append_val (ys, y);
  }
  for (uint32_t x = 0, seen = 0; x < size->columns; x++) {
    if (within ((x << grid->log2_x) + grid->x_phase, rect->x, rect->width) &&
        seen++ % MAX (selection->step_x, 1) == 0)
      g_array_append_val (xs, x);
  }
}

static GArray *
lines_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (uint32_t));
}

void
select_samples (
    const Survey *survey, uint32_t channel, const Selection *selection, GArray *lows, GArray *highs)
{
  const CuhistChannel *c = &survey->channels[channel];
  if (c->source == CUHIST_SOURCE_DIFFERENCE && !selection->previous)
    return;
  g_autoptr (GArray) xs = lines_new (), ys = lines_new ();
  select_lines (survey, c, selection, xs, ys);
  for (guint row = 0; row < ys->len; row++) {
    for (guint column = 0; column < xs->len; column++) {
      const uint32_t x = g_array_index (xs, uint32_t, column),
                     y = g_array_index (ys, uint32_t, row);
      if (!is_in_shape (c, selection, x, y) ||
          (c->source == CUHIST_SOURCE_UNCLIPPED && has_clipped_color (selection->picture, x, y)))
        continue;
      const Bounds bounds = sample_at (c, selection, x, y);
      g_array_append_val (lows, bounds.low);
      g_array_append_val (highs, bounds.high);
    }
  }
}

/* Picks those of @lines that cell @cell of @n_cells reads, and returns how many. */
static uint32_t
lines_of_cell (const GArray *lines, uint32_t cell, uint32_t n_cells, uint32_t picked[8])
{
  const double start = floor ((double) cell * lines->len / n_cells),
               length = fmax (floor ((cell + 1.0) * lines->len / n_cells) - start, 1);
  const uint32_t n = (uint32_t) fmin (length, 8);
  for (uint32_t k = 0; k < n; k++)
    picked[k] = g_array_index (lines, uint32_t, (guint) (start + (k + 0.5) * length / n));
  return n;
}

void
select_cells (const Survey *survey, const CuhistRegion *region, const Selection *selection,
    GArray *lows, GArray *highs)
{
  const uint32_t columns = region->thumbnail_columns, rows = region->thumbnail_rows;
  const CuhistChannel *c = &survey->channels[region->thumbnail_channel];
  Selection unstepped = *selection;
  unstepped.step_x = unstepped.step_y = 1;
  g_autoptr (GArray) xs = lines_new (), ys = lines_new ();
  select_lines (survey, c, &unstepped, xs, ys);
  for (uint32_t cell = 0; xs->len && ys->len && cell < columns * rows; cell++) {
    uint32_t x[8], y[8];
    const uint32_t across = lines_of_cell (xs, cell % columns, columns, x),
                   down = lines_of_cell (ys, cell / columns, rows, y);
    Bounds sum = { 0, 0 };
    double n = 0;
    for (uint32_t i = 0; i < across * down; i++) {
      if (!is_in_shape (c, selection, x[i % across], y[i / across]))
        continue;
      n++;
      const Bounds bounds = sample_at (c, selection, x[i % across], y[i / across]);
      sum = (Bounds){ sum.low + bounds.low, sum.high + bounds.high };
    }
    sum = (Bounds){ sum.low / n, sum.high / n };
    g_array_append_val (lows, sum.low);
    g_array_append_val (highs, sum.high);
  }
}

static uint32_t
line_of_swatch (const GArray *lines, uint32_t cell, uint32_t n_cells, uint32_t across)
{
  const double fraction = fmod (40503.0 * across + 32768, 65536) / 65536;
  return g_array_index (lines, uint32_t, (guint) ((cell + fraction) * lines->len / n_cells));
}

void
select_swatches (const Survey *survey, const CuhistRegion *region, const Selection *selection,
    GArray *lows, GArray *highs)
{
  const uint32_t columns = region->swatch_columns, rows = region->swatch_rows,
                 channel = region->thumbnail_channel;
  const CuhistComponent *first = survey->format.components;
  const bool in_color = survey->format.n_components >= 3 && !first->mosaic &&
      first->type == CUHIST_TYPE_UNSIGNED && first->depth >= 4 && first->depth <= 16;
  const double first_code = in_color ? 0 : survey_first_code (survey, channel),
               codes = in_color ? ldexp (1, (int) reference_color_depth (&survey->format))
                                : survey_codes (survey, channel);
  CuhistChannel c =
      in_color ? (CuhistChannel){ .source = CUHIST_SOURCE_RED } : survey->channels[channel];
  Selection unstepped = *selection;
  unstepped.step_x = unstepped.step_y = 1;
  g_autoptr (GArray) xs = lines_new (), ys = lines_new ();
  select_lines (survey, &c, &unstepped, xs, ys);
  for (uint32_t i = 0; xs->len && ys->len && i < columns * rows * 3; i++) {
    const uint32_t column = i / 3 % columns, row = i / 3 / columns;
    c.source = in_color ? CUHIST_SOURCE_RED + i % 3 : c.source;
    const uint32_t x = line_of_swatch (xs, column, columns, row),
                   y = line_of_swatch (ys, row, rows, column);
    const Bounds code =
        is_in_shape (&c, selection, x, y) ? sample_at (&c, selection, x, y) : (Bounds){ NAN, NAN };
    const double low = floor ((code.low - first_code) * 1024 / codes),
                 high = floor ((code.high - first_code) * 1024 / codes);
    g_array_append_val (lows, low);
    g_array_append_val (highs, high);
  }
}

static uint32_t
subsampling_of (const CuhistFormat *format, const CuhistChannel *c)
{
  const CuhistComponent *grid = &format->components[grid_of (format, c)];
  return grid->log2_x + grid->log2_y;
}

/* A channel that has its samples where a joint one of these @axes does. */
static CuhistChannel
finest_of (const CuhistFormat *format, const CuhistChannel *axes, uint32_t n_axes)
{
  if (format->components[0].mosaic)
    return (CuhistChannel){ .source = CUHIST_SOURCE_UNCLIPPED };
  const CuhistChannel *finest = axes;
  for (const CuhistChannel *axis = axes; axis < axes + n_axes; axis++)
    finest = subsampling_of (format, axis) < subsampling_of (format, finest) ? axis : finest;
  return *finest;
}

/* At a sample of @finest. */
static Bounds
axis_at (const CuhistChannel *axis, const CuhistChannel *finest, const Selection *selection,
    uint32_t x, uint32_t y)
{
  const CuhistFormat *format = &selection->picture->format;
  const uint32_t grid = grid_of (format, axis);
  if (subsampling_of (format, axis) == subsampling_of (format, finest))
    return sample_at (axis, selection, x, y);
  return sample_at (axis, selection, x >> format->components[grid].log2_x,
      reference_row (selection->picture, grid, y));
}

uint64_t
count_cells (const Survey *survey, const CuhistChannel *axes, uint32_t n_axes,
    const Selection *selection, uint64_t *counts)
{
  const CuhistChannel finest = finest_of (&survey->format, axes, n_axes);
  g_autoptr (GArray) xs = lines_new (), ys = lines_new ();
  select_lines (survey, &finest, selection, xs, ys);
  uint64_t doubtful = 0;
  for (guint i = 0; i < xs->len * ys->len; i++) {
    const uint32_t x = g_array_index (xs, uint32_t, i % xs->len),
                   y = g_array_index (ys, uint32_t, i / xs->len);
    if (!is_in_shape (&finest, selection, x, y))
      continue;
    uint32_t cell = 0, cells = 1;
    bool sure = true, outside = false;
    for (const CuhistChannel *axis = axes; axis < axes + n_axes; axis++) {
      const Bounds value = axis_at (axis, &finest, selection, x, y);
      const uint32_t bin = reference_bin (axis, value.low);
      sure &= bin == reference_bin (axis, value.high);
      outside |= bin >= axis->bins;
      cell = cell * axis->bins + bin;
      cells *= axis->bins;
    }
    counts[outside ? cells + CUHIST_ABOVE : cell] += sure;
    doubtful += !sure;
  }
  return doubtful;
}

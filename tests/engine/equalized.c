/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A slow equaliser that shares nothing with the engine's. */

#include "equalized.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  const CuhistEqualizerParams *params;
  const Picture *picture;
  int left, top, width, height;
  int tile_width, tile_height;
  int codes; /* from black to white */
  double output_black, output_span;
} View;

static View
view_of (const CuhistEqualizerParams *params, const Picture *picture)
{
  const CuhistFrame *frame = &picture->frame;
  View view = { params, picture, frame->crop_left, frame->crop_top,
    (int) frame->width - frame->crop_left - frame->crop_right,
    (int) frame->height - frame->crop_top - frame->crop_bottom,
    .codes = (int) (params->white - params->black + 1), .output_black = params->black,
    .output_span = params->white - params->black };
  const int columns = (int) params->tile_columns, rows = (int) params->tile_rows;
  const bool pads = view.width % columns || view.height % rows;
  view.tile_width = (view.width + (pads ? columns - view.width % columns : 0)) / columns;
  view.tile_height = (view.height + (pads ? rows - view.height % rows : 0)) / rows;
  if (params->to_bytes) {
    view.output_black = picture->format.limited_range ? 16 : 0;
    view.output_span = picture->format.limited_range ? 219 : 255;
  }
  return view;
}

static bool
is_rgb (const Picture *picture)
{
  return picture->format.model == CUHIST_MODEL_RGB;
}

static double
sample_at (const Picture *picture, int component, int x, int y)
{
  const Samples *samples = &picture->samples[component];
  return samples->values[(size_t) y * samples->columns + x];
}

static double
luma_at (const Picture *picture, int x, int y)
{
  if (!is_rgb (picture))
    return sample_at (picture, 0, x, y);
  const double red = round (picture->format.kr * 65536) / 65536,
               blue = round (picture->format.kb * 65536) / 65536;
  return round (red * sample_at (picture, 0, x, y) +
      (1 - red - blue) * sample_at (picture, 1, x, y) + blue * sample_at (picture, 2, x, y));
}

static int
code_at (const View *view, int x, int y)
{
  const double luma = luma_at (view->picture, view->left + x, view->top + y);
  return (int) (CLAMP (luma, view->params->black, view->params->white) - view->params->black);
}

static int
reflect (int at, int length)
{
  while (length > 1 && (at < 0 || at >= length))
    at = at < 0 ? -at : 2 * (length - 1) - at;
  return length > 1 ? at : 0;
}

static double
cap_tallies (double *tallies, int codes, double cap)
{
  double excess = 0;
  for (int i = 0; i < codes; i++) {
    excess += fmax (tallies[i] - cap, 0);
    tallies[i] = fmin (tallies[i], cap);
  }
  return excess;
}

/* Each of these turns tallies into levels from 0 to 1. */
static void
make_clahe (const View *view, double *tallies)
{
  const int codes = view->codes, area = view->tile_width * view->tile_height;
  const double limit = view->params->clip_limit;
  g_assert (codes > 1);
  const int excess =
      limit > 0 ? (int) cap_tallies (tallies, codes, fmax (1, floor (limit * area / codes))) : 0;
  const int share = excess / codes, rest = excess % codes;
  for (int i = 0; i < rest; i++)
    tallies[(size_t) i * (codes / rest)]++;
  double sum = 0;
  for (int i = 0; i < codes; i++) {
    sum += tallies[i] + share;
    tallies[i] = sum / area;
  }
}

static void
make_line (const View *view, double *levels, int low, int high)
{
  for (int i = 0; i < view->codes; i++)
    levels[i] =
        low < high ? CLAMP ((double) (i - low) / (high - low), 0, 1) : i / (view->codes - 1.0);
}

/* The tests' percentiles are in quarters, which doubles hold exactly. */
static int
percentile_of (const View *view, const double *tallies, double percent)
{
  double wanted = fmax (1, ceil (percent * view->width * view->height / 100));
  int code = 0;
  while ((wanted -= tallies[code]) > 0)
    code++;
  return code;
}

static void
make_global (const View *view, double *tallies)
{
  const CuhistEqualizerParams *params = view->params;
  const bool is_plateau = params->mode == CUHIST_EQUALIZE_PLATEAU;
  int occupied = 0, first = view->codes;
  for (int i = view->codes; i-- > 0;) {
    occupied += tallies[i] > 0;
    first = tallies[i] > 0 ? i : first;
  }
  if (occupied <= 1) {
    make_line (view, tallies, 0, 0);
    return;
  }
  if (is_plateau && params->plateau > 0)
    cap_tallies (tallies, view->codes,
        fmax (1, floor (params->plateau * view->width * view->height / occupied)));
  double peak = 0, sum = 0;
  for (int i = 0; i < view->codes; i++) {
    peak = fmax (peak, tallies[i]);
    tallies[i] = sum += i > first ? tallies[i] : 0;
  }
  const double gain = peak / sum * view->output_span,
               used = is_plateau && params->max_gain > 0 ? fmin (1, params->max_gain / gain) : 1;
  for (int i = 0; i < view->codes; i++)
    tallies[i] = (1 - used) / 2 + used * tallies[i] / sum;
}

static void
make_table (const View *view, int column, int row, double *table)
{
  const CuhistEqualizerParams *params = view->params;
  for (int y = row * view->tile_height; y < (row + 1) * view->tile_height; y++) {
    for (int x = column * view->tile_width; x < (column + 1) * view->tile_width; x++)
      table[code_at (view, reflect (x, view->width), reflect (y, view->height))]++;
  }
  if (params->mode == CUHIST_EQUALIZE_CLAHE)
    make_clahe (view, table);
  else if (params->mode == CUHIST_EQUALIZE_STRETCH)
    make_line (view, table, percentile_of (view, table, params->low),
        percentile_of (view, table, params->high));
  else
    make_global (view, table);
}

Ideal *
ideal_new (const CuhistEqualizerParams *params, const Picture *picture)
{
  const View view = view_of (params, picture);
  const uint32_t tiles = params->tile_columns * params->tile_rows, n = tiles * view.codes;
  Ideal *ideal = g_malloc0 (sizeof (Ideal) + n * sizeof (double));
  ideal->n_values = n;
  for (uint32_t i = 0; i < tiles; i++)
    make_table (&view, (int) (i % params->tile_columns), (int) (i / params->tile_columns),
        ideal->values + (size_t) i * view.codes);
  for (int y = 0; y < 64; y++) {
    for (int x = 0; x < 64; x++)
      ideal->cells[y / 4 * 16 + x / 4] += code_at (&view, (int) ((x + 0.5) * view.width / 64),
                                              (int) ((y + 0.5) * view.height / 64)) /
          16.0;
  }
  return ideal;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* To the 20 binary places that the engine has, since steep tables would show the difference. */
static double
median_drift (const Ideal *ideal, const Ideal *last)
{
  double drifts[G_N_ELEMENTS (ideal->cells)];
  size_t n = 0;
  for (size_t i = 0; i < G_N_ELEMENTS (drifts); i++) {
    if (ideal->cells[i] >= 4 && last->cells[i] >= 4)
      drifts[n++] = trunc (ldexp ((last->cells[i] - ideal->cells[i]) / ideal->cells[i], 20));
  }
  qsort (drifts, n, sizeof drifts[0], compare_doubles);
  return n ? CLAMP (ldexp (drifts[n / 2], -20), -0.25, 0.25) : 0;
}

static double
contrast_of (const Ideal *ideal)
{
  double sum = 0, contrast = 0;
  for (size_t i = 0; i < G_N_ELEMENTS (ideal->cells); i++)
    sum += ideal->cells[i];
  for (size_t i = 0; i < G_N_ELEMENTS (ideal->cells); i++)
    contrast += fabs (ideal->cells[i] - floor (sum / 16) / 16);
  return contrast;
}

static bool
is_cut (Ideal *ideal, const Ideal *last)
{
  double step = 0;
  for (size_t i = 0; i < G_N_ELEMENTS (ideal->cells); i++)
    step += fabs (ideal->cells[i] - last->cells[i]);
  ideal->recent_step = fmax (step, ceil (last->recent_step * 12) / 16);
  return step > 2 * last->recent_step && step > (contrast_of (ideal) + contrast_of (last)) / 4;
}

void
ideal_steady (Ideal *ideal, const Ideal *last, const CuhistEqualizerParams *params, double interval)
{
  if (is_cut (ideal, last))
    return;
  const double kept = exp (-interval / params->smoothing), drift = median_drift (ideal, last);
  const uint32_t top = params->white - params->black;
  const double hidden = last->hidden_drift * kept,
               shown = hidden * drift > 0 ? drift * fmin (pow (hidden / 0.75, 2), 1) : 0,
               gain = params->mode == CUHIST_EQUALIZE_CLAHE ? 1 / (1 + shown) : 1;
  ideal->hidden_drift = hidden + drift - shown;
  for (uint32_t i = 0; i < ideal->n_values; i++) {
    const uint32_t code = i % (top + 1);
    const double *table = last->values + (i - code),
                 place = code + drift * fmin (code, 3.0 * (top - code)),
                 below = table[(int) floor (place)], above = table[(int) ceil (place)];
    double level = below + (above - below) * fmod (place, 1);
    level += (gain - 1) * fmin (level, 3 * (1 - level));
    ideal->values[i] += (level - ideal->values[i]) * kept;
  }
}

static double
value_at (const Ideal *ideal, const View *view, int x, int y)
{
  const CuhistEqualizerParams *params = view->params;
  const int code = code_at (view, x, y), columns = (int) params->tile_columns,
            rows = (int) params->tile_rows;
  const double across = (double) x / view->tile_width - 0.5,
               down = (double) y / view->tile_height - 0.5;
  double level = 0;
  for (int i = 0; i < 4; i++) {
    const int column = (int) floor (across) + i % 2, row = (int) floor (down) + i / 2,
              tile = CLAMP (row, 0, rows - 1) * columns + CLAMP (column, 0, columns - 1);
    level += (1 - fabs (across - column)) * (1 - fabs (down - row)) *
        ideal->values[(size_t) tile * view->codes + code];
  }
  level += (code / (view->codes - 1.0) - level) * params->transparency;
  return view->output_black + level * view->output_span;
}

/* Each step that is rounded to a code may cost half of one. */
static double
tolerance_of (const View *view)
{
  const CuhistEqualizerParams *params = view->params;
  const double grain = view->output_span / (1 << 17); /* of a weight with 16 binary places */
  return 0.52 + (params->mode == CUHIST_EQUALIZE_CLAHE ? 0.57 + grain : 0) +
      (params->mode == CUHIST_EQUALIZE_PLATEAU && params->max_gain > 0 ? 0.75 : 0) +
      (params->smoothing > 0 ? 0.5 + grain : 0) + (params->transparency > 0 ? 1 + grain : 0);
}

/* What a component becomes if the pixel's luma becomes @value. */
static double
component_for (const View *view, int component, int x, int y, double value)
{
  const double black = view->params->black, luma = luma_at (view->picture, x, y) - black;
  if (!is_rgb (view->picture))
    return value;
  const double color = fmax (sample_at (view->picture, component, x, y) - black, 0);
  return fmin (
      luma > 0 ? black + color * (value - black) / luma : color + value, view->params->white);
}

static char *
compare_sample (const Ideal *ideal, const View *view, int component, int x, int y, double found)
{
  const double value = value_at (ideal, view, x - view->left, y - view->top),
               tolerance = tolerance_of (view), slack = is_rgb (view->picture) ? 1 : 0,
               least = component_for (view, component, x, y, ceil (value - tolerance)) - slack,
               most = component_for (view, component, x, y, floor (value + tolerance)) + slack;
  if (found >= fmax (least, view->output_black) &&
      found <= fmin (most, view->output_black + view->output_span))
    return NULL;
  return g_strdup_printf (
      "component %d at %d,%d is %g, and not %g to %g", component, x, y, found, least, most);
}

static char *
compare_component (const Ideal *ideal, const View *view, const Picture *after,
    const uint8_t *output, int component)
{
  const Samples *samples = &after->samples[component];
  const bool changes = component < (is_rgb (after) ? 3 : 1) && view->params->transparency < 1;
  char *fault = NULL;
  for (uint32_t i = 0; !fault && i < samples->columns * samples->rows; i++) {
    const int x = (int) (i % samples->columns), y = (int) (i / samples->columns);
    const bool is_inside = x >= view->left && x < view->left + view->width && y >= view->top &&
        y < view->top + view->height;
    if (is_inside && changes && !output)
      fault = compare_sample (ideal, view, component, x, y, samples->values[i]);
    else if (samples->values[i] != sample_at (view->picture, component, x, y))
      fault = g_strdup_printf ("component %d at %d,%d has changed", component, x, y);
    else if (is_inside && output)
      fault = compare_sample (
          ideal, view, component, x, y, output[(y - view->top) * view->width + x - view->left]);
  }
  return fault;
}

char *
ideal_compare (const Ideal *ideal, const CuhistEqualizerParams *params, const Picture *before,
    const Picture *after, const uint8_t *output)
{
  const View view = view_of (params, before);
  char *fault = NULL;
  for (int i = 0; !fault && i < (int) before->format.n_components; i++)
    fault = compare_component (ideal, &view, after, output, i);
  return fault;
}

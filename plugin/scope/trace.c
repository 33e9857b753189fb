/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns tallies into the pixels of each scope's trace. */

#include "trace.h"

#include <math.h>
#include <string.h>

#define WAVEFORM_COLOR 0x9cffb4
#define HISTOGRAM_COLUMNS 307 /* one for each full-range code */
#define HISTOGRAM_ROWS 400
/* A single sample is this bright, so that nothing in the picture goes unseen. */
#define FAINTEST 0.16f
/* On the linear scale, these shares of a column and of a picture are at full brightness. */
#define WAVEFORM_FULL_SHARE 0.03f
#define VECTORSCOPE_FULL_SHARE 0.001f

static CuhistRect
round_area (gdouble x0, gdouble y0, gdouble x1, gdouble y1)
{
  const long left = lround (x0), top = lround (y0);
  return (CuhistRect){ (int32_t) left, (int32_t) top, (guint) MAX (lround (x1) - left, 1),
    (guint) MAX (lround (y1) - top, 1) };
}

void
trace_init (Trace *trace, const View *view)
{
  const Area plot = view->plot;
  const Lane *lane = &view->lanes[0];
  *trace =
      (Trace){ .area = round_area (plot.x, plot.y, plot.x + plot.width, plot.y + plot.height) };
  if (view->mode == MODE_HISTOGRAM) {
    trace->width = MIN (trace->area.width, HISTOGRAM_COLUMNS);
    trace->height =
        MAX (MIN (trace->area.height, HISTOGRAM_ROWS) / view->n_lanes, 1) * view->n_lanes;
  } else if (view->mode != MODE_FALSE_COLOR) {
    if (view->mode != MODE_VECTORSCOPE)
      trace->area = round_area (plot.x, view_level_y (view, lane_level (lane, SCOPE_CODES - 0.5)),
          plot.x + plot.width, view_level_y (view, lane_level (lane, -0.5)));
    for (trace->pool = 1; SCOPE_CODES / trace->pool > trace->area.height;)
      trace->pool *= 2;
    trace->height = SCOPE_CODES / trace->pool;
    trace->width = view->mode == MODE_VECTORSCOPE ? trace->height : view->n_columns * view->n_lanes;
  }
  trace->pixels = g_new (guint32, (gsize) trace->width * trace->height);
}

void
trace_clear (Trace *trace)
{
  g_clear_pointer (&trace->pixels, g_free);
}

static inline guint32
shade (guint32 rgb, gfloat strength)
{
  const guint32 alpha = (guint32) (strength * 255);
  return alpha << 24 | ((rgb & 0xff00ff) * alpha >> 8 & 0xff00ff) |
      ((rgb & 0xff00) * alpha >> 8 & 0xff00);
}

/* A float's bits are nearly its logarithm, and a trace takes up to 100,000 of them a frame. */
static inline gfloat
rough_log2 (gfloat value)
{
  gint32 bits;
  memcpy (&bits, &value, sizeof bits);
  return (gfloat) bits * 0x1p-23f - 127;
}

typedef struct {
  gboolean logarithmic;
  gfloat gain;
} Response;

static Response
response_to (const View *view, gfloat samples, gfloat full_share)
{
  const gboolean logarithmic = view->scale == SCALE_LOG;
  return (Response){ logarithmic,
    1 / (logarithmic ? rough_log2 (MAX (samples / 4, 2)) : MAX (samples * full_share, 1)) };
}

static inline gfloat
brightness (Response response, guint64 count)
{
  const gfloat value = (gfloat) (gint64) count;
  const gfloat strength =
      FAINTEST + (response.logarithmic ? rough_log2 (value) : value) * response.gain;
  return MIN (strength, 1);
}

static void
draw_columns (Trace *trace, const View *view, const guint64 *tallies)
{
  const gfloat column_samples =
      (gfloat) view->width * (gfloat) view->height / (gfloat) view->n_columns;
  const Response response =
      response_to (view, column_samples, WAVEFORM_FULL_SHARE * (gfloat) trace->pool);
  for (guint x = 0; x < trace->width; x++) {
    const Lane *lane = &view->lanes[x / view->n_columns];
    const guint32 color = view->mode == MODE_WAVEFORM ? WAVEFORM_COLOR : lane->color;
    const guint64 *column = tallies + x % view->n_columns * cuhist_plan_n_tallies (view->plan) +
        lane->info->tally_offset;
    const guint codes = lane->info->codes, step = MAX (codes / trace->height, 1);
    for (guint code = 0; code < codes; code += step) {
      guint64 count = 0;
      for (guint i = 0; i < step; i++)
        count += column[code + i];
      if (count == 0)
        continue;
      const guint row =
          codes == trace->height ? code : code * (SCOPE_CODES - 1) / (codes - 1) / trace->pool;
      trace->pixels[(trace->height - 1 - row) * trace->width + x] =
          shade (color, brightness (response, count));
    }
  }
}

/* A pale version of the colour that lies at these codes. */
static guint32
tint_of (const View *view, guint u, guint v)
{
  const gdouble blue = 2 * (1 - view->kb) * (u - 128.0), red = 2 * (1 - view->kr) * (v - 128.0);
  const gdouble offsets[] = { red, -(view->kr * red + view->kb * blue) / (1 - view->kr - view->kb),
    blue };
  guint32 rgb = 0;
  for (int i = 0; i < 3; i++)
    rgb = rgb << 8 | (guint32) CLAMP (225 + 1.5 * offsets[i], 110, 255);
  return rgb;
}

static void
brighten (Trace *trace, guint x, guint y, guint32 pixel)
{
  if (x < trace->width && y < trace->height)
    trace->pixels[y * trace->width + x] = MAX (trace->pixels[y * trace->width + x], pixel);
}

static void
draw_vectors (Trace *trace, const View *view, const guint64 *tallies)
{
  const Response response =
      response_to (view, (gfloat) view->width * (gfloat) view->height / 4, VECTORSCOPE_FULL_SHARE);
  for (guint code = 0; code < SCOPE_CODES * SCOPE_CODES; code++) {
    if (tallies[code] == 0)
      continue;
    const guint u = code % SCOPE_CODES, v = code / SCOPE_CODES, x = u / trace->pool,
                y = (SCOPE_CODES - 1 - v) / trace->pool;
    const guint32 tint = tint_of (view, u, v);
    const gfloat strength = brightness (response, tallies[code]);
    brighten (trace, x, y, shade (tint, strength));

    /* A flat colour is a single code, which needs a halo to be seen. */
    for (guint side = 0; strength == 1 && side < 4; side++)
      brighten (
          trace, x + (side == 0) - (side == 1), y + (side == 2) - (side == 3), shade (tint, 0.6f));
  }
}

static void
draw_bars (
    Trace *trace, const View *view, const Lane *lane, const guint64 *tallies, guint32 *base_row)
{
  const guint codes = lane->info->codes, rows = trace->height / view->n_lanes;
  guint64 tallest[HISTOGRAM_COLUMNS] = { 0 }, peak = 1;
  for (guint code = 0; code < codes; code++) {
    const gdouble step = (SCOPE_CODES - 1.0) / (codes - 1),
                  across = trace->width / (HIGHEST_LEVEL - LOWEST_LEVEL);
    const gdouble from = (lane_level (lane, (code - 0.5) * step) - LOWEST_LEVEL) * across;
    const gdouble to = (lane_level (lane, (code + 0.5) * step) - LOWEST_LEVEL) * across;
    const long first = CLAMP (lround (from), 0, (long) trace->width - 1);
    for (long x = first; x < CLAMP (lround (to), first + 1, (long) trace->width); x++)
      tallest[x] = MAX (tallest[x], tallies[code]);
    peak = MAX (peak, tallies[code]);
  }

  const guint32 body = shade (lane->color, 0.55f), edge = shade (lane->color, 1);
  for (guint x = 0; x < trace->width; x++) {
    const gdouble share = view->scale == SCALE_LOG
        ? log1p ((gdouble) tallest[x]) / log1p ((gdouble) peak)
        : (gdouble) tallest[x] / (gdouble) peak;
    const guint height = (guint) ceil (share * 0.92 * rows);
    for (gsize y = 0; y < height; y++)
      *(base_row + x - y * trace->width) = y + 2 < height ? body : edge;
  }
}

void
trace_draw (Trace *trace, const View *view, const guint64 *tallies)
{
  memset (trace->pixels, 0, sizeof *trace->pixels * trace->width * trace->height);
  if (view->mode == MODE_VECTORSCOPE)
    draw_vectors (trace, view, tallies);
  else if (view->mode != MODE_HISTOGRAM)
    draw_columns (trace, view, tallies);
  for (guint i = 0; view->mode == MODE_HISTOGRAM && i < view->n_lanes; i++) {
    const gsize base = (gsize) (i + 1) * (trace->height / view->n_lanes) - 1;
    draw_bars (trace, view, &view->lanes[i], tallies + view->lanes[i].info->tally_offset,
        trace->pixels + base * trace->width);
  }
}

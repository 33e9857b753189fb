/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints the frame in bands of rows, so that components that share bytes find them in the cache. */

#include "paint.h"

#include "cpu/simd.h"
#include "rows.h"

/* Whole cells, so that no two bands share a byte. */
#define BAND_ROWS MAX_CELL_PIXELS

PORTABLE void
mix_paints (const Paint *paints, const uint16_t *marks, size_t stride, uint32_t log2_x,
    uint32_t log2_y, size_t n, int32_t *restrict codes)
{
  for (size_t i = 0; i < n; i++)
    codes[i] = (int32_t) code_of_paint (
        paints[i], mean_mark (marks + (i << log2_x), stride, log2_x, log2_y));
}

/* For @n of the component's covered samples, from (@x, @y). */
PORTABLE void
find_painted_codes (const PlacedPanel *placed, uint32_t component, uint32_t x, uint32_t y, size_t n,
    int32_t *restrict codes)
{
  const CuhistComponent *c = &placed->readers[component].layout;
  const Coat coat = placed->panel.coats[component];
  const uint16_t *marks = locate_mark (placed, c->log2_x, c->log2_y, x, y);
  const Paint *paints = placed->paints + coat.first_paint;
  const size_t stride = placed->panel.marks_stride, step = 1u << c->log2_x;
  if (placed->panel.shows_picture) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++)
      codes[i] = (int32_t) paints[marks[i * step]];
    return;
  }
  paints += (size_t) y * coat.stride + x;
  if (c->log2_x == 0 && c->log2_y == 0)
    mix_paints (paints, marks, stride, 0, 0, n, codes);
  else if (c->log2_x == 1 && c->log2_y == 0)
    mix_paints (paints, marks, stride, 1, 0, n, codes);
  else if (c->log2_x == 1 && c->log2_y == 1)
    mix_paints (paints, marks, stride, 1, 1, n, codes);
  else
    mix_paints (paints, marks, stride, c->log2_x, c->log2_y, n, codes);
}

/* @y is among the component's covered rows. */
VECTORISED (static, paint_row, (const PlacedPanel *placed, uint32_t component, uint32_t y),
    (placed, component, y))
{
  const SampleArea covered = placed->covered[component];
  const uint32_t opacity = placed->panel.opacity;
  int32_t codes[RUN_SAMPLES], under[RUN_SAMPLES];
  for (uint32_t x = 0; x < covered.columns; x += RUN_SAMPLES) {
    const size_t n = MIN (covered.columns - x, RUN_SAMPLES);
    const SampleRun run = { &placed->readers[component], placed->access, covered.x + x,
      covered.y + y, (uint32_t) n };
    find_painted_codes (placed, component, x, y, n, codes);
    if (opacity < FULL_MARK) {
      cuhist_read_run (&run, under);
      for (size_t i = 0; i < n; i++)
        codes[i] = (int32_t) mix ((uint32_t) under[i], (uint32_t) codes[i], opacity);
    }
    cuhist_write_run (&run, codes);
  }
}

static void
paint_band (const PlacedPanel *placed, uint32_t band)
{
  for (uint32_t i = 0; i < placed->n_components; i++) {
    const SampleArea covered = placed->covered[i];
    const uint32_t rows = BAND_ROWS >> placed->readers[i].layout.log2_y,
                   end = MIN ((band + 1) * rows, covered.y + covered.rows);
    for (uint32_t y = MAX (band * rows, covered.y); y < end; y++)
      paint_row (placed, i, y - covered.y);
  }
}

void
cuhist_paint_panels (
    const CuhistScope *scope, const Picture *picture, uint32_t part, uint32_t n_parts)
{
  const uint64_t n_bands = divide_up (picture->y + picture->height, BAND_ROWS);
  for (uint32_t i = 0; i < scope->n_panels; i++) {
    const PlacedPanel placed = cuhist_place_panel (scope, &scope->panels[i], picture);
    for (uint32_t band = part; band < n_bands; band += n_parts)
      paint_band (&placed, band);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blends a painting into a frame of any layout, on the CPU and on the GPU.
 *
 * The unit of work is a *cell*: the fewest pixels whose samples share no byte with any others. */

#pragma once

#include "plan/sample.h"

#define MAX_CELL_PIXELS 16

typedef struct {
  float r, g, b, a; /* premultiplied, from 0 to 1 */
} Color;

typedef struct {
  Sampler sampler;
  uint32_t n_components;
  float encoding[CUHIST_MAX_COMPONENTS][4];
  CuhistLayer layers[CUHIST_MAX_LAYERS];
  const uint32_t *false_colors;
  float opacity, brightness;
  uint32_t width, height;  /* of the frame */
  uint32_t x0, x1, y0, y1; /* the area, inside the frame */
  uint32_t cell_width, cell_height;
  uint32_t columns, rows; /* of cells that touch the area */
} Painter;

/* Fails if @format, which is resolved, cannot be painted on. */
bool cuhist_find_cell (
    const CuhistFormat *format, uint32_t *width, uint32_t *height, CuhistError *error);
/* An empty area leaves it with no rows. */
bool cuhist_painter_init (Painter *painter, const CuhistPainting *painting, CuhistError *error);
void cuhist_paint_on_host (const Painter *painter);

PORTABLE Color
add_color (Color sum, Color color, float weight)
{
  Color result = { sum.r + color.r * weight, sum.g + color.g * weight, sum.b + color.b * weight,
    sum.a + color.a * weight };
  return result;
}

PORTABLE Color
unpack_color (uint32_t argb)
{
  const float unit = 1.0f / 255;
  Color color = { (float) (argb >> 16 & 255) * unit, (float) (argb >> 8 & 255) * unit,
    (float) (argb & 255) * unit, (float) (argb >> 24) * unit };
  return color;
}

/* Where pixel @index of @stretched falls among @size texels: between @first and @first + 1. */
PORTABLE float
locate_texel (uint32_t index, uint32_t stretched, uint32_t size, uint32_t *first)
{
  float position = ((float) index + 0.5f) * (float) size / (float) stretched - 0.5f;
  position = position < 0 ? 0 : position;
  *first = (uint32_t) position;
  return *first + 1 < size ? position - (float) *first : 0;
}

PORTABLE Color
layer_color (const CuhistLayer *layer, uint32_t x, uint32_t y)
{
  Color color = { 0, 0, 0, 0 };
  x -= (uint32_t) layer->area.x;
  y -= (uint32_t) layer->area.y;
  if (!layer->pixels || x >= layer->area.width || y >= layer->area.height)
    return color;
  if (layer->width == layer->area.width && layer->height == layer->area.height)
    return unpack_color (layer->pixels[y * layer->width + x]);

  uint32_t left, top;
  const float across = locate_texel (x, layer->area.width, layer->width, &left);
  const float down = locate_texel (y, layer->area.height, layer->height, &top);
  for (uint32_t i = 0; i < 4; i++) {
    const float weight = (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down);
    const uint32_t texel =
        weight > 0 ? layer->pixels[(top + i / 2) * layer->width + left + i % 2] : 0;
    if (texel)
      color = add_color (color, unpack_color (texel), weight);
  }
  return color;
}

PORTABLE Color
painted_color (const Painter *painter, uint32_t x, uint32_t y)
{
  const Color clear = { 0, 0, 0, 0 };
  const Sampler *sampler = &painter->sampler;
  Color color = clear;
  if (x < painter->x0 || x >= painter->x1 || y < painter->y0 || y >= painter->y1)
    return clear;
  if (painter->false_colors) {
    const uint32_t depth =
        sampler->matrix.from_rgb ? sampler->matrix.depth : sampler->current[0].layout.depth;
    const uint32_t luma = read_level (sampler, sampler->current, 0, ACCESS_ANY, x, y);
    color = unpack_color (painter->false_colors[luma * CUHIST_FALSE_COLORS >> depth]);
  }
  for (int i = 0; i < CUHIST_MAX_LAYERS; i++) {
    const Color above = layer_color (&painter->layers[i], x, y);
    color = add_color (above, color, 1 - above.a);
  }
  return add_color (clear, color, painter->opacity);
}

PORTABLE void
blend_sample (const Painter *painter, uint32_t component, uint32_t x, uint32_t y, Color color)
{
  const Reader *reader = &painter->sampler.current[component];
  const float *weights = painter->encoding[component];
  const uint32_t top = (1u << reader->layout.depth) - 1;
  const float paint =
      (weights[0] * color.r + weights[1] * color.g + weights[2] * color.b) * painter->brightness +
      weights[3] * color.a;
  const float blended =
      (float) (uint32_t) read_bits (reader, ACCESS_ANY, x, y) * (1 - color.a) + paint + 0.5f;
  const uint32_t code = blended < 0 ? 0 : blended > (float) top ? top : (uint32_t) blended;
  write_bits (reader, ACCESS_ANY, x, y, code);
}

PORTABLE void
paint_cell (const Painter *painter, uint32_t column, uint32_t row)
{
  const uint32_t width = painter->cell_width, height = painter->cell_height;
  const uint32_t left = (painter->x0 / width + column) * width,
                 top = (painter->y0 / height + row) * height;

  /* False colour reads the luma, so every colour is found before any sample is written. */
  Color colors[MAX_CELL_PIXELS];
  for (uint32_t y = 0; y < height; y++) {
    for (uint32_t x = 0; x < width; x++)
      colors[y * width + x] = painted_color (painter, left + x, top + y);
  }

  for (uint32_t i = 0; i < painter->n_components; i++) {
    const CuhistComponent *c = &painter->sampler.current[i].layout;
    const uint32_t across = 1u << c->log2_x, down = 1u << c->log2_y;
    const float share = 1.0f / (float) (across * down);
    for (uint32_t y = 0; y < height && top + y < painter->height; y += down) {
      for (uint32_t x = 0; x < width && left + x < painter->width; x += across) {
        Color mean = { 0, 0, 0, 0 };
        for (uint32_t k = 0; k < across * down; k++)
          mean = add_color (
              mean, colors[(y + (k >> c->log2_x)) * width + x + (k & (across - 1))], share);
        if (mean.a > 0)
          blend_sample (painter, i, (left + x) >> c->log2_x, (top + y) >> c->log2_y, mean);
      }
    }
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* It shares no code with the engine. */

#include "figure.h"

#include <math.h>

#include "targets.h"

#define MOST_CORNERS 9

typedef struct {
  CuhistRect area;
  bool inside[];
} Figure;

/* By shape. */
static GHashTable *figures;

/* A ray to the left, from just past the centre. Corners are in eighths, so all of this is exact. */
static bool
polygon_has (const CuhistShapeParams *params, double x, double y)
{
  bool inside = false;
  for (size_t i = 0; i < params->n_corners; i++) {
    const double *a = params->polygon + 2 * i,
                 *b = params->polygon + 2 * ((i + 1) % params->n_corners);
    const double side = (x - a[0]) * (b[1] - a[1]) - (y - a[1]) * (b[0] - a[0]);
    inside ^= (a[1] > y) != (b[1] > y) && (b[1] > a[1] ? side >= 0 : side <= 0);
  }
  return inside;
}

static bool
mask_has (const CuhistShapeParams *params, double x, double y)
{
  const double column = (x - params->area.x) * params->mask_width / params->area.width,
               row = (y - params->area.y) * params->mask_height / params->area.height;
  return params->mask[(size_t) row * params->mask_stride + (size_t) column] != 0;
}

static double
draw_coordinate (GRand *rand, uint32_t size, double grain)
{
  return floor (g_rand_double_range (rand, -0.3 * size - 1, 1.3 * size + 1) / grain) * grain;
}

/* Half pixels put many centres on an edge. */
static void
draw_polygon (GRand *rand, uint32_t width, uint32_t height, double *polygon, uint32_t n_corners)
{
  const double grain = ldexp (1, -(int) draw (rand, 0, 3));
  for (size_t i = 0; i < n_corners; i++) {
    polygon[2 * i] = draw_coordinate (rand, width, grain);
    polygon[2 * i + 1] = draw_coordinate (rand, height, grain);
  }
}

/* A few large blocks, or noise. */
static uint8_t *
draw_mask (GRand *rand, CuhistShapeParams *params)
{
  const bool coarse = g_rand_boolean (rand);
  const uint32_t rarity = draw (rand, 2, 6);
  params->mask_width = draw (rand, 1, coarse ? 4 : 2 * params->area.width + 1);
  params->mask_height = draw (rand, 1, coarse ? 3 : 2 * params->area.height + 1);
  params->mask_stride = params->mask_width + draw (rand, 0, 3);
  const size_t size = (params->mask_height - 1) * params->mask_stride + params->mask_width;
  uint8_t *mask = g_malloc (size);
  for (size_t i = 0; i < size; i++)
    mask[i] = one_in (rand, rarity) ? 0 : (uint8_t) (1 << i % 8);
  return mask;
}

static Figure *
work_out (const CuhistShapeParams *params)
{
  const CuhistRect area = params->area;
  Figure *figure = g_malloc (sizeof *figure + (size_t) area.width * area.height);
  figure->area = area;
  for (uint32_t i = 0; i < area.width * area.height; i++) {
    const uint32_t column = i % area.width, row = i / area.width;
    const double x = area.x + column + 0.5, y = area.y + row + 0.5;
    figure->inside[i] = params->invert !=
        ((!params->polygon || polygon_has (params, x, y)) &&
            (!params->mask || mask_has (params, x, y)));
  }
  return figure;
}

const CuhistShape *
figure_new (GRand *rand, uint32_t width, uint32_t height)
{
  CuhistShapeParams params = { sizeof params, { 0, 0, width, height }, .invert = one_in (rand, 3) };
  if (one_in (rand, 3)) {
    params.area.x = (int32_t) draw (rand, 0, width);
    params.area.y = (int32_t) draw (rand, 0, height / 2);
    params.area.width = draw (rand, 0, width);
  }
  const uint32_t kind = draw (rand, 0, 8);
  double polygon[2 * MOST_CORNERS];
  if (kind >= 4) {
    params.polygon = polygon;
    params.n_corners = draw (rand, 3, MOST_CORNERS);
    draw_polygon (rand, width, height, polygon, params.n_corners);
  }
  g_autofree uint8_t *mask = kind >= 1 && kind <= 4 ? draw_mask (rand, &params) : NULL;
  params.mask = mask;

  CuhistError error;
  CuhistShape *shape = cuhist_shape_new (&params, &error);
  assert_succeeds (shape, error);
  if (!figures)
    figures = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) cuhist_shape_free, g_free);
  g_hash_table_insert (figures, shape, work_out (&params));
  return shape;
}

bool
figure_has (const CuhistShape *shape, uint32_t x, uint32_t y)
{
  if (!shape)
    return true;
  const Figure *figure = g_hash_table_lookup (figures, shape);
  const uint32_t column = x - figure->area.x, row = y - figure->area.y;
  return column < figure->area.width && row < figure->area.height &&
      figure->inside[row * figure->area.width + column];
}

bool
figure_has_sample (const CuhistShape *shape, const CuhistComponent *c, uint32_t x, uint32_t y)
{
  return figure_has (shape, (x << c->log2_x) + c->x_phase, (y << c->log2_y) + c->y_phase);
}

void
figures_free (void)
{
  g_clear_pointer (&figures, g_hash_table_unref);
}

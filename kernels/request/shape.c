/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks what a shape is made from, draws it over its whole area, and trims it to its bounds. */

#include "shape.h"

#include <stdatomic.h>
#include <stdlib.h>

static bool
check_polygon (const CuhistShapeParams *params, CuhistError *error)
{
  if (!params->polygon && params->n_corners == 0)
    return true;
  if (!params->polygon || params->n_corners < 3 || params->n_corners > CUHIST_MAX_CORNERS)
    return INVALID (error, "a polygon of %u corners: must have 3 to %d",
        params->polygon ? params->n_corners : 0, CUHIST_MAX_CORNERS);
  for (uint32_t i = 0; i < 2 * params->n_corners; i++) {
    if (!(fabs (params->polygon[i]) <= CUHIST_MAX_COORDINATE))
      return INVALID (error, "the polygon's corner %u has %c=%g: must be -%d to %d", i / 2,
          "xy"[i % 2], params -> polygon[i], CUHIST_MAX_COORDINATE, CUHIST_MAX_COORDINATE);
  }
  return true;
}

static bool
check_mask (const CuhistShapeParams *params, CuhistError *error)
{
  const uint32_t width = params->mask_width, height = params->mask_height;
  if (!params->mask)
    return (width == 0 && height == 0) ||
        INVALID (error, "a mask of %ux%u: there is no array of it", width, height);
  if (MIN (width, height) < 1 || MAX (width, height) > CUHIST_MAX_SIZE)
    return INVALID (
        error, "a mask of %ux%u: width and height must be 1 to %d", width, height, CUHIST_MAX_SIZE);
  return params->mask_stride == 0 || params->mask_stride >= width ||
      INVALID (error, "mask_stride=%zu: the mask's rows take %u bytes", params->mask_stride, width);
}

static bool
check_area (const CuhistRect *area, CuhistError *error)
{
  return (MIN (area->x, area->y) >= 0 &&
             MAX ((int64_t) area->x + area->width, (int64_t) area->y + area->height) <=
                 CUHIST_MAX_SIZE) ||
      INVALID (error, "a shape's area of %ux%u at %d,%d must lie between 0 and %d each way",
          area->width, area->height, area->x, area->y, CUHIST_MAX_SIZE);
}

static CuhistShape *
new_empty_shape (Box bounds, CuhistError *error)
{
  static atomic_uint_fast64_t n_shapes;
  const Stencil stencil = stencil_over (bounds, 0);
  CuhistShape *shape =
      cuhist_allocate (sizeof *shape + stencil_words (&stencil) * sizeof (uint32_t), error);
  if (shape)
    *shape = (CuhistShape){ atomic_fetch_add (&n_shapes, 1) + 1, stencil };
  return shape;
}

/* Swaps inside and outside, within the bounds. */
static void
invert (CuhistShape *shape)
{
  const Box box = shape->stencil.bounds;
  for (uint32_t y = box.y0; y < box.y1; y++) {
    for (uint32_t x = box.x0; x < box.x1; x += STENCIL_BITS - x % STENCIL_BITS) {
      const uint32_t n = MIN (box.x1 - x, STENCIL_BITS);
      *shape_word (shape, x, y) ^= ~0u >> (STENCIL_BITS - n) << x % STENCIL_BITS;
    }
  }
}

/* The one of @from that is nearest to number @i of @to. */
static uint32_t
nearest (uint32_t i, uint32_t from, uint32_t to)
{
  return (2 * i + 1) * from / (2 * to);
}

static void
clear_outside_mask (CuhistShape *shape, const CuhistShapeParams *params)
{
  const Box box = shape->stencil.bounds;
  const size_t stride = params->mask_stride ? params->mask_stride : params->mask_width;
  uint16_t columns[CUHIST_MAX_SIZE];
  for (uint32_t x = box.x0; x < box.x1; x++)
    columns[x] = (uint16_t) nearest (x - box.x0, params->mask_width, params->area.width);
  for (uint32_t y = box.y0; y < box.y1; y++) {
    const uint8_t *row =
        params->mask + nearest (y - box.y0, params->mask_height, params->area.height) * stride;
    for (uint32_t x = box.x0; x < box.x1;) {
      uint32_t *word = shape_word (shape, x, y), inside = 0;
      do
        inside |= (uint32_t) (row[columns[x]] != 0) << x % STENCIL_BITS;
      while (++x < box.x1 && x % STENCIL_BITS);
      *word &= inside;
    }
  }
}

static void
draw (CuhistShape *shape, const CuhistShapeParams *params)
{
  if (params->polygon)
    cuhist_fill_polygon (shape, params->polygon, params->n_corners);
  else
    invert (shape);
  if (params->mask)
    clear_outside_mask (shape, params);
  if (params->invert)
    invert (shape);
}

static Box
find_bounds (const CuhistShape *shape)
{
  const Box area = shape->stencil.bounds;
  Box found = { UINT32_MAX, 0, UINT32_MAX, 0 };
  for (uint32_t y = area.y0; y < area.y1; y++) {
    for (uint32_t x = area.x0 & -STENCIL_BITS; x < area.x1; x += STENCIL_BITS) {
      const uint32_t word = *shape_word (shape, x, y);
      if (word)
        found = (Box){ MIN (found.x0, x + (uint32_t) __builtin_ctz (word)),
          MAX (found.x1, x + STENCIL_BITS - (uint32_t) __builtin_clz (word)), MIN (found.y0, y),
          y + 1 };
    }
  }
  return found.y1 ? found : (Box){ 0 };
}

static CuhistShape *
new_trimmed_shape (const CuhistShape *whole, CuhistError *error)
{
  const Box bounds = find_bounds (whole);
  CuhistShape *shape = new_empty_shape (bounds, error);
  for (uint32_t y = bounds.y0; shape && y < bounds.y1; y++)
    memcpy (shape_word (shape, bounds.x0, y), shape_word (whole, bounds.x0, y),
        (shape->stencil.rows.row_words - 2) * sizeof (uint32_t));
  return shape;
}

CuhistShape *
cuhist_shape_new (const CuhistShapeParams *params, CuhistError *error)
{
  CuhistShapeParams ours;
  if (!READ_SIZED (&ours, CuhistShapeParams, invert, params, 0, error) ||
      !check_area (&ours.area, error) || !check_polygon (&ours, error) ||
      !check_mask (&ours, error))
    return NULL;
  const uint32_t x = (uint32_t) ours.area.x, y = (uint32_t) ours.area.y;
  CuhistShape *whole =
      new_empty_shape ((Box){ x, x + ours.area.width, y, y + ours.area.height }, error);
  if (!whole)
    return NULL;
  draw (whole, &ours);
  CuhistShape *shape = new_trimmed_shape (whole, error);
  free (whole);
  return shape;
}

void
cuhist_shape_free (CuhistShape *shape)
{
  free (shape);
}

CuhistRect
cuhist_shape_bounds (const CuhistShape *shape)
{
  const Box *box = &shape->stencil.bounds;
  return (CuhistRect){ (int32_t) box->x0, (int32_t) box->y0, box->x1 - box->x0, box->y1 - box->y0 };
}

bool
cuhist_shape_contains (const CuhistShape *shape, int32_t x, int32_t y)
{
  return stencil_has (shape->words, &shape->stencil, (uint32_t) x, (uint32_t) y);
}

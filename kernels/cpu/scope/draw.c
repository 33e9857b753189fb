/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts, shades and paints. Each step ends before the next starts, so no ink is measured. */

#include "draw.h"

#include "count.h"
#include "paint.h"
#include "shade.h"

typedef struct {
  const CuhistScope *scope;
  const Picture *picture;
  uint32_t n_workers;
} Step;

static void
shade (void *data, uint32_t worker)
{
  const Step *step = data;
  cuhist_shade_traces (step->scope, step->picture, worker, step->n_workers);
}

static void
clear_and_paint (void *data, uint32_t worker)
{
  const Step *step = data;
  const CuhistScope *scope = step->scope;
  const size_t first = scope->n_counts * worker / step->n_workers,
               end = scope->n_counts * (worker + 1) / step->n_workers;
  if (first < end)
    memset ((uint32_t *) scope->counts.address + first, 0, (end - first) * sizeof (uint32_t));
  cuhist_paint_panels (scope, step->picture, worker, step->n_workers);
}

static bool
open_counts (CuhistScope *scope, CuhistError *error)
{
  const size_t size = scope->n_counts * sizeof (uint32_t);
  if (scope->counts.size == size)
    return true;
  void *counts = cuhist_allocate (size, error);
  scope->counts = (Storage){ (uintptr_t) counts, counts ? size : 0 };
  return counts;
}

bool
cuhist_draw_on_cpu (const Drawing *drawing, const Team *team, CuhistError *error)
{
  CuhistScope *scope = drawing->scope;
  const Picture picture = cuhist_scope_picture (scope, drawing->frame, drawing->x, drawing->y);
  Step step = { scope, &picture, team->n_workers };
  if (!open_counts (scope, error) || !cuhist_count_traces (scope, &picture, team, error))
    return false;
  cuhist_pool_run (team->pool, team->n_workers, shade, &step);
  cuhist_pool_run (team->pool, team->n_workers, clear_and_paint, &step);
  return true;
}

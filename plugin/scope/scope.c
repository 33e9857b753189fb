/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the picture, and paints its trace and the graticule. */

#include "scope.h"

#include "base/errors.h"
#include "base/settings.h"
#include "falsecolor.h"
#include "graticule.h"
#include "trace.h"

/* The signal levels of 203 nits. */
#define PQ_REFERENCE_WHITE 0.58f
#define HLG_REFERENCE_WHITE 0.75f

struct Scope {
  guint variant;
  Signal signal; /* the frames', corrected */
  View view;
  Trace trace;
  cairo_surface_t *graticule;
  guint64 version; /* of that; no other scope has the same */
  guint64 *tallies;
  CuhistRect *columns;
  guint32 false_colors[CUHIST_FALSE_COLORS];
};

void
scope_free (Scope *scope)
{
  view_clear (&scope->view);
  trace_clear (&scope->trace);
  cairo_surface_destroy (scope->graticule);
  g_free (scope->tallies);
  g_free (scope->columns);
  g_free (scope);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scope, scope_free)

Scope *
scope_new (const Frame *frame, const GstStructure *settings, GError **error)
{
  static gsize n_scopes;
  g_autoptr (Scope) scope = g_new0 (Scope, 1);
  const Signal *signal = &scope->signal;
  const View *view = &scope->view;
  const CuhistRect *picture = &frame->geometry.picture;
  const Corrections corrections = { SETTING (settings, "colorimetry", string), 0, -1, -1 };
  scope->variant = frame->variant;
  scope->signal = *frame->signal;
  if (!signal_correct (&scope->signal, &corrections, error) ||
      !view_init (&scope->view, signal, picture->width, picture->height, settings, error))
    return NULL;
  scope->graticule = graticule_draw (view);
  if (!scope->graticule) {
    (void) BAD_SETTING (
        error, "There is no memory for a scope of %ux%u", view->panel.width, view->panel.height);
    return NULL;
  }
  scope->version = (guint64) g_atomic_pointer_add (&n_scopes, 1) + 1;
  trace_init (&scope->trace, view);
  scope->columns = g_new (CuhistRect, view->n_columns);
  if (view->plan)
    scope->tallies = g_new (guint64, view->n_columns * cuhist_plan_n_tallies (view->plan));
  else
    false_color_table (&view->lanes[0],
        MAX (signal->layout.format.components[0].depth, signal->layout.format.components[1].depth),
        scope->false_colors);
  return g_steal_pointer (&scope);
}

gboolean
scope_fits (const Scope *scope, const Frame *frame)
{
  const CuhistRect *picture = &frame->geometry.picture;
  return scope->variant == frame->variant && scope->view.width == picture->width &&
      scope->view.height == picture->height;
}

static bool
count_picture (Scope *scope, const Frame *frame, CuhistEngine *engine, gpointer cuda_stream,
    CuhistError *error)
{
  const View *view = &scope->view;
  for (guint i = 0; i < view->n_columns; i++) {
    const guint x = i * view->width / view->n_columns;
    scope->columns[i] = geometry_place (&frame->geometry,
        (CuhistRect){ (int32_t) x, 0, (i + 1) * view->width / view->n_columns - x, view->height });
  }
  const CuhistJob job = { view->plan, frame->pixels, scope->columns, view->n_columns,
    .stream = cuda_stream };
  if (!cuhist_submit (engine, &job, error) || !cuhist_wait (engine, scope->tallies, false, error))
    return false;
  trace_draw (&scope->trace, view, scope->tallies);
  return true;
}

bool
scope_draw (Scope *scope, const Frame *frame, CuhistEngine *engine, gpointer cuda_stream,
    CuhistError *error)
{
  const View *view = &scope->view;
  const Signal *signal = &scope->signal;
  const Geometry *geometry = &frame->geometry;
  if (view->plan && !count_picture (scope, frame, engine, cuda_stream, error))
    return false;

  const Trace *trace = &scope->trace;
  const CuhistRect panel = geometry_place (geometry, view->panel);
  const CuhistRect plot = { view->panel.x + trace->area.x, view->panel.y + trace->area.y,
    trace->area.width, trace->area.height };
  const gboolean is_pq = signal->curve == CURVE_PQ;
  const CuhistPainting painting = {
    .format = &signal->layout.format,
    .frame = frame->pixels,
    .area = view->plan ? panel : geometry_place (geometry, (CuhistRect){ 0, 0, view->width, view->height }),
    .false_colors = view->plan ? NULL : scope->false_colors,
    .layers = {
      { (const guint32 *) cairo_image_surface_get_data (scope->graticule), view->panel.width, view->panel.height, panel, scope->version },
      { trace->pixels, trace->width, trace->height, geometry_place (geometry, plot) },
    },
    .transparency = (float) (1 - view->opacity),
    .dimming = signal_is_hdr (signal) ? 1 - (is_pq ? PQ_REFERENCE_WHITE : HLG_REFERENCE_WHITE) : 0,
    .stream = cuda_stream,
  };
  return cuhist_paint (engine, &painting, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fits a scope's views to a kind of frame, and has the engine draw them. */

#include "scope.h"

#include "base/errors.h"
#include "base/property.h"
#include "panels.h"

/* Pixels are taken to be no further from square than this. */
#define WIDEST_PIXEL 8.0

struct Scope {
  guint variant;
  Signal signal; /* the frames', corrected */
  Style style;
  View views[N_MODES];
  CuhistScope *panels; /* NULL until it draws */
};

static Shape
shape_of (const Frame *frame)
{
  const GstVideoInfo *info = &frame->signal->info;
  const CuhistRect picture = frame->geometry.picture;
  const guint fields = frame->geometry.field == CUHIST_FIELD_BOTH ? 1 : 2;
  const gdouble aspect =
      info->par_n > 0 && info->par_d > 0 ? (gdouble) info->par_n / info->par_d : 1;
  return (Shape){ picture.width, picture.height / fields,
    CLAMP (aspect / fields, 1 / WIDEST_PIXEL, WIDEST_PIXEL) };
}

void
scope_leave_engine (Scope *scope)
{
  g_clear_pointer (&scope->panels, cuhist_scope_free);
}

void
scope_free (Scope *scope)
{
  scope_leave_engine (scope);
  g_free (scope);
}

Scope *
scope_new (const Frame *frame, const GstStructure *settings, GError **error)
{
  g_autofree Scope *scope = g_new0 (Scope, 1);
  const Corrections corrections = { SETTING (settings, "colorimetry", string), 0, -1, -1 };
  Signal *signal = &scope->signal;
  scope->variant = frame->variant;
  *signal = *frame->signal;
  if (signal->is_bayer || signal->layout.unpacked) {
    (void) BAD_VIDEO (
        error, "A scope cannot be drawn on %s video: convert it first", signal->format_name);
    return NULL;
  }
  if (!signal_correct (signal, &corrections, error) ||
      !style_read (&scope->style, settings, signal, error))
    return NULL;
  views_init (scope->views, signal, &scope->style, shape_of (frame));
  return g_steal_pointer (&scope);
}

gboolean
scope_fits (const Scope *scope, const Frame *frame)
{
  const Shape ours = scope->views[0].shape, theirs = shape_of (frame);
  return scope->variant == frame->variant && ours.width == theirs.width &&
      ours.height == theirs.height;
}

gboolean
scope_leaves_ink (const Scope *scope)
{
  return scope->style.opacity > 0;
}

bool
scope_draw (Scope *scope, const Frame *frame, CuhistEngine *engine, gpointer cuda_stream,
    CuhistError *error)
{
  const CuhistRect origin = geometry_place (&frame->geometry, (CuhistRect){ 0 });
  if (!scope->panels)
    scope->panels = build_panels (scope->views, scope->style.n_modes, engine, error);
  return scope->panels &&
      cuhist_scope_draw (
          scope->panels, &frame->pixels, (guint) origin.x, (guint) origin.y, cuda_stream, error);
}

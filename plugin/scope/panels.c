/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives each view a panel, and false colour a second one for its picture. */

#include "panels.h"

#include "falsecolor.h"
#include "graticule.h"

/* What a view's panels point to. */
typedef struct {
  Canvas ground, ink;
  guint32 *false_colors;
  CuhistTrace traces[MAX_LANES];
  guint n_traces;
} Artwork;

static gboolean
draw_artwork (Artwork *artwork, const View *view)
{
  if (!canvas_init (&artwork->ground, view) || !canvas_init (&artwork->ink, view))
    return FALSE;
  canvas_fill (&artwork->ground, GROUND, 0, 0, view->panel.width, view->panel.height);
  artwork->n_traces = view_traces (view, artwork->traces);
  if (view->mode == MODE_FALSE_COLOR) {
    artwork->false_colors = false_colors (view);
    draw_false_color_legend (&artwork->ground);
  } else if (view->mode == MODE_VECTORSCOPE) {
    draw_vector_graticule (&artwork->ground, &artwork->ink);
  } else {
    draw_level_graticule (&artwork->ground, &artwork->ink);
  }
  return TRUE;
}

static void
clear_artwork (Artwork *artwork)
{
  canvas_clear (&artwork->ground);
  canvas_clear (&artwork->ink);
  g_free (artwork->false_colors);
}

static void
add_panels (GArray *panels, Artwork *artwork, const View *view)
{
  const float transparency = (float) (1 - view->style->opacity);
  const CuhistPanel panel = { sizeof panel, view->panel, canvas_pixels (&artwork->ground),
    canvas_pixels (&artwork->ink), transparency, artwork->traces,
    artwork->false_colors ? 0 : artwork->n_traces };
  const CuhistPanel picture = { sizeof picture, view->plot, NULL, artwork->false_colors,
    transparency, artwork->traces, 1 };
  g_array_append_val (panels, panel);
  /* A picture stands on its tile, or else under all the overlays. */
  if (artwork->false_colors && artwork->n_traces > 0)
    g_array_insert_val (panels, is_tiled (view->style) ? panels->len : 0, picture);
}

CuhistScope *
build_panels (const View *views, guint n_views, CuhistEngine *engine, CuhistError *error)
{
  g_autoptr (GArray) panels = g_array_new (FALSE, FALSE, sizeof (CuhistPanel));
  Artwork artworks[N_MODES] = { 0 };
  gboolean is_drawn = TRUE;
  for (guint i = 0; is_drawn && i < n_views; i++) {
    if (views[i].n_lanes > 0 && (is_drawn = draw_artwork (&artworks[i], &views[i])))
      add_panels (panels, &artworks[i], &views[i]);
  }
  const CuhistScopeParams params = { sizeof params, &views->signal->layout.format,
    views->shape.width, views->shape.height, (const CuhistPanel *) panels->data, panels->len };
  CuhistScope *scope = is_drawn ? cuhist_scope_new (engine, &params, error) : NULL;
  if (!is_drawn)
    *error = (CuhistError){ CUHIST_ERROR_NO_MEMORY, "There is no memory for a scope's graticule" };
  for (guint i = 0; i < n_views; i++)
    clear_artwork (&artworks[i]);
  return scope;
}

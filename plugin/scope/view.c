/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Plans a scope's channels, and lays out its panel and plot. */

#include "view.h"

#include <math.h>

#include "base/errors.h"
#include "base/settings.h"

#define MOST_COLUMNS 384
#define SMALLEST_TEXT 7

static const struct {
  const char *channel;
  const char *label;
  guint32 color;
} lane_kinds[MAX_LANES] = {
  { "y", "Y", 0xd8d8d8 },
  { "r", "R", 0xff4a44 },
  { "g", "G", 0x48e860 },
  { "b", "B", 0x5a8cff },
};

static CuhistFormat
narrowed (CuhistFormat format)
{
  for (CuhistComponent *c = format.components; c < format.components + format.n_components; c++) {
    const guint excess = MAX (c->depth, 8) - 8;
    c->depth -= excess;
    for (guint k = 0; k < c->group_samples; k++)
      c->shift[k] += excess;
  }
  return format;
}

static gboolean
plan_lanes (View *view, const Signal *signal, GError **error)
{
  const CuhistFormat format = narrowed (signal->layout.format);
  const gboolean has_color = format.model != CUHIST_MODEL_NONE;
  if (!has_color && (view->mode == MODE_PARADE || view->mode == MODE_VECTORSCOPE))
    return BAD_SETTING (error, "mode=%s needs colour, and %s video has none",
        view->mode == MODE_PARADE ? "parade" : "vectorscope", signal->format_name);

  const gboolean shows_rgb =
      has_color && (view->mode == MODE_HISTOGRAM || view->mode == MODE_PARADE);
  CuhistChannel channels[MAX_LANES];
  for (guint i = view->mode == MODE_PARADE; i < (shows_rgb ? MAX_LANES : 1); i++) {
    CuhistChannel *channel = &channels[view->n_lanes];
    channel_source (signal, lane_kinds[i].channel, channel);
    const gboolean limited = format.limited_range && channel->source == CUHIST_SOURCE_STORED;
    view->lanes[view->n_lanes++] =
        (Lane){ lane_kinds[i].label, lane_kinds[i].color, limited ? 16 : 0, limited ? 235 : 255 };
  }
  view->chroma_span = format.limited_range && format.model == CUHIST_MODEL_YUV ? 224 : 255;
  view->kr = format.kr;
  view->kb = format.kb;
  if (view->mode == MODE_FALSE_COLOR)
    return TRUE;
  if (view->mode == MODE_VECTORSCOPE)
    channels[0].source = CUHIST_SOURCE_UV;

  CuhistError refusal;
  view->plan = cuhist_plan_new (&format, channels, view->n_lanes, &refusal);
  if (!view->plan)
    return BAD_VIDEO (error, "%s video cannot be shown: %s", signal->format_name, refusal.message);
  for (guint i = 0; i < view->n_lanes; i++)
    view->lanes[i].info = cuhist_plan_channel (view->plan, i);
  return TRUE;
}

static void
place_panel (View *view, const GstStructure *settings)
{
  static const gdouble aspects[] = { [MODE_HISTOGRAM] = 1.4,
    [MODE_WAVEFORM] = 1.7,
    [MODE_PARADE] = 2,
    [MODE_VECTORSCOPE] = 1,
    [MODE_FALSE_COLOR] = 0.6 };
  view->panel = (CuhistRect){ 0, 0, view->width, view->height };
  if (view->display == DISPLAY_SCOPE && view->mode != MODE_FALSE_COLOR)
    return;
  const gdouble aspect = aspects[view->mode];
  const gdouble height =
      MIN (SETTING (settings, "size", double) * view->height, view->width / aspect);
  view->panel.width = MAX ((guint) (height * aspect), 1);
  view->panel.height = MAX ((guint) height, 1);
  view->panel.x = (int32_t) lround (
      SETTING (settings, "position-x", double) * (view->width - view->panel.width));
  view->panel.y = (int32_t) lround (
      SETTING (settings, "position-y", double) * (view->height - view->panel.height));
}

static void
place_plot (View *view)
{
  const gdouble width = view->panel.width, height = view->panel.height;
  const gdouble text = view->text_size =
      MAX (MIN (width, height) / (view->display == DISPLAY_SCOPE ? 40 : 27), SMALLEST_TEXT);
  if (view->mode == MODE_VECTORSCOPE) {
    const gdouble side = floor (0.8 * MIN (width, height));
    view->plot = (Area){ floor ((width - side) / 2), floor ((height - side) / 2), side, side };
    return;
  }
  const gboolean sideways = view->mode == MODE_HISTOGRAM;
  const gdouble left = floor (MIN ((sideways ? 1.8 : 2.9) * text, width / 4)),
                top = floor (MIN (text / 2, height / 8));
  const gdouble bottom = sideways ? floor (MIN (1.8 * text, height / 4)) : top;
  view->plot = (Area){ left, top, MAX (width - left - top, 1), MAX (height - top - bottom, 1) };
}

gboolean
view_init (View *view, const Signal *signal, guint width, guint height,
    const GstStructure *settings, GError **error)
{
  *view = (View){
    .mode = SETTING (settings, "mode", enum),
    .display = SETTING (settings, "display", enum),
    .scale = SETTING (settings, "scale", enum),
    .width = width,
    .height = height,
    .n_columns = 1,
  };
  if (signal->is_bayer || signal->layout.unpacked)
    return BAD_VIDEO (
        error, "A scope cannot be drawn on %s video: convert it first", signal->format_name);
  if (!plan_lanes (view, signal, error))
    return FALSE;
  view->opacity = view->display == DISPLAY_SCOPE ? 1 : SETTING (settings, "opacity", double);
  place_panel (view, settings);
  place_plot (view);
  if (view->mode == MODE_WAVEFORM || view->mode == MODE_PARADE)
    view->n_columns =
        MAX (MIN (MIN (MOST_COLUMNS, (guint) view->plot.width) / MAX (view->n_lanes, 1), width), 1);
  return TRUE;
}

void
view_clear (View *view)
{
  g_clear_pointer (&view->plan, cuhist_plan_unref);
}

gdouble
view_level_y (const View *view, gdouble level)
{
  return view->plot.y +
      view->plot.height * (HIGHEST_LEVEL - level) / (HIGHEST_LEVEL - LOWEST_LEVEL);
}

gdouble
view_level_x (const View *view, gdouble level)
{
  return view->plot.x + view->plot.width * (level - LOWEST_LEVEL) / (HIGHEST_LEVEL - LOWEST_LEVEL);
}

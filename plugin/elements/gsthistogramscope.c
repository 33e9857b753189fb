/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-histogramscope
 * @title: histogramscope
 * @see_also: cudahistogram
 *
 * Draws a histogram, waveform, RGB parade, vectorscope or false colour over the video, or in its
 * place. CUDA memory is counted and drawn on without a download. It needs no cudahistogram.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! video/x-raw,width=1280,height=720 ! histogramscope mode=vectorscope
 * ! videoconvert ! autovideosink
 * ]|
 */

#include "base/errors.h"
#include "elements.h"
#include "memory/importers.h"
#include "pixelfilter.h"
#include "scope/falsecolor.h"
#include "scope/graticule.h"
#include "scope/trace.h"

/* The signal levels of 203 nits. */
#define PQ_REFERENCE_WHITE 0.58f
#define HLG_REFERENCE_WHITE 0.75f

typedef struct {
  Signal signal; /* the caps', corrected */
  View view;
  Trace trace;
  cairo_surface_t *graticule;
  guint64 *tallies;
  CuhistRect *columns;
  guint32 false_colors[CUHIST_FALSE_COLORS];
} Scope;

G_DECLARE_FINAL_TYPE (
    GstHistogramScope, gst_histogram_scope, GST, HISTOGRAM_SCOPE, GstHistogramFilter)

struct _GstHistogramScope {
  GstHistogramFilter filter;
  Scope *scope;
  gboolean has_new_caps;
  guint64 version; /* of the graticule */
  Geometry geometry;
};

G_DEFINE_TYPE (GstHistogramScope, gst_histogram_scope, pixel_filter_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    histogramscope, "histogramscope", GST_RANK_NONE, gst_histogram_scope_get_type ());

static void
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

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstHistogramScope *self = element;
  g_autoptr (Scope) scope = g_new0 (Scope, 1);
  const Signal *signal = &scope->signal;
  const View *view = &scope->view;
  const Corrections corrections = { SETTING (settings, "colorimetry", string), 0, -1, -1 };
  scope->signal = self->filter.signal;
  if (!signal_correct (&scope->signal, &corrections, error) ||
      !view_init (&scope->view, signal, MAX (self->geometry.picture.width, 1),
          MAX (self->geometry.picture.height, 1), settings, error))
    return FALSE;
  scope->graticule = graticule_draw (view);
  if (!scope->graticule)
    return BAD_SETTING (
        error, "There is no memory for a scope of %ux%u", view->panel.width, view->panel.height);
  trace_init (&scope->trace, view);
  scope->columns = g_new (CuhistRect, view->n_columns);
  if (view->plan)
    scope->tallies = g_new (guint64, view->n_columns * cuhist_plan_n_tallies (view->plan));
  else
    false_color_table (&view->lanes[0],
        MAX (signal->layout.format.components[0].depth, signal->layout.format.components[1].depth),
        scope->false_colors);

  g_clear_pointer (&self->scope, scope_free);
  self->scope = g_steal_pointer (&scope);
  self->has_new_caps = FALSE;
  self->version++;
  return TRUE;
}

static bool
count_picture (GstHistogramScope *self, CuhistEngine *engine, CuhistJob job, CuhistError *error)
{
  Scope *scope = self->scope;
  const View *view = &scope->view;
  for (guint i = 0; i < view->n_columns; i++) {
    const guint x = i * view->width / view->n_columns;
    scope->columns[i] = geometry_place (&self->geometry,
        (CuhistRect){ (int32_t) x, 0, (i + 1) * view->width / view->n_columns - x, view->height });
  }
  job.regions = scope->columns;
  job.n_regions = view->n_columns;
  if (!cuhist_submit (engine, &job, error) || !cuhist_wait (engine, scope->tallies, false, error))
    return false;
  trace_draw (&scope->trace, view, scope->tallies);
  return true;
}

static bool
draw_scope (CuhistEngine *engine, const CuhistFrame *frame, gpointer stream, gpointer element,
    CuhistError *error)
{
  GstHistogramScope *self = element;
  const Scope *scope = self->scope;
  const View *view = &scope->view;
  const Signal *signal = &scope->signal;
  if (view->plan &&
      !count_picture (self, engine, (CuhistJob){ view->plan, *frame, .stream = stream }, error))
    return false;

  const Trace *trace = &scope->trace;
  const CuhistRect panel = geometry_place (&self->geometry, view->panel);
  const CuhistRect plot = { view->panel.x + trace->area.x, view->panel.y + trace->area.y,
    trace->area.width, trace->area.height };
  const gboolean is_pq = signal->curve == CURVE_PQ;
  const CuhistPainting painting = {
    .format = &signal->layout.format,
    .frame = *frame,
    .area = view->plan ? panel : geometry_place (&self->geometry, (CuhistRect){ 0, 0, view->width, view->height }),
    .false_colors = view->plan ? NULL : scope->false_colors,
    .layers = {
      { (const guint32 *) cairo_image_surface_get_data (scope->graticule), view->panel.width, view->panel.height, panel, self->version },
      { trace->pixels, trace->width, trace->height, geometry_place (&self->geometry, plot) },
    },
    .transparency = (float) (1 - view->opacity),
    .dimming = signal_is_hdr (signal) ? 1 - (is_pq ? PQ_REFERENCE_WHITE : HLG_REFERENCE_WHITE) : 0,
    .stream = stream,
  };
  return cuhist_paint (engine, &painting, error);
}

static GstFlowReturn
gst_histogram_scope_transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstHistogramScope *self = GST_HISTOGRAM_SCOPE (transform);
  GstHistogramFilter *filter = &self->filter;
  GError *error = NULL;
  if (is_empty_gap (buffer))
    return GST_FLOW_OK;
  if (!geometry_of_buffer (&self->geometry, &filter->signal, buffer, &error)) {
    post_error (self, error);
    return GST_FLOW_ERROR;
  }
  const CuhistRect picture = self->geometry.picture;
  if (picture.width == 0 || picture.height == 0)
    return GST_FLOW_OK;
  const gboolean is_stale = !self->scope || self->has_new_caps ||
      picture.width != self->scope->view.width || picture.height != self->scope->view.height;
  return settings_apply (&filter->settings, apply_settings, is_stale, self->scope != NULL) &&
          runner_run (&filter->runner, &filter->signal, &self->geometry, buffer, GST_MAP_READWRITE,
              draw_scope, self)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

static gboolean
gst_histogram_scope_set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GST_HISTOGRAM_SCOPE (transform)->has_new_caps = TRUE;
  return TRUE;
}

static gboolean
gst_histogram_scope_stop (GstBaseTransform *transform)
{
  g_clear_pointer (&GST_HISTOGRAM_SCOPE (transform)->scope, scope_free);
  return GST_BASE_TRANSFORM_CLASS (gst_histogram_scope_parent_class)->stop (transform);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue modes[] = {
    { MODE_HISTOGRAM, "Histograms of luma, red, green and blue", "histogram" },
    { MODE_WAVEFORM, "Luma of each column", "waveform" },
    { MODE_PARADE, "Red, green and blue of each column", "parade" },
    { MODE_VECTORSCOPE, "U against V", "vectorscope" },
    { MODE_FALSE_COLOR, "The picture, coloured by exposure", "false-color" },
    { 0 },
  };
  static const GEnumValue displays[] = { { DISPLAY_OVERLAY, "Over the video", "overlay" },
    { DISPLAY_SCOPE, "The scope alone", "scope" }, { 0 } };
  static const GEnumValue scales[] = { { SCALE_LINEAR, "In proportion to the counts", "linear" },
    { SCALE_LOG, "Logarithmic", "log" }, { 0 } };
  static gsize mode_type, display_type, scale_type;
  GParamSpec *const properties[] = {
    colorimetry_property (),
    g_param_spec_enum ("mode", "Mode", "The kind of scope",
        enum_type (&mode_type, "GstHistogramScopeMode", modes), MODE_HISTOGRAM, LIVE_PROPERTY),
    g_param_spec_enum ("display", "Display", "Whether the video is shown too",
        enum_type (&display_type, "GstHistogramScopeDisplay", displays), DISPLAY_OVERLAY,
        LIVE_PROPERTY),
    g_param_spec_enum ("scale", "Scale", "How counts become height or brightness",
        enum_type (&scale_type, "GstHistogramScopeScale", scales), SCALE_LINEAR, LIVE_PROPERTY),
    g_param_spec_double ("position-x", "Horizontal position",
        "From the left edge (0) to the right (1)", 0, 1, 0.98, LIVE_PROPERTY),
    g_param_spec_double ("position-y", "Vertical position",
        "From the top edge (0) to the bottom (1)", 0, 1, 0.96, LIVE_PROPERTY),
    g_param_spec_double (
        "size", "Size", "The overlay's share of the picture's height", 0.05, 1, 0.4, LIVE_PROPERTY),
    g_param_spec_double ("opacity", "Opacity", "Of the overlay", 0, 1, 0.9, LIVE_PROPERTY),
    NULL,
  };
  settings_install (klass, G_STRUCT_OFFSET (GstHistogramFilter, settings), properties);
}

static void
gst_histogram_scope_class_init (GstHistogramScopeClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  install_properties (G_OBJECT_CLASS (klass));
  add_pad_templates (klass, importers_caps (TRUE));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram scope",
      "Filter/Analyzer/Video", "Draws a histogram, waveform, parade, vectorscope or false colour",
      ELEMENT_AUTHOR);
  transform_class->set_caps = gst_histogram_scope_set_caps;
  transform_class->transform_ip = gst_histogram_scope_transform_ip;
  transform_class->stop = gst_histogram_scope_stop;
}

static void
gst_histogram_scope_init (GstHistogramScope *self)
{
  settings_init (&self->filter.settings, self);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-histogramscope
 * @title: histogramscope
 * @see_also: cudahistogram
 *
 * Draws histograms, a waveform, an RGB parade, a vectorscope and false colour, over the video or in
 * its place. All the #histogramscope:modes of one element measure the clean picture. CUDA memory
 * and DeepStream's NVMM are counted and drawn on without a download. It needs no cudahistogram.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! video/x-raw,width=1280,height=720 ! histogramscope mode=vectorscope
 * ! videoconvert ! autovideosink
 * ]|
 */

#include "base/errors.h"
#include "elements.h"
#include "memory/caps.h"
#include "memory/importers.h"
#include "pixelfilter.h"
#include "scope/scope.h"
#include "signalling.h"

/* For the sizes and formats in a batch. Those past this many are made afresh for each frame. */
#define MOST_SCOPES 16

G_DECLARE_FINAL_TYPE (
    GstHistogramScope, gst_histogram_scope, GST, HISTOGRAM_SCOPE, GstHistogramFilter)

struct _GstHistogramScope {
  GstHistogramFilter filter;
  GQueue scopes; /* the last to be used comes first */
  gboolean has_new_caps;
  const Frame *first_frame; /* while settings are applied */
  gint leaves_ink;          /* atomic */
  gboolean has_warned_of_ink;
};

G_DEFINE_TYPE (GstHistogramScope, gst_histogram_scope, pixel_filter_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    histogramscope, "histogramscope", GST_RANK_NONE, gst_histogram_scope_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_histogram_scope_parent_class)

static void
keep_scopes (GstHistogramScope *self, guint most)
{
  while (self->scopes.length > most)
    scope_free (g_queue_pop_tail (&self->scopes));
}

static void
leave_engine (gpointer element)
{
  for (GList *item = GST_HISTOGRAM_SCOPE (element)->scopes.head; item; item = item->next)
    scope_leave_engine (item->data);
}

static void
warn_of_ink (GstHistogramScope *self)
{
  if (self->has_warned_of_ink || !find_ink (GST_BASE_TRANSFORM_SINK_PAD (self)))
    return;
  self->has_warned_of_ink = TRUE;
  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("An earlier histogramscope has drawn on this video, so this one measures its ink too. "
       "Use one element with several modes, such as modes=waveform,vectorscope"),
      (NULL));
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstHistogramScope *self = element;
  Scope *scope = scope_new (self->first_frame, settings, error);
  if (!scope)
    return FALSE;
  keep_scopes (self, 0);
  g_queue_push_head (&self->scopes, scope);
  self->has_new_caps = FALSE;
  g_atomic_int_set (&self->leaves_ink, scope_leaves_ink (scope));
  warn_of_ink (self);
  return TRUE;
}

static GList *
find_scope (const GstHistogramScope *self, const Frame *frame)
{
  GList *item = self->scopes.head;
  while (item && !scope_fits (item->data, frame))
    item = item->next;
  return item;
}

static Scope *
scope_for (GstHistogramScope *self, const Frame *frame, GError **error)
{
  GList *item = find_scope (self, frame);
  Scope *scope = item ? item->data : scope_new (frame, self->filter.settings.applied, error);
  if (item)
    g_queue_delete_link (&self->scopes, item);
  if (scope)
    g_queue_push_head (&self->scopes, scope);
  return scope;
}

static gboolean
refresh_scopes (GstHistogramScope *self)
{
  const Frame *first = self->first_frame;
  const gboolean is_stale = self->scopes.length == 0 || self->has_new_caps ||
      (!first->source.is_known && !find_scope (self, first));
  Settings *settings = &self->filter.settings;
  return settings_apply (settings, apply_settings, is_stale, self->scopes.length > 0) &&
      runner_set_threads (&self->filter.runner, SETTING (settings->applied, "n-threads", uint));
}

/* One buffer, while it is drawn on. */
typedef struct {
  GstHistogramScope *element;
  guint n_drawn; /* if the GPU fails, the rest follow */
  GError *error; /* of a scope that cannot be made */
} Drawing;

static bool
draw_frames (CuhistEngine *engine, gpointer cuda_stream, gpointer data, CuhistError *error)
{
  Drawing *drawing = data;
  GstHistogramScope *self = drawing->element;
  const Intake *intake = &self->filter.intake;
  for (; drawing->n_drawn < intake->frames->len; drawing->n_drawn++) {
    const Frame *frame = intake_frame (intake, drawing->n_drawn);
    Scope *scope = frame->is_wanted ? scope_for (self, frame, &drawing->error) : NULL;
    keep_scopes (self, MOST_SCOPES);
    if (drawing->error)
      break;
    if (scope && !scope_draw (scope, frame, engine, cuda_stream, error))
      return false;
  }
  return true;
}

static GstFlowReturn
gst_histogram_scope_transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstHistogramScope *self = GST_HISTOGRAM_SCOPE (transform);
  GstHistogramFilter *filter = &self->filter;
  Drawing drawing = { self };
  if (is_empty_gap (buffer))
    return GST_FLOW_OK;
  if (!list_frames (&filter->intake, buffer, &transform->segment, &drawing.error))
    return pixel_filter_fail (self, drawing.error);
  if (!(self->first_frame = intake_want_pictures (&filter->intake)))
    return GST_FLOW_OK;
  const gboolean ran = refresh_scopes (self) &&
      runner_run (
          &filter->runner, &filter->intake, buffer, GST_MAP_READWRITE, draw_frames, &drawing);
  if (drawing.error)
    return pixel_filter_fail (self, drawing.error);
  return ran ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static gboolean
gst_histogram_scope_set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GST_HISTOGRAM_SCOPE (transform)->has_new_caps = TRUE;
  return TRUE;
}

static gboolean
gst_histogram_scope_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  return (g_atomic_int_get (&GST_HISTOGRAM_SCOPE (transform)->leaves_ink) &&
             answer_ink_query (query)) ||
      PARENT_CLASS->query (transform, direction, query);
}

static gboolean
gst_histogram_scope_stop (GstBaseTransform *transform)
{
  GstHistogramScope *self = GST_HISTOGRAM_SCOPE (transform);
  keep_scopes (self, 0);
  self->has_warned_of_ink = FALSE;
  return PARENT_CLASS->stop (transform);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue displays[] = { { DISPLAY_OVERLAY, "Over the video", "overlay" },
    { DISPLAY_SCOPE, "The scope alone", "scope" }, { 0 } };
  static const GEnumValue scales[] = { { SCALE_LINEAR, "In proportion to the counts", "linear" },
    { SCALE_LOG, "Logarithmic", "log" }, { 0 } };
  static const GEnumValue units[] = {
    { UNITS_AUTO, "Nits for PQ and HLG, and else percent", "auto" },
    { UNITS_PERCENT, "From black at 0 to white at 100", "percent" },
    { UNITS_CODES, "The video's own codes", "codes" },
    { UNITS_NITS, "A display's light, in candelas per square metre", "nits" },
    { 0 },
  };
  static gsize mode_type, display_type, scale_type, units_type;
  GParamSpec *const properties[] = {
    colorimetry_property (),
    g_param_spec_enum ("mode", "Mode", "The kind of scope",
        enum_type (&mode_type, "GstHistogramScopeMode", scope_modes), MODE_HISTOGRAM,
        LIVE_PROPERTY),
    names_property (
        "modes", "Modes", "Several kinds of scope, with commas between them, in place of mode"),
    g_param_spec_enum ("units", "Units", "How levels are labelled",
        enum_type (&units_type, "GstHistogramScopeUnits", units), UNITS_AUTO, LIVE_PROPERTY),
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
    threads_property (),
    NULL,
  };
  settings_install (klass, G_STRUCT_OFFSET (GstHistogramFilter, settings), properties);
}

static void
gst_histogram_scope_class_init (GstHistogramScopeClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  install_properties (G_OBJECT_CLASS (klass));
  add_pad_templates (klass, memory_template_caps (TRUE));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram scope",
      "Filter/Analyzer/Video", "Draws a histogram, waveform, parade, vectorscope or false colour",
      ELEMENT_AUTHOR);
  transform_class->set_caps = gst_histogram_scope_set_caps;
  transform_class->prepare_output_buffer = pixel_filter_unshare;
  transform_class->transform_ip = gst_histogram_scope_transform_ip;
  transform_class->query = gst_histogram_scope_query;
  transform_class->stop = gst_histogram_scope_stop;
}

static void
gst_histogram_scope_init (GstHistogramScope *self)
{
  settings_init (&self->filter.settings, self);
  self->filter.runner.leave_engine = leave_engine;
}

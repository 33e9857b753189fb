/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-histogramscope
 * @title: histogramscope
 * @see_also: cudahistogram
 *
 * Draws a histogram, waveform, RGB parade, vectorscope or false colour over the video, or in its
 * place. CUDA memory and DeepStream's NVMM are counted and drawn on without a download. It needs no
 * cudahistogram.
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

/* For the sizes and formats in a batch. Those past this many are made afresh for each frame. */
#define MOST_SCOPES 16

G_DECLARE_FINAL_TYPE (
    GstHistogramScope, gst_histogram_scope, GST, HISTOGRAM_SCOPE, GstHistogramFilter)

struct _GstHistogramScope {
  GstHistogramFilter filter;
  GQueue scopes; /* the last to be used comes first */
  gboolean has_new_caps;
  const Frame *first_frame; /* while settings are applied */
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

/* Returns the first, or NULL if all are empty. */
static const Frame *
want_frames (const Intake *intake)
{
  const Frame *first = NULL;
  for (guint i = intake->frames->len; i-- > 0;) {
    Frame *frame = intake_frame (intake, i);
    frame->is_wanted = frame->geometry.picture.width > 0 && frame->geometry.picture.height > 0;
    first = frame->is_wanted ? frame : first;
  }
  return first;
}

static gboolean
refresh_scopes (GstHistogramScope *self)
{
  const Frame *first = self->first_frame;
  const gboolean is_stale = self->scopes.length == 0 || self->has_new_caps ||
      (!first->source.is_known && !find_scope (self, first));
  return settings_apply (&self->filter.settings, apply_settings, is_stale, self->scopes.length > 0);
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
fail (gpointer element, GError *error)
{
  post_error (element, error);
  return GST_FLOW_ERROR;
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
    return fail (self, drawing.error);
  if (!(self->first_frame = want_frames (&filter->intake)))
    return GST_FLOW_OK;
  const gboolean ran = refresh_scopes (self) &&
      runner_run (
          &filter->runner, &filter->intake, buffer, GST_MAP_READWRITE, draw_frames, &drawing);
  if (drawing.error)
    return fail (self, drawing.error);
  return ran ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static GstFlowReturn
gst_histogram_scope_prepare_output_buffer (
    GstBaseTransform *transform, GstBuffer *input, GstBuffer **output)
{
  const Importer *importer = importer_for (&((GstHistogramFilter *) transform)->intake, input);
  GError *error = NULL;
  if (!importer->unshare || is_empty_gap (input))
    return PARENT_CLASS->prepare_output_buffer (transform, input, output);
  *output = importer->unshare (input, &error);
  return *output ? GST_FLOW_OK : fail (transform, error);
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
  keep_scopes (GST_HISTOGRAM_SCOPE (transform), 0);
  return PARENT_CLASS->stop (transform);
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
  add_pad_templates (klass, memory_template_caps (TRUE));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram scope",
      "Filter/Analyzer/Video", "Draws a histogram, waveform, parade, vectorscope or false colour",
      ELEMENT_AUTHOR);
  transform_class->set_caps = gst_histogram_scope_set_caps;
  transform_class->prepare_output_buffer = gst_histogram_scope_prepare_output_buffer;
  transform_class->transform_ip = gst_histogram_scope_transform_ip;
  transform_class->stop = gst_histogram_scope_stop;
}

static void
gst_histogram_scope_init (GstHistogramScope *self)
{
  settings_init (&self->filter.settings, self);
}

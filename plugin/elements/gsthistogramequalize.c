/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-histogramequalize
 * @title: histogramequalize
 * @see_also: cudahistogram, histogramscope
 *
 * Improves the contrast of each frame by its own histogram: with CLAHE, global equalisation, a
 * stretch between two percentiles, or the plateau equalisation of thermal cameras. It changes luma
 * only, at the video's own depth, and GRAY16 can come out as GRAY8. CUDA memory and DeepStream's
 * NVMM are equalised without a download. It needs no cudahistogram.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! videoconvert ! histogramequalize clip-limit=3 smoothing=0.5
 * ! videoconvert ! autovideosink
 * ]|
 */

#include "base/errors.h"
#include "elements.h"
#include "equalize/caps.h"
#include "equalize/equalizers.h"
#include "equalize/narrowing.h"
#include "equalize/recipe.h"
#include "memory/importers.h"
#include "pixelfilter.h"

/* No limit would differ from a larger one. */
#define LARGEST_FACTOR 65536
#define LONGEST_SMOOTHING 3600

G_DECLARE_FINAL_TYPE (
    GstHistogramEqualize, gst_histogram_equalize, GST, HISTOGRAM_EQUALIZE, GstHistogramFilter)

struct _GstHistogramEqualize {
  GstHistogramFilter filter;
  Equalizers equalizers;
  gboolean narrows; /* from GRAY16 to GRAY8 */
  GstVideoInfo narrow_info;
  gboolean has_new_caps, has_good_settings;
  const Frame *first_frame; /* while settings are applied */
};

G_DEFINE_TYPE (GstHistogramEqualize, gst_histogram_equalize, pixel_filter_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    histogramequalize, "histogramequalize", GST_RANK_NONE, gst_histogram_equalize_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_histogram_equalize_parent_class)

static void
leave_engine (gpointer element)
{
  equalizers_restart (&GST_HISTOGRAM_EQUALIZE (element)->equalizers);
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstHistogramEqualize *self = element;
  Recipe recipe;
  if (!recipe_read (&recipe, self->first_frame->signal, settings, self->narrows, error))
    return FALSE;
  GST_DEBUG_OBJECT (self, "equalising codes %u to %u, %s", recipe.params.black, recipe.params.white,
      self->narrows ? "into GRAY8" : "in place");
  equalizers_note_settings (&self->equalizers);
  self->has_new_caps = FALSE;
  self->has_good_settings = TRUE;
  return TRUE;
}

static gboolean
refresh_settings (GstHistogramEqualize *self)
{
  Settings *settings = &self->filter.settings;
  return settings_apply (settings, apply_settings, self->has_new_caps || !self->has_good_settings,
             self->has_good_settings) &&
      runner_set_threads (&self->filter.runner, SETTING (settings->applied, "n-threads", uint));
}

/* One buffer, while it is equalised. */
typedef struct {
  GstHistogramEqualize *element;
  guint n_taken; /* if the GPU fails, the rest follow */
  Round round;
} Task;

static bool
queue_frame (Task *task, const Frame *frame, CuhistError *error)
{
  if (task->round.output && frame->pixels.on_device)
    return BAD_VIDEO (&task->round.refusal,
        "GRAY16 becomes GRAY8 only in system memory: put cudadownload in front");
  return equalizers_queue (&task->element->equalizers, frame, &task->round, error);
}

/* A batch is queued whole, and waited for once. */
static bool
equalize_frames (CuhistEngine *engine, gpointer cuda_stream, gpointer data, CuhistError *error)
{
  Task *task = data;
  Round *round = &task->round;
  const Intake *intake = &task->element->filter.intake;
  round->engine = engine;
  round->cuda_stream = cuda_stream;
  round->last = NULL;
  for (; task->n_taken < intake->frames->len; task->n_taken++) {
    const Frame *frame = intake_frame (intake, task->n_taken);
    if (frame->is_wanted && !queue_frame (task, frame, error))
      break;
  }
  const bool has_failed = task->n_taken < intake->frames->len && !round->refusal;
  return (!round->last || cuhist_equalizer_finish (round->last, has_failed ? NULL : error)) &&
      !has_failed;
}

/* The intake has the frames of @buffer. They change in place, unless there is an @output. */
static GstFlowReturn
equalize_buffer (GstHistogramEqualize *self, GstBuffer *buffer, const CuhistPlane *output)
{
  GstHistogramFilter *filter = &self->filter;
  if (!(self->first_frame = intake_want_pictures (&filter->intake)))
    return GST_FLOW_OK;
  if (!refresh_settings (self))
    return GST_FLOW_ERROR;
  Task task = { self, .round = { filter->settings.applied, output } };
  const gboolean ran = runner_run (&filter->runner, &filter->intake, buffer,
      output ? GST_MAP_READ : GST_MAP_READWRITE, equalize_frames, &task);
  if (task.round.refusal)
    return pixel_filter_fail (self, task.round.refusal);
  return ran ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static GstFlowReturn
gst_histogram_equalize_transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstHistogramEqualize *self = GST_HISTOGRAM_EQUALIZE (transform);
  GError *error = NULL;
  if (is_empty_gap (buffer))
    return GST_FLOW_OK;
  if (!list_frames (&self->filter.intake, buffer, &transform->segment, &error))
    return pixel_filter_fail (self, error);
  return equalize_buffer (self, buffer, NULL);
}

static GstFlowReturn
gst_histogram_equalize_transform (GstBaseTransform *transform, GstBuffer *input, GstBuffer *output)
{
  GstHistogramEqualize *self = GST_HISTOGRAM_EQUALIZE (transform);
  Intake *intake = &self->filter.intake;
  Narrowing narrowing;
  GError *error = NULL;
  if (is_empty_gap (input))
    return GST_FLOW_OK;
  if (!list_frames (intake, input, &transform->segment, &error) ||
      !narrowing_open (&narrowing, intake_frame (intake, 0), &self->narrow_info, output, &error))
    return pixel_filter_fail (self, error);
  const GstFlowReturn flow = equalize_buffer (self, input, &narrowing.plane);
  narrowing_close (&narrowing);
  return flow;
}

static GstFlowReturn
gst_histogram_equalize_prepare_output_buffer (
    GstBaseTransform *transform, GstBuffer *input, GstBuffer **output)
{
  if (is_empty_gap (input)) {
    *output = input;
    return GST_FLOW_OK;
  }
  return GST_HISTOGRAM_EQUALIZE (transform)->narrows
      ? PARENT_CLASS->prepare_output_buffer (transform, input, output)
      : pixel_filter_unshare (transform, input, output);
}

static GstCaps *
gst_histogram_equalize_transform_caps (
    GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) across = caps_across_equalizer (direction, caps);
  return filter ? gst_caps_intersect_full (filter, across, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&across);
}

/* Video keeps its depth unless downstream cannot take it. */
static GstCaps *
gst_histogram_equalize_fixate_caps (
    GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *other_caps)
{
  if (!gst_caps_can_intersect (caps, other_caps))
    return gst_caps_fixate (other_caps);
  g_autoptr (GstCaps) offered = other_caps;
  return gst_caps_fixate (gst_caps_intersect (offered, caps));
}

static gboolean
gst_histogram_equalize_set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GstHistogramEqualize *self = GST_HISTOGRAM_EQUALIZE (transform);
  self->narrows = !g_str_equal (gst_structure_get_string (gst_caps_get_structure (in, 0), "format"),
      gst_structure_get_string (gst_caps_get_structure (out, 0), "format"));
  self->has_new_caps = TRUE;
  equalizers_restart (&self->equalizers);
  gst_base_transform_set_in_place (transform, !self->narrows);
  return !self->narrows || gst_video_info_from_caps (&self->narrow_info, out);
}

static gboolean
gst_histogram_equalize_transform_size (GstBaseTransform *transform, GstPadDirection direction,
    GstCaps *caps, gsize size, GstCaps *other_caps, gsize *other_size)
{
  GstVideoInfo info;
  if (!gst_video_info_from_caps (&info, other_caps))
    return FALSE;
  *other_size = info.size;
  return TRUE;
}

/* Pixels stay where they are, so only what describes their codes is left behind. */
static gboolean
gst_histogram_equalize_transform_meta (
    GstBaseTransform *transform, GstBuffer *output, GstMeta *meta, GstBuffer *input)
{
  return !gst_meta_api_type_has_tag (
      meta->info->api, g_quark_from_static_string (GST_META_TAG_VIDEO_COLORSPACE_STR));
}

/* Caps that cannot even be read are left for the parent to refuse. */
static gboolean
check_caps (GstHistogramEqualize *self, GstEvent *event)
{
  GstCaps *caps;
  Signal signal;
  GError *error = NULL;
  gst_event_parse_caps (event, &caps);
  if (!signal_from_caps (&signal, caps, NULL) || check_equalizable (&signal, &error))
    return TRUE;
  post_refusal (self, error);
  return FALSE;
}

static gboolean
gst_histogram_equalize_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHistogramEqualize *self = GST_HISTOGRAM_EQUALIZE (transform);
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS && !check_caps (self, event)) {
    gst_event_unref (event);
    return FALSE;
  }
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    equalizers_restart (&self->equalizers);
  else if (GST_EVENT_IS_SERIALIZED (event))
    equalizers_follow_event (&self->equalizers, source_event_read (event));
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_histogram_equalize_stop (GstBaseTransform *transform)
{
  GST_HISTOGRAM_EQUALIZE (transform)->has_good_settings = FALSE;
  return PARENT_CLASS->stop (transform);
}

static void
gst_histogram_equalize_finalize (GObject *object)
{
  equalizers_clear (&GST_HISTOGRAM_EQUALIZE (object)->equalizers);
  G_OBJECT_CLASS (gst_histogram_equalize_parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue modes[] = {
    { CUHIST_EQUALIZE_CLAHE, "Each part by its own histogram, with limited contrast", "clahe" },
    { CUHIST_EQUALIZE_GLOBAL, "The whole picture by one histogram", "equalize" },
    { CUHIST_EQUALIZE_STRETCH, "Two percentiles become black and white", "stretch" },
    { CUHIST_EQUALIZE_PLATEAU, "By one capped histogram, as in thermal cameras", "plateau" },
    { 0 },
  };
  static gsize mode_type;
  GParamSpec *const properties[] = {
    g_param_spec_enum ("mode", "Mode", "How the histogram becomes a mapping",
        enum_type (&mode_type, "GstHistogramEqualizeMode", modes), CUHIST_EQUALIZE_CLAHE,
        LIVE_PROPERTY),
    g_param_spec_double ("clip-limit", "Clip limit",
        "For clahe: the cap on a tile's bins, as a multiple of their mean (0 = none)", 0,
        LARGEST_FACTOR, 2, LIVE_PROPERTY),
    g_param_spec_uint ("tile-columns", "Tile columns", "For clahe: tiles across the picture", 1,
        CUHIST_MAX_TILES, 8, LIVE_PROPERTY),
    g_param_spec_uint ("tile-rows", "Tile rows", "For clahe: tiles down the picture", 1,
        CUHIST_MAX_TILES, 8, LIVE_PROPERTY),
    g_param_spec_double (
        "low", "Low", "For stretch: the percentile that becomes black", 0, 100, 1, LIVE_PROPERTY),
    g_param_spec_double ("high", "High", "For stretch: the percentile that becomes white", 0, 100,
        99, LIVE_PROPERTY),
    g_param_spec_double ("plateau", "Plateau",
        "For plateau: the cap on bins, as a multiple of the mean of those not empty (0 = none)", 0,
        LARGEST_FACTOR, 2, LIVE_PROPERTY),
    g_param_spec_double ("max-gain", "Maximum gain",
        "For plateau: the most output codes that a step of one input code becomes (0 = no limit)",
        0, LARGEST_FACTOR, 0, LIVE_PROPERTY),
    g_param_spec_double ("strength", "Strength",
        "From the input as it is (0) to wholly equalised (1)", 0, 1, 1, LIVE_PROPERTY),
    g_param_spec_double ("smoothing", "Smoothing",
        "Seconds over which the mapping is steadied; it starts afresh at a cut (0 = none)", 0,
        LONGEST_SMOOTHING, 0, LIVE_PROPERTY),
    colorimetry_property (),
    significant_bits_property (),
    black_level_property (),
    white_level_property (),
    threads_property (),
    NULL,
  };
  settings_install (klass, G_STRUCT_OFFSET (GstHistogramFilter, settings), properties);
}

static void
gst_histogram_equalize_class_init (GstHistogramEqualizeClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  install_properties (G_OBJECT_CLASS (klass));
  add_pad_templates (klass, equalizable_caps ());
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Histogram equaliser",
      "Filter/Effect/Video",
      "Improves contrast by CLAHE, equalisation, a percentile stretch or a plateau",
      ELEMENT_AUTHOR);
  G_OBJECT_CLASS (klass)->finalize = gst_histogram_equalize_finalize;
  transform_class->transform_caps = gst_histogram_equalize_transform_caps;
  transform_class->fixate_caps = gst_histogram_equalize_fixate_caps;
  transform_class->set_caps = gst_histogram_equalize_set_caps;
  transform_class->transform_size = gst_histogram_equalize_transform_size;
  transform_class->transform_meta = gst_histogram_equalize_transform_meta;
  transform_class->prepare_output_buffer = gst_histogram_equalize_prepare_output_buffer;
  transform_class->transform_ip = gst_histogram_equalize_transform_ip;
  transform_class->transform = gst_histogram_equalize_transform;
  transform_class->sink_event = gst_histogram_equalize_sink_event;
  transform_class->stop = gst_histogram_equalize_stop;
}

static void
gst_histogram_equalize_init (GstHistogramEqualize *self)
{
  settings_init (&self->filter.settings, self);
  equalizers_init (&self->equalizers);
  self->filter.runner.leave_engine = leave_engine;
  gst_base_transform_set_in_place (GST_BASE_TRANSFORM (self), TRUE);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-cudahistogram
 * @title: cudahistogram
 * @see_also: histogramlog, histogramalarm, histogramscope
 *
 * Counts exact histograms of each video frame, on a CUDA GPU where one works and otherwise on the
 * CPU. CUDA memory is read in place. The video passes through untouched.
 *
 * Each result is posted as an element message named `histogram`, and attached to its buffer as a
 * #GstCustomMeta named `GstHistogramMeta`. Both have flat fields for the first region, such as
 * `y-mean` and `y-counts`, and reach the other regions through #GstHistogramResult::get-region.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 -m videotestsrc num-buffers=1 ! cudahistogram bins=8 ! fakesink
 * ]|
 */

#include "elements.h"
#include "errors.h"
#include "result/meta.h"
#include "result/recordstructure.h"
#include "result/signalling.h"
#include "result/sums.h"
#include "video/countingfilter.h"

/* For streams with neither times nor a frame rate. */
#define ASSUMED_PERIOD (GST_SECOND / 25)

G_DECLARE_FINAL_TYPE (GstCudaHistogram, gst_cuda_histogram, GST, CUDA_HISTOGRAM, GstHistogramFilter)

struct _GstCudaHistogram {
  GstHistogramFilter filter;
  Setup *setup;
  ChannelSet hidden;
  gint hidden_is_stale; /* atomic */
  Interval interval;
  GArray *rects;
  CuhistRect last_picture;
  guint64 n_buffers, n_candidates;
  GstClockTime next_clock;
  gboolean warned_of_skipping;
};

G_DEFINE_TYPE (GstCudaHistogram, gst_cuda_histogram, counting_filter_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    cudahistogram, "cudahistogram", GST_RANK_NONE, gst_cuda_histogram_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cuda_histogram_parent_class)

static void
post_fields (gpointer element, GstStructure *fields)
{
  gst_structure_set_name (fields, "histogram");
  gst_element_post_message (element, gst_message_new_element (element, fields));
}

static void
post_result (gpointer element, Result *result)
{
  GstStructure *fields = gst_structure_new_empty ("histogram");
  structure_add_result (fields, result, result->setup->message_counts);
  post_fields (element, fields);
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstCudaHistogram *self = element;
  Setup *setup = setup_new (&self->filter.video, settings, self->hidden, error);
  if (!setup)
    return FALSE;
  interval_close (&self->interval);
  g_clear_pointer (&self->setup, setup_unref);
  self->setup = setup;
  return TRUE;
}

static gboolean
refresh_setup (GstCudaHistogram *self, gboolean new_caps)
{
  const ChannelSet hidden_before = self->hidden;
  if (g_atomic_int_compare_and_exchange (&self->hidden_is_stale, TRUE, FALSE) || new_caps)
    self->hidden = ask_for_needed_channels (GST_BASE_TRANSFORM_SRC_PAD (self));
  return settings_apply (&self->filter.settings, apply_settings,
             new_caps || self->hidden != hidden_before, self->setup != NULL) &&
      counter_set_threads (&self->filter.counter, self->setup->n_threads);
}

static void
forget_last_frame (GstCudaHistogram *self)
{
  if (self->filter.counter.engine)
    cuhist_engine_reset (self->filter.counter.engine);
}

static gboolean
gst_cuda_histogram_set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  forget_last_frame (self);
  if (refresh_setup (self, TRUE))
    return TRUE;
  interval_close (&self->interval);
  g_clear_pointer (&self->setup, setup_unref);
  return FALSE;
}

static ResultHeader
time_buffer (GstCudaHistogram *self, GstBuffer *buffer)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;
  const GstVideoInfo *info = &self->setup->video.info;
  ResultHeader header = {
    .frame = self->n_buffers++,
    .frames = 1,
    .timestamp = GST_BUFFER_PTS (buffer),
    .stream_time = GST_CLOCK_TIME_NONE,
    .running_time = GST_CLOCK_TIME_NONE,
    .duration = GST_BUFFER_DURATION (buffer),
    .period = GST_BUFFER_DURATION (buffer),
  };
  if (segment->format == GST_FORMAT_TIME) {
    header.stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, header.timestamp);
    header.running_time = gst_segment_to_running_time (segment, GST_FORMAT_TIME, header.timestamp);
  }
  if (!GST_CLOCK_TIME_IS_VALID (header.period))
    header.period = info->fps_n > 0
        ? gst_util_uint64_scale_int (GST_SECOND, info->fps_d, GST_VIDEO_INFO_FIELD_RATE_N (info))
        : ASSUMED_PERIOD;
  if (segment->rate != 0)
    header.period = (GstClockTime) MIN (
        (gdouble) header.period / ABS (segment->rate), (gdouble) G_MAXINT64 / 2);
  header.clock =
      GST_CLOCK_TIME_IS_VALID (header.running_time) ? header.running_time : self->next_clock;
  self->next_clock = header.clock + header.period;
  return header;
}

typedef struct {
  CuhistJob job;
  guint64 *tallies;
} Count;

static bool
count_frame (CuhistEngine *engine, const CuhistFrame *frame, gpointer stream, gpointer data,
    CuhistError *error)
{
  Count *count = data;
  count->job.frame = *frame;
  count->job.stream = stream;
  return cuhist_submit (engine, &count->job, error) &&
      cuhist_wait (engine, count->tallies, false, error);
}

/* NULL after an error. */
static Result *
measure (GstCudaHistogram *self, GstBuffer *buffer, const Geometry *geometry, ResultHeader header)
{
  Setup *setup = self->setup;
  header.width = geometry->picture.width;
  header.height = geometry->picture.height;
  GArray *regions = region_rules_apply (
      &setup->regions, header.width, header.height, buffer, &header.skipped_detections);
  g_autoptr (GstHistogramResult) result = result_new (setup, &header, regions);
  if (header.skipped_detections && !self->warned_of_skipping)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("roi-meta: %u detections were skipped, past the limit of %u regions",
            header.skipped_detections, setup->regions.limit),
        (NULL));
  self->warned_of_skipping = header.skipped_detections > 0;

  if (memcmp (&geometry->picture, &self->last_picture, sizeof self->last_picture) != 0)
    forget_last_frame (self);
  self->last_picture = geometry->picture;
  g_array_set_size (self->rects, regions->len);
  for (guint i = 0; i < regions->len; i++)
    g_array_index (self->rects, CuhistRect, i) =
        geometry_place (geometry, g_array_index (regions, Region, i).rect);

  Count count = { setup->job, result->tallies };
  count.job.regions = (const CuhistRect *) self->rects->data;
  count.job.n_regions = regions->len;
  if (geometry->field != CUHIST_FIELD_BOTH)
    count.job.field = CUHIST_FIELD_BOTH;
  if (!counter_run (&self->filter.counter, &setup->video, geometry, buffer, GST_MAP_READ,
          count_frame, &count))
    return NULL;
  result->header.backend = self->filter.counter.active == BACKEND_CUDA ? "cuda" : "cpu";
  return g_steal_pointer (&result);
}

static GstBuffer *
publish (GstCudaHistogram *self, GstBuffer *buffer, Result *result)
{
  const Setup *setup = self->setup;
  const GstStructure *meta_fields = NULL;
  if (setup->attach_meta)
    buffer = histogram_meta_attach (buffer, result, &meta_fields);
  if (setup->post_messages && meta_fields && setup->interval == 0 &&
      setup->message_counts == COUNTS_PACKED)
    post_fields (self, gst_structure_copy (meta_fields));
  else if (setup->post_messages)
    interval_add (&self->interval, result, setup->interval);
  return buffer;
}

static GstFlowReturn
gst_cuda_histogram_generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  g_autoptr (GstBuffer) buffer = g_steal_pointer (&transform->queued_buf);
  if (!buffer)
    return GST_FLOW_OK;
  if (!self->setup || !refresh_setup (self, FALSE))
    return GST_FLOW_NOT_NEGOTIATED;

  GError *error = NULL;
  Geometry geometry;
  if (!geometry_of_buffer (&geometry, &self->setup->video, buffer, &error)) {
    post_error (self, error);
    return GST_FLOW_ERROR;
  }
  const ResultHeader header = time_buffer (self, buffer);
  const CuhistField wanted = self->setup->job.field;
  const gboolean is_other_field = geometry.field != CUHIST_FIELD_BOTH &&
      wanted != CUHIST_FIELD_BOTH && geometry.field != wanted;

  if (!is_other_field && !is_empty_gap (buffer) &&
      self->n_candidates++ % self->setup->frame_step == 0) {
    g_autoptr (GstHistogramResult) result = measure (self, buffer, &geometry, header);
    if (!result)
      return GST_FLOW_ERROR;
    buffer = publish (self, buffer, result);
  }
  *output = g_steal_pointer (&buffer);
  return GST_FLOW_OK;
}

static gboolean
gst_cuda_histogram_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS || GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    interval_close (&self->interval);
    forget_last_frame (self);
    self->n_candidates = 0;
  }
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_cuda_histogram_src_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE || is_needed_channels_event (event))
    g_atomic_int_set (&GST_CUDA_HISTOGRAM (transform)->hidden_is_stale, TRUE);
  return PARENT_CLASS->src_event (transform, event);
}

static gboolean
gst_cuda_histogram_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (!is_producer_query (query) && !is_needed_channels_query (query))
    return PARENT_CLASS->query (transform, direction, query);

  /* Downstream reads the results of the nearest cudahistogram that attaches any. */
  Producer producer;
  g_object_get (
      transform, "attach-meta", &producer.attach_meta, "frame-step", &producer.frame_step, NULL);
  if (!producer.attach_meta && PARENT_CLASS->query (transform, direction, query))
    return TRUE;
  if (is_needed_channels_query (query))
    return FALSE;
  answer_producer_query (query, producer);
  return TRUE;
}

static gboolean
gst_cuda_histogram_start (GstBaseTransform *transform)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  if (!PARENT_CLASS->start (transform))
    return FALSE;
  self->rects = g_array_new (FALSE, FALSE, sizeof (CuhistRect));
  self->n_buffers = self->n_candidates = self->next_clock = 0;
  self->warned_of_skipping = FALSE;
  return TRUE;
}

static gboolean
gst_cuda_histogram_stop (GstBaseTransform *transform)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  interval_close (&self->interval);
  g_clear_pointer (&self->setup, setup_unref);
  g_clear_pointer (&self->rects, g_array_unref);
  return PARENT_CLASS->stop (transform);
}

static void
gst_cuda_histogram_class_init (GstCudaHistogramClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  setup_install_properties (G_OBJECT_CLASS (klass), G_STRUCT_OFFSET (GstHistogramFilter, settings));
  add_pad_templates (klass, cuda_prepend_caps (supported_caps (FALSE)));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA video histogram",
      "Filter/Analyzer/Video",
      "Counts exact histograms and statistics of each frame, on the GPU or the CPU",
      ELEMENT_AUTHOR);
  transform_class->start = gst_cuda_histogram_start;
  transform_class->stop = gst_cuda_histogram_stop;
  transform_class->set_caps = gst_cuda_histogram_set_caps;
  transform_class->generate_output = gst_cuda_histogram_generate_output;
  transform_class->sink_event = gst_cuda_histogram_sink_event;
  transform_class->src_event = gst_cuda_histogram_src_event;
  transform_class->query = gst_cuda_histogram_query;
}

static void
gst_cuda_histogram_init (GstCudaHistogram *self)
{
  settings_init (&self->filter.settings, self);
  setup_set_defaults (&self->filter.settings);
  self->interval = (Interval){ self, post_result };
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (self), TRUE);
}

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
 * `y-mean` and `y-counts`, and reach the other regions through #GstHistogramResult::get-region
 * and #GstHistogramResult::get-column.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 -m videotestsrc num-buffers=1 ! cudahistogram bins=8 ! fakesink
 * ]|
 */

#include "base/errors.h"
#include "elements.h"
#include "memory/importers.h"
#include "pixelfilter.h"
#include "properties.h"
#include "result/admission.h"
#include "signalling.h"
#include "stream.h"

G_DECLARE_FINAL_TYPE (GstCudaHistogram, gst_cuda_histogram, GST, CUDA_HISTOGRAM, GstHistogramFilter)

struct _GstCudaHistogram {
  GstHistogramFilter filter;
  Method method; /* with no schema until there are good caps */
  guint n_threads;
  Needs *needs, *met_needs; /* those downstream; and of those, the ones that the schema meets */
  gboolean has_new_demands; /* the caps or the needs have changed, and not just the settings */
  gint needs_are_stale;     /* atomic */
  gboolean knows_if_live;
  Stream stream;
};

G_DEFINE_TYPE (GstCudaHistogram, gst_cuda_histogram, pixel_filter_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    cudahistogram, "cudahistogram", GST_RANK_NONE, gst_cuda_histogram_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cuda_histogram_parent_class)

/* While playing, needs that do not fit are refused, unless it is new settings that leave no room.
 */
static Schema *
make_schema (GstCudaHistogram *self, const GstStructure *settings, Needs *needs, GError **error)
{
  const Signal *signal = &self->filter.signal;
  const Schema *last = self->method.schema;
  Schema *schema = last && (self->has_new_demands || last->refused)
      ? schema_new_admitting (signal, settings, self->met_needs, needs, error)
      : schema_new (signal, settings, needs, error);
  if (!schema)
    return NULL;
  if (schema->refused && needs_have_kind (schema->refused, NEED_SUMS))
    post_warning (self,
        g_error_new_literal (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, schema->refusal),
        "each frame has its own result instead");
  g_clear_pointer (&self->met_needs, g_array_unref);
  self->met_needs = needs_new ();
  for (guint i = 0; i < needs->len; i++) {
    if (!schema->refused || !needs_have (schema->refused, &g_array_index (needs, Need, i)))
      g_array_append_val (self->met_needs, g_array_index (needs, Need, i));
  }
  return schema;
}

static gboolean
apply_settings (gpointer element, const GstStructure *settings, GError **error)
{
  GstCudaHistogram *self = element;
  const Publishing publishing = {
    .attach_meta = SETTING (settings, "attach-meta", boolean),
    .post_messages = SETTING (settings, "post-messages", boolean),
    .interval = SETTING (settings, "interval", uint64),
    .message_counts = SETTING (settings, "message-counts", enum),
  };
  g_autoptr (GArray) needs = needs_new ();
  if (publishing.attach_meta)
    needs_add_all (needs, self->needs);
  if (publishing.post_messages && publishing.interval > 0)
    needs_add (needs, (Need){ NEED_SUMS });
  Schema *schema = make_schema (self, settings, needs, error);
  if (!schema)
    return FALSE;
  GST_DEBUG_OBJECT (self, "measuring %u channels in %u regions, with %u more channels for %u needs",
      schema->channels.n_shown, schema->regions.n_fixed,
      schema->channels.n_counted - schema->channels.n_shown, needs->len);

  if (self->method.schema && !signals_are_alike (&self->method.schema->signal, &schema->signal))
    stream_forget_frame (&self->stream);
  stream_configure (&self->stream, publishing);
  g_clear_pointer (&self->method.schema, schema_unref);
  self->method = (Method){
    .schema = schema,
    .step_x = SETTING (settings, "step-x", uint),
    .step_y = SETTING (settings, "step-y", uint),
    .frame_step = SETTING (settings, "frame-step", uint),
    .field = SETTING (settings, "field", enum),
    .algorithm = SETTING (settings, "algorithm", enum),
  };
  self->n_threads = SETTING (settings, "n-threads", uint);
  return TRUE;
}

/* Returns whether they have changed. */
static gboolean
refresh_needs (GstCudaHistogram *self)
{
  g_autoptr (GArray) before = self->needs;
  self->needs = ask_for_needs (GST_BASE_TRANSFORM_SRC_PAD (self));
  return !before || !needs_equal (before, self->needs);
}

static gboolean
refresh_method (GstCudaHistogram *self, gboolean new_caps)
{
  const gboolean stale = g_atomic_int_compare_and_exchange (&self->needs_are_stale, TRUE, FALSE);
  const gboolean new_needs = (stale || new_caps) && refresh_needs (self);
  self->has_new_demands = new_caps || new_needs;
  return settings_apply (&self->filter.settings, apply_settings, self->has_new_demands,
             self->method.schema != NULL) &&
      runner_set_threads (&self->filter.runner, self->n_threads);
}

static gboolean
gst_cuda_histogram_set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  stream_forget_frame (&self->stream);
  if (refresh_method (self, TRUE))
    return TRUE;
  publisher_flush (&self->stream.publisher);
  g_clear_pointer (&self->method.schema, schema_unref);
  return FALSE;
}

static gboolean
upstream_is_live (GstBaseTransform *transform)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;
  if (gst_pad_peer_query (transform->sinkpad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);
  return is_live;
}

static GstFlowReturn
gst_cuda_histogram_generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  g_autoptr (GstBuffer) buffer = g_steal_pointer (&transform->queued_buf);
  if (!buffer)
    return GST_FLOW_OK;
  if (!self->method.schema || !refresh_method (self, FALSE))
    return GST_FLOW_NOT_NEGOTIATED;
  if (!self->knows_if_live)
    self->stream.clock.is_live = upstream_is_live (transform);
  self->knows_if_live = TRUE;
  *output = stream_take_buffer (&self->stream, &self->method, &self->filter.runner,
      &transform->segment, g_steal_pointer (&buffer));
  return *output ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static gboolean
gst_cuda_histogram_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS || GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    stream_interrupt (&self->stream);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    self->knows_if_live = FALSE;
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_cuda_histogram_src_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE || is_needs_event (event))
    g_atomic_int_set (&GST_CUDA_HISTOGRAM (transform)->needs_are_stale, TRUE);
  return PARENT_CLASS->src_event (transform, event);
}

static gboolean
gst_cuda_histogram_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (!is_producer_query (query) && !needs_in_query (query))
    return PARENT_CLASS->query (transform, direction, query);

  /* Downstream reads the results of the nearest cudahistogram that attaches any. */
  Producer producer;
  g_object_get (
      transform, "attach-meta", &producer.attach_meta, "frame-step", &producer.frame_step, NULL);
  if (!producer.attach_meta && PARENT_CLASS->query (transform, direction, query))
    return TRUE;
  if (needs_in_query (query))
    return FALSE;
  answer_producer_query (query, producer);
  return TRUE;
}

static void
leave_engine (gpointer element)
{
  stream_leave_engine (&GST_CUDA_HISTOGRAM (element)->stream);
}

static gboolean
gst_cuda_histogram_start (GstBaseTransform *transform)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  if (!PARENT_CLASS->start (transform))
    return FALSE;
  const char *name = SETTING (self->filter.settings.applied, "stream-name", string);
  g_autofree char *element_name = gst_object_get_name (GST_OBJECT (self));
  g_autofree char *valid = g_utf8_make_valid (*name || !element_name ? name : element_name, -1);
  stream_init (&self->stream, self, valid);
  return TRUE;
}

static gboolean
gst_cuda_histogram_stop (GstBaseTransform *transform)
{
  GstCudaHistogram *self = GST_CUDA_HISTOGRAM (transform);
  stream_clear (&self->stream);
  g_clear_pointer (&self->method.schema, schema_unref);
  g_clear_pointer (&self->needs, g_array_unref);
  g_clear_pointer (&self->met_needs, g_array_unref);
  return PARENT_CLASS->stop (transform);
}

static void
gst_cuda_histogram_class_init (GstCudaHistogramClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  cuda_histogram_install_properties (
      G_OBJECT_CLASS (klass), G_STRUCT_OFFSET (GstHistogramFilter, settings));
  add_pad_templates (klass, importers_caps (FALSE));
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
  cuda_histogram_set_defaults (&self->filter.settings);
  self->filter.runner.leave_engine = leave_engine;
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (self), TRUE);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Negotiates caps, contexts and pools for the elements that read pixels. */

#include "pixelfilter.h"

#include "base/errors.h"
#include "memory/caps.h"
#include "memory/importers.h"

G_DEFINE_ABSTRACT_TYPE (GstHistogramFilter, pixel_filter, GST_TYPE_BASE_TRANSFORM)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (pixel_filter_parent_class)

/* A context of GStreamer's would then take up the GPU's memory for nothing. */
static gboolean
expects_deepstream (GstBaseTransform *transform)
{
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (transform->sinkpad, NULL);
  return gst_caps_get_size (offered) > 0 &&
      !gst_caps_features_is_any (gst_caps_get_features (offered, 0)) &&
      gst_caps_features_contains (gst_caps_get_features (offered, 0), NVMM_FEATURE);
}

static gboolean
pixel_filter_start (GstBaseTransform *transform)
{
  GstHistogramFilter *self = (GstHistogramFilter *) transform;
  const GstStructure *settings = settings_restart (&self->settings);
  return settings && runner_start (&self->runner, settings, expects_deepstream (transform));
}

GstFlowReturn
pixel_filter_fail (gpointer element, GError *error)
{
  post_error (element, error);
  return GST_FLOW_ERROR;
}

GstFlowReturn
pixel_filter_unshare (GstBaseTransform *transform, GstBuffer *input, GstBuffer **output)
{
  GstHistogramFilter *self = (GstHistogramFilter *) transform;
  const Importer *importer = importer_for (&self->intake, input);
  GError *error = NULL;
  if (!importer->unshare || is_empty_gap (input))
    return PARENT_CLASS->prepare_output_buffer (transform, input, output);
  *output = importer->unshare (input, &self->spares, &error);
  return *output ? GST_FLOW_OK : pixel_filter_fail (transform, error);
}

static void
free_spares (GstHistogramFilter *self)
{
  g_queue_clear_full (&self->spares, (GDestroyNotify) gst_memory_unref);
}

static gboolean
pixel_filter_stop (GstBaseTransform *transform)
{
  GstHistogramFilter *self = (GstHistogramFilter *) transform;
  free_spares (self);
  runner_stop (&self->runner);
  intake_forget_sources (&self->intake);
  return TRUE;
}

/* Raw video that cannot be read is let through to sink_event, which can say why. */
static gboolean
pixel_filter_accept_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) readable = gst_pad_get_pad_template_caps (transform->sinkpad);
  for (guint i = 0; gst_caps_is_fixed (caps) && i < gst_caps_get_size (readable); i++) {
    if (gst_structure_has_name (gst_caps_get_structure (caps, 0),
            gst_structure_get_name (gst_caps_get_structure (readable, i))))
      return TRUE;
  }
  return PARENT_CLASS->accept_caps (transform, direction, caps);
}

static gboolean
pixel_filter_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  Intake *intake = &((GstHistogramFilter *) transform)->intake;
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    GstCaps *caps;
    GError *error = NULL;
    gst_event_parse_caps (event, &caps);
    if (!intake_set_caps (intake, caps, &error)) {
      post_refusal (transform, error);
      gst_event_unref (event);
      return FALSE;
    }
    free_spares ((GstHistogramFilter *) transform);
    GST_DEBUG_OBJECT (transform, "negotiated %s, colorimetry %s, from %" GST_PTR_FORMAT,
        intake->signal.format_name, intake->signal.colorimetry_name, caps);
  } else if (GST_EVENT_IS_SERIALIZED (event)) {
    intake_follow_event (intake, event);
  }
  return PARENT_CLASS->sink_event (transform, event);
}

/* Without a filter, nothing says what else upstream could give. */
static void
narrow_answer (GstQuery *query)
{
  GstCaps *filter, *answer;
  gst_query_parse_caps (query, &filter);
  gst_query_parse_caps_result (query, &answer);
  if (!filter)
    return;
  g_autoptr (GstCaps) preferred = memory_caps_prefer_ours (gst_caps_ref (answer));
  gst_query_set_caps_result (query, preferred);
}

static gboolean
pixel_filter_query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  GstHistogramFilter *self = (GstHistogramFilter *) transform;
  if (GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT &&
      sharing_answer_query (&self->runner.link.sharing, query))
    return TRUE;
  if (!PARENT_CLASS->query (transform, direction, query))
    return FALSE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS && direction == GST_PAD_SINK)
    narrow_answer (query);
  return TRUE;
}

static gboolean
wants_own_allocator (GstQuery *query)
{
  g_autoptr (GstAllocator) allocator = NULL;
  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  return allocator && g_strcmp0 (allocator->mem_type, GST_ALLOCATOR_SYSMEM) != 0;
}

static gboolean
pixel_filter_propose_allocation (
    GstBaseTransform *transform, GstQuery *decide_query, GstQuery *query)
{
  GstHistogramFilter *self = (GstHistogramFilter *) transform;
  const gboolean answered = PARENT_CLASS->propose_allocation (transform, decide_query, query);
  GstCaps *caps;
  GstVideoInfo info;
  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || GST_PAD_IS_FLUSHING (transform->srcpad) || wants_own_allocator (query) ||
      !gst_caps_features_contains (
          gst_caps_get_features (caps, 0), GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) ||
      !gst_structure_has_name (gst_caps_get_structure (caps, 0), "video/x-raw") ||
      !gst_video_info_from_caps (&info, caps))
    return answered;

  /* An entry with no pool only says how many buffers downstream holds on to. */
  g_autoptr (GstBufferPool) pool = NULL;
  guint size = 0, fewest = 0, most = 0;
  const gboolean has_entry = gst_query_get_n_allocation_pools (query) > 0;
  if (has_entry)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &fewest, &most);
  if (pool || !(pool = cuda_link_pinned_pool (&self->runner.link)))
    return answered;

  size = MAX (size, (guint) info.size);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, size, fewest, most);
  if (!gst_buffer_pool_set_config (pool, config))
    return answered;
  GST_DEBUG_OBJECT (self, "offering upstream a pool of page-locked memory");
  if (has_entry)
    gst_query_set_nth_allocation_pool (query, 0, pool, size, fewest, most);
  else
    gst_query_add_allocation_pool (query, pool, size, fewest, most);
  return TRUE;
}

static void
pixel_filter_set_context (GstElement *element, GstContext *context)
{
  sharing_set_context (&((GstHistogramFilter *) element)->runner.link.sharing, context);
  GST_ELEMENT_CLASS (pixel_filter_parent_class)->set_context (element, context);
}

static void
pixel_filter_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  if (g_str_equal (property->name, "active-backend"))
    g_value_set_enum (value, g_atomic_int_get (&((GstHistogramFilter *) object)->runner.active));
  else
    settings_get_property (object, id, value, property);
}

static void
pixel_filter_finalize (GObject *object)
{
  GstHistogramFilter *self = (GstHistogramFilter *) object;
  settings_clear (&self->settings);
  runner_clear (&self->runner);
  intake_clear (&self->intake);
  G_OBJECT_CLASS (pixel_filter_parent_class)->finalize (object);
}

static void
pixel_filter_class_init (GstHistogramFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GParamSpec *const properties[] = {
    g_param_spec_enum ("backend", "Back end", "Where to count", backend_choice_type (),
        BACKEND_AUTO, STARTUP_PROPERTY),
    g_param_spec_enum ("active-backend", "Active back end",
        "The back end in use; auto while stopped", backend_choice_type (), BACKEND_AUTO,
        G_PARAM_READABLE | G_PARAM_STATIC_STRINGS),
    g_param_spec_int ("cuda-device-id", "CUDA device ID",
        "The GPU to use (-1 = that of the frames)", -1, G_MAXINT, -1, STARTUP_PROPERTY),
    NULL,
  };
  settings_install (object_class, G_STRUCT_OFFSET (GstHistogramFilter, settings), properties);
  object_class->get_property = pixel_filter_get_property;
  object_class->finalize = pixel_filter_finalize;
  GST_ELEMENT_CLASS (klass)->set_context = pixel_filter_set_context;
  transform_class->start = pixel_filter_start;
  transform_class->stop = pixel_filter_stop;
  transform_class->accept_caps = pixel_filter_accept_caps;
  transform_class->sink_event = pixel_filter_sink_event;
  transform_class->query = pixel_filter_query;
  transform_class->propose_allocation = pixel_filter_propose_allocation;
  gst_type_mark_as_plugin_api (G_TYPE_FROM_CLASS (klass), 0);
}

static void
pixel_filter_init (GstHistogramFilter *self)
{
  runner_init (&self->runner, self);
  intake_init (&self->intake);
}

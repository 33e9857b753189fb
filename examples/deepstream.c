/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Several files in DeepStream's batches. A probe reads each frame's result from its user meta.
 * Another stands where nvinfer would, and marks the middle of each frame as an object.
 *
 *   DS=/opt/nvidia/deepstream/deepstream
 *   cc deepstream.c $(pkg-config --cflags --libs gstreamer-histogram-1.0 gstreamer-video-1.0) \
 *     -I$DS/sources/includes -L$DS/lib -Wl,-rpath,$DS/lib -lnvdsgst_meta -lnvds_meta
 *   ./a.out FILE... */

#include <gst/histogram/histogram.h>
#include <gstnvdsmeta.h>

static GstPadProbeReturn
detect (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  NvDsBatchMeta *batch = gst_buffer_get_nvds_batch_meta (info->data);
  for (const GList *item = batch->frame_meta_list; item; item = item->next) {
    NvDsFrameMeta *frame = item->data;
    const gfloat width = (gfloat) frame->source_frame_width / 3,
                 height = (gfloat) frame->source_frame_height / 3;
    NvDsObjectMeta *object = nvds_acquire_obj_meta_from_pool (batch);
    object->rect_params = (NvOSD_RectParams){ width, height, width, height };
    g_strlcpy (object->obj_label, "middle", sizeof object->obj_label);
    nvds_add_obj_meta_to_frame (frame, object, NULL);
  }
  return GST_PAD_PROBE_OK;
}

static GstHistogramReport *
report_of (const NvDsFrameMeta *frame)
{
  GstHistogramReport *report = NULL;
  for (const GList *item = frame->frame_user_meta_list; item && !report; item = item->next) {
    const NvDsUserMeta *meta = item->data;
    if (meta->base_meta.meta_type == (NvDsMetaType) NVDS_BUFFER_GST_AS_FRAME_USER_META)
      report = gst_histogram_report_from_buffer (meta->user_meta_data);
  }
  return report;
}

static GstPadProbeReturn
print_results (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  const NvDsBatchMeta *batch = gst_buffer_get_nvds_batch_meta (info->data);
  for (const GList *item = batch->frame_meta_list; item; item = item->next) {
    const NvDsFrameMeta *frame = item->data;
    g_autoptr (GstHistogramReport) report = report_of (frame);
    if (!report)
      continue;
    g_autoptr (GstHistogramRegion) whole = gst_histogram_report_get_region (report, 0);
    g_autoptr (GstHistogramRegion) object = gst_histogram_report_get_region (report, 1);
    gint id;
    const char *label;
    gst_histogram_region_get_detection (object, &id, &label);
    g_print ("source %u, frame %d: mean luma %.1f, and in the %s %.1f\n", frame->source_id,
        frame->frame_num, gst_histogram_region_get_number (whole, "y-mean"), label,
        gst_histogram_region_get_number (object, "y-mean"));
  }
  return GST_PAD_PROBE_OK;
}

static GstElement *
make_pipeline (char **files, int n_files, GError **failure)
{
  g_autoptr (GString) description = g_string_new (NULL);
  for (int i = 0; i < n_files; i++)
    g_string_append_printf (
        description, "filesrc name=file%d ! parsebin ! nvv4l2decoder ! mux.sink_%d ", i, i);
  g_string_append_printf (description,
      "nvstreammux name=mux batch-size=%d ! "
      "cudahistogram name=histogram roi-meta=true frame-step=30 post-messages=false ! "
      "fakesink enable-last-sample=false",
      n_files);
  GstElement *pipeline =
      gst_parse_launch_full (description->str, NULL, GST_PARSE_FLAG_FATAL_ERRORS, failure);
  for (int i = 0; pipeline && i < n_files; i++) {
    g_autofree char *property = g_strdup_printf ("file%d::location", i);
    gst_child_proxy_set (GST_CHILD_PROXY (pipeline), property, files[i], NULL);
  }
  return pipeline;
}

int
main (int argc, char **argv)
{
  /* This multiplexer leaves each source its own size. */
  g_setenv ("USE_NEW_NVSTREAMMUX", "yes", TRUE);
  gst_init (&argc, &argv);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GstElement) pipeline = argc > 1 ? make_pipeline (argv + 1, argc - 1, &failure) : NULL;
  if (!pipeline) {
    g_printerr ("%s\n", failure ? failure->message : "Name one or more video files");
    return 1;
  }
  g_autoptr (GstElement) histogram = gst_bin_get_by_name (GST_BIN (pipeline), "histogram");
  gst_pad_add_probe (histogram->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, detect, NULL, NULL);
  gst_pad_add_probe (
      histogram->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, print_results, NULL, NULL);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS)
    return 0;
  gst_message_parse_error (end, &failure, NULL);
  g_printerr ("%s\n", failure->message);
  return 1;
}

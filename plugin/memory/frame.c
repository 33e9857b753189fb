/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gathers a frame's detections from each kind of meta that has them. */

#include "frame.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

static void
add_detection (GArray *detections, Detection detection, GQuark label)
{
  detection.label = g_quark_to_string (label);
  detection.label_length = label ? strlen (detection.label) : 0;
  g_array_append_val (detections, detection);
}

static void
add_regions_of_interest (GstBuffer *buffer, GArray *detections)
{
  gpointer state = NULL;
  GstMeta *meta;
  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    /* Detectors store a box that starts left of the frame as a wrapped negative number. */
    const GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *) meta;
    add_detection (detections,
        (Detection){ (gint32) roi->x, (gint32) roi->y, roi->w, roi->h, roi->id }, roi->roi_type);
  }
}

static void
add_analytics (GstBuffer *buffer, GArray *detections)
{
#ifdef HAVE_ANALYTICS
  gpointer state = NULL;
  GstMeta *meta;
  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_ANALYTICS_RELATION_META_API_TYPE))) {
    gpointer position = NULL;
    GstAnalyticsODMtd object;
    while (gst_analytics_relation_meta_iterate ((GstAnalyticsRelationMeta *) meta, &position,
        gst_analytics_od_mtd_get_mtd_type (), &object)) {
      gint x, y, width, height;
      gfloat confidence;
      if (gst_analytics_od_mtd_get_location (&object, &x, &y, &width, &height, &confidence))
        add_detection (detections, (Detection){ x, y, width, height, (gint) object.id },
            gst_analytics_od_mtd_get_obj_type (&object));
    }
  }
#endif
}

/* A buffer's own metas cannot say which of several frames they are about. */
void
frame_add_detections (const Frame *frame, GstBuffer *buffer, GArray *detections)
{
  if (!frame->shares_buffer) {
    add_regions_of_interest (buffer, detections);
    add_analytics (buffer, detections);
  }
  if (frame->meta)
    frame_meta_add_detections (frame->meta, detections);
  /* It has been tiled, or has left DeepStream's memory. */
  for (const GList *metas = frame->meta ? NULL : batch_frame_metas (buffer); metas;
       metas = metas->next)
    frame_meta_add_detections (metas->data, detections);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes values from a fuzzer's input. Past its end, all are zero. */

#pragma once

#include "rig.h"

typedef struct {
  const guint8 *data;
  gsize size;
} Input;

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

static inline guint
take_byte (Input *input)
{
  if (input->size == 0)
    return 0;
  input->size--;
  return *input->data++;
}

#define TAKE_ONE_OF(input, array) (array)[take_byte (input) % G_N_ELEMENTS (array)]

/* Mostly small, and sometimes at an edge of its type. */
static inline gint
take_int (Input *input)
{
  static const gint edges[] = { -1, 16384, 16385, 65536, 65537, 4096, G_MAXINT, G_MININT };
  const guint byte = take_byte (input);
  return byte < 200 ? (gint) byte
      : byte < 240  ? (gint) ((byte - 200) << 8 | take_byte (input))
                    : TAKE_ONE_OF (input, edges);
}

static inline const char *
take_format (Input *input)
{
  guint n_formats;
  const GstVideoFormat *formats = gst_video_formats_raw (&n_formats);
  return gst_video_format_to_string (formats[take_byte (input) % n_formats]);
}

static inline void
add_metas (Input *input, GstBuffer *buffer, const GstVideoInfo *info)
{
  const guint which = take_byte (input);
  if (which & 1) {
    GstVideoMeta *meta = gst_buffer_add_video_meta (
        buffer, 0, GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
    meta->width += which & 8 ? take_int (input) : 0;
    meta->height += which & 16 ? take_int (input) : 0;
    for (guint i = 0; i < meta->n_planes; i++) {
      meta->offset[i] += (gsize) take_int (input);
      meta->stride[i] = (gint) ((guint) meta->stride[i] + (guint) take_int (input) - (which >> 5));
    }
  }
  if (which & 2) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
    guint *const fields[] = { &crop->x, &crop->y, &crop->width, &crop->height };
    for (int i = 0; i < 4; i++)
      *fields[i] = (guint) take_int (input);
  }
  if (which & 4) {
    GstVideoRegionOfInterestMeta *roi =
        gst_buffer_add_video_region_of_interest_meta (buffer, "thing", 0, 0, 0, 0);
    guint *const fields[] = { &roi->x, &roi->y, &roi->w, &roi->h };
    for (int i = 0; i < 4; i++)
      *fields[i] = (guint) take_int (input);
  }
}

/* Its size and metas may contradict @info. */
static inline GstBuffer *
take_buffer (Input *input, const GstVideoInfo *info)
{
  const gint change = take_int (input) % 4096 * (take_byte (input) % 3 == 1 ? -1 : 1);
  const gsize bytes = (gsize) MAX ((gint64) info->size + change, 1);
  GstBuffer *buffer = gst_buffer_new_wrapped (memset (g_malloc (bytes), 0x5a, bytes), bytes);
  add_metas (input, buffer, info);
  return buffer;
}

static inline void
start_fuzzing (void)
{
  start_gstreamer ();
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
}

static inline gboolean
may_have_shapes (const Rig *rig)
{
  g_auto (GValue) regions = G_VALUE_INIT;
  g_object_get_property (G_OBJECT (rig->element), "regions", &regions);
  if (gst_value_array_get_size (&regions) == 0)
    return FALSE;
  const GstStructure *first = gst_value_get_structure (gst_value_array_get_value (&regions, 0));
  return first &&
      (gst_structure_has_field (first, "polygon") || gst_structure_has_field (first, "invert"));
}

/* A push either measures the frame, with every sample in one place, or says why not. */
static inline gboolean
push_and_check (Rig *rig, GstBuffer *buffer)
{
  if (gst_harness_push (rig->harness, buffer) != GST_FLOW_OK) {
    g_autoptr (GstMessage) error = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ERROR);
    g_assert_nonnull (error);
    return FALSE;
  }
  g_autoptr (GstBuffer) measured = gst_harness_pull (rig->harness);
  const GstStructure *fields = meta_of (measured);
  if (!fields || !gst_structure_has_field (fields, "y-counts"))
    return TRUE;
  gdouble total = number_of (fields, "y-below") + number_of (fields, "y-above");
  for (guint i = 0;
       i < g_bytes_get_size (g_value_get_boxed (gst_structure_get_value (fields, "y-counts"))) / 8;
       i++)
    total += (gdouble) count_of (fields, "y-counts", i);
  assert_number (fields, "y-samples", total);
  const gdouble area = number_of (fields, "region-width") * number_of (fields, "region-height");
  g_assert_true (total == area || (total < area && may_have_shapes (rig)));
  return TRUE;
}

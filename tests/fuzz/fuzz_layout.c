/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Buffers whose size, strides, offsets, crop and detections may contradict their caps. */

#include "input.h"

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  start_fuzzing ();
  return 0;
}

static void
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

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static const char *const chains[] = { "cudahistogram roi-meta=true",
    "cudahistogram channels=y,diff grid-columns=3", "cudahistogram channels=y,hue,maxrgb",
    "cudahistogram ! histogramscope mode=waveform display=scope",
    "cudahistogram ! histogramscope modes=histogram,waveform,parade,vectorscope,false-color",
    "cudahistogram ! histogramscope modes=false-color,vectorscope,histogram display=scope" };
  Input input = { data, size };
  guint n_formats;
  const GstVideoFormat *formats = gst_video_formats_raw (&n_formats);
  const char *format = gst_video_format_to_string (formats[take_byte (&input) % n_formats]);
  const guint width = 1 + take_byte (&input) % 70, height = 1 + take_byte (&input) % 40;
  g_autofree char *caps = g_strdup_printf ("%s %ux%u", format, width, height);
  g_autoptr (Rig) rig = rig_new (TAKE_ONE_OF (&input, chains), caps);

  for (int frame = 0; frame < 2 && input.size > 0; frame++) {
    const gint change = take_int (&input) % 4096 * (take_byte (&input) % 3 == 1 ? -1 : 1);
    const gsize bytes = (gsize) MAX ((gint64) rig->info.size + change, 1);
    GstBuffer *buffer = gst_buffer_new_wrapped (memset (g_malloc (bytes), 0x5a, bytes), bytes);
    add_metas (&input, buffer, &rig->info);
    if (!push_and_check (rig, buffer))
      break;
  }
  return 0;
}

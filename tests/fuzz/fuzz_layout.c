/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Buffers whose size, strides, offsets, crop and detections may contradict their caps. */

#include "input.h"

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  start_fuzzing ();
  return 0;
}

/* Others fail to negotiate, which is for the source to report. */
static gboolean
refuses (const char *chain, const char *element, const char *format)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (element);
  g_autoptr (GstCaps) caps =
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, format, NULL);
  return strstr (chain, element) && !gst_element_factory_can_src_any_caps (factory, caps);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static const char *const chains[] = { "cudahistogram roi-meta=true",
    "cudahistogram channels=y,diff grid-columns=3", "cudahistogram channels=y,hue,maxrgb",
    "cudahistogram ! histogramscope mode=waveform display=scope",
    "cudahistogram ! histogramscope modes=histogram,waveform,parade,vectorscope,false-color",
    "cudahistogram ! histogramscope modes=false-color,vectorscope,histogram display=scope",
    "cudahistogram ! histogramequalize tile-columns=3 tile-rows=2",
    "cudahistogram ! histogramequalize mode=plateau smoothing=1",
    "cudahistogram ! histogramequalize mode=stretch ! capsfilter caps=video/x-raw,format=GRAY8" };
  Input input = { data, size };
  const char *format = take_format (&input);
  const guint width = 1 + take_byte (&input) % 70, height = 1 + take_byte (&input) % 40;
  const char *chain = TAKE_ONE_OF (&input, chains);
  format = strstr (chain, "GRAY8") ? "GRAY16_LE" : format;
  if (refuses (chain, "histogramscope", format) || refuses (chain, "histogramequalize", format))
    return 0;
  g_autofree char *caps = g_strdup_printf ("%s %ux%u", format, width, height);
  g_autoptr (Rig) rig = rig_new (chain, caps);

  for (int frame = 0; frame < 2 && input.size > 0; frame++) {
    if (!push_and_check (rig, take_buffer (&input, &rig->info)))
      break;
  }
  return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:plugin-cudahistogram
 *
 * Exact video histograms, on CUDA GPUs and on the CPU.
 */

#include "elements.h"
#include "errors.h"
#include "result/meta.h"

void
add_pad_templates (gpointer element_class, GstCaps *caps)
{
  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_caps_unref (caps);
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (histogram_debug, "cudahistogram", 0, "Video histograms");
  histogram_meta_register ();
  return GST_ELEMENT_REGISTER (cudahistogram, plugin) &&
      GST_ELEMENT_REGISTER (histogramalarm, plugin) &&
      GST_ELEMENT_REGISTER (histogramlog, plugin) && GST_ELEMENT_REGISTER (histogramscope, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, cudahistogram,
    "Exact video histograms, on CUDA GPUs and on the CPU", plugin_init, VERSION, "LGPL", PACKAGE,
    "Unknown package origin")

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:plugin-cudahistogram
 *
 * Exact video histograms, on CUDA GPUs and on the CPU.
 */

#include "base/errors.h"
#include "elements/elements.h"
#include "export/meta.h"

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (histogram_debug, "cudahistogram", 0, "Video histograms");
  histogram_meta_register (gst_cuda_histogram_get_type ());
  return GST_ELEMENT_REGISTER (cudahistogram, plugin) &&
      GST_ELEMENT_REGISTER (histogramalarm, plugin) &&
      GST_ELEMENT_REGISTER (histogramequalize, plugin) &&
      GST_ELEMENT_REGISTER (histogramlog, plugin) && GST_ELEMENT_REGISTER (histogramscope, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, cudahistogram,
    "Exact video histograms, on CUDA GPUs and on the CPU", plugin_init, VERSION, "LGPL", PACKAGE,
    "Unknown package origin")

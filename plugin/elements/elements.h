/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The plugin's elements, and what they all use. */

#pragma once

#include <gst/gst.h>

#define ELEMENT_AUTHOR "The gst-cuda-histogram developers"

GST_ELEMENT_REGISTER_DECLARE (cudahistogram);
GST_ELEMENT_REGISTER_DECLARE (histogramalarm);
GST_ELEMENT_REGISTER_DECLARE (histogramequalize);
GST_ELEMENT_REGISTER_DECLARE (histogramlog);
GST_ELEMENT_REGISTER_DECLARE (histogramscope);

GType gst_cuda_histogram_get_type (void);

/* Adds a sink and a source template with the same caps, which it takes. */
void add_pad_templates (gpointer element_class, GstCaps *caps);

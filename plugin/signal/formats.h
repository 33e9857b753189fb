/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each raw video format keeps its samples. */

#pragma once

#include <gst/video/video.h>

#include "cuhist.h"

typedef struct {
  CuhistFormat format;
  const char *names[CUHIST_MAX_COMPONENTS]; /* of the components, alpha last */
  /* @format describes the frame after GStreamer has unpacked it, to four samples a pixel. */
  gboolean unpacked;
} PixelLayout;

/* FALSE if the format cannot be read. */
gboolean pixel_layout_for_video (const GstVideoFormatInfo *info, PixelLayout *layout);
gboolean pixel_layout_for_bayer (const char *name, PixelLayout *layout);
/* Turns each byte into a little-endian word that has a sample in its highest @bits. FALSE unless
 * the samples were bytes. */
gboolean pixel_layout_widen (PixelLayout *layout, guint bits);

/* All that can be read from system memory, or with @to_paint all that can also be drawn on. */
GstCaps *supported_caps (gboolean to_paint);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All that a stream's caps say about its pictures. */

#pragma once

#include "formats.h"

typedef struct {
  GstVideoInfo info; /* for Bayer, that of grey video of the same word size */
  PixelLayout layout;
  gboolean is_bayer;
  const char *format_name, *colorimetry_name; /* interned */
} Video;

gboolean video_from_caps (Video *video, const GstCaps *caps, GError **error);

/* Whether the transfer function is PQ or HLG. */
gboolean video_is_hdr (const Video *video);

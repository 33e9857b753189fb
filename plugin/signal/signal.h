/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A signal: all that a stream's caps say about its pictures. */

#pragma once

#include "formats.h"

typedef struct {
  GstVideoInfo info; /* for Bayer, that of grey video of the same word size */
  PixelLayout layout;
  gboolean is_bayer;
  const char *format_name, *colorimetry_name; /* interned */
} Signal;

gboolean signal_from_caps (Signal *signal, const GstCaps *caps, GError **error);

/* Whether the transfer function is PQ or HLG. */
gboolean signal_is_hdr (const Signal *signal);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Nominal ranges and transfer functions. */

#include "levels.h"

#include <math.h>

#define PQ_PEAK_NITS 10000
/* HLG is taken as this display shows it. */
#define HLG_PEAK_NITS 1000
#define HLG_SYSTEM_GAMMA 1.2

Range
nominal_range (const Signal *signal, ScaleKind kind, gboolean as_stored, guint codes)
{
  if (!signal->layout.format.limited_range || !as_stored || kind == SCALE_OF_OTHER)
    return (Range){ 0, codes - 1 };
  return (Range){ 16.0 * codes / 256, (kind == SCALE_OF_CHROMA ? 240.0 : 235.0) * codes / 256 };
}

gdouble
light_at_level (const Signal *signal, gdouble level)
{
  const GstVideoTransferFunction transfer = signal->info.colorimetry.transfer;
  const gdouble light = gst_video_transfer_function_decode (transfer, CLAMP (level, 0, 1));
  if (transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return light * PQ_PEAK_NITS / REFERENCE_WHITE_NITS;
  if (transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    return pow (light, HLG_SYSTEM_GAMMA) * HLG_PEAK_NITS / REFERENCE_WHITE_NITS;
  return light;
}

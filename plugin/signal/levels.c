/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Nominal ranges and transfer functions. */

#include "levels.h"

#include <math.h>

#define PQ_PEAK_NITS 10000
#define HLG_SYSTEM_GAMMA 1.2
/* Of an SDR display, by ITU-R BT.1886. */
#define DISPLAY_GAMMA 2.4
#define SDR_WHITE_NITS 100
#define SCENE_MIDDLE_GREY 0.18
/* By ITU-R BT.2408. */
#define HDR_MIDDLE_GREY_NITS 26
/* A good HDR sky passes reference white. Two stops more is still short of a 1000-nit master's peak.
 */
#define HDR_BURNT_OUT_LIGHT 4

/* A code that has been a level and back must be whole again. */
static gdouble
without_rounding_error (gdouble code)
{
  return fabs (code - round (code)) < 1e-6 ? round (code) : code;
}

Range
nominal_range (const Signal *signal, ScaleKind kind, gboolean as_stored, guint codes)
{
  Range range = { 0, codes - 1 };
  if (signal->layout.format.limited_range && as_stored && kind != SCALE_OF_OTHER)
    range = (Range){ 16.0 * codes / 256, (kind == SCALE_OF_CHROMA ? 240.0 : 235.0) * codes / 256 };
  if (kind != SCALE_OF_LIGHT)
    return range;
  return (Range){ without_rounding_error (code_at_level (range, signal->black)),
    without_rounding_error (code_at_level (range, signal->white)) };
}

gdouble
light_at_level (const Signal *signal, gdouble level)
{
  const gdouble light = gst_video_transfer_function_decode (signal->transfer, CLAMP (level, 0, 1));
  if (signal->curve == CURVE_PQ)
    return light * PQ_PEAK_NITS / REFERENCE_WHITE_NITS;
  if (signal->curve == CURVE_HLG)
    return pow (light, HLG_SYSTEM_GAMMA) * HLG_PEAK_NITS / REFERENCE_WHITE_NITS;
  return light;
}

static gdouble
level_of_light (const Signal *signal, gdouble light)
{
  if (signal->curve == CURVE_PQ)
    light *= REFERENCE_WHITE_NITS / PQ_PEAK_NITS;
  else if (signal->curve == CURVE_HLG)
    light = pow (light * REFERENCE_WHITE_NITS / HLG_PEAK_NITS, 1 / HLG_SYSTEM_GAMMA);
  return gst_video_transfer_function_encode (signal->transfer, light);
}

static gdouble
white_nits (const Signal *signal)
{
  return signal_is_hdr (signal) ? REFERENCE_WHITE_NITS : SDR_WHITE_NITS;
}

gdouble
nits_at_level (const Signal *signal, gdouble level)
{
  return white_nits (signal) *
      (signal->curve == CURVE_GAMMA ? pow (CLAMP (level, 0, 1), DISPLAY_GAMMA)
                                    : light_at_level (signal, level));
}

gdouble
level_of_nits (const Signal *signal, gdouble nits)
{
  const gdouble light = nits / white_nits (signal);
  return signal->curve == CURVE_GAMMA ? pow (light, 1 / DISPLAY_GAMMA)
                                      : level_of_light (signal, light);
}

gdouble
middle_grey (const Signal *signal)
{
  return signal_is_hdr (signal) ? HDR_MIDDLE_GREY_NITS / REFERENCE_WHITE_NITS : SCENE_MIDDLE_GREY;
}

/* HDR's light is a display's, so SDR's display is the match; other light is a camera's. */
gdouble
code_at_sdr_level (const Signal *signal, Range range, gdouble level)
{
  if (signal->curve == CURVE_GAMMA || level <= 0 || isinf (level))
    return code_at_level (range, level);
  const gdouble light = signal_is_hdr (signal)
      ? pow (level, DISPLAY_GAMMA)
      : gst_video_transfer_function_decode (GST_VIDEO_TRANSFER_BT709, level);
  return without_rounding_error (code_at_level (range, level_of_light (signal, light)));
}

gdouble
sdr_level_of_code (const Signal *signal, Range range, gdouble code)
{
  const gdouble level = level_of_code (range, code);
  if (signal->curve == CURVE_GAMMA || level <= 0)
    return level;
  const gdouble light = light_at_level (signal, level);
  return signal_is_hdr (signal)
      ? pow (light, 1 / DISPLAY_GAMMA)
      : gst_video_transfer_function_encode (GST_VIDEO_TRANSFER_BT709, light);
}

gdouble
burnt_out_sdr_level (const Signal *signal)
{
  return signal_is_hdr (signal) ? pow (HDR_BURNT_OUT_LIGHT, 1 / DISPLAY_GAMMA) : 1;
}

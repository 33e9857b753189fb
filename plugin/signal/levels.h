/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a channel's codes mean: where black and white are, and how much light each stands for. */

#pragma once

#include "signal.h"

/* In linear light, PQ and HLG have 1 at reference white. */
#define REFERENCE_WHITE_NITS 203.0
/* HLG is taken as this display shows it. */
#define HLG_PEAK_NITS 1000

typedef enum {
  SCALE_OF_LIGHT,  /* luma, or a primary */
  SCALE_OF_CHROMA, /* U or V */
  SCALE_OF_OTHER,
} ScaleKind;

/* The ends of the nominal range, or a sensor's own. A code's *level* is 0 at the first and 1 at the
 * second. */
typedef struct {
  gdouble black, white;
} Range;

/* Only samples that are @as_stored can be in limited range. */
Range nominal_range (const Signal *signal, ScaleKind kind, gboolean as_stored, guint codes);
gdouble light_at_level (const Signal *signal, gdouble level);
/* What a display shows for grey. SDR is taken as on a reference monitor, by ITU-R BT.1886. */
gdouble nits_at_level (const Signal *signal, gdouble level);
gdouble level_of_nits (const Signal *signal, gdouble nits);
/* The light of a grey card that is well exposed. */
gdouble middle_grey (const Signal *signal);

/* An *SDR level* is the level that SDR video has for some light, so it means the same under every
 * transfer. PQ and HLG go past 1. These two are each other's inverse, and keep 0 and infinities. */
gdouble code_at_sdr_level (const Signal *signal, Range range, gdouble level);
gdouble sdr_level_of_code (const Signal *signal, Range range, gdouble code);
/* Where highlights lose their detail: 1, or more in PQ and HLG. */
gdouble burnt_out_sdr_level (const Signal *signal);

static inline gdouble
code_at_level (Range range, gdouble level)
{
  return range.black + level * (range.white - range.black);
}

static inline gdouble
level_of_code (Range range, gdouble code)
{
  return (code - range.black) / (range.white - range.black);
}

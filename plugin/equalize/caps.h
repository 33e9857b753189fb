/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What histogramequalize negotiates: the same caps on both sides, or GRAY16 in and GRAY8 out. */

#pragma once

#include <gst/gst.h>

GstCaps *equalizable_caps (void);
/* What the other side may have, if the pad of this @direction has @caps. Those come first. */
GstCaps *caps_across_equalizer (GstPadDirection direction, GstCaps *caps);

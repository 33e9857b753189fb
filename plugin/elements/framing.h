/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows one stream's black bars: when to look for them, and with which engine. */

#pragma once

#include "memory/geometry.h"
#include "signal/bars.h"

typedef enum {
  FRAMING_NONE,
  FRAMING_SOMETIMES, /* enough for alarms, which have holds */
  FRAMING_ALWAYS,
} FramingPace;

/* It starts zeroed. */
typedef struct {
  Bars bars;
  gboolean is_started;
  Signal signal; /* that @bars was started for */
  CuhistRect picture;
  GstClockTime next_look;
  CuhistEngine *on_host; /* for frames that are there, which the GPU would have to upload twice */
} Framing;

/* One frame, mapped. */
typedef struct {
  const Signal *signal;
  const Geometry *geometry;
  GstClockTime elapsed;
  CuhistEngine *engine;
  const CuhistFrame *frame;
  gpointer cuda_stream;
} MappedFrame;

/* Sets @inside to the part of the picture that is not bars. */
bool framing_follow (Framing *framing, FramingPace pace, const MappedFrame *mapped,
    CuhistRect *inside, CuhistError *error);
void framing_clear (Framing *framing);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A scope, ready for either back end: its traces, and its panels in the frames' own codes. */

#pragma once

#include "panel.h"
#include "request/work.h"

struct CuhistScope {
  CuhistEngine *engine;
  CuhistFormat format;
  uint32_t width, height;           /* of the picture */
  uint32_t cell_width, cell_height; /* see paint.h */
  Trace traces[CUHIST_MAX_TRACES];
  Panel panels[CUHIST_MAX_PANELS];
  uint32_t n_traces, n_panels;
  size_t n_counts, n_marks, n_paints;
  Paint *paints;
  uint16_t *marks; /* for frames in host memory; NULL before the first */

  /* The back end's. It leaves the counts at zero, and never writes a mark outside the traces. */
  Storage counts, device_marks, device_paints;
  bool is_on_device; /* those are filled, and no failure has spoilt them */
};

/* One call of cuhist_scope_draw (). */
typedef struct {
  CuhistScope *scope;
  const CuhistFrame *frame; /* trimmed */
  uint32_t x, y;
  void *stream;
} Drawing;

/* Fills in all but the engine and the back end's part. The caller frees the paints. */
bool cuhist_scope_init (CuhistScope *scope, const CuhistScopeParams *params, CuhistError *error);
/* Finds the picture at (@x, @y) of a trimmed @frame. */
Picture cuhist_scope_picture (
    const CuhistScope *scope, const CuhistFrame *frame, uint32_t x, uint32_t y);
/* The samples that @trace counts, in the frame. */
SampleArea cuhist_counted_samples (const Trace *trace, const Picture *picture);
/* It has the scope's marks and paints on the host. */
PlacedPanel cuhist_place_panel (
    const CuhistScope *scope, const Panel *panel, const Picture *picture);

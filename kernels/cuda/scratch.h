/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The device memory that a request works in. It is the caller's, or else the engine's own, which
 * keeps what the next request can use again. */

#pragma once

#include "gpu.h"

typedef enum {
  AREA_FRAMES,
  AREA_INPUTS,
  AREA_QUEUE,
  AREA_EDGES,
  AREA_HLG,
  AREA_JOINTS,
  AREA_BIN_MAP,
  AREA_TALLIES,
  AREA_CUMULATIVE,
  AREA_GATHERINGS,
  AREA_OUTLETS,
  AREA_SUMS,
  AREA_RECIPE,
  AREA_LOGARITHMS,
  AREA_THUMBNAILS,
  AREA_THUMBNAIL_STENCILS,
  AREA_SAMPLERS,
  N_AREAS,
} Area;

/* What a request needs of an area. With neither zeros nor contents, it fills the area itself. */
typedef struct {
  size_t size;
  const void *contents;
  uint64_t stamp; /* not 0: the same stamp means the same contents */
  bool zeroed;    /* and the request leaves it so */
} AreaUse;

typedef struct {
  CUdeviceptr addresses[N_AREAS];
  Storage own[N_AREAS];
  AreaUse held[N_AREAS]; /* by the own areas, from earlier requests */
} Scratch;

size_t cuhist_scratch_total (const AreaUse uses[N_AREAS]);
/* Sets the addresses, and queues whatever fills the areas. */
bool cuhist_scratch_open (
    Scratch *scratch, const AreaUse uses[N_AREAS], const Work *work, CuhistError *error);
/* After a failure, nothing in the areas can be trusted. */
void cuhist_scratch_forget (Scratch *scratch);
void cuhist_scratch_release (Scratch *scratch);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The stencils that an engine keeps on the device: one for each shape and way of reading it.
 *
 * New ones go after the last, so those in use never move. When there is no room left, all are
 * forgotten, and those that are still wanted are made again. */

#pragma once

#include "gpu.h"

/* It starts zeroed. */
typedef struct {
  Storage storage;
  void *known;     /* a search tree */
  size_t capacity; /* in words, as are the next two */
  size_t n_placed, n_uploaded;
  HostBuffer waiting; /* the words between those two */
  /* For each of the work's spans and thumbnails, if it has shapes. */
  HostBuffer span_rows, thumbnail_stencils;
} Stencils;

/* Finds or makes those that @work needs. It makes no driver calls. */
bool cuhist_stencils_place (Stencils *stencils, const Work *work, CuhistError *error);

/* These two need the context entered. */
bool cuhist_stencils_upload (Stencils *stencils, CUstream stream, CuhistError *error);
void cuhist_stencils_release (Stencils *stencils);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Divides the spans of one counting launch among its blocks. It makes no driver calls. */

#pragma once

#include "launch.h"
#include "paths.h"
#include "tuning.h"

/* One counting launch. */
typedef struct {
  Path path;
  const Span *spans; /* it takes the first so many from here that are of its path */
  uint32_t n_spans;
  uint32_t first_region; /* of its wave */
  uint32_t first_input;
  bool several_inputs;
  size_t first_portion;

  /* cuhist_divide () sets the rest. */
  uint32_t blocks, threads, shared_bytes;
  bool only_stored;  /* packed passes, with no differences or ragged shapes */
  bool queued;       /* its portions are too many for a launch's argument */
  int stripe_kernel; /* the one of STRIPE_KERNELS that can count every portion, or -1 */
} Counting;

/* Whether its portions are followed by the number of each block's: see Launch. */
static inline bool
has_entries (const Counting *counting)
{
  return counting->queued && counting->blocks > counting->n_spans;
}

/* The room that it takes among the portions. */
static inline size_t
portions_of (const Counting *counting)
{
  return counting->n_spans +
      (has_entries (counting) ? divide_up (counting->blocks * sizeof (uint32_t), sizeof (Portion))
                              : 0);
}

typedef struct {
  const Tuning *tuning;
  const Work *work;
  const StencilRows *stencils; /* for each of its spans, if it has shapes */
  bool plain_destination;      /* one that a Stripe can count into */
  HostBuffer *drafts;
  HostBuffer *portions; /* is extended from the counting's first */
  /* For each input. It starts as whether a sole span of differences covers the frame, and is
   * cleared unless that span's blocks can also bring the history up to date. */
  bool *keeps_in_place;
} Division;

bool cuhist_divide (const Division *division, Counting *counting, CuhistError *error);

/* Into how many a pass's tables must be cut to fit shared memory. */
static inline uint32_t
windows_of (const Pass *pass, uint32_t shared_bytes)
{
  const uint32_t code_bytes = (uint32_t) sizeof (uint32_t) * pass->n_tables;
  return pass->widest * code_bytes <= shared_bytes
      ? 1
      : (uint32_t) divide_up (pass->widest, MAX (shared_bytes / code_bytes, 1));
}

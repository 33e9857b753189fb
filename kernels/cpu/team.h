/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The threads that draw a scope, or equalise a frame. */

#pragma once

#include "base/common.h"
#include "pool.h"

typedef struct {
  Pool *pool;
  uint32_t n_workers;
  HostBuffer *room; /* theirs, from frame to frame */
} Team;

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the spans that have a kernel of their own, and so a launch of their own. */

#pragma once

#include "launch.h"
#include "request/work.h"

typedef enum {
  PATH_COMMON,
  PATH_DETAIL, /* these walk ribbons */
  PATH_GAMUT,
  PATH_SUBSAMPLED_GAMUT,
  PATH_JOINT, /* and HSV */
  N_PATHS,
} Path;

static inline bool
has_paths (const CuhistPlan *plan)
{
  return plan->kinds & (1u << PASS_DETAIL | 1u << PASS_GAMUT | JOINT_PATH_KINDS);
}

Path cuhist_find_path (const Work *work, const Span *span);

static inline Path
path_of (const Work *work, const Span *span)
{
  return has_paths (work->outline.plan) ? cuhist_find_path (work, span) : PATH_COMMON;
}

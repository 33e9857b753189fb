/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Plans the launch that counts a scope's traces. */

#pragma once

#include "apply/scope.h"
#include "launch.h"

/* Returns the shared memory that a block needs, which is at most @most_shared_bytes. */
uint32_t cuhist_plan_walks (const CuhistScope *scope, const Picture *picture,
    uint32_t most_shared_bytes, CountLaunch *launch);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the clipped pixels among the patches of their colours. */

#pragma once

#include "patch.h"
#include "plan/pass.h"

/* Takes one from tallies[i][code] for each clipped pixel that has this code in patches[i], unless
 * tallies[i] is NULL. The patches are alike in shape, and have room for a vector past each row. */
void cuhist_take_back_clipped (
    const Clipping *clipping, const Patch *patches, uint32_t *const tallies[MAX_TABLES]);

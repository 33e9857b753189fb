/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the 16-byte vectors in which a portion is read. */

#pragma once

#include "launch.h"
#include "request/work.h"

/* For a packed pass. */
/* @span is the portion's own, but is quicker to read than the copy that has just been made. */
void cuhist_find_packed_vectors (
    Portion *portion, const Span *span, const Work *work, uint32_t input);
/* False, with nothing set, unless the pass derives RGB from planes that allow it. */
bool cuhist_find_rgb_vectors (Portion *portion, const Work *work, uint32_t input);
/* The same for an unclipped pass whose colours are packed. Its @row_vectors are then runs. */
bool cuhist_find_color_vectors (Portion *portion, const Work *work, uint32_t input);

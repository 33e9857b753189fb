/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a scope should draw, written plainly from cuhist.h. It shares no code with the engine. */

#pragma once

#include "picture.h"

/* @after is @before, once the scope has been drawn at (@x, @y). Each panel's ground and ink are one
 * colour, and panels do not overlap. */
void check_drawn (const Picture *before, const Picture *after, const CuhistScopeParams *params,
    uint32_t x, uint32_t y);

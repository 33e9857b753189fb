/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints a scope's marks on a frame in host memory. */

#pragma once

#include "apply/scope.h"

/* Whether the first trace is the whole picture, by its luma alone. That is *recoloured* where it
 * stands, and needs no marks. */
bool cuhist_recolors (const CuhistScope *scope, const Picture *picture);

/* Does one of @n_parts of the work. */
void cuhist_paint_panels (
    const CuhistScope *scope, const Picture *picture, uint32_t part, uint32_t n_parts);

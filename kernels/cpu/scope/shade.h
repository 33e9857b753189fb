/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a scope's counts into its marks on the CPU. */

#pragma once

#include "apply/scope.h"

/* Does one of @n_parts of the work. */
void cuhist_shade_traces (
    const CuhistScope *scope, const Picture *picture, uint32_t part, uint32_t n_parts);

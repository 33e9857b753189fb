/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws a scope with the GPU. */

#pragma once

#include "apply/scope.h"
#include "cuda/gpu.h"

/* It needs the context entered. A frame in host memory is copied to @upload. */
bool cuhist_draw_on_gpu (
    const Drawing *drawing, const Gpu *gpu, Storage *upload, CuhistError *error);

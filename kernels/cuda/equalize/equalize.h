/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Queues all that equalises a frame on the GPU. */

#pragma once

#include "apply/equalize/equalizer.h"
#include "cuda/gpu.h"

/* It needs the context entered. A frame in host memory goes by way of @upload. */
bool cuhist_equalize_on_gpu (CuhistEqualizer *equalizer, const CuhistEqualization *equalization,
    Mapping *mapping, const Gpu *gpu, Storage *upload, CuhistError *error);

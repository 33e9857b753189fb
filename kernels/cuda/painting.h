/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints on the device, and keeps the painting's images there. */

#pragma once

#include "apply/paint.h"
#include "gpu.h"

typedef struct {
  Storage images[CUHIST_MAX_LAYERS], false_colors;
  uint64_t versions[CUHIST_MAX_LAYERS];
} DevicePainting;

/* Both need the context entered. */
bool cuhist_device_paint (DevicePainting *kept, const Gpu *gpu, const CuhistPainting *painting,
    Painter *painter, CuhistError *error);
void cuhist_device_painting_release (DevicePainting *kept);

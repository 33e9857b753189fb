/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints on the device, and keeps the painting's images there. */

#pragma once

#include "gpu.h"
#include "paint.h"

typedef struct {
  DeviceBuffer images[CUHIST_MAX_LAYERS], false_colors;
  uint64_t versions[CUHIST_MAX_LAYERS];
} DeviceLayers;

/* Both need the context entered. */
bool cuhist_layers_paint (DeviceLayers *layers, const Gpu *gpu, const CuhistPainting *painting,
    Painter *painter, CuhistError *error);
void cuhist_layers_release (DeviceLayers *layers);

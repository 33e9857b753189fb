/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes a picture that is in host memory to the device, and the result back. Both need the context
 * entered. */

#pragma once

#include "apply/equalize/equalizer.h"
#include "cuda/gpu.h"

/* The same bytes of each row, on the host and on the device. */
typedef struct {
  uint8_t *host;
  CUdeviceptr device;
  size_t host_stride, device_stride;
  size_t bytes;    /* 0: there are none */
  bool is_one_run; /* they go in one plain copy, which is quicker, and have the same stride */
} StagedRows;

typedef struct {
  StagedRows planes[CUHIST_MAX_PLANES], output;
  uint32_t rows;
  CUstream stream;
} Staging;

/* Queues the copy of what luma is from into @room, and points @mapping there. */
bool cuhist_stage_picture (Staging *staging, const EqualizerSettings *settings,
    const CuhistEqualization *equalization, Mapping *mapping, Storage *room, CuhistError *error);
/* Queues the copy back of what has been written. */
bool cuhist_unstage_picture (const Staging *staging, CuhistError *error);

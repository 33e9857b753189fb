/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives one of Jetson's surface arrays a CUDA address, through EGL. */

#pragma once

#include <nvbufsurface.h>

#include "cuhist.h"
#include "gpu/context.h"

/* It starts zeroed. */
typedef struct {
  NvBufSurface *surfaces;
  guint index;
  gboolean has_own_image;
  gpointer resource; /* a CUgraphicsResource */
} JetsonMapping;

/* Sets the data of each plane. Unmap it even if this fails. */
gboolean jetson_map (JetsonMapping *mapping, const GpuContext *context, NvBufSurface *surfaces,
    guint index, CuhistPlane *planes, GError **error);
void jetson_unmap (JetsonMapping *mapping, const GpuContext *context);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The calls of DeepStream's surface library. Only Jetson's memory and copies need any. */

#pragma once

#include <glib.h>
#include <nvbufsurface.h>

#define SURFACE_CALLS(CALL) \
  CALL (Create) CALL (Destroy) CALL (Copy) CALL (MapEglImage) CALL (UnMapEglImage)

typedef struct {
#define DECLARE_CALL(name) __typeof__ (NvBufSurface##name) *name; /* NOLINT: a declarator */
  SURFACE_CALLS (DECLARE_CALL)
#undef DECLARE_CALL
} SurfaceLibrary;

const SurfaceLibrary *surface_library (GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Batches as DeepStream's multiplexer makes them, from NVIDIA's own libraries. */

#pragma once

#include <gstnvdsmeta.h>
#include <nvbufsurface.h>

#include "rig.h"

#define NVMM_CAPS "video/x-raw(memory:NVMM),format=NV12,width=64,height=48,framerate=25/1"
#define PERIOD (GST_SECOND / 25)

/* One frame of a batch. Its pad is its source plus PAD_OFFSET. */
typedef struct {
  guint source;
  guint number;                   /* its timestamp is so many periods */
  guint8 byte;                    /* of all its memory */
  guint32 seed;                   /* unless this is not 0: then its bytes are random */
  guint width, height;            /* 0 and 0: 64x48 */
  NvBufSurfaceColorFormat format; /* 0: NV12 */
} Shot;

#define PAD_OFFSET 100

/* Marks the test as skipped if the surface library cannot be loaded. */
gboolean skip_without_surfaces (void);
gboolean load_surface_library (void);
/* System memory on the CPU back end, and device memory on the other. */
NvBufSurfaceMemType usual_memory (void);

/* A buffer with only surfaces, and one that also has a frame meta for each. */
GstBuffer *surfaces_new (const Shot *shots, guint n, NvBufSurfaceMemType type);
GstBuffer *batch_new (const Shot *shots, guint n, NvBufSurfaceMemType type);
void batch_add_meta (GstBuffer *buffer, const Shot *shots, guint n);
#define BATCH(...) \
  batch_new ((Shot[]){ __VA_ARGS__ }, G_N_ELEMENTS (((Shot[]){ __VA_ARGS__ })), usual_memory ())

NvBufSurface *surfaces_in (GstBuffer *buffer);
/* All of one surface's memory, to g_free (). */
guint8 *surface_read (GstBuffer *buffer, guint index);
void surface_write (GstBuffer *buffer, guint index, const guint8 *bytes);
NvDsFrameMeta *frame_meta_at (GstBuffer *batch, guint index);
NvDsObjectMeta *add_object (NvDsFrameMeta *frame, gfloat x, gfloat y, gfloat width, gfloat height);
/* One frame of @batch, with a copy of its frame meta and nothing else. */
GstBuffer *batch_take_apart (GstBuffer *batch, guint index);

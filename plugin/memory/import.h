/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An import: one buffer on its way to the engine. An importer does that for one kind of memory. */

#pragma once

#include "gpu/cudalink.h"
#include "intake.h"
#include "room.h"

typedef struct {
  /* The caller sets these. */
  GstBuffer *buffer;
  const Intake *intake; /* which has the buffer's frames */
  GstMapFlags flags;
  const CudaLink *link; /* NULL: the engine is on the CPU */
  Rooms *rooms;
  /* Of the memory of an earlier import, which the importer may replace; or NULL. */
  GpuContext **context;

  /* The importer sets the rest. */
  gboolean in_place; /* it is used on the GPU, in that context; else it is on the host */
  gpointer stream;   /* a CUstream */
  GstMapInfo maps[CUHIST_MAX_PLANES];
  guint n_maps;
  gpointer own; /* for the importer's use */
} Import;

typedef struct {
  const char *name;
  const char *caps_feature; /* NULL: system memory's */
  /* Optional, for memory that describes its own frames: adds them to the intake. */
  gboolean (*list) (Intake *intake, GstBuffer *buffer, const GstSegment *segment, GError **error);
  /* Whether the buffer is of its kind. The last importer is not asked. */
  gboolean (*claim) (const Intake *intake, GstBuffer *buffer);
  /* Optional, for memory that a GPU has: sets the context, and whether it is used in place. */
  gboolean (*locate) (Import *import, GError **error);
  /* Sets the stream, and the pixels of each wanted frame. In place, the link is then bound to the
   * context. */
  gboolean (*map) (Import *import, GError **error);
  /* Optional: makes what has been drawn the buffer's. */
  gboolean (*write_back) (Import *import, GError **error);
  /* Is called even if locating or mapping fails. */
  void (*unmap) (Import *import);
  /* Optional, for pixels that a writable buffer may still share: a buffer to draw on, which is
   * @buffer itself or a new one. It may keep GstMemory for later calls in the caller's @spares. */
  GstBuffer *(*unshare) (GstBuffer *buffer, GQueue *spares, GError **error);
} Importer;

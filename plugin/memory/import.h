/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An import: one buffer on its way to the engine. An importer does that for one kind of memory. */

#pragma once

#include "cudalink.h"
#include "geometry.h"

/* Room for a frame that must be unpacked. It only grows. */
typedef struct {
  guint8 *data; /* to g_free () */
  gsize size;
} Unpacked;

typedef struct {
  /* The caller sets these. */
  GstBuffer *buffer;
  const Signal *signal;
  const Geometry *geometry;
  GstMapFlags flags;
  const CudaLink *link; /* NULL: the engine is on the CPU */
  Unpacked *unpacked;

  /* The importer sets the rest. */
  gpointer context; /* the GstCudaContext in which it is read in place; NULL: it is on the host */
  gpointer stream;  /* a CUstream */
  CuhistFrame frame;
  GstMapInfo maps[CUHIST_MAX_PLANES];
  guint n_maps;
} Import;

typedef struct {
  const char *name;
  const char *caps_feature; /* NULL: system memory's */
  /* Whether the buffer is of its kind. If so, it sets the context. */
  gboolean (*claim) (Import *import);
  /* Sets the frame and the stream. The link is then bound to the context, if there is one. */
  gboolean (*map) (Import *import, GError **error);
  /* Is called even if mapping fails. */
  void (*unmap) (Import *import);
} Importer;

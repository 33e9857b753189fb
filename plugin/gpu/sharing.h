/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares one of GStreamer's CUDA contexts with the pipeline. Without GStreamer's CUDA library there
 * are the same functions, and a GPU's primary context stands in. */

#pragma once

#include "context.h"

typedef struct {
  GstElement *element;
  gint device_id;   /* -1: any */
  GMutex lock;      /* guards the next two, which other threads use */
  gboolean opening; /* contexts are taken only while starting */
  gpointer shared;  /* a GstCudaContext */
} Sharing;

/* Finds the pipeline's context or makes one. There must be a GPU. */
GpuContext *sharing_open (Sharing *sharing, GError **error);
void sharing_close (Sharing *sharing);
void sharing_set_context (Sharing *sharing, GstContext *context);
gboolean sharing_answer_query (Sharing *sharing, GstQuery *query);

/* @shared is a GstCudaContext. Only a build with that library has this. */
GpuContext *sharing_wrap (gpointer shared, GError **error);

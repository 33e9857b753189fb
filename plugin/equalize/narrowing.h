/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GRAY8 buffer that a GRAY16 frame is equalised into. */

#pragma once

#include "memory/frame.h"

typedef struct {
  GstVideoFrame mapped;
  CuhistPlane plane; /* where the picture goes */
} Narrowing;

/* @buffer has the metas of @frame's own. Close it unless this fails. */
gboolean narrowing_open (Narrowing *narrowing, const Frame *frame, const GstVideoInfo *info,
    GstBuffer *buffer, GError **error);
void narrowing_close (Narrowing *narrowing);

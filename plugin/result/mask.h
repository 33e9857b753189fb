/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A mask: which pixels of a PNG file are inside. It never changes. */

#pragma once

#include <glib.h>
#include <glib/gstdio.h>

/* Of all the masks of one element. */
#define MOST_MASK_PIXELS (1 << 28)

typedef struct {
  guint width, height;
  guint8 *pixels; /* row by row; non-zero is inside */
  guint hash;
  GStatBuf status; /* of its file */
} Mask;

/* It may have @room pixels. An error starts with @where. */
Mask *mask_read (const char *where, const char *path, gsize room, GError **error);
/* Whether @path is there, and is no longer the file that was read. */
gboolean mask_is_stale (const Mask *mask, const char *path);
Mask *mask_ref (Mask *mask);
void mask_unref (Mask *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mask, mask_unref)

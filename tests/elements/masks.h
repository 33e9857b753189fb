/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Masks in temporary files. */

#pragma once

#include <png.h>

#include "logs.h"

static inline void
mask_write (const char *path, guint width, guint height, const guint8 *pixels)
{
  png_image image = { .version = PNG_IMAGE_VERSION, width, height, PNG_FORMAT_GRAY };
  g_assert_true (png_image_write_to_file (&image, path, FALSE, pixels, 0, NULL));
}

/* Returns the path. */
static inline char *
mask_new (guint width, guint height, const guint8 *pixels)
{
  char *path = log_path_new ();
  mask_write (path, width, height, pixels);
  return path;
}

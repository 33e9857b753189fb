/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the library that whatever made the surfaces has loaded already. */

#include "library.h"

#include <dlfcn.h>
#include <gst/gst.h>

#define LIBRARY "libnvbufsurface.so"

static gpointer
look_up_calls (gpointer unused)
{
  static SurfaceLibrary calls;
  gpointer library = dlopen (LIBRARY, RTLD_NOW | RTLD_LOCAL);
  gboolean has_all = library != NULL;
#define BIND(name) \
  has_all = has_all && (*(gpointer *) &calls.name = dlsym (library, "NvBufSurface" #name));
  SURFACE_CALLS (BIND)
#undef BIND
  return has_all ? &calls : NULL;
}

const SurfaceLibrary *
surface_library (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const SurfaceLibrary *library = g_once (&once, look_up_calls, NULL);
  if (!library)
    g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
        "DeepStream's " LIBRARY " cannot be loaded: add its folder to LD_LIBRARY_PATH");
  return library;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads the driver, and words its errors. */

#include "driver.h"

#include <dlfcn.h>
#include <gst/gst.h>

#define ATTRIBUTE_INTEGRATED 18

Driver driver;
static gpointer library;

gpointer
driver_find (const char *symbol)
{
  return dlsym (library, symbol);
}

static gpointer
bind_calls (gpointer unused)
{
  if (!(library = dlopen ("libcuda.so.1", RTLD_NOW | RTLD_LOCAL)))
    return NULL;
  gboolean has_all = TRUE;
#define BIND(name, symbol, ...) \
  has_all &= (*(gpointer *) &driver.name = driver_find (#symbol)) != NULL;
  DRIVER_CALLS (BIND)
#undef BIND
  return GINT_TO_POINTER (has_all);
}

gboolean
driver_load (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  if (g_once (&once, bind_calls, NULL))
    return driver_check (driver.init (0), "The NVIDIA driver cannot start", error);
  g_set_error_literal (
      error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, "No NVIDIA driver can be loaded");
  return FALSE;
}

const char *
driver_reason (gint result)
{
  const char *reason = NULL;
  driver.get_error_string (result, &reason);
  return reason ? reason : "unknown error";
}

gboolean
driver_check (gint result, const char *what, GError **error)
{
  if (result != 0)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "%s: %s", what,
        driver_reason (result));
  return result == 0;
}

gboolean
driver_gpu_is_integrated (gint number)
{
  gint device, is_integrated;
  return driver_load (NULL) && driver.get_device (&device, number) == 0 &&
      driver.get_attribute (&is_integrated, ATTRIBUTE_INTEGRATED, device) == 0 && is_integrated;
}

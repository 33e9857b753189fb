/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Preloaded into gst-launch, this lets a pipeline fail before the main loop starts, as it does now
 * and then on a busy machine. */

#include <dlfcn.h>
#include <glib.h>

void
g_main_loop_run (GMainLoop *loop)
{
  void (*run) (GMainLoop *) = dlsym (RTLD_NEXT, "g_main_loop_run");
  g_usleep (G_USEC_PER_SEC);
  run (loop);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the name of a case. */

#include "equalizing.h"

#include <glib.h>
#include <stdlib.h>

EqualizingCase
equalizing_case_new (const char *name, bool pitched)
{
  static const char *const tasks[] = { "clahe", "equalize", "stretch", "plateau", "smooth" };
  g_auto (GStrv) parts = g_strsplit (name, ":", -1);
  guint task = 0;
  while (g_strv_length (parts) == 4 && task < G_N_ELEMENTS (tasks) &&
      !g_str_equal (tasks[task], parts[3]))
    task++;
  if (g_strv_length (parts) != 4 || task == G_N_ELEMENTS (tasks) || !strchr (parts[1], 'x'))
    g_error ("%s is no FORMAT:WIDTHxHEIGHT:CONTENT:TASK", name);
  BenchFrame *frame = bench_frame_new (g_intern_string (parts[0]), strtoul (parts[1], NULL, 10),
      strtoul (strchr (parts[1], 'x') + 1, NULL, 10), g_intern_string (parts[2]), pitched);
  const bool smooths = task > CUHIST_EQUALIZE_PLATEAU;
  return (EqualizingCase){ frame,
    { sizeof (CuhistEqualizerParams), &frame->format, smooths ? CUHIST_EQUALIZE_CLAHE : task,
        .clip_limit = 2, .plateau = 2, .smoothing = smooths } };
}

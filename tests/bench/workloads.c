/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The jobs that the library and CUB both do, with their right answers. */

#include "workloads.h"

#include <glib.h>
#include <math.h>

static const struct {
  const char *name, *format;
  uint32_t width, height, batch, bins;
  const char *layout;
} table[] = {
  { "frame", "NV12", 3840, 2160, 1, 256, "frame" },
  { "p010", "P010", 3840, 2160, 1, 256, "frame" },
  { "gray16", "GRAY16", 3840, 2160, 1, 256, "frame" },
  { "grid", "NV12", 3840, 2160, 1, 64, "grid" },
  { "boxes", "NV12", 3840, 2160, 1, 64, "regions" },
  { "boxes-x10", "NV12", 3840, 2160, 1, 64, "regions-x10" },
  { "batch", "NV12", 1920, 1080, 32, 256, "frame" },
};

Workload
workload_new (const char *name, bool pitched)
{
  size_t i = 0;
  while (!g_str_equal (table[i].name, name)) {
    if (++i == G_N_ELEMENTS (table))
      g_error ("there is no job called %s", name);
  }
  Workload w = { bench_frame_new (
                     table[i].format, table[i].width, table[i].height, "footage", pitched),
    table[i].batch, table[i].bins };
  w.regions = bench_frame_regions (w.frame, table[i].layout, &w.n_regions);
  w.n_channels = w.frame->format.n_components;
  w.found = g_new0 (Summary, (size_t) w.batch * w.n_regions * w.n_channels);
  return w;
}

static bool
agree (const Summary *a, const Summary *b, uint32_t bins)
{
  bool same = memcmp (a->counts, b->counts, bins * sizeof *a->counts) == 0;
  for (int i = 0; i < N_STATISTICS; i++)
    same &= fabs (a->statistics[i] - b->statistics[i]) < 1e-6;
  for (int i = 0; i < N_PERCENTILES; i++)
    same &= a->percentiles[i] == b->percentiles[i];
  return same;
}

void
workload_check (const Workload *w, const char *whose)
{
  const uint32_t per_frame = w->n_regions * w->n_channels, codes = w->frame->codes;
  g_autofree uint32_t *narrow = g_new (uint32_t, codes);
  for (uint32_t i = 0; i < per_frame; i++) {
    g_autofree uint64_t *tallies = g_new0 (uint64_t, codes);
    bench_frame_count (w->frame, i % w->n_channels, w->regions[i / w->n_channels], codes, tallies);
    for (uint32_t code = 0; code < codes; code++)
      narrow[code] = (uint32_t) tallies[code];
    Summary right;
    summarise (narrow, codes, w->bins, &right);
    for (uint32_t frame = 0; frame < w->batch; frame++) {
      if (!agree (&w->found[frame * per_frame + i], &right, w->bins))
        g_error ("%s: wrong answers for frame %u, region %u, channel %u", whose, frame,
            i / w->n_channels, i % w->n_channels);
    }
  }
  memset (w->found, 0, (size_t) w->batch * per_frame * sizeof *w->found);
}

void
workload_clear (Workload *w)
{
  bench_frame_free (w->frame);
  g_free (w->regions);
  g_free (w->found);
}

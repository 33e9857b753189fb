/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the search for bars on a mapped frame. */

#include "framing.h"

#include <string.h>

#define TIME_BETWEEN_LOOKS (GST_SECOND / 4)

static CuhistResult *
probe (CuhistPlan *plan, CuhistRegion *regions, guint n_regions, gpointer data, CuhistError *error)
{
  const MappedFrame *mapped = data;
  for (guint i = 0; i < n_regions; i++)
    regions[i].rect = geometry_place (mapped->geometry, regions[i].rect);
  const CuhistInput input = { sizeof input, *mapped->frame, regions, n_regions };
  const CuhistRequest request = { sizeof request, plan, &input, 1, .stream = mapped->cuda_stream };
  return cuhist_send (mapped->engine, &request, error) ? cuhist_receive (mapped->engine, error)
                                                       : NULL;
}

static gboolean
is_started_for (const Framing *framing, const MappedFrame *mapped)
{
  return framing->is_started && signals_are_alike (&framing->signal, mapped->signal) &&
      memcmp (&framing->picture, &mapped->geometry->picture, sizeof framing->picture) == 0;
}

static void
start (Framing *framing, const MappedFrame *mapped)
{
  framing->signal = *mapped->signal;
  framing->picture = mapped->geometry->picture;
  framing->next_look = 0;
  framing->is_started = TRUE;
  bars_start (&framing->bars, mapped->signal, framing->picture.width, framing->picture.height);
}

static bool
look (Framing *framing, MappedFrame mapped, gboolean thorough, CuhistError *error)
{
  if (!mapped.frame->on_device) {
    if (!framing->on_host)
      framing->on_host = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, error);
    mapped.engine = framing->on_host;
  }
  return mapped.engine && bars_look (&framing->bars, thorough, probe, &mapped, error);
}

bool
framing_follow (Framing *framing, FramingPace pace, const MappedFrame *mapped, CuhistRect *inside,
    CuhistError *error)
{
  const CuhistRect *picture = &mapped->geometry->picture;
  *inside = (CuhistRect){ 0, 0, picture->width, picture->height };
  if (pace == FRAMING_NONE)
    return true;
  if (!is_started_for (framing, mapped))
    start (framing, mapped);

  const gboolean is_due = mapped->elapsed >= framing->next_look ||
      mapped->elapsed + TIME_BETWEEN_LOOKS < framing->next_look;
  if (framing->bars.state != BARS_ABSENT && (is_due || pace == FRAMING_ALWAYS) &&
      !look (framing, *mapped, is_due, error))
    return false;
  if (is_due)
    framing->next_look = mapped->elapsed + TIME_BETWEEN_LOOKS;
  *inside = bars_inside (&framing->bars);
  return true;
}

void
framing_clear (Framing *framing)
{
  bars_clear (&framing->bars);
  g_clear_pointer (&framing->on_host, cuhist_engine_free);
  framing->is_started = FALSE;
}

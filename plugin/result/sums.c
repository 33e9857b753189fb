/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sums.h"

#include <math.h>
#include <string.h>

#include "measures.h"

/* Hidden channels come last, and are not summed. */
static gsize
shown_tallies (const Channels *channels)
{
  const CuhistChannelInfo *last = channels->list[channels->n_shown - 1].info;
  return last->tally_offset + last->codes;
}

gboolean
sum_can_add (const Result *sum, const Result *result)
{
  const Setup *a = sum->setup, *b = result->setup;
  if (a == b)
    return TRUE;
  gboolean same = a->channels.n_shown == b->channels.n_shown &&
      g_strv_equal ((const char *const *) a->regions.names->pdata,
          (const char *const *) b->regions.names->pdata) &&
      (!(video_is_hdr (&a->video) || video_is_hdr (&b->video)) ||
          a->video.info.colorimetry.transfer == b->video.info.colorimetry.transfer);
  for (guint i = 0; same && i < a->channels.n_shown; i++) {
    const Channel *first = &a->channels.list[i], *second = &b->channels.list[i];
    same = first->id == second->id && first->info->codes == second->info->codes &&
        first->black == second->black;
  }
  return same;
}

static void
extend_header (ResultHeader *sum, const ResultHeader *next)
{
  sum->frames += next->frames;
  sum->width = next->width;
  sum->height = next->height;
  sum->backend = next->backend;
  sum->period = MAX (sum->clock + sum->period, next->clock + next->period) - sum->clock;
  if (!GST_CLOCK_TIME_IS_VALID (sum->timestamp) || !GST_CLOCK_TIME_IS_VALID (next->timestamp)) {
    gboolean known =
        GST_CLOCK_TIME_IS_VALID (sum->duration) && GST_CLOCK_TIME_IS_VALID (next->duration);
    sum->duration = known ? sum->duration + next->duration : GST_CLOCK_TIME_NONE;
    return;
  }

  /* The sum spans its earliest frame to its latest, in whichever order they came. */
  const GstClockTime sum_end =
      sum->timestamp + (GST_CLOCK_TIME_IS_VALID (sum->duration) ? sum->duration : 0);
  const GstClockTime next_end =
      next->timestamp + (GST_CLOCK_TIME_IS_VALID (next->duration) ? next->duration : 0);
  if (next->timestamp < sum->timestamp) {
    sum->timestamp = next->timestamp;
    sum->stream_time = next->stream_time;
  }
  sum->duration = MAX (sum_end, next_end) - sum->timestamp;
}

/* An empty sum with @like's setup and @header. */
static Result *
new_sum (const Result *like, const ResultHeader *header)
{
  GArray *regions = g_array_new (FALSE, TRUE, sizeof (Region));
  Result *sum =
      result_new (like->setup, header, g_array_set_size (regions, like->setup->regions.n_fixed));
  memset (sum->tallies, 0,
      regions->len * cuhist_plan_n_tallies (sum->setup->channels.plan) * sizeof (guint64));
  sum->header.skipped_detections = 0;
  return sum;
}

static void
add_tallies (Result *sum, const Result *result)
{
  const gsize n = shown_tallies (&sum->setup->channels);
  for (guint region = 0; region < sum->regions->len; region++) {
    guint64 *to = result_tallies (sum, region);
    const guint64 *from = result_tallies (result, region);
    for (gsize i = 0; i < n; i++)
      to[i] += from[i];
  }
}

void
sum_add (Result **sum, const Result *result, gboolean summary)
{
  const Setup *setup = result->setup;
  if (*sum)
    extend_header (&(*sum)->header, &result->header);

  /* A sum takes on the latest setup, and with it the latest bins. */
  if (!*sum || (*sum)->setup != setup) {
    g_autoptr (GstHistogramResult) earlier = *sum;
    *sum = new_sum (result, earlier ? &earlier->header : &result->header);
    if (earlier) {
      add_tallies (*sum, earlier);
      (*sum)->max_fall = g_steal_pointer (&earlier->max_fall);
    }
  }
  add_tallies (*sum, result);
  const guint n_regions = (*sum)->regions->len;
  memcpy ((*sum)->regions->data, result->regions->data, n_regions * sizeof (Region));

  Light light;
  for (guint i = 0; summary && i < n_regions &&
       measure_light (&setup->channels, &setup->video, result_tallies (result, i), &light);
       i++) {
    if (!(*sum)->max_fall)
      (*sum)->max_fall = g_new0 (gdouble, n_regions);
    (*sum)->max_fall[i] = fmax ((*sum)->max_fall[i], light.mean_nits);
  }
}

void
interval_close (Interval *interval)
{
  g_autoptr (GstHistogramResult) sum = g_steal_pointer (&interval->sum);
  if (sum)
    interval->handler (interval->element, sum);
}

void
interval_add (Interval *interval, Result *result, GstClockTime length)
{
  const ResultHeader *next = &result->header;
  const GstClockTime nearly = length - MIN (result_time_tolerance (next), length);
  if (interval->sum) {
    const GstClockTimeDiff since_start = GST_CLOCK_DIFF (interval->sum->header.clock, next->clock);
    if (interval->sum->setup != result->setup || (GstClockTime) ABS (since_start) >= nearly)
      interval_close (interval);
  }
  if (length == 0) {
    interval->handler (interval->element, result);
    return;
  }
  sum_add (&interval->sum, result, FALSE);
  if (interval->sum->header.period >= nearly)
    interval_close (interval);
}

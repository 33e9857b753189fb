/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds results up, and decides when an interval is over. */

#include "sums.h"

#include "base/errors.h"
#include "columns.h"
#include "fields.h"

gboolean
result_can_be_summed (const Result *result)
{
  const Schema *schema = result->schema;
  gboolean can = TRUE;
  for (guint region = 0; can && region < schema->regions.n_fixed; region++) {
    for (guint channel = 0; can && channel < schema->channels.n_measured; channel++)
      can = cuhist_result_tallies (result->answers, region, channel, NULL);
  }
  return can;
}

static gboolean
have_same_bins (const CuhistChannelInfo *a, const CuhistChannelInfo *b)
{
  return a->codes == b->codes && a->bins == b->bins &&
      memcmp (a->edges, b->edges, (a->bins + 1) * sizeof *a->edges) == 0;
}

/* A joint channel's tallies are its cells, so they cannot be put in other bins. */
static gboolean
have_same_tallies (const Channel *a, const Channel *b)
{
  gboolean same = g_str_equal (a->name, b->name) && a->info->codes == b->info->codes &&
      a->range.black == b->range.black && a->range.white == b->range.white;
  for (guint axis = 0; same && axis < a->n_axes; axis++)
    same = have_same_bins (a->axes[axis], b->axes[axis]);
  return same;
}

gboolean
sum_can_add (const Sum *sum, const Result *result)
{
  if (!sum->latest || sum->latest->schema == result->schema)
    return TRUE;
  const Schema *a = sum->latest->schema, *b = result->schema;
  gboolean same = a->channels.n_shown == b->channels.n_shown &&
      a->channels.n_measured == b->channels.n_measured &&
      g_strv_equal ((const char *const *) a->regions.names->pdata,
          (const char *const *) b->regions.names->pdata) &&
      a->signal.curve == b->signal.curve;
  for (guint i = 0; same && i < a->channels.n_measured; i++)
    same = have_same_tallies (&a->channels.list[i], &b->channels.list[i]);
  return same;
}

static gboolean
sum_failed (const CuhistError *cause, GError **error)
{
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "Frames cannot be summed: %s",
      cause->message);
  return FALSE;
}

/* Black bars add no light, and are no part of the picture. */
static void
track_max_fall (Sum *sum, const Result *result)
{
  const Column *mean_nits = columns_find (result->schema->columns, MEAN_NITS);
  const guint n_regions = result->schema->regions.n_fixed;
  if (mean_nits && !sum->max_fall)
    sum->max_fall = g_new0 (gdouble, n_regions);
  for (guint i = 0; mean_nits && i < n_regions; i++)
    sum->max_fall[i] = fmax (sum->max_fall[i],
        column_read (mean_nits, result, i, NULL).number / (1 - result_bar_share (result, i)));
}

static gboolean
sum_add_at (Sum *sum, Result *result, const Times *times, GError **error)
{
  const Schema *schema = result->schema;
  CuhistError cause;
  if (!sum->tallies)
    sum->tallies = cuhist_sum_new (
        NULL, schema->plan, schema->channels.n_measured, schema->regions.n_fixed, &cause);
  if (!sum->tallies || !cuhist_sum_add (sum->tallies, result->answers, &cause)) {
    if (!sum->latest)
      g_clear_pointer (&sum->tallies, cuhist_sum_free);
    return sum_failed (&cause, error);
  }

  if (!sum->latest || times->position < sum->first.position)
    sum->first = *times;
  if (!sum->latest || times->position > sum->last.position)
    sum->last = *times;
  sum->frames = sum->latest ? sum->frames + 1 : 1;
  g_clear_pointer (&sum->latest, result_unref);
  sum->latest = result_ref (result);
  return TRUE;
}

gboolean
sum_add (Sum *sum, Result *result, gboolean summary, GError **error)
{
  if (!sum_add_at (sum, result, &result->header.times, error))
    return FALSE;
  if (summary)
    track_max_fall (sum, result);
  return TRUE;
}

Result *
sum_take (Sum *sum, gboolean summary, GError **error)
{
  g_autoptr (Result) latest = g_steal_pointer (&sum->latest);
  Schema *schema = latest->schema;
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (Region));
  g_array_append_vals (regions, latest->regions->data, schema->regions.n_fixed);
  g_autoptr (Result) result = result_new (schema, latest->stream, &latest->header, regions);
  result->header.times = times_spanning (&sum->first, &sum->last, sum->frames);
  result->header.skipped_detections = 0;
  result->is_summary = summary;
  result->max_fall = g_steal_pointer (&sum->max_fall);

  CuhistError cause;
  result->answers = cuhist_sum_take (sum->tallies, schema->plan, 0, &cause);
  g_clear_pointer (&sum->tallies, cuhist_sum_free);
  return result->answers || sum_failed (&cause, error) ? g_steal_pointer (&result) : NULL;
}

static gboolean
hand_on_sum (Interval *interval)
{
  if (!interval->sum.latest)
    return TRUE;
  GError *error = NULL;
  g_autoptr (Result) result = sum_take (&interval->sum, FALSE, &error);
  if (result)
    interval->handler (interval->element, interval->data, result);
  else
    post_error (interval->element, error);
  return result != NULL;
}

static gboolean
add_at (Interval *interval, Result *result, const Times *times)
{
  Sum *sum = &interval->sum;
  const GstClockTime nearly = interval->length - MIN (times_tolerance (times), interval->length);
  if (sum->latest) {
    const GstClockTimeDiff since_start = GST_CLOCK_DIFF (sum->first.elapsed, times->elapsed);
    if ((sum->latest->schema != result->schema || (GstClockTime) ABS (since_start) >= nearly) &&
        !hand_on_sum (interval))
      return FALSE;
  }

  GError *error = NULL;
  if (sum_add_at (sum, result, times, &error))
    return times_spanning (&sum->first, &sum->last, sum->frames).sure_period < nearly ||
        hand_on_sum (interval);
  post_error (interval->element, error);
  return FALSE;
}

static gboolean
add_doubted (Interval *interval, const Times *later)
{
  g_autoptr (Result) result = g_steal_pointer (&interval->doubted);
  if (!result)
    return TRUE;
  const Times times = times_settled (&result->header.times, later);
  return add_at (interval, result, &times);
}

gboolean
interval_close (Interval *interval)
{
  const gboolean added = add_doubted (interval, NULL);
  return hand_on_sum (interval) && added;
}

gboolean
interval_add (Interval *interval, Result *result, GstClockTime length)
{
  if (!add_doubted (interval, &result->header.times))
    return FALSE;
  interval->length = length;
  if (length == 0 || !result_can_be_summed (result)) {
    if (!hand_on_sum (interval))
      return FALSE;
    interval->handler (interval->element, interval->data, result);
    return TRUE;
  }
  if (result->header.times.doubt == 0)
    return add_at (interval, result, &result->header.times);
  interval->doubted = result_ref (result);
  return TRUE;
}

GstClockTime
interval_time_left (const Interval *interval)
{
  const Sum *sum = &interval->sum;
  if (!sum->latest)
    return interval->doubted ? interval->length : GST_CLOCK_TIME_NONE;
  const GstClockTime passed = sum->last.elapsed - MIN (sum->first.elapsed, sum->last.elapsed);
  return interval->length - MIN (passed, interval->length);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides what is counted and asked in each region. */

#include "schema.h"

#include "base/errors.h"
#include "base/settings.h"
#include "columns.h"
#include "fields.h"

/* Further shares are worked out from tallies. */
#define MOST_NEEDED_SHARES 256
/* The first region's tallies are always kept up to this size. They cost little, and serve elements
 * whose needs cannot get here, as across appsink and appsrc, or have not got here yet. */
#define MOST_SPARE_TALLIES 1024

static gboolean
check_sums_fit (const Schema *schema, GError **error)
{
  const Channels *channels = &schema->channels;
  guint codes = 1;
  for (guint i = 0; i < channels->n_shown; i++)
    codes = MAX (codes, channel_n_tallies (&channels->list[i]));
  const guint most = CUHIST_MAX_COUNTERS / MAX (channels->n_shown, 1) / codes;
  return schema->regions.n_fixed <= most ||
      BAD_SETTING (error,
          "%u regions cannot be summed for an interval or a summary, and at most %u can: the limit "
          "is %d for regions x channels x codes",
          schema->regions.n_fixed, most, CUHIST_MAX_COUNTERS);
}

/* Only what results show, and with @sums its tallies. */
static void
want_shown_channels (Schema *schema, gboolean sums, gboolean attach_meta)
{
  const Channels *channels = &schema->channels;
  const guint shown = (1u << channels->n_measured) - 1, n_fixed = schema->regions.n_fixed;
  schema->region_wants = g_new (CuhistRegion, n_fixed + 1);
  for (guint i = 0; i <= n_fixed; i++)
    schema->region_wants[i] = (CuhistRegion){ sizeof (CuhistRegion), .skipped_channels = ~shown,
      .tallied_channels = sums && i < n_fixed ? shown : 0 };
  for (guint i = 0; attach_meta && i < channels->n_measured; i++) {
    if (channels->list[i].n_axes == 0 && channels->list[i].info->codes <= MOST_SPARE_TALLIES)
      schema->region_wants[0].tallied_channels |= 1u << i;
  }
}

Range
schema_share_codes (const Schema *schema, const Channel *channel, const Need *share)
{
  const Range range = channel->range;
  if (share->kind == NEED_SHARE)
    return (Range){ code_at_level (range, share->lowest), code_at_level (range, share->highest) };
  const Signal *signal = &schema->signal;
  const gdouble white = share->kind == NEED_HIGHLIGHT_SHARE ? burnt_out_sdr_level (signal) : 1;
  return (Range){ code_at_sdr_level (signal, range, white * share->lowest),
    code_at_sdr_level (signal, range, white * share->highest) };
}

/* FALSE if there are too many. */
static gboolean
add_needed_share (Schema *schema, Questions *questions, const Channel *channel, const Need *need)
{
  for (guint i = 0; i < schema->needed_shares->len; i++) {
    if (needed_share_is (&g_array_index (schema->needed_shares, NeededShare, i), channel, need))
      return TRUE;
  }
  if (schema->needed_shares->len == MOST_NEEDED_SHARES)
    return FALSE;
  const Range codes = schema_share_codes (schema, channel, need);
  const NeededShare share = { channel->index, need->kind, need->lowest, need->highest,
    ask_share (questions, channel, codes.black, codes.white) };
  g_array_append_val (schema->needed_shares, share);
  return TRUE;
}

static void
want_thumbnail (Schema *schema, CuhistRegion *wants, const Channel *luma, const Need *need)
{
  if (wants->thumbnail_columns > 0)
    return;
  wants->thumbnail_channel = luma->index;
  wants->thumbnail_columns = need->columns;
  wants->thumbnail_rows = need->rows;
  if (schema->sdr_levels || schema->signal.curve == CURVE_GAMMA)
    return;
  /* One more than the codes, to interpolate towards. */
  schema->sdr_levels = g_new (gfloat, luma->info->codes + 1);
  for (guint code = 0; code <= luma->info->codes; code++)
    schema->sdr_levels[code] = (gfloat) sdr_level_of_code (&schema->signal, luma->range, code);
}

static void
want_swatches (CuhistRegion *wants, const Channel *luma, const Need *need)
{
  if (wants->swatch_columns > 0)
    return;
  wants->thumbnail_channel = luma->index;
  wants->swatch_columns = need->columns;
  wants->swatch_rows = need->rows;
}

static void
meet_need (Schema *schema, Questions *questions, const Need *need)
{
  const Channels *channels = &schema->channels;
  const gint region = need->region ? region_rules_find (&schema->regions, need->region) : 0;
  if (region < 0)
    return;
  CuhistRegion *wants = &schema->region_wants[region];
  for (const Channel *c = channels->list; c < channels->list + channels->n_counted; c++) {
    if (!need_is_about (need, c))
      continue;
    wants->skipped_channels &= ~(1u << c->index);
    const gboolean is_share = need->kind == NEED_SHARE || need->kind == NEED_LIGHT_SHARE ||
        need->kind == NEED_HIGHLIGHT_SHARE;
    if (need->kind == NEED_THUMBNAIL)
      want_thumbnail (schema, wants, c, need);
    if (need->kind == NEED_SWATCHES)
      want_swatches (wants, c, need);
    if (need->kind == NEED_TALLIES || (is_share && !add_needed_share (schema, questions, c, need)))
      wants->tallied_channels |= 1u << c->index;
  }
}

static gboolean
add_questions (Schema *schema, Questions *questions, const GstStructure *settings,
    const Needs *needs, GError **error)
{
  schema->columns = columns_new (schema, questions, settings, error);
  if (!schema->columns)
    return FALSE;
  schema->needed_columns = needed_columns_new (schema, questions, needs);
  for (guint i = 0; i < needs->len; i++)
    meet_need (schema, questions, &g_array_index (needs, Need, i));
  CuhistError refusal;
  schema->plan = cuhist_plan_with_questions (schema->channels.plan,
      (CuhistQuestion *) questions->list->data, questions->list->len, &refusal);
  return schema->plan ||
      BAD_SETTING (error, "These settings cannot be measured: %s", refusal.message);
}

static gboolean
correct_signal (Signal *signal, const GstStructure *settings, GError **error)
{
  const Corrections corrections = corrections_read (settings);
  return signal_correct (signal, &corrections, error);
}

Schema *
schema_new (
    const Signal *from_caps, const GstStructure *settings, const Needs *needs, GError **error)
{
  g_autoptr (Schema) schema = g_atomic_rc_box_new (Schema);
  *schema = (Schema){ *from_caps, .needed_shares = g_array_new (FALSE, FALSE, sizeof (NeededShare)),
    .active_area = SETTING (settings, "active-area", boolean),
    .needs_bars = needs_have_kind (needs, NEED_BARS), .settings = gst_structure_copy (settings),
    .needs = g_array_copy ((Needs *) needs) };
  const gboolean sums = needs_have_kind (needs, NEED_SUMS);
  if (!correct_signal (&schema->signal, settings, error))
    return NULL;
  g_autoptr (GArray) all_needs = needs_spelled_out (needs, &schema->signal);
  if (!channels_init (&schema->channels, &schema->signal, settings, all_needs, error) ||
      !region_rules_init (&schema->regions, settings,
          cuhist_plan_max_regions_for (schema->channels.plan, CUHIST_ANSWER_COUNTS), error) ||
      (sums && !check_sums_fit (schema, error)))
    return NULL;
  want_shown_channels (schema, sums, SETTING (settings, "attach-meta", boolean));

  Questions questions;
  questions_init (&questions);
  const gboolean planned = add_questions (schema, &questions, settings, all_needs, error);
  questions_clear (&questions);
  schema->has_max_fall = planned && sums && columns_find (schema->columns, MEAN_NITS);
  return planned ? g_steal_pointer (&schema) : NULL;
}

Schema *
schema_ref (Schema *schema)
{
  return g_atomic_rc_box_acquire (schema);
}

static void
schema_clear (gpointer data)
{
  Schema *schema = data;
  channels_clear (&schema->channels);
  region_rules_clear (&schema->regions);
  g_clear_pointer (&schema->columns, g_array_unref);
  g_clear_pointer (&schema->needed_columns, g_array_unref);
  g_array_unref (schema->needed_shares);
  cuhist_plan_unref (schema->plan);
  g_free (schema->region_wants);
  g_free (schema->sdr_levels);
  g_clear_pointer (&schema->refused, g_array_unref);
  g_free (schema->refusal);
  gst_structure_free (schema->settings);
  g_array_unref (schema->needs);
}

void
schema_unref (Schema *schema)
{
  g_atomic_rc_box_release_full (schema, schema_clear);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides what is counted and asked in each region. */

#include "schema.h"

#include "base/errors.h"
#include "base/settings.h"
#include "columns.h"

/* Further shares are worked out from tallies. */
#define MOST_NEEDED_SHARES 256
/* The first region's tallies are always kept up to this size. They cost little, and serve elements
 * whose needs cannot get here, as across appsink and appsrc, or have not got here yet. */
#define MOST_SPARE_TALLIES 1024

static gboolean
has_sums (const Needs *needs)
{
  gboolean has = FALSE;
  for (guint i = 0; i < needs->len; i++)
    has |= g_array_index (needs, Need, i).kind == NEED_SUMS;
  return has;
}

static gboolean
check_sums_fit (const Schema *schema, GError **error)
{
  const Channels *channels = &schema->channels;
  guint codes = 1;
  for (guint i = 0; i < channels->n_shown; i++)
    codes = MAX (codes, channels->list[i].info->codes);
  const guint most = CUHIST_MAX_COUNTERS / (channels->n_shown * codes);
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
  const guint shown = (1u << channels->n_shown) - 1, n_fixed = schema->regions.n_fixed;
  schema->region_wants = g_new (CuhistRegion, n_fixed + 1);
  for (guint i = 0; i <= n_fixed; i++)
    schema->region_wants[i] = (CuhistRegion){ sizeof (CuhistRegion), .skipped_channels = ~shown,
      .tallied_channels = sums && i < n_fixed ? shown : 0 };
  for (guint i = 0; attach_meta && i < channels->n_shown; i++) {
    if (channels->list[i].info->codes <= MOST_SPARE_TALLIES)
      schema->region_wants[0].tallied_channels |= 1u << i;
  }
}

/* FALSE if there are too many. */
static gboolean
add_needed_share (Schema *schema, Questions *questions, const Channel *channel, const Need *need)
{
  for (guint i = 0; i < schema->needed_shares->len; i++) {
    const NeededShare *share = &g_array_index (schema->needed_shares, NeededShare, i);
    if (share->channel == channel->index && share->lowest == need->lowest &&
        share->highest == need->highest)
      return TRUE;
  }
  if (schema->needed_shares->len == MOST_NEEDED_SHARES)
    return FALSE;
  const NeededShare share = { channel->index, need->lowest, need->highest,
    ask_share (questions, channel, code_at_level (channel->range, need->lowest),
        code_at_level (channel->range, need->highest)) };
  g_array_append_val (schema->needed_shares, share);
  return TRUE;
}

static void
meet_need (Schema *schema, Questions *questions, const Need *need)
{
  const Channels *channels = &schema->channels;
  const gint region = need->region ? region_rules_find (&schema->regions, need->region) : 0;
  if (region < 0 || need->kind == NEED_SUMS)
    return;
  CuhistRegion *wants = &schema->region_wants[region];
  for (const Channel *c = channels->list; c < channels->list + channels->n_counted; c++) {
    if (!need_is_about (need, c))
      continue;
    wants->skipped_channels &= ~(1u << c->index);
    if (need->kind == NEED_TALLIES ||
        (need->kind == NEED_SHARE && !add_needed_share (schema, questions, c, need)))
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
  for (guint i = 0; i < needs->len; i++)
    meet_need (schema, questions, &g_array_index (needs, Need, i));
  CuhistError refusal;
  schema->plan = cuhist_plan_with_questions (schema->channels.plan,
      (CuhistQuestion *) questions->list->data, questions->list->len, &refusal);
  return schema->plan ||
      BAD_SETTING (error, "These settings cannot be measured: %s", refusal.message);
}

Schema *
schema_new (const Signal *signal, const GstStructure *settings, const Needs *needs, GError **error)
{
  g_autoptr (Schema) schema = g_atomic_rc_box_new (Schema);
  *schema = (Schema){ *signal, .needed_shares = g_array_new (FALSE, FALSE, sizeof (NeededShare)) };
  const gboolean sums = has_sums (needs);
  if (!channels_init (&schema->channels, signal, settings, needs, error) ||
      !region_rules_init (&schema->regions, settings,
          cuhist_plan_max_regions_for (schema->channels.plan, CUHIST_ANSWER_COUNTS), error) ||
      (sums && !check_sums_fit (schema, error)))
    return NULL;
  want_shown_channels (schema, sums, SETTING (settings, "attach-meta", boolean));

  Questions questions;
  questions_init (&questions);
  const gboolean planned = add_questions (schema, &questions, settings, needs, error);
  questions_clear (&questions);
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
  g_array_unref (schema->needed_shares);
  cuhist_plan_unref (schema->plan);
  g_free (schema->region_wants);
}

void
schema_unref (Schema *schema)
{
  g_atomic_rc_box_release_full (schema, schema_clear);
}

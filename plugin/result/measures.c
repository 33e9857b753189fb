/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out exposure, metering, white balance and light level from the engine's answers. */

#include "measures.h"

#include "fields.h"

/* A channel, with Bayer's other green as its partner. */
typedef struct {
  const Channel *channel, *partner;
} Measured;

static void
add_measure (ColumnList *list, const char *key, Value (*read) (const Cell *), Measured source,
    guint argument, ColumnFlags flags)
{
  column_list_add (list,
      (Column){ key, TYPE_NUMBER, COLUMN_MEASURED | flags, read, argument, source.channel,
          source.partner });
}

/* These ask the channel and then its partner, and return the first question. */
static guint
ask_mean_light (ColumnList *list, Measured source)
{
  const guint first = ask_light (list->questions, source.channel, &list->schema->signal);
  if (source.partner)
    ask_light (list->questions, source.partner, &list->schema->signal);
  return first;
}

static guint
ask_share_of (ColumnList *list, Measured source, gdouble lowest, gdouble highest)
{
  const guint first = ask_share (list->questions, source.channel, lowest, highest);
  if (source.partner)
    ask_share (list->questions, source.partner, lowest, highest);
  return first;
}

/* The mean over the samples of both. */
static gdouble
pool (const Cell *cell, gdouble own, gdouble partners)
{
  const CuhistResult *answers = cell->result->answers;
  const gdouble n = (gdouble) cuhist_result_samples (
                    answers, cell->region, cell->column->channel->index),
                m = (gdouble) cuhist_result_samples (
                    answers, cell->region, cell->column->partner->index);
  return ((n > 0 ? n * own : 0) + (m > 0 ? m * partners : 0)) / (n + m);
}

static gdouble
pooled_answer (const Cell *cell, guint question)
{
  const gdouble own = cell_answer (cell, question);
  return cell->column->partner ? pool (cell, own, cell_answer (cell, question + 1)) : own;
}

static Value
read_pooled_answer (const Cell *cell)
{
  return number_value (pooled_answer (cell, cell->column->argument));
}

static Value
read_level (const Cell *cell)
{
  const Channel *partner = cell->column->partner;
  gdouble mean = cell_statistic (cell, CUHIST_STATISTIC_MEAN);
  if (partner)
    mean = pool (cell, mean,
        cuhist_result_statistic (
            cell->result->answers, cell->region, partner->index, CUHIST_STATISTIC_MEAN));
  return number_value (level_of_code (cell->column->channel->range, mean));
}

static Value
stops_above_grey (const Cell *cell, gdouble light)
{
  return number_value (log2 (light / middle_grey (&cell->result->schema->signal)));
}

static Value
read_ev_error (const Cell *cell)
{
  return stops_above_grey (cell, pooled_answer (cell, cell->column->argument));
}

static const Channel *
find_channel (const ColumnList *list, const char *name)
{
  const Channel *channel = channels_counted (&list->schema->channels, name);
  return channel && channel->index < list->n_channels ? channel : NULL;
}

/* Luma, or Bayer's greens. */
static Measured
exposure_source (const ColumnList *list)
{
  const Channel *luma = find_channel (list, "y"), *gr = find_channel (list, "gr"),
                *gb = find_channel (list, "gb");
  if (gr)
    return (Measured){ gr, gb };
  return (Measured){ luma ? luma : gb };
}

static guint
ask_light_of_luma (ColumnList *list)
{
  if (!list->has_asked_light)
    list->light_question = ask_mean_light (list, exposure_source (list));
  list->has_asked_light = TRUE;
  return list->light_question;
}

static void
add_exposure (ColumnList *list)
{
  const Measured luma = exposure_source (list);
  if (!luma.channel)
    return;
  const Range range = luma.channel->range;
  column_list_open (list, "exposure");
  add_measure (list, "level", read_level, luma, 0, 0);
  add_measure (list, "shadows-clipped", read_pooled_answer, luma,
      ask_share_of (list, luma, 0, range.black), 0);
  add_measure (list, "highlights-clipped", read_pooled_answer, luma,
      ask_share_of (list, luma, range.white, INFINITY), 0);
  add_measure (list, "ev-error", read_ev_error, luma, ask_light_of_luma (list), 0);
  column_list_close (list);
}

/* Zones with no samples are left out. */
static gdouble
weighted_mean_of_zones (const Cell *cell, Value (*read) (const Cell *))
{
  const RegionRules *rules = &cell->result->schema->regions;
  gdouble sum = 0, total_weight = 0;
  for (guint i = 0; i < rules->weights->len; i++) {
    const gdouble weight = g_array_index (rules->weights, gdouble, i);
    const Cell zone = { cell->column, cell->result, rules->named->len + i };
    const Value value = weight > 0 ? read (&zone) : number_value (NAN);
    if (!value.is_null) {
      sum += weight * value.number;
      total_weight += weight;
    }
  }
  return sum / total_weight;
}

static Value
read_metered_level (const Cell *cell)
{
  return number_value (weighted_mean_of_zones (cell, read_level));
}

static Value
read_metered_ev_error (const Cell *cell)
{
  return stops_above_grey (cell, weighted_mean_of_zones (cell, read_pooled_answer));
}

void
add_metered_columns (ColumnList *list)
{
  const Measured luma = exposure_source (list);
  if (!list->schema->regions.weights || !luma.channel)
    return;
  list->prefix = "";
  add_measure (list, METERED_PREFIX "level", read_metered_level, luma, 0, COLUMN_OF_FRAME);
  add_measure (list, METERED_PREFIX "ev-error", read_metered_ev_error, luma,
      ask_light_of_luma (list), COLUMN_OF_FRAME);
}

/* White balance asks for the light of red, then of blue, and then of the greens. */
static Value
read_red_gain (const Cell *cell)
{
  const guint red = cell->column->argument;
  return number_value (pooled_answer (cell, red + 2) / cell_answer (cell, red));
}

static Value
read_blue_gain (const Cell *cell)
{
  const guint red = cell->column->argument;
  return number_value (pooled_answer (cell, red + 2) / cell_answer (cell, red + 1));
}

static void
add_white_balance (ColumnList *list)
{
  const Measured red = { find_channel (list, UNCLIPPED_RED) },
                 blue = { find_channel (list, UNCLIPPED_BLUE) },
                 green = { find_channel (list, UNCLIPPED_GREEN),
                   find_channel (list, UNCLIPPED_SECOND_GREEN) };
  if (!red.channel)
    return;
  const guint first_question = ask_mean_light (list, red);
  ask_mean_light (list, blue);
  ask_mean_light (list, green);
  column_list_open (list, "white-balance");
  add_measure (list, "red-gain", read_red_gain, green, first_question, 0);
  add_measure (list, "blue-gain", read_blue_gain, green, first_question, 0);
  column_list_close (list);
}

static Value
read_max_nits (const Cell *cell)
{
  const gdouble code = cell_statistic (cell, CUHIST_STATISTIC_MAX);
  return number_value (isnan (code)
          ? NAN
          : channel_light (cell->column->channel, &cell->result->schema->signal, code) *
              REFERENCE_WHITE_NITS);
}

static Value
read_mean_nits (const Cell *cell)
{
  return number_value (cell_answer (cell, cell->column->argument) * REFERENCE_WHITE_NITS);
}

static Value
read_max_fall (const Cell *cell)
{
  return number_value (read_max_nits (cell).is_null ? NAN : cell->result->max_fall[cell->region]);
}

static void
add_light (ColumnList *list)
{
  const char *name = light_channel_name (&list->schema->signal);
  const Measured brightest = { name ? find_channel (list, name) : NULL };
  if (!brightest.channel)
    return;
  column_list_open (list, "light");
  add_measure (list, "max-nits", read_max_nits, brightest, 0, 0);
  add_measure (list, "mean-nits", read_mean_nits, brightest, ask_mean_light (list, brightest), 0);
  add_measure (list, "max-cll", read_max_nits, brightest, 0, COLUMN_OF_SUMMARY);
  add_measure (list, "max-fall", read_max_fall, brightest, 0, COLUMN_OF_SUMMARY);
  column_list_close (list);
}

void
add_measure_columns (ColumnList *list, const char *field)
{
  static const struct {
    const char *prefix;
    void (*add) (ColumnList *list);
  } measures[] = { { EXPOSURE_PREFIX, add_exposure }, { WHITE_BALANCE_PREFIX, add_white_balance },
    { LIGHT_PREFIX, add_light } };
  for (gsize i = 0; i < G_N_ELEMENTS (measures); i++) {
    list->prefix = measures[i].prefix;
    if (!field || g_str_has_prefix (field, list->prefix))
      measures[i].add (list);
  }
}

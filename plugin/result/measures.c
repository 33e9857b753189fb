/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out exposure, white balance and light level from the engine's answers. */

#include "measures.h"

#define MIDDLE_GREY 0.18

static void
add_measure (ColumnList *list, const char *key, Value (*read) (const Cell *),
    const Channel *channel, guint argument, ColumnFlags flags)
{
  column_list_add (
      list, (Column){ key, TYPE_NUMBER, COLUMN_MEASURED | flags, read, argument, channel });
}

static guint
ask_mean_light (ColumnList *list, const Channel *channel)
{
  return ask_light (list->questions, channel, &list->schema->signal, 0, INFINITY);
}

static Value
read_level (const Cell *cell)
{
  return number_value (
      level_of_code (cell->column->channel->range, cell_statistic (cell, CUHIST_STATISTIC_MEAN)));
}

static Value
read_ev_error (const Cell *cell)
{
  return number_value (log2 (cell_answer (cell, cell->column->argument) / MIDDLE_GREY));
}

static void
add_exposure (ColumnList *list)
{
  const Channel *luma = channels_shown (&list->schema->channels, "y");
  if (!luma)
    return;
  list->prefix = "exposure-";
  column_list_open (list, "exposure");
  add_measure (list, "level", read_level, luma, 0, 0);
  add_measure (list, "shadows-clipped", read_answer, luma,
      ask_share (list->questions, luma, 0, luma->range.black), 0);
  add_measure (list, "highlights-clipped", read_answer, luma,
      ask_share (list->questions, luma, luma->range.white, INFINITY), 0);
  add_measure (list, "ev-error", read_ev_error, luma, ask_mean_light (list, luma), 0);
  column_list_close (list);
}

/* White balance asks two questions of each of these that is shown, in this order: the share of its
 * samples that are not clipped, and their light. */
static const char *const primaries[] = { "r", "b", "g", "gr", "gb" };
#define FIRST_GREEN 2

/* The mean light of the unclipped samples of primaries first <= i < end. */
static gdouble
unclipped_light (const Cell *cell, gsize first, gsize end)
{
  guint question = cell->column->argument;
  gdouble light = 0, samples = 0;
  for (gsize i = 0; i < end; i++) {
    const Channel *channel = channels_shown (&cell->result->schema->channels, primaries[i]);
    const gdouble all = channel && i >= first
        ? (gdouble) cuhist_result_samples (cell->result->answers, cell->region, channel->index)
        : 0;
    if (all > 0) {
      samples += all * cell_answer (cell, question);
      light += all * cell_answer (cell, question + 1);
    }
    question += channel ? 2 : 0;
  }
  return light / samples;
}

static Value
read_gain (const Cell *cell)
{
  const gsize own = g_str_equal (cell->column->channel->name, primaries[0]) ? 0 : 1;
  return number_value (unclipped_light (cell, FIRST_GREEN, G_N_ELEMENTS (primaries)) /
      unclipped_light (cell, own, own + 1));
}

static void
add_white_balance (ColumnList *list)
{
  const Channels *channels = &list->schema->channels;
  const Channel *red = channels_shown (channels, "r"), *blue = channels_shown (channels, "b");
  gboolean has_green = FALSE;
  for (gsize i = FIRST_GREEN; i < G_N_ELEMENTS (primaries); i++)
    has_green |= channels_shown (channels, primaries[i]) != NULL;
  if (!red || !blue || !has_green)
    return;

  const guint first_question = list->questions->list->len;
  for (gsize i = 0; i < G_N_ELEMENTS (primaries); i++) {
    const Channel *channel = channels_shown (channels, primaries[i]);
    if (!channel)
      continue;
    const gdouble lowest = floor (channel->range.black) + 1,
                  highest = ceil (channel->range.white) - 1;
    ask_share (list->questions, channel, lowest, highest);
    ask_light (list->questions, channel, &list->schema->signal, lowest, highest);
  }
  list->prefix = "white-balance-";
  column_list_open (list, "white-balance");
  add_measure (list, "red-gain", read_gain, red, first_question, 0);
  add_measure (list, "blue-gain", read_gain, blue, first_question, 0);
  column_list_close (list);
}

static Value
read_max_nits (const Cell *cell)
{
  const gdouble level =
      level_of_code (cell->column->channel->range, cell_statistic (cell, CUHIST_STATISTIC_MAX));
  return number_value (isnan (level)
          ? NAN
          : light_at_level (&cell->result->schema->signal, level) * REFERENCE_WHITE_NITS);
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
  const Channel *brightest = channels_shown (&list->schema->channels, "maxrgb");
  if (!brightest || !signal_is_hdr (&list->schema->signal))
    return;
  list->prefix = "light-";
  column_list_open (list, "light");
  add_measure (list, "max-nits", read_max_nits, brightest, 0, 0);
  add_measure (list, "mean-nits", read_mean_nits, brightest, ask_mean_light (list, brightest), 0);
  add_measure (list, "max-cll", read_max_nits, brightest, 0, COLUMN_OF_SUMMARY);
  add_measure (list, "max-fall", read_max_fall, brightest, 0, COLUMN_OF_SUMMARY);
  column_list_close (list);
}

void
add_measure_columns (ColumnList *list)
{
  add_exposure (list);
  add_white_balance (list);
  add_light (list);
}

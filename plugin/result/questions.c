/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the engine's questions, with a table of light for those that need one. */

#include "questions.h"

void
questions_init (Questions *questions)
{
  questions->list = g_array_new (FALSE, FALSE, sizeof (CuhistQuestion));
  questions->weights = g_ptr_array_new_with_free_func (g_free);
}

void
questions_clear (Questions *questions)
{
  g_array_unref (questions->list);
  g_ptr_array_unref (questions->weights);
}

static guint
ask (Questions *questions, const Channel *channel, CuhistQuestion question)
{
  question.size = sizeof question;
  question.channel = channel->index;
  g_array_append_val (questions->list, question);
  return questions->list->len - 1;
}

guint
ask_percentile (Questions *questions, const Channel *channel, gdouble percent)
{
  return ask (questions, channel,
      (CuhistQuestion){ .kind = CUHIST_QUESTION_PERCENTILE, .percent = percent });
}

guint
ask_share (Questions *questions, const Channel *channel, gdouble lowest, gdouble highest)
{
  return ask (questions, channel,
      (CuhistQuestion){ .kind = CUHIST_QUESTION_SHARE, .lowest = lowest, .highest = highest });
}

guint
ask_light (Questions *questions, const Channel *channel, const Signal *signal)
{
  gdouble *weights = g_new (gdouble, channel->info->codes);
  g_ptr_array_add (questions->weights, weights);
  for (guint code = 0; code < channel->info->codes; code++)
    weights[code] = channel_light (channel, signal, code);
  return ask (
      questions, channel, (CuhistQuestion){ .kind = CUHIST_QUESTION_MEAN, .weights = weights });
}

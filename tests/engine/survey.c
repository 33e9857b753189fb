/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws plans with questions. */

#include "survey.h"

#include <math.h>

#include "reference.h"
#include "targets.h"

static const CuhistComponent *
stored_component (const Survey *survey, uint32_t channel)
{
  const CuhistChannel *c = &survey->channels[channel];
  return c->source == CUHIST_SOURCE_STORED ? &survey->format.components[c->component] : NULL;
}

uint32_t
survey_codes (const Survey *survey, uint32_t channel)
{
  const CuhistComponent *c = stored_component (survey, channel);
  const CuhistSource source = survey->channels[channel].source;
  if (c)
    return c->type == CUHIST_TYPE_FLOAT || c->depth > 16 ? 0 : 1u << c->depth;
  return source == CUHIST_SOURCE_HUE                                   ? 360
      : source == CUHIST_SOURCE_HSV_H                                  ? 180
      : source == CUHIST_SOURCE_HSV_S || source == CUHIST_SOURCE_HSV_V ? 256
      : source == CUHIST_SOURCE_HLG_LIGHT                              ? 1024
      : source == CUHIST_SOURCE_UV                                     ? 65536
                                   : 1u << reference_color_depth (&survey->format);
}

int32_t
survey_first_code (const Survey *survey, uint32_t channel)
{
  const CuhistComponent *c = stored_component (survey, channel);
  return c && c->type == CUHIST_TYPE_SIGNED ? -(int32_t) survey_codes (survey, channel) / 2 : 0;
}

/* The reference is exact on these. */
static double
draw_sixteenths (GRand *rand, double from, double to)
{
  return floor (g_rand_double_range (rand, from, to) * 16) / 16;
}

static void
draw_bins (GRand *rand, Survey *survey, uint32_t index)
{
  const CuhistComponent *c = stored_component (survey, index);
  const uint32_t codes = survey_codes (survey, index);
  const double span = codes          ? codes
      : c->type == CUHIST_TYPE_FLOAT ? 16
                                     : ldexp (1, c->depth),
               lowest = c && c->type != CUHIST_TYPE_UNSIGNED ? -span / 2 : 0;
  CuhistChannel *channel = &survey->channels[index];
  channel->lower = lowest;
  channel->upper = lowest + span;
  channel->bins = g_rand_boolean (rand) ? 1u << draw (rand, 0, 8) : draw (rand, 1, 300);

  const uint32_t style = draw (rand, 0, 4);
  if (style == 0 && codes && (codes <= 4096 || one_in (rand, 4))) {
    channel->bins = codes;
  } else if (style == 1) {
    channel->lower = draw_sixteenths (rand, lowest - span / 8, lowest + span / 2);
    channel->upper = channel->lower + draw_sixteenths (rand, 1, span);
  } else if (style == 2) {
    double *edges = survey->edges[index];
    channel->edges = edges;
    channel->bins = draw (rand, 1, MOST_SURVEY_EDGES);
    edges[0] = draw_sixteenths (rand, lowest - 2, lowest + span / 4);
    for (uint32_t i = 1; i <= channel->bins; i++)
      edges[i] = edges[i - 1] + draw_sixteenths (rand, 0.07, 0.1 + 2 * span / channel->bins);
  }
}

/* On a code, between two, outside all, or infinite. */
static double
draw_bound (GRand *rand, double first, double codes)
{
  if (one_in (rand, 5))
    return g_rand_boolean (rand) ? INFINITY : -INFINITY;
  const double bound = g_rand_double_range (rand, first - 3, first + codes + 3);
  return g_rand_boolean (rand) ? floor (bound) : bound;
}

static double *
draw_weights (GRand *rand, uint32_t codes)
{
  const double scale = one_in (rand, 12) ? 0 : ldexp (1, (int) draw (rand, 0, 200) - 100),
               least = (double) draw (rand, 0, 2) / -2;
  double *weights = g_new (double, codes);
  for (uint32_t i = 0; i < codes; i++)
    weights[i] = scale * g_rand_double_range (rand, least, least + 1);
  return weights;
}

static void
draw_questions (GRand *rand, Survey *survey)
{
  static const double usual_percents[] = { 0, 0.1, 1, 25, 50, 99.9, 100 };
  uint32_t means[CUHIST_MAX_CHANNELS] = { 0 };
  for (uint32_t n = draw (rand, 0, one_in (rand, 4) ? MOST_SURVEY_QUESTIONS : 12); n > 0; n--) {
    CuhistQuestion q = { sizeof q };
    q.kind = draw (rand, CUHIST_QUESTION_PERCENTILE, CUHIST_QUESTION_MEAN);
    q.channel = draw (rand, 0, survey->n_channels - 1);
    const uint32_t codes = survey_codes (survey, q.channel);
    if (codes == 0 || (q.kind == CUHIST_QUESTION_MEAN && ++means[q.channel] > CUHIST_MAX_MEANS))
      continue;
    if (q.kind == CUHIST_QUESTION_PERCENTILE) {
      q.percent = g_rand_boolean (rand)
          ? usual_percents[draw (rand, 0, G_N_ELEMENTS (usual_percents) - 1)]
          : draw (rand, 0, 100000) / 1000.0;
    } else if (q.kind == CUHIST_QUESTION_SHARE) {
      const double a = draw_bound (rand, survey_first_code (survey, q.channel), codes),
                   b = draw_bound (rand, survey_first_code (survey, q.channel), codes);
      q.lowest = one_in (rand, 8) ? a : fmin (a, b);
      q.highest = one_in (rand, 8) ? b : fmax (a, b);
    } else {
      q.weights = draw_weights (rand, codes);
      double *largest = &survey->largest_weights[survey->n_questions];
      for (uint32_t i = 0; i < codes; i++)
        *largest = fmax (*largest, fabs (q.weights[i]));
    }
    survey->questions[survey->n_questions++] = q;
  }
}

Survey *
survey_new (GRand *rand, const CuhistFormat *format, uint32_t sources)
{
  Survey *survey = g_new0 (Survey, 1);
  survey->format = *format;
  if (format->model != CUHIST_MODEL_RGB)
    sources &= ~(SOURCE (LUMA) | SOURCE (CB) | SOURCE (CR));
  for (uint32_t i = 0; (sources == 0 || sources & SOURCE (STORED)) && i < format->n_components; i++)
    survey->channels[survey->n_channels++].component = i;
  for (CuhistSource source = CUHIST_SOURCE_RED; source <= CUHIST_SOURCE_HSV_V; source++) {
    if (sources >> source & 1)
      survey->channels[survey->n_channels++].source = source;
  }
  const uint32_t n_colors = format->components[0].mosaic ? 4 : 3,
                 first_color = sources & UNCLIPPED_SOURCES ? draw (rand, 0, 3) : 0;
  for (uint32_t i = 0; sources & UNCLIPPED_SOURCES && i < n_colors; i++) {
    if (i == 0 || !one_in (rand, 16))
      survey->channels[survey->n_channels++] = (CuhistChannel){ .source = CUHIST_SOURCE_UNCLIPPED,
        .component = (first_color + i) % n_colors };
  }
  if (sources & HLG_SOURCE)
    survey->channels[survey->n_channels++].source = CUHIST_SOURCE_HLG_LIGHT;
  for (uint32_t i = 0; i < survey->n_channels; i++)
    draw_bins (rand, survey, i);
  draw_questions (rand, survey);

  CuhistError error;
  CuhistPlan *plain = new_plan (format, survey->channels, survey->n_channels);
  survey->plan = cuhist_plan_with_questions (plain, survey->questions, survey->n_questions, &error);
  assert_succeeds (survey->plan, error);
  cuhist_plan_unref (plain);
  return survey;
}

void
survey_free (Survey *survey)
{
  for (uint32_t i = 0; i < survey->n_questions; i++)
    g_free ((double *) survey->questions[i].weights);
  cuhist_plan_unref (survey->plan);
  g_free (survey);
}

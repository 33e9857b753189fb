/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a record's integers into statistics and answers. This is the only step that rounds, and it
 * is taken only for what is read. */

#include "result.h"

#define TURN 6.283185307179586476925286766559
/* Below this resultant, directions cancel out and have no mean. */
#define LEAST_RESULTANT 1e-12

static Total
weighted_total_at (const Record *record, uint32_t word)
{
  return (record_total (record, word + 2) << 32) + record_total (record, word);
}

static double
per_sample (const Record *record, __int128 total)
{
  /* The conversion of 128 bits is a call, and most totals have fewer than 64. */
  const double numerator = total == (int64_t) total ? (double) (int64_t) total : (double) total;
  return numerator / (double) record_word (record, WORD_SAMPLES);
}

static double
mean_weight (const Record *record, uint32_t word, int exponent)
{
  const Total bias = (Total) WEIGHT_BIAS * record_word (record, WORD_SAMPLES);
  return ldexp (
      per_sample (record, (__int128) (weighted_total_at (record, word) - bias)), exponent);
}

/* The totals are first moved, exactly, to the nearest code to the mean, so nothing cancels. */
static double
deviation (const Record *record)
{
  const Total samples = record_word (record, WORD_SAMPLES), sum = record_total (record, WORD_CODES);
  const Total centre = (uint32_t) (per_sample (record, (__int128) sum) + 0.5); /* NOLINT: >= 0 */
  const Total squares =
      record_total (record, WORD_SQUARES) - 2 * centre * sum + centre * centre * samples;
  const double offset = per_sample (record, (__int128) (sum - centre * samples));
  return sqrt (per_sample (record, (__int128) squares) - offset * offset);
}

static double
entropy (const Record *record)
{
  const uint64_t samples = record_word (record, WORD_SAMPLES);
  const Total most = (Total) samples * integer_log2 (cuhist_logarithms (), samples);
  const __int128 bits = (__int128) (most - weighted_total_at (record, WORD_LOGARITHMS));
  return per_sample (record, MAX (bits, 0)) / (double) (UINT64_C (1) << LOGARITHM_BITS);
}

static double
circular_moment (const Record *record, CuhistStatistic statistic)
{
  const double codes = record->plan->channels[record->channel].info.codes;
  const double sine = mean_weight (record, WORD_SINES, UNIT_WEIGHT_EXPONENT),
               cosine = mean_weight (record, WORD_COSINES, UNIT_WEIGHT_EXPONENT);
  const double resultant = hypot (sine, cosine);
  if (resultant < LEAST_RESULTANT)
    return NAN;
  if (statistic == CUHIST_STATISTIC_MEAN)
    return fmod (atan2 (sine, cosine) / TURN * codes + codes, codes);
  return resultant < 1 ? sqrt (-2 * log (resultant)) / TURN * codes : 0;
}

static bool
has_statistics (const Record *record)
{
  return record->answers & CUHIST_ANSWER_STATISTICS && record_word (record, WORD_SAMPLES) > 0 &&
      record->plan->channels[record->channel].info.codes > 0;
}

double
cuhist_record_statistic (const Record *record, CuhistStatistic statistic)
{
  if (!has_statistics (record))
    return NAN;
  const PlanChannel *channel = &record->plan->channels[record->channel];
  const double lowest = (double) record_word (record, WORD_LOWEST),
               highest = (double) record_word (record, WORD_HIGHEST);
  /* A single direction comes out exact as a point on a line. */
  const bool circular = channel->circular && lowest < highest;
  switch (statistic) {
    case CUHIST_STATISTIC_MIN:
      return lowest + channel->info.first_code;
    case CUHIST_STATISTIC_MAX:
      return highest + channel->info.first_code;
    case CUHIST_STATISTIC_MEAN:
      return circular ? circular_moment (record, statistic)
                      : per_sample (record, (__int128) record_total (record, WORD_CODES)) +
              channel->info.first_code;
    case CUHIST_STATISTIC_STDDEV:
      return circular ? circular_moment (record, statistic) : deviation (record);
    case CUHIST_STATISTIC_ENTROPY:
      return entropy (record);
  }
  return NAN;
}

double
cuhist_result_statistic (
    const CuhistResult *result, uint32_t region, uint32_t channel, CuhistStatistic statistic)
{
  const Record record = cuhist_result_record (result, region, channel);
  return cuhist_record_statistic (&record, statistic);
}

double
cuhist_result_answer (const CuhistResult *result, uint32_t region, uint32_t question)
{
  if (question >= result->plan->n_questions)
    return NAN;
  const PlanQuestion *asked = &result->plan->questions[question];
  const Record record = cuhist_result_record (result, region, asked->channel);
  if (!has_statistics (&record))
    return NAN;
  if (asked->kind == CUHIST_QUESTION_MEAN)
    return mean_weight (&record, asked->word, asked->exponent);
  const uint64_t word = record_word (&record, asked->word);
  return asked->kind == CUHIST_QUESTION_SHARE
      ? per_sample (&record, word)
      : (double) word + result->plan->channels[asked->channel].info.first_code;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From a tile's tallies to its table, on the CPU and on the GPU.
 *
 * Every mode takes the same steps: cap the tallies, add them up from black, and scale those *sums*
 * along a *curve*. Codes are numbered from black here.
 *
 * OpenCV scales in single precision, and so must this to give the same codes. Both back ends round
 * each such operation as IEEE 754 says, and no product is added to, so none can be fused. */

#pragma once

#include "luma.h"

#define PLATEAU_BITS 16
#define STRENGTH_BITS 16

/* What is the same for each tile of a frame. */
typedef struct {
  CuhistEqualizeMode mode;
  uint32_t n_codes; /* from black to white */
  uint32_t output_black, output_span;
  uint32_t samples;             /* of a tile */
  uint32_t cap;                 /* unless there is a plateau */
  uint32_t low_rank, high_rank; /* how many samples the percentiles reach */
  uint64_t plateau;
  float max_gain;
  float input_gain; /* of the line that leaves a picture as it is */
  uint32_t strength;
} CurveRules;

/* What a mode needs to know about a tile. */
typedef struct {
  uint32_t occupied, peak; /* of the tallies: how many are not 0, and the largest */
  uint32_t first_sum;      /* the least that is not 0 */
  uint32_t low, high;      /* the percentiles */
} TileSurvey;

/* Code k becomes @offset + @scale * (its sum + what codes 0 to k are handed - @base). Each is
 * handed @share, and the first @extras multiples of a stride get one more. */
typedef struct {
  uint32_t sum_mask; /* 0 for a straight line */
  uint32_t share, extras;
  float per_two_strides;
  uint32_t base, offset;
  float scale;
} Curve;

PORTABLE TileSurvey
blank_survey (void)
{
  const TileSurvey survey = { 0, 0, UINT32_MAX, 0, 0 };
  return survey;
}

PORTABLE bool
surveys_tallies (const CurveRules *rules)
{
  return rules->mode == CUHIST_EQUALIZE_PLATEAU;
}

PORTABLE void
survey_tally (TileSurvey *survey, uint32_t tally)
{
  survey->occupied += tally > 0;
  survey->peak = tally > survey->peak ? tally : survey->peak;
}

PORTABLE uint32_t
cap_of (const CurveRules *rules, const TileSurvey *survey)
{
  if (rules->plateau == 0 || survey->occupied == 0)
    return rules->cap;
  const uint64_t cap = rules->plateau * rules->samples / survey->occupied >> PLATEAU_BITS;
  return cap < 1 ? 1 : cap < rules->samples ? (uint32_t) cap : rules->samples;
}

PORTABLE bool
surveys_sums (const CurveRules *rules)
{
  return rules->mode != CUHIST_EQUALIZE_CLAHE;
}

PORTABLE void
survey_sum (TileSurvey *survey, const CurveRules *rules, uint32_t sum)
{
  survey->first_sum = at_most (survey->first_sum, sum ? sum : UINT32_MAX);
  survey->low += sum < rules->low_rank;
  survey->high += sum < rules->high_rank;
}

/* @steps * @scale, or @most, to the nearest whole number. A half goes to the even one. */
PORTABLE uint32_t
scale_steps (uint32_t steps, float scale, uint32_t most)
{
  const float product = (float) (int32_t) steps * scale, limit = (float) (int32_t) most,
              whole = (product < limit ? product : limit) + 0x1p23f;
  uint32_t bits;
  memcpy (&bits, &whole, sizeof bits);
  return bits & 0xffff;
}

PORTABLE Curve
straight_curve (const CurveRules *rules, uint32_t low, uint32_t high)
{
  const Curve curve = { 0, 1, 0, 0, low + 1, rules->output_black,
    (float) rules->output_span / (float) (high - low) };
  return curve;
}

/* What the cap took is handed out again. */
PORTABLE Curve
clahe_curve (const CurveRules *rules, uint32_t total)
{
  const uint32_t excess = rules->samples - total, extras = excess % rules->n_codes,
                 stride = extras ? rules->n_codes / extras : 1;
  const Curve curve = { UINT32_MAX, excess / rules->n_codes, extras, 0.5f / (float) stride, 0,
    rules->output_black, (float) rules->output_span / (float) rules->samples };
  return curve;
}

/* The darkest sample becomes black. A curve that would be too steep is flattened, and centred. */
PORTABLE Curve
global_curve (const CurveRules *rules, const TileSurvey *survey, uint32_t total)
{
  const uint32_t steps = total - survey->first_sum, span = rules->output_span;
  Curve curve = { UINT32_MAX, 0, 0, 0, survey->first_sum, rules->output_black,
    (float) span / (float) steps };
  if (rules->max_gain > 0) {
    const float most = rules->max_gain / (float) at_most (survey->peak, cap_of (rules, survey));
    curve.scale = most < curve.scale ? most : curve.scale;
    curve.offset += (span - scale_steps (steps, curve.scale, span)) / 2;
  }
  return curve;
}

/* @total is the last sum. A picture with nothing to spread stays as it is. */
PORTABLE Curve
curve_of (const CurveRules *rules, const TileSurvey *survey, uint32_t total)
{
  if (rules->mode == CUHIST_EQUALIZE_CLAHE)
    return clahe_curve (rules, total);
  if (rules->mode == CUHIST_EQUALIZE_STRETCH && survey->low < survey->high)
    return straight_curve (rules, survey->low, survey->high);
  if (rules->mode != CUHIST_EQUALIZE_STRETCH && survey->first_sum < total)
    return global_curve (rules, survey, total);
  return straight_curve (rules, 0, rules->n_codes - 1);
}

PORTABLE uint32_t
value_on_curve (const CurveRules *rules, const Curve *curve, uint32_t code, uint32_t sum)
{
  /* Half a code past the code itself, no rounding can reach another whole number of strides. */
  const uint32_t strides =
      (uint32_t) (int32_t) ((float) (int32_t) (2 * code + 1) * curve->per_two_strides);
  const uint32_t steps =
      (sum & curve->sum_mask) + curve->share * (code + 1) + at_most (strides + 1, curve->extras);
  return curve->offset + scale_steps (above (steps, curve->base), curve->scale, rules->output_span);
}

PORTABLE uint32_t
weaken_value (const CurveRules *rules, uint32_t code, uint32_t value)
{
  const uint32_t input =
      rules->output_black + scale_steps (code, rules->input_gain, rules->output_span);
  return (value * rules->strength + input * ((1u << STRENGTH_BITS) - rules->strength) +
             (1u << (STRENGTH_BITS - 1))) >>
      STRENGTH_BITS;
}

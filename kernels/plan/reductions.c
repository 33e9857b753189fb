/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a plan's questions, and writes the recipe that answers them: see reduction.h. */

#include <stdlib.h>

#include "plan.h"

#define TURN 6.283185307179586476925286766559L

/* One channel's part of the recipe, while it is written. */
typedef struct {
  CuhistPlan *plan;
  const PlanChannel *channel;
  Reduction *reduction;
  Probe *probes;
  uint64_t *weights;
} Draft;

static const char *
question_fault (const CuhistPlan *plan, const CuhistQuestion *question)
{
  if (question->channel >= plan->n_channels)
    return "the plan has no such channel";
  const uint32_t codes = plan->channels[question->channel].info.codes;
  if (codes == 0)
    return "its channel has no codes";
  switch (question->kind) {
    case CUHIST_QUESTION_PERCENTILE:
      return question->percent >= 0 && question->percent <= 100 ? NULL : "percent must be 0 to 100";
    case CUHIST_QUESTION_SHARE:
      return isnan (question->lowest) || isnan (question->highest)
          ? "lowest and highest must be numbers"
          : NULL;
    case CUHIST_QUESTION_MEAN:
      for (uint32_t code = 0; code < codes; code++) {
        if (!question->weights || !isfinite (question->weights[code]))
          return "weights must be finite, with one for each code";
      }
      return NULL;
  }
  return "kind must be a CuhistQuestionKind";
}

static bool
read_questions (const CuhistPlan *plan, const CuhistQuestion *theirs, uint32_t n,
    CuhistQuestion *ours, CuhistError *error)
{
  uint32_t means[CUHIST_MAX_CHANNELS] = { 0 };
  for (uint32_t i = 0; i < n; i++) {
    if (!READ_SIZED (&ours[i], CuhistQuestion, weights, theirs, i, error))
      return false;
    const char *fault = question_fault (plan, &ours[i]);
    if (fault)
      return INVALID (error, "question %u: %s", i, fault);
    if (ours[i].kind == CUHIST_QUESTION_MEAN && ++means[ours[i].channel] > CUHIST_MAX_MEANS)
      return INVALID (
          error, "question %u: a channel may have at most %d means", i, CUHIST_MAX_MEANS);
  }
  return true;
}

/* Returns where the part starts. The recipe must have room. */
static uint32_t
add_part (CuhistPlan *plan, size_t size)
{
  const size_t start = plan->recipe_size;
  plan->recipe_size += round_up (size, sizeof (uint64_t));
  return (uint32_t) start;
}

static void *
part_at (const CuhistPlan *plan, uint32_t start)
{
  return (uint8_t *) plan->recipe.data + start;
}

/* How many of the channel's tallies are for values below @value. */
static uint32_t
tallies_below (const CuhistChannelInfo *info, double value)
{
  return (uint32_t) fmin (fmax (ceil (value) - info->first_code, 0), info->codes);
}

static void
describe_bins (const Draft *draft)
{
  const CuhistChannelInfo *info = &draft->channel->info;
  Reduction *reduction = draft->reduction;
  uint32_t *starts = part_at (draft->plan, (uint32_t) draft->plan->recipe_size);
  for (uint32_t i = 0; i <= info->bins; i++)
    starts[i] = info->codes ? tallies_below (info, info->edges[i]) : i;
  reduction->first_binned = starts[0];
  reduction->end_binned = starts[info->bins];

  const uint32_t width = starts[1] - starts[0];
  bool even = width > 0 && (width & (width - 1)) == 0;
  for (uint32_t i = 0; even && i < info->bins; i++)
    even = starts[i + 1] - starts[i] == width;
  reduction->log2_bin_width = even ? (uint8_t) __builtin_ctz (width) : UNEVEN_BINS;
  if (!even)
    reduction->bin_starts = add_part (draft->plan, (info->bins + 1) * sizeof *starts);
}

static void
add_probe (const Draft *draft, Probe probe)
{
  draft->probes[draft->reduction->n_probes++] = probe;
}

static void
add_totals (const Draft *draft, uint32_t first, uint32_t n)
{
  for (uint32_t half = 0; half < 2 * n; half++)
    add_probe (draft, (Probe){ PROBE_TOTAL, first + half / 2, half % 2 });
}

/* Returns the table, for the caller to fill. */
static uint64_t *
add_weight_table (const Draft *draft)
{
  const uint32_t table = draft->reduction->n_weight_tables++;
  add_totals (draft, TOTAL_FIRST_WEIGHTS + 2 * table, 2);
  return draft->weights + (size_t) table * draft->reduction->n_tallies;
}

static uint64_t
integer_weight (double weight, int exponent)
{
  return WEIGHT_BIAS + (uint64_t) llround (ldexp (weight, -exponent));
}

static void
add_circle (const Draft *draft)
{
  const uint32_t codes = draft->channel->info.codes;
  uint64_t *sines = add_weight_table (draft), *cosines = add_weight_table (draft);
  for (uint32_t code = 0; code < codes; code++) {
    sines[code] = integer_weight ((double) sinl (TURN * code / codes), UNIT_WEIGHT_EXPONENT);
    cosines[code] = integer_weight ((double) cosl (TURN * code / codes), UNIT_WEIGHT_EXPONENT);
  }
}

/* In the order of the WORD_ constants. */
static void
add_standard_probes (const Draft *draft)
{
  const Reduction *reduction = draft->reduction;
  const uint32_t size = reduction->n_tallies;
  add_probe (draft, (Probe){ PROBE_RANGE, 0, size });
  add_probe (draft, percentile_probe (0));
  add_probe (draft, percentile_probe (100));
  if (draft->channel->info.codes == 0) {
    for (uint32_t outlier = reduction->bins; outlier < size; outlier++)
      add_probe (draft, (Probe){ PROBE_RANGE, outlier, outlier + 1 });
    return;
  }
  add_probe (draft, (Probe){ PROBE_RANGE, 0, reduction->first_binned });
  add_probe (draft, (Probe){ PROBE_RANGE, reduction->end_binned, size });
  add_probe (draft, (Probe){ PROBE_RANGE, 0, 0 });
  add_totals (draft, 0, TOTAL_FIRST_WEIGHTS);
  if (draft->channel->circular)
    add_circle (draft);
}

/* Returns the weights' exponent. */
static int
add_mean (const Draft *draft, const double *weights)
{
  const uint32_t codes = draft->channel->info.codes;
  double largest = 0;
  int exponent;
  for (uint32_t code = 0; code < codes; code++)
    largest = fmax (largest, fabs (weights[code]));
  frexp (largest, &exponent);
  exponent -= __builtin_ctzll (WEIGHT_BIAS);
  uint64_t *table = add_weight_table (draft);
  for (uint32_t code = 0; code < codes; code++)
    table[code] = integer_weight (weights[code], exponent);
  return exponent;
}

static PlanQuestion
add_question (const Draft *draft, const CuhistQuestion *question)
{
  const CuhistChannelInfo *info = &draft->channel->info;
  PlanQuestion added = { question->kind, question->channel, draft->reduction->n_probes };
  if (question->kind == CUHIST_QUESTION_PERCENTILE) {
    add_probe (draft, percentile_probe (question->percent));
  } else if (question->kind == CUHIST_QUESTION_SHARE) {
    const uint32_t first = tallies_below (info, question->lowest),
                   end = tallies_below (info, floor (question->highest) + 1);
    add_probe (draft, (Probe){ PROBE_RANGE, first, MAX (first, end) });
  } else {
    added.exponent = add_mean (draft, question->weights);
  }
  return added;
}

static bool
add_reduction (CuhistPlan *plan, const PlanChannel *channel, const CuhistQuestion *questions,
    CuhistError *error)
{
  size_t n_tables = channel->circular ? 2 : 0, n_probes = WORD_SINES;
  for (const CuhistQuestion *q = questions; q < questions + plan->n_questions; q++) {
    n_tables += q->channel == channel->index && q->kind == CUHIST_QUESTION_MEAN;
    n_probes += q->channel == channel->index && q->kind != CUHIST_QUESTION_MEAN;
  }
  const size_t probe_bytes = (n_probes + 4 * n_tables) * sizeof (Probe),
               weight_bytes = n_tables * channel->n_tallies * sizeof (uint64_t),
               most_bin_bytes = (channel->info.bins + 1) * sizeof (uint32_t);
  Reduction *reduction = &plan->reductions[channel->index];
  *reduction = (Reduction){
    .n_tallies = channel->n_tallies,
    .tally_offset = (uint32_t) channel->info.tally_offset,
    .bins = channel->info.bins,
    .one_bin_per_tally = channel->one_bin_per_tally && channel->n_tallies <= channel->info.bins,
  };
  reduction->probes = add_part (plan, probe_bytes);
  reduction->weights = add_part (plan, weight_bytes);
  if (!cuhist_extend (&plan->recipe, plan->recipe_size + most_bin_bytes + sizeof (uint64_t), error))
    return false;

  const Draft draft = { plan, channel, reduction, part_at (plan, reduction->probes),
    part_at (plan, reduction->weights) };
  describe_bins (&draft);
  add_standard_probes (&draft);
  for (uint32_t i = 0; i < plan->n_questions; i++) {
    if (questions[i].channel == channel->index)
      plan->questions[i] = add_question (&draft, &questions[i]);
  }
  return true;
}

bool
cuhist_plan_reductions (
    CuhistPlan *plan, const CuhistQuestion *questions, uint32_t n_questions, CuhistError *error)
{
  if (n_questions > CUHIST_MAX_QUESTIONS)
    return INVALID (error, "%u questions: must be at most %d", n_questions, CUHIST_MAX_QUESTIONS);
  if (n_questions > 0 && !questions)
    return INVALID (error, "%u questions: there is no array of them", n_questions);
  CuhistQuestion *ours = cuhist_allocate (n_questions * sizeof *ours, error);
  plan->questions = cuhist_allocate (n_questions * sizeof *plan->questions, error);
  plan->n_questions = n_questions;
  bool written =
      ours && plan->questions && read_questions (plan, questions, n_questions, ours, error);
  for (uint32_t i = 0; written && i < plan->n_channels; i++)
    written = add_reduction (plan, &plan->channels[i], ours, error);
  free (ours);
  return written;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reduces regions, and moves their records into the results. */

#include "records.h"

#include <stdlib.h>

#include "narrow.h"
#include "reduce/host.h"

/* Past these, there is room for one more record of any length. */
#define GATHERED_WORDS 8192

static size_t
word_bytes (const Records *records)
{
  return records->work->outline.wide ? sizeof (uint64_t) : sizeof (uint32_t);
}

bool
cuhist_records_prepare (Records *records, const Work *work, Outlet *outlet, CuhistError *error)
{
  const CuhistPlan *plan = work->outline.plan;
  size_t longest = 0, scratch = 0;
  for (const Reduction *r = plan->reductions; r < plan->reductions + plan->n_channels; r++) {
    longest = MAX (longest, most_record_words (r, work->outline.answers | CUHIST_ANSWER_TALLIES));
    scratch = MAX (scratch, cuhist_narrow_scratch (r->n_tallies));
  }
  records->work = work;
  records->outlet = outlet;
  return cuhist_reserve (
             &records->words, (GATHERED_WORDS + longest) * word_bytes (records), error) &&
      cuhist_reserve (&records->scratch, scratch * sizeof (uint32_t), error);
}

void
cuhist_records_clear (Records *records)
{
  free (records->words.data);
  free (records->scratch.data);
}

static uint32_t
answers_of (const Work *work, uint32_t region, uint32_t channel)
{
  return region_answers (work->outline.answers, work->regions[region].tallied_channels, channel);
}

void
cuhist_records_flush (Records *records)
{
  const Work *work = records->work;
  Outlet *outlet = records->outlet;
  const uint8_t *words = records->words.data;
  pthread_mutex_lock (&outlet->lock);
  for (uint32_t i = 0; i < records->n_records; i++) {
    const uint32_t region = records->places[i].region, channel = records->places[i].channel,
                   n_words = records->places[i].n_words, input = work->regions[region].input;
    CuhistResult *result = outlet->results[input];
    void *room = cuhist_result_room (result, n_words, &outlet->error);
    if (!room)
      break;
    memcpy (room, words, n_words * word_bytes (records));
    words += n_words * word_bytes (records);
    cuhist_result_keep (result, region - work->inputs[input].first_region, channel,
        answers_of (work, region, channel), n_words);
  }
  pthread_mutex_unlock (&outlet->lock);
  records->n_records = 0;
  records->n_words = 0;
}

static void *
next_words (const Records *records)
{
  return (uint8_t *) records->words.data + records->n_words * word_bytes (records);
}

/* Makes the next @n_words a record. */
static void
gather (Records *records, uint32_t region, uint32_t channel, uint32_t n_words)
{
  records->places[records->n_records].region = region;
  records->places[records->n_records].channel = channel;
  records->places[records->n_records++].n_words = n_words;
  records->n_words += n_words;
  if (records->n_records == MAX_GATHERED_RECORDS || records->n_words > GATHERED_WORDS)
    cuhist_records_flush (records);
}

/* From @counters, or else from @tallies. Inputs may share a sum. */
static void
add_to_sum (Records *records, uint32_t region, const Counters *counters, const uint64_t *tallies)
{
  const CuhistPlan *plan = records->work->outline.plan;
  const WorkInput *input = &records->work->inputs[records->work->regions[region].input];
  if (!sum_table (input->sum, plan, region - input->first_region, 0))
    return;
  pthread_mutex_lock (&records->outlet->lock);
  for (uint32_t i = 0; i < input->sum->n_channels; i++) {
    uint64_t *sum = sum_table (input->sum, plan, region - input->first_region, i);
    if (counters)
      cuhist_counters_add_to_tallies (&counters[i], sum);
    for (size_t k = 0; tallies && k < plan->reductions[i].n_tallies; k++)
      sum[k] += tallies[plan->reductions[i].tally_offset + k];
  }
  pthread_mutex_unlock (&records->outlet->lock);
}

void
cuhist_records_add_counters (Records *records, uint32_t region, Counters *counters)
{
  const Work *work = records->work;
  add_to_sum (records, region, counters, NULL);
  for (uint32_t i = 0; i < work->outline.plan->n_channels; i++)
    gather (records, region, i,
        cuhist_reduce_narrow (work->outline.plan, i, answers_of (work, region, i), &counters[i],
            records->scratch.data, next_words (records)));
}

void
cuhist_records_add_tallies (Records *records, uint32_t region, uint64_t *tallies)
{
  const Work *work = records->work;
  const CuhistPlan *plan = work->outline.plan;
  add_to_sum (records, region, NULL, tallies);
  for (uint32_t i = 0; i < plan->n_channels; i++)
    gather (records, region, i,
        cuhist_reduce_to_words (plan, i, answers_of (work, region, i),
            tallies + plan->reductions[i].tally_offset, work->outline.wide, next_words (records)));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies records and thumbnails into results as their words arrive. */

#include "mailbox.h"

#include <stdlib.h>

/* The GPU's stores leave no line in the host's nearer caches, so those to come are fetched early.
 */
#define PREFETCHED_REGIONS 4
#define PREFETCHED_LINES 3
#define LINE_WORDS 16

static void
free_words (Mailbox *mailbox)
{
  if (mailbox->capacity)
    cuhist_driver.host_free (mailbox->words);
  mailbox->capacity = 0;
}

static bool
reserve (Mailbox *mailbox, size_t n_words, CuhistError *error)
{
  if (n_words <= mailbox->capacity)
    return true;
  n_words = MAX (n_words, mailbox->capacity + mailbox->capacity / 2);
  free_words (mailbox);
  void *memory;
  if (!DRIVER (
          error, host_allocate, &memory, n_words * sizeof (uint32_t), CU_MEMHOSTALLOC_DEVICEMAP))
    return false;
  mailbox->words = memory;
  mailbox->capacity = n_words;
  cuhist_mailbox_empty (mailbox);
  return true;
}

bool
cuhist_mailbox_expect (
    Mailbox *mailbox, const Work *work, const Schedule *schedule, CuhistError *error)
{
  const size_t size = work->outline.n_regions * sizeof (Outlet),
               thumbnails_size = work->n_thumbnails * sizeof (Thumbnail);
  if (!reserve (mailbox, schedule->record_words + work->n_cells, error) ||
      !cuhist_extend (&mailbox->outlets, size, error) ||
      (thumbnails_size && !cuhist_extend (&mailbox->thumbnails, thumbnails_size, error)))
    return false;
  memcpy (mailbox->outlets.data, schedule->outlets, size);
  if (thumbnails_size)
    memcpy (mailbox->thumbnails.data, work->thumbnails, thumbnails_size);
  mailbox->record_words = schedule->record_words;
  mailbox->next_thumbnail = 0;
  mailbox->n_thumbnails = work->n_thumbnails;
  mailbox->answers = work->outline.answers;
  mailbox->next_region = 0;
  mailbox->n_regions = work->outline.n_regions;
  return true;
}

/* False if some are yet to arrive. */
static bool
copy_words (const uint32_t *restrict from, size_t n, uint32_t *restrict to)
{
  uint32_t all = ARRIVED;
  atomic_thread_fence (memory_order_acquire);
  for (size_t i = 0; i < n; i++) {
    const uint32_t word = from[i];
    all &= word;
    to[i] = word & ~ARRIVED;
  }
  return all != 0;
}

/* Words @first to before @end of the record that starts at @from. */
static bool
take_words (uint32_t *from, size_t first, size_t end, CuhistResult *result, Waiter *waiter,
    CuhistError *error)
{
  uint32_t *to = cuhist_result_room (result, end, error);
  if (!to)
    return false;
  while (first < end &&
      !(__atomic_load_n (&from[end - 1], __ATOMIC_RELAXED) &&
          copy_words (from + first, end - first, to + first))) {
    if (!cuhist_wait_a_little (waiter, error))
      return false;
  }
  return true;
}

static bool
take_record (uint32_t *from, uint32_t region, uint32_t channel, uint32_t answers,
    CuhistResult *result, Waiter *waiter, CuhistError *error)
{
  const uint32_t n_probes = probes_in_record (&result->plan->reductions[channel], answers);
  if (!take_words (from, 0, n_probes, result, waiter, error))
    return false;
  const void *probes = cuhist_result_room (result, 0, error);
  if (!probes)
    return false;
  const RecordShape shape = shape_of_record (&(Record){ result->plan, channel, answers, probes });
  const size_t n_words = (size_t) n_probes + shape.n_bins + shape.n_tallies;
  if (!take_words (from, n_probes, n_words, result, waiter, error))
    return false;
  memset (from, 0, n_words * sizeof *from);
  cuhist_result_keep (result, region, channel, answers, n_words);
  return true;
}

/* Those of the result whose regions end before the mailbox's next. */
static bool
take_thumbnails (Mailbox *mailbox, CuhistResult *result, Waiter *waiter, CuhistError *error)
{
  const uint32_t first_region = mailbox->next_region - result->n_regions;
  for (; mailbox->next_thumbnail < mailbox->n_thumbnails; mailbox->next_thumbnail++) {
    const Thumbnail *thumbnail = (Thumbnail *) mailbox->thumbnails.data + mailbox->next_thumbnail;
    if (thumbnail->region >= mailbox->next_region)
      break;
    uint32_t *from = mailbox->words + mailbox->record_words + thumbnail->first_cell;
    if (!take_words (from, 0, cells_of (thumbnail), result, waiter, error) ||
        !cuhist_result_keep_thumbnail (result, thumbnail->region - first_region, thumbnail, error))
      return false;
    memset (from, 0, cells_of (thumbnail) * sizeof *from);
  }
  return true;
}

bool
cuhist_mailbox_collect (Mailbox *mailbox, CuhistResult *result, Waiter *waiter, CuhistError *error)
{
  const Outlet *outlets = (Outlet *) mailbox->outlets.data + mailbox->next_region;
  const CuhistPlan *plan = result->plan;
  const uint32_t n_left = mailbox->n_regions - mailbox->next_region;
  mailbox->next_region += result->n_regions;
  /* They come first, and are taken while the GPU works on the records. */
  if (!take_thumbnails (mailbox, result, waiter, error))
    return false;
  for (uint32_t region = 0; region < result->n_regions; region++) {
    uint32_t *from = mailbox->words + outlets[region].first_word;
    const size_t ahead = outlets[MIN (region + PREFETCHED_REGIONS, n_left - 1)].first_word -
        outlets[region].first_word;
    for (uint32_t channel = 0; channel < plan->n_channels; channel++) {
      const uint32_t answers =
          region_answers (mailbox->answers, outlets[region].tallied_channels, channel);
      for (size_t line = 0; ahead && line < PREFETCHED_LINES; line++)
        __builtin_prefetch (
            (void *) ((uintptr_t) from + (ahead + line * LINE_WORDS) * sizeof *from), 1);
      if (!take_record (from, region, channel, answers, result, waiter, error))
        return false;
      from += mailbox_words (&plan->reductions[channel], answers);
    }
  }
  return true;
}

void
cuhist_mailbox_empty (Mailbox *mailbox)
{
  if (mailbox->capacity)
    memset (mailbox->words, 0, mailbox->capacity * sizeof (uint32_t));
}

void
cuhist_mailbox_release (Mailbox *mailbox)
{
  free_words (mailbox);
  free (mailbox->outlets.data);
  free (mailbox->thumbnails.data);
}

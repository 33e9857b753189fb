/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "mailbox.h"

#include <time.h>

#define DELIVERY_THREADS 256
/* Most frames are done by then, and waking from a sleep would take about as long again. */
#define SPIN_NANOSECONDS 50000
#define LONGEST_NAP_NANOSECONDS 2000000

static int64_t
nanoseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
}

static bool
reserve (Mailbox *mailbox, size_t n_words, CuhistError *error)
{
  if (n_words <= mailbox->capacity)
    return true;
  cuhist_mailbox_release (mailbox);
  void *memory;
  if (!DRIVER (
          error, host_allocate, &memory, n_words * sizeof (uint64_t), CU_MEMHOSTALLOC_DEVICEMAP))
    return false;
  mailbox->delivery.mailbox = memset (memory, 0, n_words * sizeof (uint64_t));
  mailbox->capacity = n_words;
  return true;
}

bool
cuhist_mailbox_expect (Mailbox *mailbox, const Destination *destination, size_t n_tallies,
    CUstream stream, CuhistError *error)
{
  Delivery *delivery = &mailbox->delivery;
  const size_t n_words = MAX (n_tallies * (destination->wide ? 2 : 1), 1);
  if (!reserve (mailbox, n_words, error))
    return false;
  if (++delivery->ticket == 0) {
    memset (delivery->mailbox, 0, mailbox->capacity * sizeof (uint64_t));
    delivery->ticket = 1;
  }
  delivery->words = destination->counters;
  delivery->n_words = (uint32_t) n_words;
  mailbox->n_tallies = n_tallies;
  mailbox->wide = destination->wide;
  mailbox->stream = stream;
  mailbox->requested = nanoseconds ();

  return true;
}

bool
cuhist_mailbox_fetch (const Mailbox *mailbox, const Gpu *gpu, CuhistError *error)
{
  const Delivery *delivery = &mailbox->delivery;
  uint32_t blocks = (uint32_t) MIN (
      divide_up (delivery->n_words, DELIVERY_THREADS), 4ull * gpu->tuning.multiprocessors);
  return cuhist_gpu_launch (gpu,
      (KernelCall){ KERNEL_DELIVER, blocks, DELIVERY_THREADS, 0, delivery }, mailbox->stream,
      error);
}

/* Copies the words as they arrive, if there is a place @to. Returns how long it spun, which
 * is past SPIN_NANOSECONDS if it gave up. */
static int64_t
receive (const Delivery *delivery, uint64_t *to)
{
  const uint64_t *mailbox = delivery->mailbox, ticket = delivery->ticket;
  int64_t spun = 0;
  for (uint32_t i = 0, n = delivery->n_words; i < n; i++) {
    uint64_t word = __atomic_load_n (&mailbox[i], __ATOMIC_ACQUIRE);
    for (int64_t then = 0; word >> 32 != ticket;
         word = __atomic_load_n (&mailbox[i], __ATOMIC_ACQUIRE)) {
      const int64_t now = nanoseconds ();
      spun += then ? now - then : 1;
      then = now;
      if (spun > SPIN_NANOSECONDS)
        return spun;
    }
    if (to)
      to[i] = (uint32_t) word;
  }
  return spun;
}

/* An upload takes about as long each time, and waking from the driver's wait can take as long
 * again. So the thread sleeps on a timer, whose length is steered to end a little before the
 * result. */
static int64_t
nap_and_receive (Mailbox *mailbox, uint64_t *to)
{
  const int64_t left = mailbox->requested + mailbox->nap - nanoseconds ();
  if (left > 0)
    nanosleep (&(struct timespec){ .tv_nsec = left }, NULL);
  const int64_t spun = receive (&mailbox->delivery, to);
  if (spun == 0)
    mailbox->nap -= mailbox->nap / 16 + SPIN_NANOSECONDS / 10;
  else if (spun > SPIN_NANOSECONDS)
    mailbox->nap += mailbox->nap / 16 + SPIN_NANOSECONDS / 2;
  else
    mailbox->nap += (spun - SPIN_NANOSECONDS / 3) / 4;
  mailbox->nap = MIN (MAX (mailbox->nap, 0), LONGEST_NAP_NANOSECONDS);
  return spun;
}

bool
cuhist_mailbox_collect (
    Mailbox *mailbox, const Gpu *gpu, uint64_t *tallies, bool accumulate, CuhistError *error)
{
  const bool in_one_pass = !accumulate && !mailbox->wide && mailbox->n_tallies > 0;
  uint64_t *to = in_one_pass ? tallies : NULL;
  const bool arrived =
      (mailbox->follows_upload ? nap_and_receive (mailbox, to)
                               : receive (&mailbox->delivery, to)) <= SPIN_NANOSECONDS;
  if (!arrived) {
    if (!cuhist_gpu_enter (gpu, error))
      return false;
    bool finished = cuhist_gpu_finish (gpu, mailbox->stream, error);
    cuhist_gpu_leave ();
    if (!finished)
      return false;
  }

  const uint64_t *words = mailbox->delivery.mailbox;
  for (size_t i = 0, n = arrived && in_one_pass ? 0 : mailbox->n_tallies; i < n; i++) {
    uint64_t tally =
        mailbox->wide ? (uint32_t) words[2 * i] | words[2 * i + 1] << 32 : (uint32_t) words[i];
    tallies[i] = tally + (accumulate ? tallies[i] : 0);
  }
  return true;
}

void
cuhist_mailbox_release (Mailbox *mailbox)
{
  if (mailbox->capacity)
    cuhist_driver.host_free (mailbox->delivery.mailbox);
  mailbox->capacity = 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses between spinning, the driver's wait and a timer. */

#include "waiting.h"

#include <stdatomic.h>
#include <time.h>

/* Nearly every frame is done by then, and waking from a sleep takes about half as long. */
#define SPIN_NANOSECONDS 200000
/* More threads than this are queueing for the GPU, and would only keep cores busy. */
#define MOST_SPINNERS 4
#define WAIT_AFTER_NAP_NANOSECONDS 16000
#define LONGEST_NAP_NANOSECONDS 2000000

static atomic_int n_spinners;

static int64_t
nanoseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
}

static void
stop_spinning (Waiter *waiter)
{
  if (waiter->spins)
    atomic_fetch_sub (&n_spinners, 1);
  waiter->spins = false;
}

bool
cuhist_wait_for_stream (Waiter *waiter, CuhistError *error)
{
  stop_spinning (waiter);
  waiter->has_slept = true;
  if (!cuhist_gpu_enter (waiter->gpu, error))
    return false;
  const bool finished = cuhist_gpu_finish (waiter->gpu, waiter->stream, error);
  cuhist_gpu_leave ();
  return finished;
}

bool
cuhist_wait_a_little (Waiter *waiter, CuhistError *error)
{
  const int64_t now = nanoseconds ();
  if (waiter->has_slept)
    return FAIL (error, CUHIST_ERROR_GPU, "the GPU finished without delivering a result");
  if (waiter->began == 0) {
    waiter->began = now;
    waiter->spins = true;
    if (atomic_fetch_add (&n_spinners, 1) >= MOST_SPINNERS)
      stop_spinning (waiter);
  }
  return (waiter->spins && now - waiter->began < SPIN_NANOSECONDS) ||
      cuhist_wait_for_stream (waiter, error);
}

bool
cuhist_spin_for_stream (const Gpu *gpu, CUstream stream, CuhistError *error)
{
  Waiter waiter = { gpu, stream };
  CUresult state = CUDA_SUCCESS;
  bool waits = DRIVER (error, event_record, gpu->finished, stream);
  while (waits && (state = cuhist_driver.event_query (gpu->finished)) == CUDA_ERROR_NOT_READY)
    waits = cuhist_wait_a_little (&waiter, error);
  stop_spinning (&waiter);
  return waits && cuhist_driver_check (state, "event_query", error);
}

int64_t
cuhist_waiter_finish (Waiter *waiter)
{
  stop_spinning (waiter);
  return waiter->began ? nanoseconds () - waiter->began : 0;
}

void
cuhist_nap_start (Nap *nap)
{
  nap->sent = nanoseconds ();
}

void
cuhist_nap_take (const Nap *nap)
{
  const int64_t left = nap->sent + nap->length - nanoseconds ();
  if (left > 0)
    nanosleep (&(struct timespec){ .tv_nsec = left }, NULL);
}

void
cuhist_nap_steer (Nap *nap, int64_t waited)
{
  if (waited == 0)
    nap->length -= nap->length / 16 + WAIT_AFTER_NAP_NANOSECONDS / 3;
  else
    nap->length += (MIN (waited, SPIN_NANOSECONDS) - WAIT_AFTER_NAP_NANOSECONDS) / 4;
  nap->length = MIN (MAX (nap->length, 0), LONGEST_NAP_NANOSECONDS);
}

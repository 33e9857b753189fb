/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the algorithm, and portions the work out among blocks. It makes no driver calls. */

#pragma once

#include "launch.h"
#include "request/work.h"
#include "tuning.h"

typedef struct {
  uint32_t blocks, threads, shared_bytes;
  const Portion *portions; /* one for each span, or if @queued one for each block */
  bool queued;
  int stripe_kernel; /* the one of STRIPE_KERNELS that can count every portion, or -1 */
  HostBuffer draft, storage;
} Schedule;

CuhistAlgorithm cuhist_choose_algorithm (const Tuning *tuning, const CuhistJob *job);

/* @planes are where the device will find the frame; only their alignment matters. A
 * @plain_destination is one that a Stripe can count into. */
bool cuhist_schedule (Schedule *schedule, const Tuning *tuning, const Work *work,
    const CuhistPlane *planes, bool plain_destination, CuhistError *error);
void cuhist_schedule_clear (Schedule *schedule);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Waits for the GPU to store something in host memory: by spinning, and then by sleeping. */

#pragma once

#include "gpu.h"

typedef struct {
  const Gpu *gpu;
  CUstream stream;
  int64_t began; /* 0: nothing has been missed yet */
  bool spins, has_slept;
} Waiter;

/* Call when something has not arrived, and then look again. False if it never will. */
bool cuhist_wait_a_little (Waiter *waiter, CuhistError *error);
/* Sleeps until the stream's work is done. */
bool cuhist_wait_for_stream (Waiter *waiter, CuhistError *error);
/* The same, but it spins first. It needs the context entered. */
bool cuhist_spin_for_stream (const Gpu *gpu, CUstream stream, CuhistError *error);
/* Returns how many nanoseconds it waited. */
int64_t cuhist_waiter_finish (Waiter *waiter);

/* An upload takes about as long each time, and waking from the driver's wait can take as long
 * again. So the thread first sleeps on a timer, which is steered to end just before the result. */
typedef struct {
  int64_t sent, length;
} Nap;

void cuhist_nap_start (Nap *nap);
void cuhist_nap_take (const Nap *nap);
/* @waited is what was left to wait after the nap. */
void cuhist_nap_steer (Nap *nap, int64_t waited);

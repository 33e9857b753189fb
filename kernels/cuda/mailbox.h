/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings tallies from the device to the host: see Delivery. */

#pragma once

#include "gpu.h"
#include "launch.h"

typedef struct {
  Delivery delivery;
  size_t capacity; /* words */
  size_t n_tallies;
  bool wide; /* two words to a tally */
  CUstream stream;
  bool follows_upload; /* the caller's to set */
  int64_t requested;
  int64_t nap; /* nanoseconds that such jobs have been taking, less a short spin */
} Mailbox;

/* Sets up the Delivery of @destination's @n_tallies. These two need the context entered. */
bool cuhist_mailbox_expect (Mailbox *mailbox, const Destination *destination, size_t n_tallies,
    CUstream stream, CuhistError *error);
/* Queues a launch that makes it, where the counting launch has not. */
bool cuhist_mailbox_fetch (const Mailbox *mailbox, const Gpu *gpu, CuhistError *error);
bool cuhist_mailbox_collect (
    Mailbox *mailbox, const Gpu *gpu, uint64_t *tallies, bool accumulate, CuhistError *error);
/* The context must be entered. */
void cuhist_mailbox_release (Mailbox *mailbox);

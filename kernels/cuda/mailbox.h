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
} Mailbox;

/* Queues the delivery of @sink's @n_tallies. The context must be entered. */
bool cuhist_mailbox_request (Mailbox *mailbox, const Gpu *gpu, const Sink *sink, size_t n_tallies,
    CUstream stream, CuhistError *error);
bool cuhist_mailbox_collect (
    const Mailbox *mailbox, const Gpu *gpu, uint64_t *tallies, bool accumulate, CuhistError *error);
/* The context must be entered. */
void cuhist_mailbox_release (Mailbox *mailbox);

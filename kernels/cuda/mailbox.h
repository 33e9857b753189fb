/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes records out of the mapped host memory that the GPU delivers them to: see delivery.h. */

#pragma once

#include "reduce/result.h"
#include "schedule.h"
#include "waiting.h"

typedef struct {
  uint32_t *words; /* zero, but for those that have arrived and not been taken */
  size_t capacity;
  HostBuffer outlets, thumbnails; /* copies of its schedule's and its work's */
  size_t record_words;
  uint32_t answers;
  uint32_t next_region, n_regions;
  uint32_t next_thumbnail, n_thumbnails;
} Mailbox;

/* Readies it for the records of @work. This and releasing need the context entered. */
bool cuhist_mailbox_expect (
    Mailbox *mailbox, const Work *work, const Schedule *schedule, CuhistError *error);
/* Fills @result with the next regions' records and thumbnails, as they arrive. */
bool cuhist_mailbox_collect (
    Mailbox *mailbox, CuhistResult *result, Waiter *waiter, CuhistError *error);
/* After a failure, and once nothing more can arrive. */
void cuhist_mailbox_empty (Mailbox *mailbox);
void cuhist_mailbox_release (Mailbox *mailbox);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Queues a request on its stream: any uploads, then each wave's counting and delivery. The first
 * delivery makes all thumbnails. Frames are kept in their histories before the last delivery, which
 * tells the caller that they are free. */

#pragma once

#include "arguments.h"
#include "mailbox.h"

/* What is reused from request to request. It starts zeroed. */
typedef struct {
  Schedule schedule;
  Destination destination;
  AreaUse uses[N_AREAS];
  HostBuffer frames, table;
} Sender;

/* Schedules @work, and sets the uses of its scratch. With no @output it will deliver records,
 * unless the work is wide: then it leaves 64-bit tallies in the scratch. */
bool cuhist_sender_prepare (Sender *sender, const Gpu *gpu, const Work *work,
    const CuhistDeviceCounts *output, CuhistError *error);
/* These two need the context entered. */
bool cuhist_sender_queue (Sender *sender, const Gpu *gpu, const Work *work,
    const CuhistDeviceCounts *output, Scratch *scratch, Mailbox *mailbox, CuhistError *error);
void cuhist_sender_clear (Sender *sender);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills in the kernels' arguments from a schedule. */

#pragma once

#include "schedule.h"
#include "scratch.h"

/* Where the device finds an input's frame, and the one before it. */
typedef struct {
  CuhistPlane current[CUHIST_MAX_PLANES], previous[CUHIST_MAX_PLANES];
} DeviceFrames;

/* What the launches of one request share. */
typedef struct {
  const Work *work;
  const Schedule *schedule;
  const Scratch *scratch;
  const DeviceFrames *frames; /* for each input */
  Destination destination;
} Launches;

InputPlanes cuhist_input_planes (const DeviceFrames *frames);
void cuhist_describe_sampler (Sampler *sampler, const Launches *launches, uint32_t input);
void cuhist_describe_portions (Launch *launch, const Launches *launches, const Counting *counting);
void cuhist_describe_stripes (
    StripeLaunch *launch, const Launches *launches, const Counting *counting);
/* All but the mailbox. */
void cuhist_describe_delivery (
    Delivery *delivery, const Launches *launches, const Wave *wave, bool has_sums);
/* All but its records, which must have their mailbox. */
void cuhist_describe_thumbnails (
    ThumbnailDelivery *delivery, const Launches *launches, uint32_t first_block);

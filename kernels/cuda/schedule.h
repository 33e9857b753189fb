/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The launches that carry out some work. It is kept while the work's version stays the same.
 *
 * Regions are taken in *waves*, whose tallies fit a fixed amount of scratch. A wave is counted by
 * one launch or a few, and then delivered by one. */

#pragma once

#include "delivery.h"
#include "portions.h"
#include "stencils.h"

typedef struct {
  uint32_t first_region, n_regions;
  uint32_t first_counting, end_counting;
} Wave;

/* What a schedule depends on. */
typedef struct {
  uint64_t work_version;
  Tuning tuning;
  bool delivers; /* records; else all regions are one wave, whose counts stay on the device */
  bool plain_destination;
} ScheduleKey;

typedef struct {
  ScheduleKey key;
  uint64_t version; /* not 0 */
  const Wave *waves;
  uint32_t n_waves;
  uint32_t wave_regions; /* the most in one */
  const Counting *countings;
  uint32_t n_countings;
  const Portion *portions;
  size_t n_portions;
  bool any_queued, any_of_several_inputs;
  const bool *keeps_in_place; /* for each input: the counting also updates its history */
  const Outlet *outlets;      /* for each region, if it delivers */
  /* Regions that only move keep their outlets: the first so many have been the same since then. */
  uint32_t n_outlets;
  uint64_t outlets_version;
  size_t record_words; /* in the mailbox, where the cells of thumbnails follow them */
  Stencils stencils;   /* they outlast any one schedule */

  HostBuffer wave_storage, counting_storage, portion_storage, keep_storage, outlet_storage, drafts;
} Schedule;

CuhistAlgorithm cuhist_choose_algorithm (const Tuning *tuning, const Work *work);

/* @schedule starts zeroed. */
bool cuhist_schedule_update (
    Schedule *schedule, const Work *work, const ScheduleKey *key, CuhistError *error);
/* The context must be entered, if it can be. */
void cuhist_schedule_clear (Schedule *schedule);

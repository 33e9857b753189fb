/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Launch shapes for a GPU: its architecture's row of a table, cut to what the device reports. */

#pragma once

#include <stdint.h>

typedef struct {
  uint32_t threads;
  uint32_t blocks_per_multiprocessor;
  uint32_t copy_bytes; /* shared memory that a block may spend on copies of counters */
} LaunchShape;

typedef struct {
  LaunchShape stripes;      /* shared-atomic, whole rows of packed slots; the threads are fixed */
  LaunchShape word_stripes; /* the same, for 16-bit slots, whose larger tables cost more to sum */
  LaunchShape portions;     /* shared-atomic, a few large spans */
  LaunchShape queue;        /* shared-atomic, many regions */
  /* `auto` leaves shared memory past this many windows, or where a region has more than so many
   * tallies for each sample. */
  uint32_t most_windows;
  uint32_t most_tallies_per_sample;
  uint32_t multiprocessors;
  uint32_t block_shared_bytes;
} Tuning;

/* @architecture is 90 for compute capability 9.0. */
Tuning cuhist_tuning (uint32_t architecture, uint32_t multiprocessors, uint32_t block_shared_bytes);

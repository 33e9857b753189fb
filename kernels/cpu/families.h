/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Divides work into *pieces*, for workers to take in turn.
 *
 * A *family* is a region, its *head*, with any *zones*: the regions that follow it and cover it
 * exactly, whose tallies are added up in place of counting it. A family's pieces are *bands* of the
 * head's rows, for the channels that it must count itself, and then each zone. */

#pragma once

#include "request/work.h"

typedef struct {
  uint32_t head; /* a region */
  uint32_t n_bands, n_zones;
  uint32_t banded_channels, zoned_channels; /* where the head gets each from */
  uint64_t first_piece;
  /* Its input's only span that reads the history, if the rows of each band may be replaced there as
   * soon as it is counted. */
  const Span *keeping_span;
  bool keeps_while_counting; /* it reads every slot of its plane, and can store each in passing */

  /* While workers share it: the head's tallies from the pieces that they have handed in. */
  uint64_t *tallies;
  uint32_t n_handed_in;
} Family;

typedef struct {
  Family *families;
  uint32_t n_families;
  uint64_t n_pieces;
  uint32_t most_zones;   /* in a family */
  uint32_t *first_spans; /* for each region, and one past the last */
  HostBuffer family_storage, span_storage;
} Division;

/* @division starts zeroed. It holds until the work's version changes. */
bool cuhist_division_update (
    Division *division, const Work *work, uint32_t n_workers, CuhistError *error);
void cuhist_division_clear (Division *division);

static inline uint32_t
pieces_of (const Family *family)
{
  return family->n_bands + family->n_zones;
}

/* How many of @span's rows come before band @band of @n_bands. */
uint32_t cuhist_rows_before_band (const Span *span, uint32_t band, uint32_t n_bands);

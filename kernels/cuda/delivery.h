/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the host hands to the kernel that reduces a wave's tallies and delivers their records.
 *
 * Records are stored straight into the *mailbox*, which is mapped host memory. Each word carries
 * ARRIVED, so the host sees it come with no fence or sync, and puts a zero back. */

#pragma once

#include "plan/thumbnail.h"
#include "reduce/reduce.h"

#define DELIVERY_THREADS 256
#define ARRIVED (1u << NARROW_WORD_BITS)
/* Each record starts a cache line. */
#define RECORD_ALIGNMENT 16
#define BLOCK_CELLS CELL_ALIGNMENT
#define MAX_SECTIONS (CUHIST_MAX_BINS / SECTION_TALLIES + 1)

/* Where a region's records go. */
typedef struct {
  uint32_t first_word;
  uint16_t skipped_channels, tallied_channels;
} Outlet;

/* The sum that a region's tallies are added to. */
typedef struct {
  uint64_t *tallies;
  uint32_t n_channels; /* 0: there is none */
} SumOutlet;

/* What the sections of one table gather for the last of them. All but @samples is zero between
 * launches. */
typedef struct {
  uint64_t totals[MAX_TOTALS];
  uint32_t inverted_first, end; /* of the occupied tallies */
  uint32_t n_finished;
  uint32_t samples[MAX_SECTIONS];
} Gathering;

/* A block for each section of each channel of each region. */
typedef struct {
  uint32_t *tallies; /* left zero */
  uint32_t *mailbox;
  const Outlet *outlets;
  const SumOutlet *sums; /* NULL: no region has one */
  const uint8_t *recipe;
  const Logarithms *logarithms;
  /* Only tables of several sections use these two. */
  uint32_t *cumulative;  /* laid out as the tallies */
  Gathering *gatherings; /* by region, then channel */
  uint32_t region_tallies, region_sections;
  uint32_t n_channels, answers;
  Reduction reductions[CUHIST_MAX_CHANNELS];
} Delivery;

/* A delivery with more blocks after its own, each of which sums BLOCK_CELLS cells of a thumbnail.
 * They need no tallies, so they do not wait for the counting. */
typedef struct {
  Delivery records;
  uint32_t first_block;
  uint32_t n_thumbnails;
  const Thumbnail *thumbnails;
  const Stencil *stencils; /* by thumbnail; NULL: none has one */
  const uint32_t *stencil_words;
  uint32_t *cells;         /* in the mailbox */
  const Sampler *samplers; /* by input; NULL: there is only the next */
  Sampler sampler;
} ThumbnailDelivery;

PORTABLE uint32_t
sections_of (const Reduction *reduction)
{
  return (reduction->n_tallies + SECTION_TALLIES - 1) / SECTION_TALLIES;
}

/* The thumbnail that has the cell of this number. */
PORTABLE const Thumbnail *
thumbnail_with_cell (const ThumbnailDelivery *delivery, uint32_t cell)
{
  uint32_t low = 0, high = delivery->n_thumbnails;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    if (cell < delivery->thumbnails[middle].first_cell)
      high = middle;
    else
      low = middle;
  }
  return &delivery->thumbnails[low];
}

/* @thumbnail is one of the delivery's. */
PORTABLE ThumbnailShape
shape_of_thumbnail (const ThumbnailDelivery *delivery, const Thumbnail *thumbnail)
{
  ThumbnailShape shape = { delivery->stencil_words };
  if (delivery->stencils)
    shape.stencil = delivery->stencils[thumbnail - delivery->thumbnails];
  return shape;
}

/* The room that the mailbox has for a record. */
PORTABLE uint32_t
mailbox_words (const Reduction *reduction, uint32_t answers)
{
  return (most_record_words (reduction, answers) + RECORD_ALIGNMENT - 1) & ~(RECORD_ALIGNMENT - 1u);
}

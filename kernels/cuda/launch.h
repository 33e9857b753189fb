/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the host hands to the counting kernels. */

#pragma once

#include "plan/pass.h"
#include "plan/stencil.h"

#define MAX_PORTIONS 8
#define MAX_BLOCK_THREADS 1024
#define MAX_LOG2_COPIES 5
#define VECTOR_BYTES 16
#define VECTOR_SLOTS(packing) ((packing) == PACKING_8 ? 16 : (packing) == PACKING_16 ? 8 : 12)
/* Whether whole vectors can be counted through a stencil, from one of its words each. */
#define SUITS_STENCILS(packing, period) ((packing) != PACKING_3X10 && (period) == MAX_PERIOD)
/* A *run* is the fewest vectors of a row that hold whole pixels, of @period slots each. */
#define RUN_VECTORS(slots, period) ((slots) % (period) ? (period) : 1)
/* Shared memory for a counter that each lane adds to in place of one that it must not. */
#define SINK_BYTES 128
#define SORT_THREADS 256
#define SORT_ITEMS 8
#define SORT_STORAGE_BYTES (12 * 1024)

/* A span, and how consecutive blocks divide it among them. Its rows are cut into chunks. Where its
 * tables do not fit shared memory they are cut into windows, and each chunk is read by a block per
 * window. */
typedef struct __attribute__ ((aligned (16))) {
  /* Packed spans are read as rows of 16-byte vectors. These come first because the first loads
   * wait for them. */
  uint64_t first_row_offset; /* in the plane */
  uint64_t row_step;         /* bytes */
  uint32_t first_byte;       /* of a row */
  uint32_t row_vectors; /* colours have them too, if they are read from whole vectors; else 0 */
  uint32_t row_vectors_reciprocal; /* ceil (2^32 / row_vectors) */
  uint8_t plane;
  uint8_t kind, packing, period; /* as its pass's */

  uint32_t first_block;
  uint32_t chunk_rows;
  uint32_t taller_chunks; /* the first so many have one row more */
  uint32_t window_size;
  uint16_t windows;
  uint8_t log2_copies; /* of each shared counter */
  uint8_t ragged;      /* some vectors hold slots outside the span */
  uint16_t input;      /* among the request's */
  uint8_t differences; /* packed: it counts each slot's difference from the previous frame's */
  uint8_t keeps;       /* and then leaves its vectors in that frame's place */
  Span span;           /* its region is numbered within its wave */
  StencilRows stencil; /* of its slots if it is packed, and else of its samples */
  uint32_t step_y;     /* its input's, which may not be the launch's */
} Portion;

/* Counters to zero for the next launch. */
typedef struct {
  uint32_t *words;
  uint32_t n_words;
} Clearing;

/* Where the counts go. */
typedef struct {
  void *counts;
  const uint32_t *count_of_tally; /* NULL where no channel needs it */
  Clearing clearing;
  uint32_t region_size;
  bool binned; /* counts, not tallies */
  bool wide;   /* 64-bit */
} Destination;

/* Where packed passes find an input. */
typedef struct {
  const uint8_t *planes[CUHIST_MAX_PLANES];
  uint64_t sizes[CUHIST_MAX_PLANES];
  const uint8_t *previous[CUHIST_MAX_PLANES];
} InputPlanes;

/* General passes read through the sampler, so a launch that has any is for one input. */
typedef struct {
  /* A block takes the entry of the queue that it has the number of, or with no numbers its own.
   * With no queue it takes the last portion that starts at or before it, which saves a trip to
   * memory. */
  const Portion *queue;
  const uint32_t *entries;
  uint32_t first_blocks[MAX_PORTIONS];
  const InputPlanes *inputs; /* NULL: there is only the next */
  InputPlanes input;
  Portion portions[MAX_PORTIONS];
  uint32_t step_x, step_y;
  const uint32_t *stencils;
  Destination destination;
  Sampler sampler;
  Pass passes[CUHIST_MAX_CHANNELS];
  Table riders[MAX_TABLES];
} Launch;

#ifdef __CUDACC__
static_assert (sizeof (Launch) <= 4096, "older drivers take no larger argument");
#endif

/* The kernels that walk ribbons take a Launch too: see ribbon.cuh. Gamut's need more registers than
 * a larger block would leave them. */
#define GAMUT_THREADS 512
/* They find a sample by its bit in a row, in 32 bits. */
#define MAX_RIBBON_PLANE_BYTES (1u << 29)

/* A bit for each kind of pass that has the kernel of count_joint.cuh. */
#define JOINT_PATH_KINDS                                                                \
  (1u << PASS_HSV | 1u << PASS_JOINT | 1u << PASS_STORED_JOINT | 1u << PASS_RGB_JOINT | \
      1u << PASS_HSV_JOINT)

#define MAX_STRIPES 4
#define STRIPE_THREADS 1024
/* Each one's name, its packing, the place in the period that it skips, and whether it saturates. */
#define STRIPE_KERNELS(KERNEL)                 \
  KERNEL (8, PACKING_8, -1, false)             \
  KERNEL (8_xrgb, PACKING_8, 0, false)         \
  KERNEL (8_rgbx, PACKING_8, 3, false)         \
  KERNEL (16, PACKING_16, -1, false)           \
  KERNEL (16_saturating, PACKING_16, -1, true) \
  KERNEL (3x10, PACKING_3X10, -1, false)
/* Byte permutations for a pair of 16-bit words. */
#define NATIVE_HALVES 0x3210
#define SWAPPED_HALVES 0x2301

/* The commonest work: a packed span of whole vectors with a period of 4, whose tables fit shared
 * memory, for 32-bit counters with a bin for each code. A frame takes so few microseconds that each
 * instruction and each miss in the constant cache shows, so the host works out all that it can.
 * Block b of n takes rows b, b + n, and so on. */
typedef struct {
  const uint8_t *first_vector;
  uint32_t first_block;
  uint32_t row_step;
  uint32_t row_gap; /* from the end of a block's row to its next one */
  uint32_t row_vectors, row_vectors_reciprocal;
  uint32_t block_rows, taller_blocks;

  uint32_t table_bytes[MAX_PERIOD]; /* where each place's table starts */
  uint32_t bins;                    /* of all tables */
  uint32_t log2_copies, depth;
  uint32_t shift, byte_order;
  uint32_t *counts[MAX_TABLES];
} Stripe;

typedef struct {
  uint32_t first_blocks[MAX_STRIPES];
  Clearing clearing;
  Stripe stripes[MAX_STRIPES];
} StripeLaunch;

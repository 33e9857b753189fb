/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pass is one walk over a region, which counts up to MAX_TABLES channels. The general way from a
 * position to its tallies serves every format and channel, on the CPU and on the GPU. */

#pragma once

#include "joint.h"
#include "plan/formulas.h"

/* The tallies of one channel. */
typedef struct {
  uint32_t size; /* 0: the pass does not count it */
  uint32_t tally_offset;
  uint32_t count_offset;
  uint8_t rank; /* among the tables that its pass has */
  uint8_t component;
  uint8_t first_slot, slot_spacing; /* where a packed pass finds its samples */
  uint8_t channel;
  bool one_bin_per_tally;
} Table;

typedef enum {
  PASS_PACKED, /* the fast path: see Packing */
  PASS_CODES,  /* a stored component */
  PASS_BINS,   /* one that is too wide to have codes */
  PASS_JOINT,  /* a joint channel */
  /* Those whose axes are each another of a pixel's three stored components, or of its colours. */
  PASS_STORED_JOINT,
  PASS_RGB_JOINT,
  PASS_HSV_JOINT,
#define LIST_KIND(kind, ...) kind,
  FORMULAS (LIST_KIND)
#undef LIST_KIND
} PassKind;

/* A packed row is a run of equal *slots*, which take turns at belonging to each table. */
typedef enum {
  PACKING_8,
  PACKING_16,
  PACKING_3X10, /* three slots in the low bits of each little-endian 32-bit word */
} Packing;

#define MAX_PERIOD 4
#define NO_TABLE 0xff

typedef struct {
  uint8_t kind;
  uint8_t component; /* whose grid of samples is walked */
  uint8_t n_tables;
  uint8_t wanted; /* a bit for each table that has a size */
  uint8_t packing;
  /* Packed: 3 or 4, and the table of slot i % period. Unclipped: the slots from pixel to pixel in a
   * row, or 0 unless its colours are packed; and the table of each colour, in order of address. */
  uint8_t period;
  uint8_t table_at[MAX_PERIOD];
  bool reads_history; /* a packed pass then counts each slot's difference from the last frame's */
  uint8_t cost;       /* as a Formula's */
  uint16_t channels;  /* a bit for each that it counts */
  union {
    uint32_t edge_offset, joint_offset; /* among the sampler's */
  };
  uint32_t widest; /* of its tables' sizes; twice that if it is unclipped */
  Table tables[MAX_TABLES];
} Pass;

/* The samples of one pass in one region. */
typedef struct {
  uint32_t region; /* numbered through the whole request */
  uint16_t pass;
  uint16_t riders;     /* a bit for each channel that it counts in passing */
  uint32_t x, columns; /* in the pass's grid of samples */
  uint32_t y, rows;
  /* Packed passes: the slots of a row to count, for each place in the period. */
  int32_t begin[MAX_PERIOD], end[MAX_PERIOD];
} Span;

PORTABLE bool
rides_in (const Table *rider, const Span *span)
{
  return rider->size && span->riders >> rider->channel & 1;
}

/* The most tables that a general pass of this kind has. */
PORTABLE uint32_t
tables_of_kind (PassKind kind)
{
#define TABLES_IF(row_kind, name, n_tables) kind == (row_kind) ? (n_tables):
  return FORMULAS (TABLES_IF) 1;
#undef TABLES_IF
}

/* For the kind of any channel that has codes. */
PORTABLE void
find_codes (Position at, PassKind kind, uint32_t codes[MAX_TABLES])
{
  switch (kind) {
#define DERIVE(row_kind, name, n_tables) \
  case row_kind:                         \
    name##_codes (at, codes);            \
    break;
    FORMULAS (DERIVE)
#undef DERIVE
    default:
      codes[0] = read_code (&at.sampler->current[at.component], at.access, at.x, at.y);
      break;
  }
}

/* The same, of only one @table. */
PORTABLE uint32_t
find_code (Position at, PassKind kind, uint32_t table)
{
  uint32_t codes[MAX_TABLES] = { 0 }, code = 0;
  at.wanted = 1u << table;
  find_codes (at, kind, codes);
  /* An index that is not constant would take the codes out of registers. */
  for (uint32_t i = 0; i < MAX_TABLES; i++)
    code = i == table ? codes[i] : code;
  return tables_of_kind (kind) == 1 ? codes[0] : code;
}

PORTABLE bool
is_joint (PassKind kind)
{
  return kind >= PASS_JOINT && kind <= PASS_HSV_JOINT;
}

/* Whether a pass of this kind needs only each pixel's red, green and blue. */
PORTABLE bool
follows_from_rgb (PassKind kind)
{
  return kind == PASS_RGB || kind == PASS_UNCLIPPED || kind == PASS_HLG || kind == PASS_HSV ||
      kind == PASS_RGB_JOINT || kind == PASS_HSV_JOINT;
}

PORTABLE const Joint *
joint_of (const Sampler *sampler, const Pass *pass)
{
  return (const Joint *) (sampler->joints + pass->joint_offset);
}

/* Whether @component is chroma that several samples of @grid share. */
PORTABLE bool
is_coarser (const Sampler *sampler, uint32_t component, uint32_t grid)
{
  const CuhistComponent *own = &sampler->current[component].layout,
                        *walked = &sampler->current[grid].layout;
  return own->log2_x + own->log2_y > walked->log2_x + walked->log2_y;
}

PORTABLE uint32_t
find_axis_code (Position at, JointAxis axis)
{
  if (is_coarser (at.sampler, axis.component, at.component)) {
    at.x >>= at.sampler->current[axis.component].layout.log2_x;
    at.y = chroma_row (at.sampler, at.sampler->current, at.y);
  }
  at.component = axis.component;
  return find_code (at, (PassKind) axis.kind, axis.table);
}

PORTABLE uint32_t
find_cell (Position at, PassKind kind, const Joint *joint)
{
  uint32_t codes[MAX_TABLES], cell = 0;
  if (kind != PASS_JOINT) {
    if (kind == PASS_STORED_JOINT)
      pixel_at (at, codes);
    else
      find_codes (at, kind == PASS_HSV_JOINT ? PASS_HSV : PASS_RGB, codes);
    return joint_cell (joint, at.sampler->joints, codes);
  }
  /* Each turn holds every formula. */
  NOT_UNROLLED
  for (int i = 0; i < CUHIST_MAX_AXES && joint->axes[i].stride; i++)
    cell += at.sampler->joints[joint->axes[i].map + find_axis_code (at, joint->axes[i])];
  return cell < joint->outside ? cell : joint->outside;
}

/* Finds, for each table of @pass, the tally of sample (@x, @y). */
PORTABLE void
find_tallies (const Sampler *sampler, const Pass *pass, PassKind kind, Access access, uint32_t x,
    uint32_t y, uint32_t tallies[MAX_TABLES])
{
  const Position at = { sampler, access, pass->component, pass->wanted, x, y };
  if (kind == PASS_BINS)
    tallies[0] =
        find_bin (sampler->edges + pass->edge_offset, pass->tables[0].size - CUHIST_N_OUTLIERS,
            read_value (&sampler->current[pass->component], x, y));
  else if (is_joint (kind))
    tallies[0] = find_cell (at, kind, joint_of (sampler, pass));
  else
    find_codes (at, kind, tallies);
}

/* Runs the caller's macro WALK (kind) with the kind of a pass as a constant, which specialises its
 * loop. It is not for PASS_BINS or joints. */
#define WALK_CASE(kind, ...) \
  case kind:                 \
    WALK (kind);             \
    break;
#define WALK_WITH_CONSTANT_KIND(kind) \
  switch (kind) {                     \
    FORMULAS (WALK_CASE)              \
    default:                          \
      WALK (PASS_CODES);              \
      break;                          \
  }

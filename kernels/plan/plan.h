/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plan: its channels, the passes that count them, and the recipe that reduces them. */

#pragma once

#include <stdatomic.h>

#include "base/common.h"
#include "pass.h"
#include "reduction.h"

typedef struct {
  CuhistChannelInfo info;
  uint32_t index;
  PassKind kind;
  Formula formula; /* a stored channel has only its cost */
  uint32_t table;  /* among the formula's */
  uint32_t component;
  uint32_t planes; /* a bit for each that it reads */
  uint32_t n_tallies;
  uint32_t edge_offset;
  /* A joint channel's: a plan whose channels are its axes, and its place among the joints. */
  CuhistPlan *axes;
  uint32_t joint_offset;
  bool one_bin_per_tally;
  bool circular;
  bool is_nameless; /* it is derived, from a source with no name */
} PlanChannel;

/* Walks that together count every channel. */
typedef struct {
  Pass passes[CUHIST_MAX_CHANNELS];
  uint32_t n_passes;
  /* The first unclipped pass can carry riders: see formulas/unclipped.h. */
  uint32_t carrier;
  uint32_t rider_channels;  /* a bit for each */
  Table riders[MAX_TABLES]; /* for each of its tables; of size 0 where there is none */
} PassList;

/* Where in a record a question's answer is. */
typedef struct {
  CuhistQuestionKind kind;
  uint32_t channel;
  uint32_t word;
  int exponent; /* a weight is its integer times 2^exponent */
} PlanQuestion;

/* That of sines and cosines. */
#define UNIT_WEIGHT_EXPONENT (-61)

struct CuhistPlan {
  atomic_uint references;
  uint64_t serial; /* no other plan's, and not 0 */
  CuhistFormat format;
  ColorMatrix matrix;
  Clipping clipping;
  GamutRules gamut;
  HlgTables *hlg; /* NULL where no channel needs them */
  size_t hlg_size;
  HostBuffer joints; /* see joint.h */
  size_t joints_size;
  PlanChannel channels[CUHIST_MAX_CHANNELS];
  uint32_t n_channels;
  uint32_t n_tallies, n_counts;
  double *edges; /* of all channels */
  uint32_t n_edges;
  uint32_t *count_of_tally; /* where each of a region's tallies goes among its counts */

  PassList general;
  PassList packed;         /* the same channels, on the fast path where their layout allows */
  uint32_t planes_read;    /* a bit for each plane */
  uint32_t planes_to_keep; /* those that differences need from the last frame */
  uint32_t kinds;          /* a bit for each channel's PassKind */
  bool reads_neighbors;

  Reduction reductions[CUHIST_MAX_CHANNELS];
  HostBuffer recipe; /* the parts that reductions point to */
  size_t recipe_size;
  PlanQuestion *questions;
  uint32_t n_questions;
};

/* Fills in where @channel's samples come from. Returns NULL, or why they cannot be had. */
const char *cuhist_resolve_source (
    const CuhistFormat *format, const CuhistChannel *wanted, PlanChannel *channel);
/* The same for a joint channel. It gives @wanted a bin for each cell. */
bool cuhist_resolve_joint (const CuhistFormat *format, CuhistChannel *wanted, const char *name,
    PlanChannel *channel, CuhistError *error);
/* Once the channels are resolved, these fill in the rest. */
bool cuhist_plan_add_joint (CuhistPlan *plan, PlanChannel *channel, CuhistError *error);
bool cuhist_plan_hlg_tables (CuhistPlan *plan, CuhistError *error);
void cuhist_plan_passes (CuhistPlan *plan);
bool cuhist_plan_reductions (
    CuhistPlan *plan, const CuhistQuestion *questions, uint32_t n_questions, CuhistError *error);

/* By CUHIST_MAX_COUNTERS, if each of the first @n_channels takes its @widths in every region. */
uint32_t cuhist_regions_that_fit (
    const CuhistPlan *plan, uint32_t n_channels, const uint32_t *widths);

/* Checks the CUHIST_ANSWER_ bits, and replaces none with the default. */
bool cuhist_resolve_answers (uint32_t *answers, CuhistError *error);

static inline Probe
percentile_probe (double percent)
{
  const uint64_t units = (uint64_t) llround (percent * RANK_UNITS_PER_PERCENT);
  return (Probe){ PROBE_RANK, (uint32_t) units, (uint32_t) (units >> 32) };
}

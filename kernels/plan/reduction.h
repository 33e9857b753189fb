/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plan's recipe for reducing each channel, in a form that both back ends can follow.
 *
 * A channel's tallies in one region reduce to a *record*: a word for each of its probes, then the
 * run of bins from the lowest occupied to the highest, then likewise of tallies. A probe reads the
 * cumulative tallies, or one of the *totals*, which are sums of weighted tallies. */

#pragma once

#include "base/portable.h"
#include "cuhist.h"

typedef enum {
  PROBE_RANGE, /* the samples in tallies a <= i < b */
  PROBE_RANK,  /* the lowest tally that reaches a share of (b << 32 | a) / RANK_UNITS */
  PROBE_TOTAL, /* half b of total a */
} ProbeKind;

typedef struct {
  uint32_t kind, a, b;
} Probe;

/* Percentiles are in decimal: the double nearest to 0.1 is above it, and would round ranks up. */
#define RANK_UNITS_PER_PERCENT 1000000000
#define RANK_UNITS (UINT64_C (100) * RANK_UNITS_PER_PERCENT)

/* A weight has up to 63 bits, so it is totalled in two halves. */
enum {
  TOTAL_CODES,
  TOTAL_SQUARES,
  TOTAL_LOGARITHMS,                           /* two: of each tally's own logarithm */
  TOTAL_FIRST_WEIGHTS = TOTAL_LOGARITHMS + 2, /* two for each table of weights */
};

/* A circular channel has two tables of its own, for its sines and cosines. */
#define MAX_WEIGHT_TABLES (CUHIST_MAX_MEANS + 2)
#define MAX_TOTALS (TOTAL_FIRST_WEIGHTS + 2 * MAX_WEIGHT_TABLES)
/* Added to each weight, to keep it positive. */
#define WEIGHT_BIAS (UINT64_C (1) << 62)

/* The first words of a record. A total takes two, and a weighted mean therefore four. */
enum {
  WORD_SAMPLES,
  WORD_LOWEST,
  WORD_HIGHEST,
  WORD_OUTLIERS,
  WORDS_WITHOUT_STATISTICS = WORD_OUTLIERS + CUHIST_N_OUTLIERS,
  WORD_CODES = WORDS_WITHOUT_STATISTICS,
  WORD_SQUARES = WORD_CODES + 2,
  WORD_LOGARITHMS = WORD_SQUARES + 2,
  WORD_SINES = WORD_LOGARITHMS + 4, /* only circular channels have these two */
  WORD_COSINES = WORD_SINES + 4,
};

/* A *narrow* record has 32-bit words whose top bits are free, and holds up to this many samples.
 * The GPU makes only those. A *wide* one has 64-bit words. */
#define MAX_NARROW_SAMPLES (1u << 30)
#define NARROW_WORD_BITS 31

#define UNEVEN_BINS 0xff

typedef struct {
  uint32_t n_tallies, tally_offset;
  uint32_t bins;
  uint32_t first_binned, end_binned; /* the tallies that are in a bin */
  /* These three are where its parts start in the plan's recipe, in bytes. */
  uint32_t bin_starts; /* bins + 1 tallies, if the bins are uneven */
  uint32_t probes;
  uint32_t weights; /* table after table */
  uint16_t n_probes;
  uint8_t n_weight_tables;
  uint8_t log2_bin_width; /* in tallies, or UNEVEN_BINS */
  bool one_bin_per_tally;
} Reduction;

/* The answers that a region's record of @channel holds. */
PORTABLE uint32_t
region_answers (uint32_t answers, uint32_t tallied_channels, uint32_t channel)
{
  return answers | (tallied_channels >> channel & 1 ? CUHIST_ANSWER_TALLIES : 0);
}

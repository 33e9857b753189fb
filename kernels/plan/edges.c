/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bisects the doubles for each edge, with comparisons that never round. */

#include "edges.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The number mantissa * 2^exponent, with |mantissa| < 2^TERM_BITS. */
typedef struct {
  __int128 mantissa;
  int exponent;
} Term;

#define TERM_BITS 70

typedef struct {
  double lower, upper;
  int32_t bins, index;
} Edge;

static Term
product (double value, int32_t factor)
{
  Term term;
  term.mantissa = (__int128) (int64_t) ldexp (frexp (value, &term.exponent), 53) * factor;
  return term;
}

static void
order_by_exponent (Term *first, Term *second)
{
  if (first->exponent < second->exponent) {
    Term larger = *second;
    *second = *first;
    *first = larger;
  }
}

/* Whether bins * value >= (bins - index) * lower + index * upper, without rounding. */
static bool
reaches (const Edge *edge, double value)
{
  Term terms[] = { product (value, edge->bins), product (edge->lower, edge->index - edge->bins),
    product (edge->upper, -edge->index) };
  order_by_exponent (&terms[0], &terms[1]);
  order_by_exponent (&terms[1], &terms[2]);
  order_by_exponent (&terms[0], &terms[1]);

  __int128 sum = terms[0].mantissa;
  for (int i = 1; i < 3; i++) {
    int gap = terms[i - 1].exponent - terms[i].exponent;
    if (sum != 0) {
      __int128 magnitude = sum < 0 ? -sum : sum;
      bool outweighs_the_rest = gap > TERM_BITS || magnitude >> (TERM_BITS + 1 - gap) != 0;
      if (outweighs_the_rest)
        break;
      sum *= (__int128) 1 << gap;
    }
    sum += terms[i].mantissa;
  }
  return sum >= 0;
}

/* Ranks number the doubles in order, so that they can be bisected. */
static __int128
rank_of (double value)
{
  int64_t bits;
  memcpy (&bits, &value, sizeof bits);
  return bits < 0 ? INT64_MIN - bits : bits;
}

static double
value_of (__int128 rank)
{
  int64_t bits = rank < 0 ? INT64_MIN - (int64_t) rank : (int64_t) rank;
  double value;
  memcpy (&value, &bits, sizeof value);
  return value;
}

static double
find_edge (const Edge *edge)
{
  long double share = (long double) edge->index / edge->bins;
  __int128 guess = rank_of ((double) (edge->lower * (1 - share) + edge->upper * share));
  __int128 under = rank_of (edge->lower), reached = rank_of (edge->upper);

  /* The guess is within two ranks, unless the range's ends nearly cancel. */
  if (guess - 2 > under && guess - 2 < reached && !reaches (edge, value_of (guess - 2)))
    under = guess - 2;
  if (guess + 2 > under && guess + 2 < reached && reaches (edge, value_of (guess + 2)))
    reached = guess + 2;

  while (reached - under > 1) {
    __int128 middle = under + (reached - under) / 2;
    if (reaches (edge, value_of (middle)))
      reached = middle;
    else
      under = middle;
  }
  return value_of (reached);
}

void
cuhist_even_edges (double lower, double upper, uint32_t bins, double *edges)
{
  bool whole_numbers = fabs (lower) < 0x1p32 && fabs (upper) < 0x1p32 && lower == floor (lower) &&
      upper == floor (upper) && fmod (upper - lower, bins) == 0;
  edges[0] = lower;
  for (uint32_t i = 1; i < bins; i++) {
    Edge edge = { lower, upper, (int32_t) bins, (int32_t) i };
    edges[i] = whole_numbers ? lower + (upper - lower) / bins * i : find_edge (&edge);
  }
  edges[bins] = upper;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares two histograms, as OpenCV's compareHist does. */

#include <math.h>

#include "cuhist.h"

/* What the divergence divides by, where only the second histogram's bin is empty. */
#define EMPTY_BIN 1e-10

typedef struct {
  const uint64_t *counts;
  double total;
  double divisor; /* of each count */
} Histogram;

static Histogram
histogram_of (const uint64_t *counts, size_t n, bool normalize)
{
  double total = 0;
  for (size_t i = 0; i < n; i++)
    total += (double) counts[i];
  return (Histogram){ counts, total, normalize && total > 0 ? total : 1 };
}

/* About the means, so that a flat histogram's spread is exactly 0. */
static double
correlation (const Histogram *a, const Histogram *b, size_t n)
{
  const double a_mean = a->total / (double) n, b_mean = b->total / (double) n;
  double shared = 0, a_spread = 0, b_spread = 0;
  for (size_t i = 0; i < n; i++) {
    const double p = (double) a->counts[i] - a_mean, q = (double) b->counts[i] - b_mean;
    shared += p * q;
    a_spread += p * p;
    b_spread += q * q;
  }
  return a_spread > 0 && b_spread > 0 ? shared / sqrt (a_spread * b_spread) : 1;
}

static double
bhattacharyya (const Histogram *a, const Histogram *b, size_t n)
{
  if (a->total == 0 || b->total == 0)
    return 1;
  double overlap = 0;
  for (size_t i = 0; i < n; i++)
    overlap += sqrt ((double) a->counts[i] * (double) b->counts[i]);
  return sqrt (fmax (1 - overlap / sqrt (a->total * b->total), 0));
}

static double
chi_square_term (double p, double q)
{
  return p > 0 ? (p - q) * (p - q) / p : 0;
}

static double
symmetric_chi_square_term (double p, double q)
{
  return p + q > 0 ? 2 * (p - q) * (p - q) / (p + q) : 0;
}

static double
intersection_term (double p, double q)
{
  return p < q ? p : q;
}

static double
divergence_term (double p, double q)
{
  return p > 0 ? p * log (p / (q > 0 ? q : EMPTY_BIN)) : 0;
}

static double
sum_of (double (*term) (double, double), const Histogram *a, const Histogram *b, size_t n)
{
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += term ((double) a->counts[i] / a->divisor, (double) b->counts[i] / b->divisor);
  return sum;
}

double
cuhist_compare (const uint64_t *first, const uint64_t *second, size_t n,
    CuhistComparison comparison, bool normalize)
{
  if (n == 0)
    return NAN;
  const Histogram a = histogram_of (first, n, normalize), b = histogram_of (second, n, normalize);
  switch (comparison) {
    case CUHIST_COMPARISON_CORRELATION:
      return correlation (&a, &b, n);
    case CUHIST_COMPARISON_CHI_SQUARE:
      return sum_of (chi_square_term, &a, &b, n);
    case CUHIST_COMPARISON_INTERSECTION:
      return sum_of (intersection_term, &a, &b, n);
    case CUHIST_COMPARISON_BHATTACHARYYA:
      return bhattacharyya (&a, &b, n);
    case CUHIST_COMPARISON_CHI_SQUARE_ALT:
      return sum_of (symmetric_chi_square_term, &a, &b, n);
    case CUHIST_COMPARISON_KULLBACK_LEIBLER:
      return sum_of (divergence_term, &a, &b, n);
  }
  return NAN;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands packed counts to the engine's comparisons. */

#include <gst/histogram/histogram.h>
#include <math.h>

#include "cuhist.h"

G_STATIC_ASSERT (
    (int) GST_HISTOGRAM_COMPARISON_KULLBACK_LEIBLER == CUHIST_COMPARISON_KULLBACK_LEIBLER);

/* Bytes from a file or a slice may have any alignment. */
static guint64 *
unpack (GBytes *packed)
{
  const gsize size = g_bytes_get_size (packed);
  guint64 *counts = g_memdup2 (g_bytes_get_data (packed, NULL), size);
  for (gsize i = 0; i < size / sizeof *counts; i++)
    counts[i] = GUINT64_FROM_LE (counts[i]);
  return counts;
}

/**
 * gst_histogram_compare:
 * @first: a little-endian #guint64 for each bin, as from gst_histogram_channel_get_counts()
 * @second: as many
 * @comparison: how to compare them
 * @normalize: whether to divide each by its total first, so that regions of different sizes compare
 *
 * Returns: the comparison, or NaN and a warning if the two do not have the same number of bins
 */
gdouble
gst_histogram_compare (
    GBytes *first, GBytes *second, GstHistogramComparison comparison, gboolean normalize)
{
  g_return_val_if_fail (first != NULL && second != NULL, NAN);
  const gsize size = g_bytes_get_size (first);
  if (size != g_bytes_get_size (second) || size % sizeof (guint64) != 0) {
    g_warning ("Histograms of %zu and %zu bytes cannot be compared: each needs 8 for each bin",
        size, g_bytes_get_size (second));
    return NAN;
  }
  g_autofree guint64 *a = unpack (first), *b = unpack (second);
  return cuhist_compare (a, b, size / sizeof *a, (CuhistComparison) comparison, normalize);
}

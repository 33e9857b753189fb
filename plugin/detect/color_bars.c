/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of the picture that is colour bars: rows with white, yellow, cyan, green, magenta, red
 * and blue, in that order and equally wide. SMPTE's, EBU's and ITU-R BT.2111's all have those,
 * whatever is beside and under them. */

#include "color_bars.h"

#include <string.h>

#include "base/vectors.h"
#include "blank.h"
#include "swatches.h"

/* A primary is on in bars of 58% to 100%, and off even if the wrong matrix decoded them. */
#define LEAST_ON_LEVEL 0.5
#define MOST_OFF_LEVEL 0.25
#define LEAST_SHARE 0.25
#define ROW_STEP 3
#define N_ROWS (SWATCH_ROWS / ROW_STEP)
/* In swatches. */
#define LEAST_BAR_WIDTH 5
/* Shares of a bar's width: how far off its place it may be, and how much of it may be hidden. */
#define MOST_OFFSET 0.3
#define MOST_HIDDEN 0.4

/* A swatch's colour has a bit for each primary that is on. */
enum {
  RED = 1,
  GREEN = 2,
  BLUE = 4,
  WHITE = RED | GREEN | BLUE,
  IMPURE,
  OUTSIDE, /* the region's shape */
  N_COLORS
};

/* After the white one. */
static const guint8 bar_colors[] = { RED | GREEN, GREEN | BLUE, GREEN, RED | BLUE, RED, BLUE };
#define N_COLORED_BARS G_N_ELEMENTS (bar_colors)

typedef struct {
  guint least_on, most_off;
} Limits;

WIDE_VECTORS static void
find_colors (const guint32 *row, Limits limits, guint8 *restrict colors)
{
  for (guint x = 0; x < SWATCH_COLUMNS; x++) {
    guint color = 0, is_impure = FALSE;
    for (guint primary = 0; primary < 3; primary++) {
      const guint code = swatch_code (row[x], primary);
      color |= (code >= limits.least_on) << primary;
      is_impure |= (code > limits.most_off) & (code < limits.least_on);
    }
    colors[x] = row[x] == CUHIST_NO_SWATCH ? OUTSIDE : is_impure ? IMPURE : color;
  }
}

/* Where the bars are in a row, in swatches. */
typedef struct {
  gdouble yellow; /* its centre */
  gdouble width;  /* of each; 0 if there are none */
} Place;

/* Of those from @from to @to. */
static guint
count_color (const guint8 *colors, guint color, gdouble from, gdouble to)
{
  const gint first = (gint) lround (from), end = (gint) lround (to);
  guint n = 0;
  for (gint x = MAX (first, 0); x < MIN (end, SWATCH_COLUMNS); x++)
    n += colors[x] == color;
  return n;
}

/* What is outside the shape counts neither way. A swatch of each edge may be either bar's. */
static gboolean
has_bar (const guint8 *colors, guint color, gdouble centre, gdouble width)
{
  const gdouble from = centre - width / 2, to = centre + width / 2;
  const guint outside = count_color (colors, OUTSIDE, from, to);
  return count_color (colors, color, from, to) >=
      (1 - MOST_HIDDEN) * (width - (outside ? outside + 2 : 0));
}

static gboolean
has_bars_at (const guint8 *colors, Place place)
{
  gboolean has_all = has_bar (colors, WHITE, place.yellow - place.width, place.width);
  for (guint i = 0; has_all && i < N_COLORED_BARS; i++)
    has_all = has_bar (colors, bar_colors[i], place.yellow + i * place.width, place.width);
  return has_all;
}

/* A quick test, which nearly every row of a picture fails. */
static gboolean
has_every_color (const guint8 *colors)
{
  for (guint i = 0; i < N_COLORED_BARS; i++) {
    if (!memchr (colors, bar_colors[i], SWATCH_COLUMNS))
      return FALSE;
  }
  return TRUE;
}

static Place
find_bars (const guint8 *colors)
{
  if (!has_every_color (colors))
    return (Place){ 0 };
  guint counts[N_COLORS] = { 0 }, sums[N_COLORS] = { 0 };
  for (guint x = 0; x < SWATCH_COLUMNS; x++) {
    counts[colors[x]]++;
    sums[colors[x]] += x;
  }
  gdouble centres[N_COLORED_BARS];
  for (guint i = 0; i < N_COLORED_BARS; i++)
    centres[i] = (gdouble) sums[bar_colors[i]] / counts[bar_colors[i]] + 0.5;

  const Place place = { centres[0],
    (centres[N_COLORED_BARS - 1] - centres[0]) / (N_COLORED_BARS - 1) };
  gboolean are_even = place.width >= LEAST_BAR_WIDTH;
  for (guint i = 0; are_even && i < N_COLORED_BARS; i++)
    are_even = fabs (centres[i] - (place.yellow + i * place.width)) <= MOST_OFFSET * place.width;
  return are_even && has_bars_at (colors, place) ? place : (Place){ 0 };
}

/* How many swatches inside the shape the seven bars take. */
static gdouble
swatches_of_bars (const guint8 *colors, Place place)
{
  const gdouble from = place.yellow - 1.5 * place.width,
                length = (N_COLORED_BARS + 1) * place.width;
  return fmax (length - count_color (colors, OUTSIDE, from, from + length), 0);
}

/* A row that the shape has cut bars out of has them if what is left is as in a fuller row. */
static gdouble
swatches_in_rows (guint8 rows[N_ROWS][SWATCH_COLUMNS])
{
  Place places[N_ROWS], widest = { 0 };
  for (guint y = 0; y < N_ROWS; y++) {
    places[y] = find_bars (rows[y]);
    widest = places[y].width > widest.width ? places[y] : widest;
  }
  gdouble covered = 0;
  for (guint y = 0; widest.width > 0 && y < N_ROWS; y++) {
    if (places[y].width > 0)
      covered += swatches_of_bars (rows[y], places[y]);
    else if (memchr (rows[y], OUTSIDE, SWATCH_COLUMNS) && has_bars_at (rows[y], widest))
      covered += swatches_of_bars (rows[y], widest);
  }
  return covered;
}

static gdouble
measure (const Observation *seen)
{
  const guint32 *swatches = observed_swatches (seen);
  if (!swatches)
    return NAN;
  const Range range = observed_swatch_range (seen);
  const Limits limits = { (guint) ceil (code_at_level (range, LEAST_ON_LEVEL)),
    (guint) code_at_level (range, MOST_OFF_LEVEL) };
  guint8 rows[N_ROWS][SWATCH_COLUMNS];
  for (gsize y = 0; y < N_ROWS; y++)
    find_colors (swatches + (y * ROW_STEP + ROW_STEP / 2) * SWATCH_COLUMNS, limits, rows[y]);
  const gdouble share = swatches_in_rows (rows) * ROW_STEP / count_swatches (seen, swatches);
  return fmin (share / (1 - result_bar_share (seen->result, seen->region)), 1);
}

void
need_to_know_color_bars (const Asking *asking)
{
  need_swatches (asking);
}

gboolean
is_color_bars (const Observation *seen)
{
  return measure (seen) >= LEAST_SHARE;
}

static void
ask (const Asking *asking)
{
  need_to_know_color_bars (asking);
  need_to_know_blank (asking);
}

/* Both are still on purpose. */
static gboolean
claims (const Observation *seen)
{
  return is_color_bars (seen) || is_blank (seen);
}

const Detector color_bars_detector = {
  .name = "bars",
  .ask = ask,
  .measure = measure,
  .claims = claims,
  .threshold = LEAST_SHARE,
  .hold = 0.5,
  .level = NAN,
};

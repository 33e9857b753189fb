/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Looks for each block of one thumbnail near its place in the other. Blocks match by correlation,
 * which brightness and contrast do not change. */

#include "novelty.h"

#include <math.h>

/* Chance leaves about this share of two unrelated pictures unexplained. */
#define UNRELATED 0.6f
/* A bar is flat to within this many deviations of noise. */
#define BAR_NOISES 4
#define MOST_TICKER_ROWS 4

#define BLOCK_COLUMNS 4
#define BLOCK_ROWS 3
#define BLOCK_CELLS (BLOCK_COLUMNS * BLOCK_ROWS)
#define MOST_BLOCKS_ACROSS (CELL_COLUMNS / BLOCK_COLUMNS)
/* How many cells a block may have moved, each way. */
#define REACH 2

typedef struct {
  gint x, y, width, height;
} Box;

/* A sum of blocks' novelties, and of their weights. */
typedef struct {
  gfloat novelty, weight;
} Votes;

static gboolean
is_bar (const Cells *a, const Cells *b, Box line, gfloat faint)
{
  gfloat first = NAN;
  for (gint y = line.y; y < line.y + line.height; y++) {
    for (gint x = line.x; x < line.x + line.width; x++) {
      first = isnan (first) ? a->levels[y][x] : first;
      if (fabsf (a->levels[y][x] - first) > faint || fabsf (b->levels[y][x] - first) > faint)
        return FALSE;
    }
  }
  return TRUE;
}

/* A ticker runs on through a cut, so its rows change less than the picture does. */
static gint
rows_of_ticker (const Cells *a, const Cells *b)
{
  const gfloat mean = cells_change (a, b);
  gint rows = 0;
  for (; rows < MOST_TICKER_ROWS; rows++) {
    const gint y = CELL_ROWS - 1 - rows;
    gfloat change = 0, n_inside = 0;
    for (gint x = 0; x < CELL_COLUMNS; x++) {
      const gfloat size = fabsf (a->levels[y][x] - b->levels[y][x]);
      change += or_zero (size);
      n_inside += (gfloat) !isnan (size);
    }
    if (change >= mean * n_inside)
      break;
  }
  return rows;
}

/* The edge of a bar would match in any two shots, and the cells beside a bar hold part of it. */
static void
trim (gint *start, gint *length, gint before, gint after, gint block)
{
  *start += before;
  *length -= before + after;
  if (*length >= block + 2) {
    *start += before > 0;
    *length -= (before > 0) + (after > 0);
  }
}

static Box
box_inside_bars (const Cells *a, const Cells *b, gfloat faint)
{
  gint top = 0, bottom = rows_of_ticker (a, b), left = 0, right = 0;
  while (top < CELL_ROWS - 1 && is_bar (a, b, (Box){ 0, top, CELL_COLUMNS, 1 }, faint))
    top++;
  while (top + bottom < CELL_ROWS - 1 &&
      is_bar (a, b, (Box){ 0, CELL_ROWS - 1 - bottom, CELL_COLUMNS, 1 }, faint))
    bottom++;
  const gint height = CELL_ROWS - top - bottom;
  while (left < CELL_COLUMNS - 1 && is_bar (a, b, (Box){ left, top, 1, height }, faint))
    left++;
  while (left + right < CELL_COLUMNS - 1 &&
      is_bar (a, b, (Box){ CELL_COLUMNS - 1 - right, top, 1, height }, faint))
    right++;

  Box box = { 0, 0, CELL_COLUMNS, CELL_ROWS };
  trim (&box.x, &box.width, left, right, BLOCK_COLUMNS);
  trim (&box.y, &box.height, top, bottom, BLOCK_ROWS);
  return box;
}

static gint
blocks_in (gint length, gint block)
{
  return (length + block - 1) / block;
}

/* Blocks cover @length cells, and overlap evenly where they must. */
static gint
start_of_block (gint index, gint length, gint block)
{
  const gint last = blocks_in (length, block) - 1;
  return last > 0 ? MIN (index, last) * (length - block) / last : 0;
}

/* NaN if none of the four is inside. */
static gfloat
mean_of_neighbours (const Cells *cells, gint x, gint y)
{
  const gfloat neighbours[] = { x > 0 ? cells->levels[y][x - 1] : NAN,
    x + 1 < CELL_COLUMNS ? cells->levels[y][x + 1] : NAN, y > 0 ? cells->levels[y - 1][x] : NAN,
    y + 1 < CELL_ROWS ? cells->levels[y + 1][x] : NAN };
  gfloat sum = 0, n = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (neighbours); i++) {
    sum += or_zero (neighbours[i]);
    n += (gfloat) !isnan (neighbours[i]);
  }
  return n > 0 ? sum / n : NAN;
}

/* A shape's edge would match in any two shots, so it is drawn out as the picture's is: as far as a
 * block with one cell inside can reach. */
static Cells
drawn_out (const Cells *cells)
{
  Cells wider = *cells;
  for (gint step = 0; cells->n_outside > 0 && step < BLOCK_COLUMNS + BLOCK_ROWS + 2 * REACH;
       step++) {
    const Cells before = wider;
    for (gint i = 0; i < N_CELLS; i++) {
      if (isnan (before.all[i]))
        wider.all[i] = mean_of_neighbours (&before, i % CELL_COLUMNS, i / CELL_COLUMNS);
    }
  }
  return wider;
}

/* Of a row of blocks. One that is mostly drawn out has so little detail that chance matches it. */
static void
find_says (gfloat *says, const Cells *cells, Box box, gint top)
{
  for (gint block = 0; block < MOST_BLOCKS_ACROSS; block++) {
    const gint left = start_of_block (block, box.width, BLOCK_COLUMNS);
    gint n_inside = 0;
    for (gint y = top; y < top + BLOCK_ROWS; y++) {
      for (gint x = left; x < left + BLOCK_COLUMNS; x++)
        n_inside +=
            !isnan (cells->levels[box.y + MIN (y, box.height - 1)][box.x + MIN (x, box.width - 1)]);
    }
    const gfloat share = (gfloat) n_inside / BLOCK_CELLS;
    says[block] = block < blocks_in (box.width, BLOCK_COLUMNS) ? share * share : 0;
  }
}

/* A row of blocks, each with the cells within its reach. The block is the last index, so that all
 * are searched at once in vectors. */
typedef struct {
  gfloat levels[BLOCK_ROWS + 2 * REACH][BLOCK_COLUMNS + 2 * REACH][MOST_BLOCKS_ACROSS];
} Strip;

/* The picture's edges are drawn out where a search passes them. Levels are taken from one in the
 * block, or floats would lose the contrast of a thermal picture. */
static void
cut_strip (Strip *strip, const Cells *cells, Box box, gint top)
{
  for (gint block = 0; block < MOST_BLOCKS_ACROSS; block++) {
    const gint left = start_of_block (block, box.width, BLOCK_COLUMNS);
    const gfloat origin = cells->levels[box.y + top][box.x + left];
    for (gint y = 0; y < BLOCK_ROWS + 2 * REACH; y++) {
      const gfloat *row = &cells->levels[box.y + CLAMP (top + y - REACH, 0, box.height - 1)][box.x];
      for (gint x = 0; x < BLOCK_COLUMNS + 2 * REACH; x++)
        strip->levels[y][x][block] = row[CLAMP (left + x - REACH, 0, box.width - 1)] - origin;
    }
  }
}

/* Sums over each block's cells: of one strip's where they are, and the other's at one place. */
typedef struct {
  gfloat levels[MOST_BLOCKS_ACROSS], squares[MOST_BLOCKS_ACROSS], products[MOST_BLOCKS_ACROSS];
} Sums;

static inline Sums
sums_at (const Strip *from, const Strip *to, gint left, gint top)
{
  Sums sums = { 0 };
  for (gint y = 0; y < BLOCK_ROWS; y++) {
    for (gint x = 0; x < BLOCK_COLUMNS; x++) {
#pragma GCC unroll 1
      for (gint block = 0; block < MOST_BLOCKS_ACROSS; block++) {
        const gfloat level = to->levels[top + y][left + x][block];
        sums.levels[block] += level;
        sums.squares[block] += level * level;
        sums.products[block] += level * from->levels[REACH + y][REACH + x][block];
      }
    }
  }
  return sums;
}

static inline gfloat
covariance_of (gfloat products, gfloat sum, gfloat other_sum)
{
  return (products - sum * other_sum * (1.0f / BLOCK_CELLS)) * (1.0f / BLOCK_CELLS);
}

static inline gfloat
variance_of (const Sums *sums, gint block)
{
  return fabsf (covariance_of (sums->squares[block], sums->levels[block], sums->levels[block]));
}

/* A block's novelty is the share of its variance that its best match does not account for. */
static void
add_votes (
    Votes *votes, const Strip *from, const Strip *to, const gfloat *says, gfloat noise_variance)
{
  const Sums own = sums_at (from, from, REACH, REACH);
  gfloat best[MOST_BLOCKS_ACROSS] = { 0 };
  for (gint top = 0; top <= 2 * REACH; top++) {
    for (gint left = 0; left <= 2 * REACH; left++) {
      const Sums sums = sums_at (from, to, left, top);
#pragma GCC unroll 1
      for (gint block = 0; block < MOST_BLOCKS_ACROSS; block++) {
        const gfloat covariance =
            covariance_of (sums.products[block], own.levels[block], sums.levels[block]);
        const gfloat explained =
            covariance * fabsf (covariance) / (variance_of (&sums, block) + noise_variance);
        best[block] = MAX (best[block], explained);
      }
    }
  }
  /* A flat block has no say. The others have the same, so a caption cannot outvote them. */
  for (gint block = 0; block < MOST_BLOCKS_ACROSS; block++) {
    if (says[block] == 0)
      continue;
    const gfloat variance = variance_of (&own, block), total = variance + noise_variance;
    votes->novelty += says[block] * variance / total * (1 - best[block] / total);
    votes->weight += says[block] * variance / total;
  }
}

gfloat
novelty_between (const Cells *a, const Cells *b, gfloat noise)
{
  const Box box = box_inside_bars (a, b, BAR_NOISES * noise);
  const Cells wide_a = drawn_out (a), wide_b = drawn_out (b);
  Votes votes = { 0 };
  for (gint row = 0; row < blocks_in (box.height, BLOCK_ROWS); row++) {
    const gint top = start_of_block (row, box.height, BLOCK_ROWS);
    Strip of_a, of_b;
    gfloat says[MOST_BLOCKS_ACROSS];
    find_says (says, a, box, top);
    cut_strip (&of_a, &wide_a, box, top);
    cut_strip (&of_b, &wide_b, box, top);
    add_votes (&votes, &of_a, &of_b, says, noise * noise);
    add_votes (&votes, &of_b, &of_a, says, noise * noise);
  }
  return votes.weight > 0 ? MIN (votes.novelty / votes.weight / UNRELATED, 1) : 1;
}

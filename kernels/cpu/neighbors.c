/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the formulas that read neighbours. It walks down a span in *ribbons* of columns, and keeps
 * the lines of the last few rows, so that it reads each only once. */

#include <string.h>

#include "count.h"
#include "lines.h"
#include "simd.h"

#define RIBBON_COLUMNS 352
/* A line has so many more to each side. It is even, to keep pixels with their chroma. */
#define MARGIN 4
/* Enough for three rows of each field. */
#define KEPT_ROWS 8
#define NO_ROW UINT32_MAX
/* The processor does not foresee a walk down. */
#define ROWS_AHEAD 6
/* Rows are worked through in whole vectors of so many codes, whatever lies past their end. */
#define VECTOR_CODES 16

_Static_assert(MARGIN >= GAMUT_REACH && RIBBON_COLUMNS % VECTOR_CODES == 0, "see find_faults ()");
_Static_assert(RIBBON_COLUMNS + 2 * VECTOR_CODES <= LINE_CODES, "a ribbon's row makes a line");
_Static_assert(RIBBON_COLUMNS <= UNPACKED_COLUMNS, "its codes make a patch");

typedef struct {
  uint16_t lowest, highest;
} Extremes;

/* One component's lines. Each starts MARGIN before the ribbon's first column, and is in the place
 * that its row's number gives. */
typedef struct {
  LineReader reader;
  uint32_t rows[KEPT_ROWS];
  Line lines[KEPT_ROWS];
  Extremes extremes[KEPT_ROWS]; /* of each line; only gamut finds them */
} Kept;

typedef struct {
  const Walk *walk;
  Bounds bounds;
  uint32_t width; /* from its first counted column to its last */
  size_t vector_width;
  uint32_t first, end; /* a line's codes outside these are past the crop */
  Kept kept[3];
  Line colors[3]; /* of one row of RGB, while its luma is worked out */
} Ribbon;

/* Reading */

static void
start_ribbon (Ribbon *ribbon, uint32_t x, uint32_t width)
{
  const Walk *walk = ribbon->walk;
  const Sampler *sampler = walk->sampler;
  const bool of_pixels = walk->pass->kind == PASS_GAMUT || sampler->matrix.from_rgb;
  const uint32_t left = nearest_column (&ribbon->bounds, (int32_t) x - MARGIN),
                 n = nearest_column (&ribbon->bounds, (int32_t) (x + width + MARGIN - 1)) + 1 -
      left;
  ribbon->width = width;
  ribbon->vector_width = round_up (width, VECTOR_CODES);
  ribbon->first = left + MARGIN - x;
  ribbon->end = ribbon->first + n;
  for (uint32_t i = 0; i < (of_pixels ? 3 : 1); i++) {
    Kept *kept = &ribbon->kept[i];
    const SampleRun run = { &sampler->current[walk->pass->component + i], sampler->access, left, 0,
      n };
    kept->reader = cuhist_line_reader (run, of_pixels, walk->planes);
    for (uint32_t place = 0; place < KEPT_ROWS; place++)
      kept->rows[place] = NO_ROW;
  }
}

static void
read_line (const Ribbon *ribbon, const LineReader *reader, uint32_t y, Line *line)
{
  cuhist_fetch_line (reader, y + (size_t) ROWS_AHEAD * ribbon->walk->step_y);
  cuhist_read_line (reader, y, line->codes + ribbon->first);
  for (uint32_t i = 0; i < ribbon->first; i++)
    line->codes[i] = line->codes[ribbon->first];
  for (uint32_t i = ribbon->end; i < ribbon->width + 2 * MARGIN; i++)
    line->codes[i] = line->codes[ribbon->end - 1];
}

/* The place of @kept's line for row @y. False if it must be filled. */
PORTABLE bool
find_line (const Ribbon *ribbon, Kept *kept, uint32_t y, Line **line)
{
  /* Progressive video needs only half of them, and so half of the cache. */
  const uint32_t place = y & (KEPT_ROWS / 2 * ribbon->bounds.row_distance - 1);
  const bool is_there = kept->rows[place] == y;
  kept->rows[place] = y;
  *line = &kept->lines[place];
  return is_there;
}

/* Detail */

PORTABLE void
weigh_colors (const Ribbon *ribbon, bool narrow, Line *restrict luma)
{
  const ColorMatrix *matrix = &ribbon->walk->sampler->matrix;
  const Line *colors = ribbon->colors;
  const MatrixRow row = matrix->yuv[0];
  for (size_t i = MARGIN, end = MARGIN + ribbon->vector_width + 1; i < end; i++) {
    const uint32_t pixel[] = { colors[0].codes[i], colors[1].codes[i], colors[2].codes[i] };
    luma->codes[i] = (uint16_t) apply_row (&row, pixel, matrix->depth, narrow);
  }
}

VECTORISED (static, read_luma, (Ribbon * ribbon, uint32_t y, Line *luma), (ribbon, y, luma))
{
  for (uint32_t i = 0; i < 3; i++)
    read_line (ribbon, &ribbon->kept[i].reader, y, &ribbon->colors[i]);
  if (ribbon->walk->sampler->access == ACCESS_BYTES)
    weigh_colors (ribbon, true, luma);
  else
    weigh_colors (ribbon, false, luma);
}

/* As read_level () has them, from the ribbon's first column. */
PORTABLE const uint16_t *
levels_of_row (Ribbon *ribbon, uint32_t y)
{
  Line *line;
  if (find_line (ribbon, ribbon->kept, y, &line))
    return line->codes + MARGIN;
  if (ribbon->walk->sampler->matrix.from_rgb)
    read_luma (ribbon, y, line);
  else
    read_line (ribbon, &ribbon->kept->reader, y, line);
  return line->codes + MARGIN;
}

VECTORISED (static, find_detail, (Ribbon * ribbon, uint32_t y, uint16_t *restrict codes),
    (ribbon, y, codes))
{
  const uint16_t *here = levels_of_row (ribbon, y),
                 *below = levels_of_row (ribbon, row_below (&ribbon->bounds, y));
  for (size_t i = 0, n = ribbon->vector_width; i < n; i++)
    codes[i] = (uint16_t) detail_of (here[i], here[i + 1], below[i]);
}

/* Gamut */

PORTABLE Extremes
extremes_of (const uint16_t *codes, size_t n)
{
  uint16_t lowest = UINT16_MAX, highest = 0;
  for (size_t i = 0; i < n; i++) {
    lowest = MIN (lowest, codes[i]);
    highest = MAX (highest, codes[i]);
  }
  return (Extremes){ lowest, highest };
}

/* One component in row @y of pixels. It widens @seen to take them in. */
PORTABLE const uint16_t *
codes_of_row (Ribbon *ribbon, uint32_t component, uint32_t y, Extremes *seen)
{
  const Sampler *sampler = ribbon->walk->sampler;
  const uint32_t row = component ? chroma_row (sampler, sampler->current, y) : y;
  Kept *kept = &ribbon->kept[component];
  Line *line;
  const bool is_there = find_line (ribbon, kept, row, &line);
  Extremes *own = &kept->extremes[line - kept->lines];
  if (!is_there) {
    read_line (ribbon, &kept->reader, row, line);
    *own = extremes_of (line->codes, ribbon->width + 2 * MARGIN);
  }
  *seen = (Extremes){ MIN (seen->lowest, own->lowest), MAX (seen->highest, own->highest) };
  return line->codes;
}

/* The filters give nothing outside the extremes of what they read. Red, blue and luma are at theirs
 * where all three components are low or high, and green where the first goes against the others. */
PORTABLE bool
are_all_legal (const Sampler *sampler, const Extremes seen[3])
{
  uint32_t low[3], high[3];
  for (uint32_t i = 0; i < 3; i++) {
    low[i] = (uint32_t) seen[i].lowest << (GAMUT_DEPTH - sampler->current[i].layout.depth);
    high[i] = (uint32_t) seen[i].highest << (GAMUT_DEPTH - sampler->current[i].layout.depth);
  }
  const GamutRules *rules = &sampler->gamut;
  return !(faults_of (rules, rules->from_rgb, low[0], low[1], low[2]) |
      faults_of (rules, rules->from_rgb, high[0], high[1], high[2]) |
      faults_of (rules, rules->from_rgb, low[0], high[1], high[2]) |
      faults_of (rules, rules->from_rgb, high[0], low[1], low[2]));
}

/* From three @rows of codes, @n at GAMUT_DEPTH. Its sums are of type Sum. */
#define DEFINE_FILTER(name, Sum, to_gamut_depth)                                      \
  PORTABLE void name (                                                                \
      const uint16_t *rows[3], size_t n, uint32_t depth, uint16_t *restrict filtered) \
  {                                                                                   \
    Sum sums[LINE_CODES];                                                             \
    for (size_t i = 0; i < n + VECTOR_CODES; i++)                                     \
      sums[i] = (Sum) filter_down (rows[0][i], rows[1][i], rows[2][i]);               \
    for (size_t i = 0; i < n; i++) {                                                  \
      uint32_t taps[GAMUT_TAPS];                                                      \
      for (size_t k = 0; k < GAMUT_TAPS; k++)                                         \
        taps[k] = sums[i + k + MARGIN - GAMUT_REACH];                                 \
      filtered[i] = (uint16_t) to_gamut_depth (filter_across (taps), depth);          \
    }                                                                                 \
  }

/* Up to this depth sums fit 16 bits, so a vector holds twice as many. */
#define NARROW_DEPTH (GAMUT_DEPTH - GAMUT_FILTER_BITS)
#define SCALE_UP(sum, depth) ((uint16_t) (sum) * (uint16_t) (1 << (NARROW_DEPTH - (depth))))

/* NOLINTBEGIN: the analyser cannot tell that the first loop sets all that the second reads. */
DEFINE_FILTER (filter_narrow, uint16_t, SCALE_UP)
DEFINE_FILTER (filter_wide, uint32_t, at_gamut_depth)
/* NOLINTEND */

PORTABLE void
judge_pixels (
    GamutRules rules, bool from_rgb, const Line pixels[3], size_t n, uint16_t *restrict faults)
{
  for (size_t i = 0; i < n; i++)
    faults[i] = (uint16_t) faults_of (
        &rules, from_rgb, pixels[0].codes[i], pixels[1].codes[i], pixels[2].codes[i]);
}

VECTORISED (
    static, find_faults, (Ribbon * ribbon, uint32_t y, uint16_t *faults), (ribbon, y, faults))
{
  const Sampler *sampler = ribbon->walk->sampler;
  const size_t n = ribbon->vector_width;
  const uint16_t *rows[3][3];
  Extremes seen[3];
  for (uint32_t i = 0; i < 3; i++) {
    seen[i] = (Extremes){ UINT16_MAX, 0 };
    rows[i][0] = codes_of_row (ribbon, i, row_above (&ribbon->bounds, y), &seen[i]);
    rows[i][1] = codes_of_row (ribbon, i, y, &seen[i]);
    rows[i][2] = codes_of_row (ribbon, i, row_below (&ribbon->bounds, y), &seen[i]);
  }
  if (are_all_legal (sampler, seen)) {
    memset (faults, 0, n * sizeof *faults);
    return;
  }
  Line filtered[3];
  for (uint32_t i = 0; i < 3; i++) {
    const uint32_t depth = sampler->current[i].layout.depth;
    if (depth <= NARROW_DEPTH)
      filter_narrow (rows[i], n, depth, filtered[i].codes);
    else
      filter_wide (rows[i], n, depth, filtered[i].codes);
  }
  if (sampler->gamut.from_rgb)
    judge_pixels (sampler->gamut, true, filtered, n, faults);
  else
    judge_pixels (sampler->gamut, false, filtered, n, faults);
}

VECTORISED (
    static, merge_faults, (Unpacked * room, size_t columns, size_t rows), (room, columns, rows))
{
  for (size_t row = 0; row < rows; row++) {
    uint16_t *codes = (uint16_t *) room->rows[row];
    for (size_t i = 0; i < columns; i++)
      codes[i] = codes[i] != 0;
  }
}

/* Walking */

/* Counts @columns samples in each of the rows of the patch that starts at the walk's row @top. */
static void
count_patch (Ribbon *ribbon, const Destination *destination, uint32_t columns, uint32_t top)
{
  const Walk *walk = ribbon->walk;
  const bool is_gamut = walk->pass->kind == PASS_GAMUT;
  Unpacked room;
  const Patch patch = { room.rows[0], UNPACKED_ROW_BYTES, columns,
    MIN (TILE_ROWS, walk->rows - top), true };
  for (uint32_t row = 0; row < patch.rows; row++) {
    uint16_t *codes = (uint16_t *) room.rows[row];
    (is_gamut ? find_faults : find_detail) (ribbon, walk->y + (top + row) * walk->step_y, codes);
    for (size_t i = 1; walk->step_x > 1 && i < columns; i++)
      codes[i] = codes[i * walk->step_x];
  }

  Counters *faults = counters_of (destination, &walk->pass->tables[TABLE_GAMUT_FAULTS]),
           *own = counters_of (destination, &walk->pass->tables[0]);
  if (faults)
    cuhist_count_patch (&patch, &(Lookahead){ 0 }, faults);
  if (own && is_gamut)
    merge_faults (&room, columns, patch.rows);
  if (own)
    cuhist_count_patch (&patch, &(Lookahead){ 0 }, own);
}

static void
count_span (Ribbon *ribbon, const Destination *destination)
{
  const Walk *walk = ribbon->walk;
  const Span *span = destination->span;
  const uint32_t most = MAX (RIBBON_COLUMNS / walk->step_x, 1);
  for (uint32_t left = 0; left < span->columns; left += most) {
    const uint32_t columns = MIN (most, span->columns - left);
    start_ribbon (ribbon, span->x + left * walk->step_x, (columns - 1) * walk->step_x + 1);
    for (uint32_t top = 0; top < walk->rows; top += TILE_ROWS)
      count_patch (ribbon, destination, columns, top);
  }
}

void
cuhist_count_with_neighbors (const Walk *walk)
{
  Ribbon ribbon = { walk, bounds_of (walk->sampler, walk->pass->component) };
  for (uint32_t i = 0; i < walk->n_destinations; i++) {
    if (walk->pass->channels & walk->destinations[i].channels)
      count_span (&ribbon, &walk->destinations[i]);
  }
}

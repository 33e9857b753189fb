/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A coarse thumbnail shows roughly what is lit, and thin strips then find each edge to the line. */

#include "bars.h"

#include <string.h>

/* An SDR level: above the noise in a bar, and below all but the deepest shadows. */
#define LIT_LEVEL 0.03
#define COARSE 32
#define STRIP_LINES 64
#define STRIP_CELLS 16
/* Scaling and coding smear an edge over so many lines. */
#define SOFT_LINES 4

typedef struct {
  Bars *bars;
  BarsProbe probe;
  gpointer data;
  CuhistError *error;
  gboolean lit[COARSE][COARSE];
  guint own_dark_lines[N_SIDES]; /* by this frame's lit cells alone */
  gboolean edges_are_hard;
} Look;

#define AXIS(side) ((side) % 2)
#define OPPOSITE(side) (((side) + 2) % N_SIDES)

void
bars_start (Bars *bars, const Signal *signal, guint width, guint height)
{
  const gboolean in_fields = signal->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  const gboolean is_rgb = signal->layout.format.model == CUHIST_MODEL_RGB;
  const CuhistChannel luma = { .source = is_rgb ? CUHIST_SOURCE_LUMA : CUHIST_SOURCE_STORED,
    .component = signal->is_bayer,
    .bins = 1 };
  bars_clear (bars);
  *bars = (Bars){ { width, height }, { 1 + signal->is_bayer, 1 + (signal->is_bayer || in_fields) },
    cuhist_plan_new (&signal->layout.format, &luma, 1, NULL) };
  if (!bars->plan || width / bars->unit[0] < COARSE || height / bars->unit[1] < COARSE) {
    bars->state = BARS_ABSENT;
    return;
  }
  const guint codes = cuhist_plan_channel (bars->plan, 0)->codes;
  bars->lit_code = (gfloat) code_at_sdr_level (
      signal, nominal_range (signal, SCALE_OF_LIGHT, !is_rgb, codes), LIT_LEVEL);
}

void
bars_clear (Bars *bars)
{
  g_clear_pointer (&bars->plan, cuhist_plan_unref);
}

static guint
n_lines (const Bars *bars, guint axis)
{
  return bars->size[axis] / bars->unit[axis];
}

/* What is left with so many lines taken from each side. */
static CuhistRect
rect_within (const Bars *bars, const guint margins[N_SIDES])
{
  guint edges[N_SIDES];
  for (guint axis = 0; axis < 2; axis++) {
    const guint far = margins[OPPOSITE (axis)];
    edges[axis] = margins[axis] * bars->unit[axis];
    edges[OPPOSITE (axis)] =
        far ? (n_lines (bars, axis) - far) * bars->unit[axis] : bars->size[axis];
  }
  return (CuhistRect){ (int32_t) edges[LEFT], (int32_t) edges[TOP], edges[RIGHT] - edges[LEFT],
    edges[BOTTOM] - edges[TOP] };
}

CuhistRect
bars_inside (const Bars *bars)
{
  static const guint none[N_SIDES];
  return rect_within (bars, bars->state == BARS_FOUND ? bars->dark_lines : none);
}

static CuhistRegion
thumbnail_of (CuhistRect rect, guint columns, guint rows)
{
  return (CuhistRegion){ sizeof (CuhistRegion), rect, .skipped_channels = 1,
    .thumbnail_columns = columns, .thumbnail_rows = rows };
}

/* The coarse look */

static bool
find_lit_cells (Look *look)
{
  const Bars *bars = look->bars;
  CuhistRegion whole =
      thumbnail_of ((CuhistRect){ 0, 0, bars->size[0], bars->size[1] }, COARSE, COARSE);
  CuhistResult *result = look->probe (bars->plan, &whole, 1, look->data, look->error);
  if (!result)
    return false;
  gfloat means[COARSE][COARSE] = { 0 };
  cuhist_result_thumbnail (result, 0, means[0]);
  cuhist_result_free (result);
  for (guint i = 0; i < COARSE * COARSE; i++)
    look->lit[i / COARSE][i % COARSE] = means[i / COARSE][i % COARSE] > bars->lit_code;
  return true;
}

/* How many cells from @side come before the first column or row that is at least half as lit as
 * any. COARSE if only specks are lit. */
static guint
dark_cells_from (const Look *look, guint side)
{
  guint counts[COARSE] = { 0 }, most = 0, dark = 0;
  for (guint i = 0; i < COARSE; i++) {
    const guint at = side < RIGHT ? i : COARSE - 1 - i;
    for (guint k = 0; k < COARSE; k++)
      counts[i] += AXIS (side) ? look->lit[at][k] : look->lit[k][at];
    most = MAX (most, counts[i]);
  }
  if (most < COARSE / 5)
    return COARSE;
  while (2 * counts[dark] < most)
    dark++;
  return dark;
}

/* The first lit cells may be partly bar, so this stops just short of them. FALSE if little is lit.
 */
static gboolean
take_in_lit_cells (Look *look)
{
  Bars *bars = look->bars;
  guint cells[N_SIDES];
  for (guint side = 0; side < N_SIDES; side++)
    cells[side] = dark_cells_from (look, side) + 1;
  if (MAX (cells[LEFT] + cells[RIGHT], cells[TOP] + cells[BOTTOM]) + 2 >= COARSE)
    return FALSE;
  for (guint side = 0; side < N_SIDES; side++) {
    const guint lines = (cells[side] * n_lines (bars, AXIS (side)) + COARSE - 1) / COARSE;
    look->own_dark_lines[side] = lines;
    bars->dark_lines[side] = bars->has_lit ? MIN (bars->dark_lines[side], lines) : lines;
  }
  return bars->has_lit = TRUE;
}

/* Captions and logos may be in the bars, but no picture. */
static gboolean
bars_are_dark (const Look *look)
{
  const Bars *bars = look->bars;
  guint skipped[N_SIDES], n_cells = 0, n_lit = 0;
  for (guint side = 0; side < N_SIDES; side++)
    skipped[side] = bars->dark_lines[side] * COARSE / n_lines (bars, AXIS (side));
  for (guint i = 0; i < COARSE * COARSE; i++) {
    const guint x = i % COARSE, y = i / COARSE;
    if (x < skipped[LEFT] || y < skipped[TOP] || x >= COARSE - skipped[RIGHT] ||
        y >= COARSE - skipped[BOTTOM]) {
      n_cells++;
      n_lit += look->lit[y][x];
    }
  }
  return 3 * n_lit <= n_cells;
}

/* The strips */

static guint
strip_lines (const Bars *bars, guint side)
{
  return MIN (bars->dark_lines[side], STRIP_LINES);
}

/* The lines just outside the edge, with a cell for each. */
static CuhistRegion
strip_at (const Bars *bars, guint side)
{
  const guint lines = strip_lines (bars, side);
  guint margins[N_SIDES];
  memcpy (margins, bars->dark_lines, sizeof margins);
  margins[OPPOSITE (side)] = n_lines (bars, AXIS (side)) - margins[side];
  margins[side] -= lines;
  CuhistRect rect = rect_within (bars, margins);
  *(AXIS (side) ? &rect.height : &rect.width) = lines * bars->unit[AXIS (side)];
  return AXIS (side) ? thumbnail_of (rect, STRIP_CELLS, lines)
                     : thumbnail_of (rect, lines, STRIP_CELLS);
}

/* Of the line that is so many @steps out from the edge. */
static guint
lit_cells_in_line (const Bars *bars, guint side, const gfloat *means, guint steps)
{
  const guint lines = strip_lines (bars, side), line = side < RIGHT ? lines - 1 - steps : steps;
  guint count = 0;
  for (guint k = 0; k < STRIP_CELLS; k++)
    count += means[AXIS (side) ? line * STRIP_CELLS + k : k * lines + line] > bars->lit_code;
  return count;
}

/* Moves the edge out across lit lines. Returns whether it needs another strip. */
static gboolean
push_edge (Look *look, guint side, const gfloat *means)
{
  Bars *bars = look->bars;
  const guint lines = strip_lines (bars, side);
  guint lit = 0;
  while (lit < lines && 2 * lit_cells_in_line (bars, side, means, lit) >= STRIP_CELLS)
    lit++;
  const gboolean goes_on = lit + SOFT_LINES >= lines && lines < bars->dark_lines[side];
  if (!goes_on && lit < lines)
    look->edges_are_hard &=
        8 * lit_cells_in_line (bars, side, means, MIN (lit + SOFT_LINES, lines - 1)) <= STRIP_CELLS;
  bars->dark_lines[side] -= lit;
  return goes_on;
}

static bool
push_edges (Look *look)
{
  Bars *bars = look->bars;
  guint sides[N_SIDES], n_sides = 0;
  for (guint side = 0; side < N_SIDES; side++) {
    if (bars->dark_lines[side] > 0)
      sides[n_sides++] = side;
  }
  while (n_sides > 0) {
    CuhistRegion strips[N_SIDES];
    for (guint i = 0; i < n_sides; i++)
      strips[i] = strip_at (bars, sides[i]);
    CuhistResult *result = look->probe (bars->plan, strips, n_sides, look->data, look->error);
    if (!result)
      return false;
    guint n_left = 0;
    for (guint i = 0; i < n_sides; i++) {
      gfloat means[STRIP_LINES * STRIP_CELLS] = { 0 };
      cuhist_result_thumbnail (result, i, means);
      if (push_edge (look, sides[i], means))
        sides[n_left++] = sides[i];
    }
    cuhist_result_free (result);
    n_sides = n_left;
  }
  return true;
}

/* The verdict */

/* Bars leave a large picture near the middle, unlike the dark around a title or a lamp. */
static gboolean
is_shaped_like_a_picture (const Bars *bars)
{
  gdouble largest = 0;
  for (guint axis = 0; axis < 2; axis++) {
    const gdouble lines = n_lines (bars, axis), near = bars->dark_lines[axis] / lines,
                  far = bars->dark_lines[OPPOSITE (axis)] / lines;
    if (near + far > 0.8 || ABS (near - far) > 0.25)
      return FALSE;
    largest = MAX (largest, 1 - near - far);
  }
  return largest >= 0.6;
}

/* An edge that a dark shot does not reach cannot be told from a soft one. */
static gboolean
reaches_edges (const Look *look)
{
  const Bars *bars = look->bars;
  gboolean reaches = TRUE;
  for (guint side = 0; side < N_SIDES; side++)
    reaches &= bars->dark_lines[side] == 0 ||
        look->own_dark_lines[side] <=
            bars->dark_lines[side] + 2 * (n_lines (bars, AXIS (side)) / COARSE + 1);
  return reaches;
}

static gboolean
has_dark_lines (const Bars *bars)
{
  const guint *dark = bars->dark_lines;
  return (dark[LEFT] | dark[TOP] | dark[RIGHT] | dark[BOTTOM]) != 0;
}

bool
bars_look (Bars *bars, gboolean thorough, BarsProbe probe, gpointer data, CuhistError *error)
{
  if (bars->state == BARS_ABSENT)
    return true;
  Look look = { bars, probe, data, error, .edges_are_hard = TRUE };
  const gboolean is_unknown = bars->state == BARS_UNKNOWN;
  if ((is_unknown || thorough) && !find_lit_cells (&look))
    return false;
  if (is_unknown && !take_in_lit_cells (&look))
    return true;
  if (!push_edges (&look))
    return false;

  if (!has_dark_lines (bars) || (!is_unknown && !bars_are_dark (&look)))
    bars->state = BARS_ABSENT;
  else if (is_unknown && look.edges_are_hard && reaches_edges (&look) && bars_are_dark (&look) &&
      is_shaped_like_a_picture (bars))
    bars->state = BARS_FOUND;
  return true;
}

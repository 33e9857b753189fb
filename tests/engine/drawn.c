/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "drawn.h"

#include <math.h>

#define FAINTEST (48.0 / 256)
#define PALE (150.0 / 256)

/* Of the ink on one pixel, where the logarithm is a rough one. */
typedef struct {
  double least, most;
  uint32_t cell; /* in a picture */
} Ink;

typedef struct {
  const Picture *picture;
  const CuhistScopeParams *params;
  uint32_t x, y;
} Subject;

static uint32_t
cell_for (const CuhistAxis *axis, const double codes[3])
{
  const double sum = axis->offset + axis->weights[0] * codes[0] + axis->weights[1] * codes[1] +
      axis->weights[2] * codes[2];
  return (uint32_t) CLAMP (floor (sum / 65536), 0, axis->cells - 1);
}

static void
codes_at (const Subject *subject, uint32_t x, uint32_t y, double codes[3])
{
  const Picture *picture = subject->picture;
  x += subject->x;
  y += subject->y;
  for (uint32_t i = 0; i < 3; i++) {
    const CuhistComponent *c = &picture->format.components[i];
    const Samples *samples = &picture->samples[i];
    const uint32_t row = picture->frame.interlaced && c->log2_y
        ? MIN ((y / 2 >> c->log2_y) * 2 + y % 2, samples->rows - 1)
        : y >> c->log2_y;
    codes[i] = samples->values ? samples->values[row * samples->columns + (x >> c->log2_x)] : 0;
  }
}

static uint32_t
under_middle (uint32_t pixel, uint32_t pixels, uint32_t n)
{
  return (uint32_t) floor ((pixel + 0.5) * n / pixels + 1e-9);
}

typedef struct {
  uint32_t columns, cells, *counts;
} Table;

/* Only the pixels that a sample of chroma stands at have one of their own. */
static bool
read_chroma_sample (const Subject *subject, uint32_t x, uint32_t y, double codes[3])
{
  const Picture *picture = subject->picture;
  const CuhistComponent *c = &picture->format.components[1];
  x += subject->x;
  y += subject->y;
  for (int i = 1; i < 3; i++)
    codes[i] = picture->samples[i]
                   .values[(y >> c->log2_y) * picture->samples[i].columns + (x >> c->log2_x)];
  return x % (1u << c->log2_x) == 0 && y % (1u << c->log2_y) == 0;
}

static Table
count_trace (const Subject *subject, const CuhistTrace *trace)
{
  const uint32_t width = subject->params->width;
  const bool has_points = trace->kind == CUHIST_TRACE_POINTS;
  const uint32_t together = trace->kind == CUHIST_TRACE_BARS
      ? width
      : (uint32_t) ceil ((double) width / trace->area.width);
  Table table = { has_points ? trace->across.cells : (width + together - 1) / together,
    trace->axis.cells };
  table.counts = g_new0 (uint32_t, (size_t) table.columns * table.cells);
  for (uint32_t y = 0; y < subject->params->height; y++) {
    for (uint32_t x = 0; x < width; x++) {
      double codes[3];
      codes_at (subject, x, y, codes);
      if (has_points && !trace->axis.weights[0] && !trace->across.weights[0] &&
          !read_chroma_sample (subject, x, y, codes))
        continue;
      table.counts[cell_for (&trace->axis, codes) * table.columns +
          (has_points ? cell_for (&trace->across, codes) : x / together)]++;
    }
  }
  return table;
}

static uint32_t
count_at (const Table *table, uint32_t column, uint32_t cell)
{
  return column < table->columns && cell < table->cells
      ? table->counts[cell * table->columns + column]
      : 0;
}

/* The least and the most that @count can be of @whole. */
static Ink
share_of (const CuhistTrace *trace, uint32_t count, uint32_t whole)
{
  const double slack = 0.1;
  if (!trace->logarithmic || count == 0 || count >= whole)
    return (Ink){ MIN ((double) count / whole, 1), MIN ((double) count / whole, 1) };
  return (Ink){ (log2 (count + 1) - slack) / log2 (whole + 1),
    log2 (count + 1) / (log2 (whole + 1) - slack) };
}

static Ink
ink_of_count (const CuhistTrace *trace, const Table *table, uint32_t x, uint32_t y)
{
  const uint32_t column = under_middle (x, trace->area.width, table->columns),
                 cell = under_middle (trace->area.height - 1 - y, trace->area.height, table->cells),
                 count = count_at (table, column, cell);
  Ink ink = share_of (trace, count, trace->full);
  if (count > 0)
    ink = (Ink){ FAINTEST + ink.least * (1 - FAINTEST), FAINTEST + ink.most * (1 - FAINTEST) };
  for (uint32_t side = 0; trace->kind == CUHIST_TRACE_POINTS && side < 4; side++) {
    if (count_at (table, column + (side == 0) - (side == 1), cell + (side == 2) - (side == 3)) >=
        trace->full)
      ink = (Ink){ MAX (ink.least, PALE), MAX (ink.most, PALE) };
  }
  return ink;
}

static Ink
ink_of_bar (const CuhistTrace *trace, const Table *table, uint32_t peak, uint32_t x, uint32_t y)
{
  const Ink share =
      share_of (trace, table->counts[under_middle (x, trace->area.width, table->cells)], peak);
  const double lowest = ceil (share.least * trace->area.height - 1e-9),
               highest = ceil (share.most * trace->area.height - 1e-9), up = trace->area.height - y;
  const bool may_be_edge = up <= highest && up + 2 > lowest;
  return (Ink){ up > lowest ? 0
        : up + 2 <= highest ? PALE
                            : 1,
    may_be_edge         ? 1
        : up <= highest ? PALE
                        : 0 };
}

static void
shade_trace (const Subject *subject, const CuhistTrace *trace, Ink *inks, uint32_t stride)
{
  const CuhistRect area = trace->area;
  const Table table = count_trace (subject, trace);
  uint32_t peak = 1;
  for (uint32_t cell = 0; cell < table.cells; cell++)
    peak = MAX (peak, table.counts[cell]);
  for (uint32_t y = 0; y < area.height; y++) {
    for (uint32_t x = 0; x < area.width; x++) {
      Ink *ink = &inks[((uint32_t) area.y + y) * stride + (uint32_t) area.x + x];
      double codes[3];
      codes_at (subject, under_middle (x, area.width, subject->params->width),
          under_middle (y, area.height, subject->params->height), codes);
      *ink = trace->kind == CUHIST_TRACE_PICTURE ? (Ink){ .cell = cell_for (&trace->axis, codes) }
          : trace->kind == CUHIST_TRACE_BARS     ? ink_of_bar (trace, &table, peak, x, y)
                                                 : ink_of_count (trace, &table, x, y);
    }
  }
  g_free (table.counts);
}

static double
code_of_color (const CuhistFormat *format, uint32_t component, uint32_t rgb)
{
  const double codes = ldexp (1, format->components[component].depth), unit = codes / 256;
  const double in[] = { (rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0 };
  const double luma =
      format->kr * in[0] + (1 - format->kr - format->kb) * in[1] + format->kb * in[2];
  if (component == 3)
    return codes - 1;
  if (format->model == CUHIST_MODEL_YUV && component > 0) {
    const double chroma = component == 1 ? (in[2] - luma) / (2 - 2 * format->kb)
                                         : (in[0] - luma) / (2 - 2 * format->kr);
    return MIN (codes / 2 + chroma * (format->limited_range ? 224 * unit : codes - 1), codes - 1);
  }
  const double level = format->model == CUHIST_MODEL_RGB ? in[component] : luma;
  return format->limited_range ? (16 + 219 * level) * unit : level * (codes - 1);
}

/* Over the pixels of the sample that stands at (@x, @y) of the panel. */
static Ink
mean_ink (
    const CuhistPanel *panel, const Ink *inks, const CuhistComponent *c, uint32_t x, uint32_t y)
{
  Ink mean = { .cell = inks[y * panel->area.width + x].cell };
  for (uint32_t row = y; row < MIN (y + (1u << c->log2_y), panel->area.height); row++) {
    for (uint32_t column = x; column < MIN (x + (1u << c->log2_x), panel->area.width); column++) {
      mean.least += ldexp (inks[row * panel->area.width + column].least, -c->log2_x - c->log2_y);
      mean.most += ldexp (inks[row * panel->area.width + column].most, -c->log2_x - c->log2_y);
    }
  }
  return mean;
}

static void
check_sample (const CuhistFormat *format, uint32_t component, const CuhistPanel *panel, Ink ink,
    double before, double after)
{
  const double to = code_of_color (format, component, panel->ink[ink.cell]),
               from = panel->ground ? code_of_color (format, component, panel->ground[0]) : to;
  const double shown = panel->transparency * before, opacity = 1 - panel->transparency;
  const double one = shown + opacity * (from + ink.least * (to - from)),
               other = shown + opacity * (from + ink.most * (to - from));
  /* Codes are rounded three times, and marks twice. */
  const double slack = 1.6 + fabs (to - from) / 128;
  if (after < MIN (one, other) - slack || after > MAX (one, other) + slack)
    g_error ("component %u is %g, not %g to %g", component, after, one, other);
}

/* Marks what the panel covers with NaN in @expected. */
static void
check_panel (
    const Subject *subject, const CuhistPanel *panel, const Picture *after, double **expected)
{
  const CuhistRect area = panel->area;
  g_autofree Ink *inks = g_new0 (Ink, (size_t) area.width * area.height);
  for (uint32_t i = 0; i < panel->n_traces; i++)
    shade_trace (subject, &panel->traces[i], inks, area.width);
  for (uint32_t i = 0; i < after->format.n_components; i++) {
    const CuhistComponent *c = &after->format.components[i];
    const uint32_t across = 1u << c->log2_x, down = 1u << c->log2_y;
    const uint32_t left = subject->x + (uint32_t) area.x, top = subject->y + (uint32_t) area.y;
    const uint32_t first_x = (left + across - 1) / across, first_y = (top + down - 1) / down;
    for (uint32_t y = first_y; y * down < top + area.height; y++) {
      for (uint32_t x = first_x; x * across < left + area.width; x++) {
        const size_t index = (size_t) y * after->samples[i].columns + x;
        check_sample (&after->format, i, panel,
            mean_ink (panel, inks, c, (x - first_x) * across, (y - first_y) * down),
            expected[i][index], after->samples[i].values[index]);
        expected[i][index] = NAN;
      }
    }
  }
}

void
check_drawn (const Picture *before, const Picture *after, const CuhistScopeParams *params,
    uint32_t x, uint32_t y)
{
  const Subject subject = { before, params, x, y };
  double *expected[CUHIST_MAX_COMPONENTS];
  for (uint32_t i = 0; i < CUHIST_MAX_COMPONENTS; i++) {
    const Samples *samples = &before->samples[i];
    expected[i] = g_memdup2 (samples->values, sizeof (double) * samples->columns * samples->rows);
  }
  for (uint32_t i = 0; i < params->n_panels; i++)
    check_panel (&subject, &params->panels[i], after, expected);
  for (uint32_t i = 0; i < CUHIST_MAX_COMPONENTS; i++) {
    const Samples *samples = &after->samples[i];
    for (size_t k = 0; k < (size_t) samples->columns * samples->rows; k++)
      g_assert_true (isnan (expected[i][k]) || expected[i][k] == samples->values[k]);
    g_free (expected[i]);
  }
}

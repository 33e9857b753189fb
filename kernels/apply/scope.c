/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a scope's panels and traces, and finds room for their counts, marks and paints. */

#include "scope.h"

#include "encoding.h"
#include "plan/format.h"
#include "request/frame.h"

/* The most pixels that a sample of chroma has across or down. */
#define MARK_PADDING MAX_CELL_PIXELS
#define LINE_COUNTS 16
/* Keeps every index in 32 bits. */
#define MOST_PANEL_PIXELS (1u << 29)

static bool
fits (CuhistRect area, uint32_t width, uint32_t height)
{
  return area.x >= 0 && area.y >= 0 && area.width > 0 && area.height > 0 &&
      (uint64_t) area.x + area.width <= width && (uint64_t) area.y + area.height <= height;
}

static bool
check_axis (const CuhistFormat *format, const CuhistAxis *axis, CuhistError *error)
{
  if (axis->cells < 1 || axis->cells > CUHIST_MAX_CELLS)
    return INVALID (error, "an axis of %u cells: must have 1 to %d", axis->cells, CUHIST_MAX_CELLS);
  int64_t lowest = axis->offset, highest = axis->offset;
  for (uint32_t i = 0; i < 3; i++) {
    if (axis->weights[i] && i >= format->n_components)
      return INVALID (error, "an axis weighs component %u, which the format lacks", i);
    const int64_t reach = axis->weights[i]
        ? axis->weights[i] * ((INT64_C (1) << format->components[i].depth) - 1)
        : 0;
    if (reach < INT32_MIN || reach > INT32_MAX)
      return INVALID (error, "an axis's terms must fit 32 bits");
    *(reach < 0 ? &lowest : &highest) += reach;
  }
  return (lowest >= INT32_MIN && highest <= INT32_MAX) ||
      INVALID (error, "an axis's sums must fit 32 bits");
}

static bool
check_trace (const CuhistScope *scope, const CuhistTrace *trace, CuhistError *error)
{
  const bool has_points = trace->kind == CUHIST_TRACE_POINTS;
  if ((unsigned) trace->kind > CUHIST_TRACE_PICTURE)
    return INVALID (error, "kind=%d: must be a CuhistTraceKind", trace->kind);
  if (has_points && scope->format.n_components == 1)
    return INVALID (error, "a trace of points needs colour");
  const uint32_t room = trace->kind == CUHIST_TRACE_BARS ? trace->area.width : trace->area.height;
  if ((trace->kind != CUHIST_TRACE_PICTURE && trace->axis.cells > room) ||
      (has_points && trace->across.cells > trace->area.width))
    return INVALID (error, "a trace's area must have a pixel for each cell");
  return check_axis (&scope->format, &trace->axis, error) &&
      (!has_points || check_axis (&scope->format, &trace->across, error));
}

static void
lay_out_table (CuhistScope *scope, Trace *trace)
{
  if (trace->kind == CUHIST_TRACE_PICTURE)
    return;
  trace->columns = trace->stride = 1;
  trace->column_pixels = scope->width;
  if (trace->kind != CUHIST_TRACE_BARS) {
    trace->column_pixels = (uint32_t) divide_up (scope->width, trace->width);
    trace->columns = trace->kind == CUHIST_TRACE_POINTS
        ? trace->across.cells
        : (uint32_t) divide_up (scope->width, trace->column_pixels);
    /* An odd number of cache lines spreads a column over the cache's sets. */
    trace->stride = (uint32_t) round_up (trace->columns + 1, LINE_COUNTS) | LINE_COUNTS;
  }
  trace->first_count = (uint32_t) scope->n_counts + trace->stride;
  scope->n_counts += round_up ((size_t) (trace->axis.cells + 2) * trace->stride, LINE_COUNTS);
}

static void
add_trace (CuhistScope *scope, const Panel *panel, const CuhistTrace *given)
{
  const CuhistAxis axis = given->axis,
                   across = given->kind == CUHIST_TRACE_POINTS ? given->across : (CuhistAxis){ 0 };
  const uint32_t full = MIN (MAX (given->full, 1), INT32_MAX - 1);
  Trace *trace = &scope->traces[scope->n_traces++];
  *trace = (Trace){
    .kind = given->kind,
    .axis = axis,
    .across = across,
    .reads_luma = axis.weights[0] || across.weights[0],
    .reads_chroma = axis.weights[1] || axis.weights[2] || across.weights[1] || across.weights[2],
    .logarithmic = given->logarithmic,
    .full = full,
    .gain = ((FULL_MARK - FAINTEST_MARK) << GAIN_BITS) / weight_of (full, given->logarithmic),
    .first_mark = panel->first_mark + (uint32_t) given->area.y * panel->marks_stride +
        (uint32_t) given->area.x,
    .marks_stride = panel->marks_stride,
    .width = given->area.width,
    .height = given->area.height,
  };
  lay_out_table (scope, trace);
}

static bool
overlap (CuhistRect a, CuhistRect b)
{
  return a.x < b.x + (int32_t) b.width && b.x < a.x + (int32_t) a.width &&
      a.y < b.y + (int32_t) b.height && b.y < a.y + (int32_t) a.height;
}

static bool
add_traces (CuhistScope *scope, const Panel *panel, const CuhistPanel *given, CuhistError *error)
{
  CuhistTrace traces[CUHIST_MAX_TRACES];
  if (given->n_traces > CUHIST_MAX_TRACES - scope->n_traces)
    return INVALID (error, "a scope may have at most %d traces", CUHIST_MAX_TRACES);
  if (given->n_traces > 0 && !given->traces)
    return INVALID (error, "n_traces=%u, but there are no traces", given->n_traces);
  for (uint32_t i = 0; i < given->n_traces; i++) {
    CuhistTrace *trace = &traces[i];
    if (!READ_SIZED (trace, CuhistTrace, logarithmic, given->traces, i, error) ||
        !check_trace (scope, trace, error))
      return false;
    if (!fits (trace->area, panel->area.width, panel->area.height))
      return INVALID (error, "a trace's area must be inside its panel, and not empty");
    if ((trace->kind == CUHIST_TRACE_PICTURE) != panel->shows_picture)
      return INVALID (error, "a panel must have either a ground or a picture trace");
    for (uint32_t k = 0; k < i; k++) {
      if (overlap (traces[k].area, trace->area))
        return INVALID (error, "the traces of a panel must not overlap");
    }
    add_trace (scope, panel, trace);
  }
  return true;
}

static void
lay_out_coats (CuhistScope *scope, Panel *panel)
{
  for (uint32_t i = 0; i < scope->format.n_components; i++) {
    const CuhistComponent *c = &scope->format.components[i];
    const uint32_t stride = panel->shows_picture
        ? scope->traces[scope->n_traces - 1].axis.cells
        : (uint32_t) samples_before (panel->area.width, c->log2_x, 0);
    panel->coats[i] = (Coat){ (uint32_t) scope->n_paints, stride };
    scope->n_paints +=
        stride * (panel->shows_picture ? 1 : samples_before (panel->area.height, c->log2_y, 0));
  }
}

static bool
add_panel (CuhistScope *scope, const CuhistPanel *given, CuhistError *error)
{
  if (!fits (given->area, scope->width, scope->height))
    return INVALID (error, "a panel's area must be inside the picture, and not empty");
  if (!(given->transparency >= 0 && given->transparency <= 1))
    return INVALID (error, "transparency=%g: must be 0 to 1", given->transparency);
  if (!given->ink || (!given->ground && given->n_traces != 1))
    return INVALID (error, "a panel needs ink, and a ground unless its one trace is a picture");

  Panel *panel = &scope->panels[scope->n_panels++];
  *panel = (Panel){
    .area = given->area,
    .shows_picture = !given->ground,
    .opacity = (uint32_t) lroundf ((1 - given->transparency) * FULL_MARK),
    .first_mark = (uint32_t) scope->n_marks,
    .marks_stride = (uint32_t) round_up (given->area.width, MARK_PADDING),
  };
  scope->n_marks += panel->marks_stride * round_up (given->area.height, MARK_PADDING);
  if (scope->n_marks > MOST_PANEL_PIXELS)
    return INVALID (error, "a scope's panels may have at most %u pixels", MOST_PANEL_PIXELS);
  if (!add_traces (scope, panel, given, error))
    return false;
  lay_out_coats (scope, panel);
  return true;
}

static bool
read_picture (CuhistScope *scope, const CuhistScopeParams *params, CuhistError *error)
{
  if (!params->format || !params->panels || params->n_panels < 1 ||
      params->n_panels > CUHIST_MAX_PANELS)
    return INVALID (error, "a scope needs a format, and 1 to %d panels", CUHIST_MAX_PANELS);
  if (params->width > CUHIST_MAX_SIZE || params->height > CUHIST_MAX_SIZE)
    return INVALID (error, "a scope's picture must be at most %d wide and high", CUHIST_MAX_SIZE);
  scope->format = *params->format;
  scope->width = params->width;
  scope->height = params->height;
  if (!cuhist_format_resolve (&scope->format, error) ||
      !cuhist_find_cell (&scope->format, &scope->cell_width, &scope->cell_height, error))
    return false;
  if (scope->format.components[0].log2_x || scope->format.components[0].log2_y)
    return INVALID (error, "a scope's first component must not be subsampled");
  return true;
}

bool
cuhist_scope_init (CuhistScope *scope, const CuhistScopeParams *given, CuhistError *error)
{
  CuhistScopeParams params;
  CuhistPanel panels[CUHIST_MAX_PANELS];
  if (!READ_SIZED (&params, CuhistScopeParams, n_panels, given, 0, error) ||
      !read_picture (scope, &params, error))
    return false;
  for (uint32_t i = 0; i < params.n_panels; i++) {
    if (!READ_SIZED (&panels[i], CuhistPanel, n_traces, params.panels, i, error) ||
        !add_panel (scope, &panels[i], error))
      return false;
  }
  scope->paints = cuhist_allocate (scope->n_paints * sizeof (Paint), error);
  for (uint32_t i = 0; scope->paints && i < params.n_panels; i++)
    cuhist_encode_panel (&scope->format, &scope->panels[i], &panels[i], scope->paints);
  return scope->paints;
}

Picture
cuhist_scope_picture (const CuhistScope *scope, const CuhistFrame *frame, uint32_t x, uint32_t y)
{
  Picture picture = { .x = x, .y = y, .width = scope->width, .height = scope->height };
  cuhist_frame_sampler (frame, frame->planes, &scope->format, &picture.sampler);
  return picture;
}

static SampleArea
samples_in (const CuhistComponent *c, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
  const uint32_t left = (uint32_t) samples_before (x, c->log2_x, 0),
                 top = (uint32_t) samples_before (y, c->log2_y, 0);
  return (SampleArea){ left, top, (uint32_t) samples_before (x + width, c->log2_x, 0) - left,
    (uint32_t) samples_before (y + height, c->log2_y, 0) - top };
}

SampleArea
cuhist_counted_samples (const Trace *trace, const Picture *picture)
{
  return samples_in (&picture->sampler.current[counts_chroma_samples (trace)].layout, picture->x,
      picture->y, picture->width, picture->height);
}

PlacedPanel
cuhist_place_panel (const CuhistScope *scope, const Panel *panel, const Picture *picture)
{
  PlacedPanel placed = { .panel = *panel,
    .n_components = scope->format.n_components,
    .access = picture->sampler.access,
    .marks = scope->marks,
    .paints = scope->paints };
  for (uint32_t i = 0; i < placed.n_components; i++) {
    placed.readers[i] = picture->sampler.current[i];
    placed.covered[i] =
        samples_in (&placed.readers[i].layout, picture->x + (uint32_t) panel->area.x,
            picture->y + (uint32_t) panel->area.y, panel->area.width, panel->area.height);
  }
  return placed;
}

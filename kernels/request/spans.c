/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts each region into a span for each pass, and lays its thumbnail and swatches over it. */

#include "plan/format.h"
#include "work.h"

typedef struct {
  Work *work;
  Span *spans;
} Builder;

/* Sets the span's slots, and returns the most samples that a table has in each row. */
static uint32_t
find_slots (const CuhistFormat *format, const Pass *pass, const Box *box, Span *span)
{
  int32_t begin[MAX_TABLES] = { 0 }, end[MAX_TABLES] = { 0 };
  uint32_t columns = 0;
  for (uint32_t i = 0; i < pass->n_tables; i++) {
    const Table *table = &pass->tables[i];
    const CuhistComponent *c = &format->components[table->component];
    const uint32_t first = (uint32_t) samples_before (box->x0, c->log2_x, c->x_phase),
                   after = (uint32_t) samples_before (box->x1, c->log2_x, c->x_phase);
    if (first < after) {
      begin[i] = (int32_t) (table->first_slot + first * table->slot_spacing);
      end[i] = (int32_t) (table->first_slot + (after - 1) * table->slot_spacing + 1);
      columns = MAX (columns, after - first);
    }
  }
  for (uint32_t place = 0; place < pass->period; place++) {
    const uint8_t table = pass->table_at[place];
    span->begin[place] = table == NO_TABLE ? 0 : begin[table];
    span->end[place] = table == NO_TABLE ? 0 : end[table];
  }
  return columns;
}

/* Thousands of regions may change in each frame, and a division is slow. */
static uint32_t
steps_in (uint32_t length, uint32_t step)
{
  return step == 1 ? length : (length + step - 1) / step;
}

/* The first of @c's rows in @box that is in @field. */
static uint32_t
first_row (const CuhistComponent *c, const Box *box, CuhistField field)
{
  const uint32_t y = (uint32_t) samples_before (box->y0, c->log2_y, c->y_phase);
  return y + (field != CUHIST_FIELD_BOTH && (y & 1) != (field == CUHIST_FIELD_BOTTOM));
}

/* The channels that the unclipped pass counts in @region, in place of their own passes. */
static uint32_t
choose_riders (const Work *work, const WorkRegion *region)
{
  const PassList *list = work->passes;
  const Box *box = &region->box;
  const uint32_t skipped = region->skipped_channels;
  const bool cuts_cells = work->outline.plan->clipping.of_cells &&
      (region->shape || (box->x0 | box->x1 | box->y0 | box->y1) & 1);
  uint32_t riders = 0;
  if (!list->rider_channels || cuts_cells || !(list->passes[list->carrier].channels & ~skipped))
    return 0;
  for (const Pass *pass = list->passes; pass < list->passes + list->n_passes; pass++) {
    if (!(pass->channels & ~skipped & ~list->rider_channels))
      riders |= pass->channels & ~skipped;
  }
  return riders;
}

/* The first of every @step from @start that is not before @least. */
static uint32_t
step_up_to (uint32_t start, uint32_t least, uint32_t step)
{
  return start < least ? start + steps_in (least - start, step) * step : start;
}

/* Those of @box, in steps from pixel @left. */
static bool
take_columns (const Work *work, Span *span, uint32_t left, const Box *box)
{
  const CuhistFormat *format = &work->outline.plan->format;
  const Pass *pass = &work->passes->passes[span->pass];
  const CuhistComponent *c = &format->components[pass->component];
  const uint32_t step = work->outline.step_x,
                 end = (uint32_t) samples_before (box->x1, c->log2_x, c->x_phase);
  span->x = step_up_to ((uint32_t) samples_before (left, c->log2_x, c->x_phase),
      (uint32_t) samples_before (box->x0, c->log2_x, c->x_phase), step);
  span->columns = pass->kind == PASS_PACKED ? find_slots (format, pass, box, span)
                                            : steps_in (MAX (span->x, end) - span->x, step);
  return span->columns > 0;
}

bool
cuhist_span_take_columns (const Work *work, Span *span, uint32_t x0, uint32_t x1)
{
  return take_columns (work, span, work->regions[span->region].box.x0, &(Box){ x0, x1 });
}

/* Steps start at the corner of @box, but spans keep to the bounds of any shape. */
static void
add_spans (Builder *builder, uint32_t index, const Box *box)
{
  Work *work = builder->work;
  const CuhistFormat *format = &work->outline.plan->format;
  const WorkRegion *region = &work->regions[index];
  const InputOutline *input = &work->input_outlines[region->input];
  const uint32_t step_y = row_step (work, region->input), riders = choose_riders (work, region);
  const Box bounds = shape_clip (region->shape, *box);
  for (uint32_t i = 0; i < work->passes->n_passes; i++) {
    const Pass *pass = &work->passes->passes[i];
    const CuhistComponent *c = &format->components[pass->component];
    if (!(pass->channels & ~(region->skipped_channels | riders)) ||
        (pass->reads_history && !input->has_previous))
      continue;
    Span *span = &builder->spans[work->n_spans];
    *span = (Span){
      .region = index,
      .pass = (uint16_t) i,
      .riders = (uint16_t) (i == work->passes->carrier ? riders : 0),
      .y = step_up_to (first_row (c, box, input->field),
          (uint32_t) samples_before (bounds.y0, c->log2_y, c->y_phase), step_y),
    };
    const uint32_t y_end = (uint32_t) samples_before (bounds.y1, c->log2_y, c->y_phase);
    span->rows = steps_in (MAX (span->y, y_end) - span->y, step_y);
    work->n_spans += take_columns (work, span, box->x0, &bounds) && span->rows;
  }
}

static Axis
make_axis (uint64_t first, uint64_t end, uint32_t step, uint32_t cells)
{
  return (Axis){ (uint16_t) first, (uint16_t) step,
    (uint16_t) divide_up (MAX (first, end) - first, step), (uint16_t) cells };
}

static Thumbnail
make_thumbnail (
    const Work *work, uint32_t index, const PlanChannel *channel, uint32_t columns, uint32_t rows)
{
  const WorkRegion *region = &work->regions[index];
  const Box *box = &region->box;
  const CuhistComponent *c = &work->outline.plan->format.components[channel->component];
  const CuhistField field = work->input_outlines[region->input].field;
  return (Thumbnail){
    .region = index,
    .across = make_axis (samples_before (box->x0, c->log2_x, c->x_phase),
        samples_before (box->x1, c->log2_x, c->x_phase), 1, columns),
    .down = make_axis (first_row (c, box, field), samples_before (box->y1, c->log2_y, c->y_phase),
        field == CUHIST_FIELD_BOTH ? 1 : 2, rows),
    .input = region->input,
    .channel = (uint8_t) channel->index,
    .kind = (uint8_t) channel->kind,
    .component = (uint8_t) channel->component,
    .table = (uint8_t) channel->table,
    .depth = (uint8_t) channel->info.depth,
  };
}

static Thumbnail
make_swatches (const Work *work, uint32_t index)
{
  const CuhistPlan *plan = work->outline.plan;
  const WorkRegion *region = &work->regions[index];
  const PlanChannel colors = { .info.depth = plan->matrix.depth, .kind = PASS_RGB };
  Thumbnail swatches = make_thumbnail (work, index,
      cuhist_format_lacks_color (&plan->format) ? &plan->channels[region->thumbnail_channel]
                                                : &colors,
      region->swatch_columns, region->swatch_rows);
  swatches.is_swatches = true;
  return swatches;
}

static void
add_thumbnail (Work *work, Thumbnail thumbnail)
{
  if (thumbnail.across.samples == 0 || thumbnail.down.samples == 0)
    return;
  thumbnail.first_cell = work->n_cells;
  ((Thumbnail *) work->thumbnail_storage.data)[work->n_thumbnails++] = thumbnail;
  work->n_cells += (uint32_t) round_up (cells_of (&thumbnail), CELL_ALIGNMENT);
}

static bool
add_thumbnails (Work *work, CuhistError *error)
{
  const WorkOutline *outline = &work->outline;
  work->n_thumbnails = work->n_cells = 0;
  if (outline->wanted_thumbnails == 0)
    return true;
  if (!cuhist_reserve (
          &work->thumbnail_storage, outline->wanted_thumbnails * sizeof (Thumbnail), error))
    return false;
  work->thumbnails = work->thumbnail_storage.data;
  for (uint32_t i = 0; i < outline->n_regions; i++) {
    const WorkRegion *region = &work->regions[i];
    if (region->thumbnail_columns > 0)
      add_thumbnail (work,
          make_thumbnail (work, i, &outline->plan->channels[region->thumbnail_channel],
              region->thumbnail_columns, region->thumbnail_rows));
    if (region->swatch_columns > 0)
      add_thumbnail (work, make_swatches (work, i));
  }
  return true;
}

bool
cuhist_work_cut (Work *work, CuhistError *error)
{
  const WorkOutline *outline = &work->outline;
  const size_t most_boxes = (size_t) outline->n_regions + outline->n_inputs;
  if (!cuhist_reserve (
          &work->span_storage, most_boxes * work->passes->n_passes * sizeof (Span), error))
    return false;
  Builder builder = { work, work->span_storage.data };
  work->spans = builder.spans;
  work->n_spans = 0;

  for (uint32_t i = 0; i < outline->n_regions; i++) {
    const uint64_t width = work->input_outlines[work->regions[i].input].width;
    if (width <= CUHIST_MAX_SIZE) {
      add_spans (&builder, i, &work->regions[i].box);
      continue;
    }
    const uint32_t rows = (uint32_t) (width / ARRAY_ROW_PIXELS);
    add_spans (&builder, i, &(Box){ 0, ARRAY_ROW_PIXELS, 0, rows });
    add_spans (&builder, i, &(Box){ 0, (uint32_t) (width % ARRAY_ROW_PIXELS), rows, rows + 1 });
  }
  return add_thumbnails (work, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "work.h"

#include "frame.h"

#define ARRAY_ROW_PIXELS CUHIST_MAX_SIZE
#define PLANE_ALIGNMENT 256

typedef struct {
  Work *work;
  Span *spans;
  WorkOptions options;
  CuhistField field;
} Builder;

/* Sets the span's fields, and returns the most samples that a table has in each row. */
static uint32_t
find_fields (const CuhistFormat *format, const Pass *pass, const Box *box, Span *span)
{
  uint32_t columns = 0;
  for (uint32_t place = 0; place < pass->period; place++) {
    if (pass->table_at[place] == NO_TABLE)
      continue;
    const Table *table = &pass->tables[pass->table_at[place]];
    const CuhistComponent *c = &format->components[table->component];
    uint32_t first = (uint32_t) samples_before (box->x0, c->log2_x, c->x_phase);
    uint32_t end = (uint32_t) samples_before (box->x1, c->log2_x, c->x_phase);
    if (first < end) {
      span->begin[place] = (int32_t) (table->first_field + first * table->field_spacing);
      span->end[place] = (int32_t) (table->first_field + (end - 1) * table->field_spacing + 1);
      columns = MAX (columns, end - first);
    }
  }
  return columns;
}

static void
add_spans (Builder *builder, uint32_t region, const Box *box)
{
  Work *work = builder->work;
  const CuhistFormat *format = &work->plan->format;
  for (uint32_t i = 0; i < work->passes->n_passes; i++) {
    const Pass *pass = &work->passes->passes[i];
    const CuhistComponent *c = &format->components[pass->component];
    Span span = {
      .region = region,
      .pass = i,
      .x = (uint32_t) samples_before (box->x0, c->log2_x, c->x_phase),
      .y = (uint32_t) samples_before (box->y0, c->log2_y, c->y_phase),
    };
    if (builder->field != CUHIST_FIELD_BOTH)
      span.y += (span.y & 1) != (builder->field == CUHIST_FIELD_BOTTOM);
    uint64_t x_end = samples_before (box->x1, c->log2_x, c->x_phase);
    uint64_t y_end = MAX (span.y, samples_before (box->y1, c->log2_y, c->y_phase));
    span.rows = (uint32_t) divide_up (y_end - span.y, work->step_y);
    span.columns = pass->kind == PASS_PACKED ? find_fields (format, pass, box, &span)
                                             : (uint32_t) divide_up (x_end - span.x, work->step_x);
    if (span.rows && span.columns &&
        (pass->kind != PASS_DIFFERENCE || builder->options.differences))
      builder->spans[work->n_spans++] = span;
  }
}

/* Gives a long array strides, so that it can be shared out by rows like any frame. */
static bool
fold_array (Work *work, const CuhistJob *job, CuhistError *error)
{
  const CuhistFormat *format = &work->plan->format;
  if (job->regions || work->step_x > 1 || work->step_y > 1)
    return INVALID (
        error, "an array longer than %d can have no regions, steps or field", CUHIST_MAX_SIZE);
  for (uint32_t i = 0; i < format->n_components; i++) {
    const CuhistComponent *c = &format->components[i];
    size_t stride = (size_t) ARRAY_ROW_PIXELS * c->group_bytes,
           *plane_stride = &work->frame.planes[c->plane].stride;
    if (c->group_samples > 1 || c->log2_x || c->log2_y ||
        (*plane_stride && *plane_stride != stride))
      return INVALID (
          error, "an array longer than %d must have one group for each item", CUHIST_MAX_SIZE);
    *plane_stride = stride;
  }
  return true;
}

static bool
words_are_aligned (const Work *work)
{
  const PassList *list = &work->plan->packed;
  for (uint32_t i = 0; i < list->n_passes; i++) {
    const CuhistComponent *c = &work->plan->format.components[list->passes[i].component];
    const CuhistPlane *plane = &work->frame.planes[c->plane];
    if (((uintptr_t) plane->data | plane->stride) & (c->word_bytes - 1u))
      return false;
  }
  return true;
}

static bool
check_job (const CuhistJob *job, CuhistError *error)
{
  if (job->regions && job->n_regions > job->plan->max_regions)
    return INVALID (error,
        "%u regions: at most %u fit the limits of %d regions and of %d for regions x channels x "
        "max (bins, codes)",
        job->n_regions, job->plan->max_regions, CUHIST_MAX_REGIONS, CUHIST_MAX_COUNTERS);
  if ((unsigned) job->field > CUHIST_FIELD_BOTTOM)
    return INVALID (error, "field=%d: must be a CuhistField", job->field);
  if ((unsigned) job->algorithm > CUHIST_ALGORITHM_SORT)
    return INVALID (error, "algorithm=%d: must be a CuhistAlgorithm", job->algorithm);
  return true;
}

/* A step past the largest frame takes the first sample only, however large it is. */
static uint32_t
resolve_step (uint32_t step)
{
  return MIN (MAX (step, 1), CUHIST_MAX_SIZE);
}

bool
cuhist_work_init (
    Work *work, const CuhistJob *job, WorkOptions options, HostBuffer *storage, CuhistError *error)
{
  const CuhistPlan *plan = job->plan;
  const uint64_t width = job->frame.width;
  const uint32_t height = job->frame.height;
  const bool is_long_array = width > CUHIST_MAX_SIZE && height == 1;
  *work = (Work){
    .plan = plan,
    .frame = job->frame,
    .algorithm = options.algorithm,
    .step_x = resolve_step (job->step_x),
    .step_y = resolve_step (job->step_y) * (job->field == CUHIST_FIELD_BOTH ? 1 : 2),
    .n_regions = job->regions ? job->n_regions : 1,
    .most_samples = width * height,
  };
  if (!check_job (job, error) || !cuhist_frame_trim (&work->frame, &plan->format, error) ||
      (is_long_array && !fold_array (work, job, error)))
    return false;

  bool packed = options.algorithm <= CUHIST_ALGORITHM_SHARED_ATOMIC && work->step_x == 1 &&
      words_are_aligned (work);
  work->passes = packed ? &plan->packed : &plan->general;
  size_t most_spans = (size_t) MAX (work->n_regions, 2) * work->passes->n_passes;
  if (!cuhist_reserve (storage, most_spans * sizeof (Span), error))
    return false;
  Builder builder = { work, storage->data, options, job->field };
  work->spans = builder.spans;

  if (is_long_array) {
    uint32_t rows = (uint32_t) (width / ARRAY_ROW_PIXELS);
    add_spans (&builder, 0, &(Box){ 0, ARRAY_ROW_PIXELS, 0, rows });
    add_spans (&builder, 0, &(Box){ 0, (uint32_t) (width % ARRAY_ROW_PIXELS), rows, rows + 1 });
  } else if (!job->regions) {
    add_spans (&builder, 0, &(Box){ 0, (uint32_t) width, 0, height });
  } else {
    for (uint32_t i = 0; i < job->n_regions; i++) {
      const Box box = cuhist_frame_clip (&job->frame, &job->regions[i]);
      add_spans (&builder, i, &box);
    }
  }
  return true;
}

static Access
access_of (const CuhistComponent *c, const CuhistPlane *planes)
{
  if (c->type != CUHIST_TYPE_UNSIGNED || c->group_samples > 1)
    return ACCESS_ANY;
  if (c->word_bytes == 1 && c->depth == 8)
    return ACCESS_BYTES;
  bool aligned = ((uintptr_t) planes[c->plane].data | planes[c->plane].stride | c->group_bytes |
                     c->offset[0]) %
          2 ==
      0;
  bool native = !c->big_endian && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  return c->word_bytes == 2 && aligned && native ? ACCESS_WORDS : ACCESS_ANY;
}

void
cuhist_work_sampler (
    const Work *work, const CuhistPlane *planes, const History *history, Sampler *sampler)
{
  const CuhistFormat *format = &work->plan->format;
  const uint32_t chroma_log2_y = format->components[1].log2_y;
  *sampler = (Sampler){
    .matrix = work->plan->matrix,
    .edges = work->plan->edges,
    .last_chroma_row = (uint32_t) samples_before (work->frame.height, chroma_log2_y, 0) - 1,
    .interlaced_chroma = work->frame.interlaced && chroma_log2_y > 0,
    .access = access_of (&format->components[0], planes),
  };
  for (uint32_t i = 0; i < format->n_components; i++) {
    const CuhistComponent *c = &format->components[i];
    sampler->current[i] = cuhist_frame_reader (planes, c);
    sampler->previous[i] = cuhist_frame_reader (history->planes, c);
    if (access_of (c, planes) != sampler->access ||
        access_of (c, history->planes) != sampler->access)
      sampler->access = ACCESS_ANY;
  }
}

size_t
cuhist_place_planes (const CuhistPlane *from, uint32_t mask, uintptr_t base, CuhistPlane *to)
{
  size_t total = 0;
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    to[i] = (CuhistPlane){ 0 };
    if (mask >> i & 1) {
      to[i] = (CuhistPlane){ (const void *) (base + total), from[i].stride, from[i].size };
      total += round_up (from[i].size, PLANE_ALIGNMENT);
    }
  }
  return total;
}

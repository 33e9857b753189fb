/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a request and checks it. */

#include "work.h"

#include <stdlib.h>

#include "plan/format.h"

#define MAX_REQUEST_WORDS (UINT64_C (4) * CUHIST_MAX_COUNTERS)

/* The request that is being read. */
typedef struct {
  WorkOptions options;
  CuhistRequest request;
  WorkOutline outline;
  WorkInput *inputs;
} Reading;

/* A step past the largest frame takes the first sample only, however large it is. */
static uint32_t
resolve_step (uint32_t step)
{
  return MIN (MAX (step, 1), CUHIST_MAX_SIZE);
}

static bool
read_request (Reading *reading, const CuhistRequest *theirs, CuhistError *error)
{
  CuhistRequest *request = &reading->request;
  if (!READ_SIZED (request, CuhistRequest, scratch_size, theirs, 0, error) ||
      !cuhist_resolve_answers (&request->answers, error))
    return false;
  if (!request->plan)
    return INVALID (error, "there is no plan");
  if (!request->inputs || request->n_inputs < 1 || request->n_inputs > CUHIST_MAX_INPUTS)
    return INVALID (error, "%u inputs: must be 1 to %d", request->inputs ? request->n_inputs : 0,
        CUHIST_MAX_INPUTS);
  if ((unsigned) request->algorithm > CUHIST_ALGORITHM_SORT)
    return INVALID (error, "algorithm=%d: must be a CuhistAlgorithm", request->algorithm);

  /* Outlines are compared byte by byte, padding included. */
  WorkOutline *outline = memset (&reading->outline, 0, sizeof *outline);
  outline->plan = request->plan;
  outline->answers = request->answers;
  outline->step_x = resolve_step (request->step_x);
  outline->step_y = resolve_step (request->step_y);
  outline->wanted_algorithm = request->algorithm;
  outline->packed = outline->step_x == 1;
  outline->n_inputs = request->n_inputs;
  outline->planes_read = request->plan->planes_read;
  return true;
}

/* Gives a long array strides, so that it can be divided by rows like any frame. */
static bool
fold_array (
    const WorkOutline *outline, const CuhistInput *wanted, CuhistFrame *frame, CuhistError *error)
{
  const CuhistFormat *format = &outline->plan->format;
  if (wanted->regions || outline->step_x > 1 || outline->step_y > 1 || wanted->field)
    return INVALID (
        error, "an array longer than %d can have no regions, steps or field", CUHIST_MAX_SIZE);
  if (outline->plan->reads_neighbors)
    return INVALID (error, "an array longer than %d has no detail or gamut", CUHIST_MAX_SIZE);
  if (frame->width > MAX_NARROW_SAMPLES && (outline->n_inputs > 1 || wanted->sum))
    return INVALID (
        error, "an array longer than %u must be the only input, with no sum", MAX_NARROW_SAMPLES);
  for (uint32_t i = 0; i < format->n_components; i++) {
    const CuhistComponent *c = &format->components[i];
    size_t stride = (size_t) ARRAY_ROW_PIXELS * c->group_bytes,
           *plane_stride = &frame->planes[c->plane].stride;
    if (c->group_samples > 1 || c->log2_x || c->log2_y ||
        (*plane_stride && *plane_stride != stride))
      return INVALID (
          error, "an array longer than %d must have one group for each item", CUHIST_MAX_SIZE);
    *plane_stride = stride;
  }
  return true;
}

static bool
check_input (const Reading *reading, const CuhistInput *input, CuhistError *error)
{
  const CuhistPlan *plan = reading->outline.plan;
  const uint32_t answers = reading->outline.answers,
                 most = cuhist_plan_max_regions_for (plan, answers);
  if (input->regions && input->n_regions > most)
    return INVALID (error,
        "%u regions: at most %u fit the limits of %d regions and of %d for regions x channels x %s",
        input->n_regions, most, CUHIST_MAX_REGIONS, CUHIST_MAX_COUNTERS,
        answers & CUHIST_ANSWER_TALLIES ? "max (bins, codes)" : "bins");
  if ((unsigned) input->field > CUHIST_FIELD_BOTTOM)
    return INVALID (error, "field=%d: must be a CuhistField", input->field);
  if ((input->history && input->history->engine != reading->options.engine) ||
      (input->sum && input->sum->engine != reading->options.engine))
    return INVALID (error, "a history or a sum must be the engine's own");
  return !input->sum || sum_fits (input->sum, plan, error);
}

static bool
read_input (Reading *reading, uint32_t index, CuhistError *error)
{
  WorkOutline *outline = &reading->outline;
  WorkInput *input = &reading->inputs[index];
  CuhistInput wanted;
  if (!READ_SIZED (&wanted, CuhistInput, sum, reading->request.inputs, index, error) ||
      !check_input (reading, &wanted, error))
    return false;
  *input = (WorkInput){
    .frame = wanted.frame,
    .history = wanted.history,
    .sum = wanted.sum,
    .previous_input = NO_INPUT,
    .first_region = outline->n_regions,
    .n_regions = wanted.regions ? wanted.n_regions : 1,
  };
  outline->n_regions += input->n_regions;
  outline->wide |= wanted.frame.width * wanted.frame.height > MAX_NARROW_SAMPLES;
  if (input->history)
    input->history->latest_input = NO_INPUT;
  const bool is_long_array = wanted.frame.width > CUHIST_MAX_SIZE && wanted.frame.height == 1;
  return cuhist_frame_trim (&input->frame, &outline->plan->format, error) &&
      (!is_long_array || fold_array (outline, &wanted, &input->frame, error));
}

static bool
keep_the_same (const CuhistPlan *a, const CuhistPlan *b)
{
  return a == b ||
      (a->planes_to_keep == b->planes_to_keep && a->format.n_components == b->format.n_components &&
          memcmp (a->format.components, b->format.components,
              a->format.n_components * sizeof (CuhistComponent)) == 0);
}

static void
find_previous (const Reading *reading, uint32_t index)
{
  WorkInput *input = &reading->inputs[index];
  CuhistHistory *history = input->history;
  const CuhistFrame *frame = &input->frame;
  if (history->latest_input == NO_INPUT && reading->options.history != HISTORY_AS_IT_IS) {
    input->has_previous = reading->options.history == HISTORY_FULL;
  } else if (history->latest_input == NO_INPUT) {
    input->has_previous = history->plan && keep_the_same (history->plan, reading->outline.plan) &&
        history->width == frame->width && history->height == frame->height;
  } else {
    WorkInput *earlier = &reading->inputs[history->latest_input];
    input->has_previous =
        earlier->frame.width == frame->width && earlier->frame.height == frame->height;
    input->previous_input = history->latest_input;
    earlier->keeps = false;
  }
  input->keeps = true;
  history->latest_input = index;
}

/* An upload is aligned, and the CPU does not mind. */
static uint8_t
phase_of (const CuhistFrame *frame, int plane)
{
  return frame->on_device ? (uintptr_t) frame->planes[plane].data % PHASE_BYTES : 0;
}

/* A packed pass finds each slot of the previous frame at one distance from this frame's. */
static bool
previous_lies_alike (const Reading *reading, const WorkInput *input, int plane)
{
  const bool in_history = input->previous_input == NO_INPUT;
  if (in_history && reading->options.history == HISTORY_FULL)
    return true;
  const CuhistFrame *earlier = in_history ? NULL : &reading->inputs[input->previous_input].frame;
  const CuhistPlane *now = &input->frame.planes[plane],
                    *before = in_history ? &input->history->planes[plane] : &earlier->planes[plane];
  const uint8_t phase =
      in_history ? (uintptr_t) before->data % PHASE_BYTES : phase_of (earlier, plane);
  return before->stride == now->stride && before->size >= now->size &&
      phase == phase_of (&input->frame, plane);
}

static bool
allows_packed (const Reading *reading, const WorkInput *input)
{
  const CuhistPlan *plan = reading->outline.plan;
  for (const Pass *pass = plan->packed.passes; pass < plan->packed.passes + plan->packed.n_passes;
       pass++) {
    const CuhistComponent *c = &plan->format.components[pass->component];
    const CuhistPlane *plane = &input->frame.planes[c->plane];
    if (((uintptr_t) plane->data | plane->stride) & (c->word_bytes - 1u))
      return false;
    if (pass->kind == PASS_PACKED && pass->reads_history && input->has_previous &&
        !previous_lies_alike (reading, input, c->plane))
      return false;
  }
  return true;
}

static void
outline_input (const WorkInput *input, CuhistField field, InputOutline *outline)
{
  memset (outline, 0, sizeof *outline);
  outline->width = input->frame.width;
  outline->height = input->frame.height;
  outline->field = field;
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    outline->strides[i] = input->frame.planes[i].stride;
    outline->sizes[i] = input->frame.planes[i].size;
    outline->phases[i] = phase_of (&input->frame, i);
  }
  outline->on_device = input->frame.on_device;
  outline->has_previous = input->has_previous;
  outline->updates_history =
      input->has_previous && input->keeps && input->previous_input == NO_INPUT;
}

static const char *
thumbnail_fault (const CuhistPlan *plan, uint32_t index)
{
  if (index >= plan->n_channels)
    return "the plan has no such channel";
  const PlanChannel *channel = &plan->channels[index];
  if (channel->info.codes == 0)
    return "it has no codes";
  if (channel->kind == PASS_UNCLIPPED)
    return "it leaves out pixels";
  return channel->formula.reads_history ? "it needs a history" : NULL;
}

static bool
add_cells (
    WorkOutline *outline, const char *what, uint32_t columns, uint32_t rows, CuhistError *error)
{
  if (MIN (columns, rows) < 1 || MAX (columns, rows) > CUHIST_MAX_THUMBNAIL_SIZE)
    return INVALID (error, "%s of %ux%u: columns and rows must be 1 to %d", what, columns, rows,
        CUHIST_MAX_THUMBNAIL_SIZE);
  outline->wanted_thumbnails++;
  outline->wanted_cells += columns * rows;
  return outline->wanted_cells <= CUHIST_MAX_THUMBNAIL_CELLS ||
      INVALID (error, "a request's thumbnails and swatches may have at most %d cells",
          CUHIST_MAX_THUMBNAIL_CELLS);
}

static bool
read_thumbnail_channel (
    const CuhistPlan *plan, const CuhistRegion *wanted, WorkRegion *region, CuhistError *error)
{
  const char *fault = thumbnail_fault (plan, wanted->thumbnail_channel);
  region->thumbnail_channel = (uint16_t) wanted->thumbnail_channel;
  return !fault || INVALID (error, "thumbnail_channel=%u: %s", wanted->thumbnail_channel, fault);
}

static bool
read_thumbnail (
    WorkOutline *outline, const CuhistRegion *wanted, WorkRegion *region, CuhistError *error)
{
  region->thumbnail_columns = (uint8_t) wanted->thumbnail_columns;
  region->thumbnail_rows = (uint8_t) wanted->thumbnail_rows;
  return add_cells (
             outline, "a thumbnail", wanted->thumbnail_columns, wanted->thumbnail_rows, error) &&
      read_thumbnail_channel (outline->plan, wanted, region, error);
}

static bool
read_swatches (
    WorkOutline *outline, const CuhistRegion *wanted, WorkRegion *region, CuhistError *error)
{
  const CuhistFormat *format = &outline->plan->format;
  region->swatch_columns = (uint8_t) wanted->swatch_columns;
  region->swatch_rows = (uint8_t) wanted->swatch_rows;
  if (!add_cells (outline, "swatches", wanted->swatch_columns, wanted->swatch_rows, error))
    return false;
  if (cuhist_format_lacks_color (format))
    return read_thumbnail_channel (outline->plan, wanted, region, error);
  for (int i = 0; i < 3; i++)
    outline->planes_read |= 1u << format->components[i].plane;
  return true;
}

static bool
read_regions (Reading *reading, uint32_t index, const CuhistInput *wanted, WorkRegion *regions,
    CuhistError *error)
{
  const CuhistFrame *frame = &wanted->frame;
  const uint32_t channels = (1u << reading->outline.plan->n_channels) - 1;
  if (!wanted->regions)
    regions[0] = (WorkRegion){ cuhist_frame_crop (frame), index };
  for (uint32_t i = 0; wanted->regions && i < wanted->n_regions; i++) {
    CuhistRegion region;
    if (wanted->regions->size == sizeof region)
      region = wanted->regions[i];
    else if (!READ_SIZED (&region, CuhistRegion, tallied_channels, wanted->regions, i, error))
      return false;
    regions[i] = (WorkRegion){ cuhist_frame_clip (frame, &region.rect), index,
      region.skipped_channels & channels, region.tallied_channels & channels,
      .shape_serial = region.shape ? (uint32_t) region.shape->serial : 0, .shape = region.shape };
    reading->outline.has_shapes |= region.shape != NULL;
    if ((region.thumbnail_columns || region.thumbnail_rows) &&
        !read_thumbnail (&reading->outline, &region, &regions[i], error))
      return false;
    if ((region.swatch_columns || region.swatch_rows) &&
        !read_swatches (&reading->outline, &region, &regions[i], error))
      return false;
  }
  return true;
}

static bool
check_answers_fit (const Work *work, CuhistError *error)
{
  const CuhistPlan *plan = work->outline.plan;
  uint64_t words = 0;
  for (const Reduction *r = plan->reductions; r < plan->reductions + plan->n_channels; r++) {
    const uint32_t channel = (uint32_t) (r - plan->reductions), answers = work->outline.answers;
    uint64_t tallied = answers & CUHIST_ANSWER_TALLIES ? work->outline.n_regions : 0;
    for (uint32_t i = 0; !(answers & CUHIST_ANSWER_TALLIES) && i < work->outline.n_regions; i++)
      tallied += work->regions[i].tallied_channels >> channel & 1;
    words += tallied * r->n_tallies +
        (uint64_t) work->outline.n_regions *
            (r->n_probes + (answers & CUHIST_ANSWER_COUNTS ? r->bins : 0));
  }
  return words <= MAX_REQUEST_WORDS ||
      INVALID (error, "the request has %llu answers, and at most %llu are allowed",
          (unsigned long long) words, (unsigned long long) MAX_REQUEST_WORDS);
}

/* Writes them into the spare buffer, and sets *@size. */
static bool
write_outlines (Work *work, Reading *reading, size_t *size, CuhistError *error)
{
  WorkOutline *outline = &reading->outline;
  *size = sizeof *outline + outline->n_inputs * sizeof (InputOutline) +
      outline->n_regions * sizeof (WorkRegion);
  if (!cuhist_extend (&work->next_outlines, *size, error))
    return false;
  InputOutline *inputs = (InputOutline *) ((WorkOutline *) work->next_outlines.data + 1);
  WorkRegion *regions = (WorkRegion *) (inputs + outline->n_inputs);
  for (uint32_t i = 0; i < outline->n_inputs; i++) {
    const WorkInput *input = &reading->inputs[i];
    CuhistInput wanted;
    if (!READ_SIZED (&wanted, CuhistInput, sum, reading->request.inputs, i, error) ||
        !read_regions (reading, i, &wanted, regions + input->first_region, error))
      return false;
    outline_input (input, wanted.field, &inputs[i]);
    outline->packed &= allows_packed (reading, input);
  }
  memcpy (work->next_outlines.data, outline, sizeof *outline);
  return true;
}

static void
adopt_outlines (Work *work, const WorkOutline *outline)
{
  const HostBuffer spare = work->outlines;
  work->outlines = work->next_outlines;
  work->next_outlines = spare;
  cuhist_plan_ref (outline->plan);
  cuhist_plan_unref (work->outline.plan);
  work->outline = *outline;
  work->input_outlines = (InputOutline *) ((WorkOutline *) work->outlines.data + 1);
  work->regions = (const WorkRegion *) (work->input_outlines + outline->n_inputs);
  work->version++;
}

static void
choose_passes (Work *work, const WorkOptions *options)
{
  const WorkOutline *outline = &work->outline;
  work->algorithm = options->choose_algorithm ? outline->wanted_algorithm : CUHIST_ALGORITHM_AUTO;
  if (options->choose_algorithm && work->algorithm == CUHIST_ALGORITHM_AUTO)
    work->algorithm = options->choose_algorithm (options->backend, work);
  const bool packed = outline->packed && work->algorithm <= CUHIST_ALGORITHM_SHARED_ATOMIC;
  work->passes = packed ? &outline->plan->packed : &outline->plan->general;
}

bool
cuhist_work_update (
    Work *work, const CuhistRequest *request, WorkOptions options, CuhistError *error)
{
  Reading reading = { options };
  if (!read_request (&reading, request, error) ||
      !cuhist_reserve (&work->input_storage, reading.outline.n_inputs * sizeof (WorkInput), error))
    return false;
  work->inputs = reading.inputs = work->input_storage.data;
  work->stream = reading.request.stream;
  work->scratch = reading.request.scratch;
  work->scratch_size = reading.request.scratch_size;
  for (uint32_t i = 0; i < reading.outline.n_inputs; i++) {
    if (!read_input (&reading, i, error))
      return false;
  }
  for (uint32_t i = 0; i < reading.outline.n_inputs; i++) {
    if (reading.inputs[i].history && reading.outline.plan->planes_to_keep)
      find_previous (&reading, i);
  }

  size_t size;
  if (!write_outlines (work, &reading, &size, error))
    return false;
  if (size == work->outlines_size &&
      memcmp (work->outlines.data, work->next_outlines.data, size) == 0)
    return true;
  adopt_outlines (work, &reading.outline);
  choose_passes (work, &options);
  const bool cut = check_answers_fit (work, error) && cuhist_work_cut (work, error);
  work->outlines_size = cut ? size : 0;
  return cut;
}

void
cuhist_work_clear (Work *work)
{
  cuhist_plan_unref (work->outline.plan);
  free (work->input_storage.data);
  free (work->span_storage.data);
  free (work->thumbnail_storage.data);
  free (work->outlines.data);
  free (work->next_outlines.data);
}

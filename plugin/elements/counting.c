/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames that have the same schema go in one request. */

#include "counting.h"

static bool
start_result (const Counting *counting, Measurement *each, CuhistEngine *engine,
    gpointer cuda_stream, CuhistError *error)
{
  const Frame *frame = each->frame;
  const MappedFrame mapped = { &each->schema->signal, &frame->geometry, each->times.elapsed, engine,
    &frame->pixels, cuda_stream };
  g_array_set_size (counting->detections, 0);
  if (each->schema->regions.detections)
    frame_add_detections (frame, counting->input, counting->detections);
  each->result =
      stream_start_result (each->stream, each->schema, counting->method->placements, &mapped,
          (ResultHeader){ each->times, frame->source, counting->n }, counting->detections, error);
  if (!each->result)
    return false;
  each->engine_regions = g_array_ref (each->stream->engine_regions);
  each->placement = placement_ref (each->stream->shaping.placements[frame->geometry.field]);
  return true;
}

static bool
add_input (
    const Counting *counting, const Measurement *each, CuhistEngine *engine, CuhistError *error)
{
  const CuhistField field = each->frame->geometry.field;
  const CuhistInput input = {
    .size = sizeof input,
    .frame = each->frame->pixels,
    .regions = (const CuhistRegion *) each->engine_regions->data,
    .n_regions = each->engine_regions->len,
    /* A buffer of alternate video is one field already. */
    .field = field == CUHIST_FIELD_BOTH ? counting->method->field : CUHIST_FIELD_BOTH,
    .history = stream_history (each->stream, field, engine, error),
  };
  g_array_append_val (counting->inputs, input);
  return input.history != NULL;
}

/* The measurements from @first to before @end that have its schema. */
typedef struct {
  Measurement *first, *end;
} Group;

#define FOR_EACH_IN(group, each)                                             \
  for (Measurement * (each) = (group).first; (each) < (group).end; (each)++) \
    if ((each)->schema == (group).first->schema)

/* It has no more regions than one frame may, so it is within the engine's limits if each frame is.
 */
static Group
group_from (const Counting *counting, Measurement *first)
{
  Group group = { first, counting->all + counting->n };
  if (counting->n == 1)
    return group;
  const guint most = cuhist_plan_max_regions_for (first->schema->plan, CUHIST_ANSWER_TALLIES);
  guint n_regions = 0;
  FOR_EACH_IN (group, each) {
    n_regions += each->engine_regions->len;
    if (n_regions > most && each > first)
      group.end = each;
  }
  return group;
}

static bool
send_group (const Counting *counting, Group group, CuhistEngine *engine, gpointer cuda_stream,
    CuhistError *error)
{
  const Method *method = counting->method;
  g_array_set_size (counting->inputs, 0);
  FOR_EACH_IN (group, each) {
    if (!add_input (counting, each, engine, error))
      return false;
  }
  const CuhistRequest request = {
    .size = sizeof request,
    .plan = group.first->schema->plan,
    .inputs = (const CuhistInput *) counting->inputs->data,
    .n_inputs = counting->inputs->len,
    .step_x = method->step_x,
    .step_y = method->step_y,
    .algorithm = method->algorithm,
    .stream = cuda_stream,
  };
  return cuhist_send (engine, &request, error);
}

/* A publisher has room for one result at a time. */
static void
begin_publishing (const Counting *counting, Group group)
{
  FOR_EACH_IN (group, each) {
    if (each->is_streams_first && !each->has_begun)
      publisher_begin (&each->stream->publisher, each->result, counting->output, each->frame);
    each->has_begun = each->is_streams_first;
  }
}

static bool
receive_group (const Counting *counting, Group group, CuhistEngine *engine, CuhistError *error)
{
  FOR_EACH_IN (group, each) {
    each->result->header.backend = counting->runner->active == BACKEND_CUDA ? "cuda" : "cpu";
    if (!(each->result->answers = cuhist_receive (engine, error)))
      return false;
  }
  return true;
}

bool
count_frames (CuhistEngine *engine, gpointer cuda_stream, gpointer data, CuhistError *error)
{
  const Counting *counting = data;
  Measurement *const end = counting->all + counting->n;
  for (Measurement *each = counting->all; each < end; each++) {
    if (!each->result && !start_result (counting, each, engine, cuda_stream, error))
      return false;
  }
  for (Measurement *each = counting->all; each < end; each++) {
    if (each->result->answers)
      continue;
    const Group group = group_from (counting, each);
    if (!send_group (counting, group, engine, cuda_stream, error))
      return false;
    begin_publishing (counting, group);
    if (!receive_group (counting, group, engine, error))
      return false;
  }
  return true;
}

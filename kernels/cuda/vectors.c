/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides whether a portion's vectors are whole, and where they start. */

#include "vectors.h"

/* Whether the vectors of slots first <= i < last hold no counted slot that is outside the span. */
PORTABLE bool
holds_only_the_span (const Pass *pass, const Span *span, int32_t period, int32_t first,
    int32_t last, int32_t vector_slots)
{
  bool whole = true;
  for (int place = 0; whole && place < period; place++) {
    if (pass->table_at[place] == NO_TABLE)
      whole = vector_slots % period == 0;
    else
      whole = span->begin[place] <= first + (place + period - first % period) % period &&
          span->end[place] > last - 1 - (last - 1 + period - place) % period;
  }
  return whole;
}

/* Whether the region's stencil would leave out all that its rectangle does, across. */
static bool
is_bounded_by_shape (const WorkRegion *region)
{
  return region->shape && region->shape->stencil.bounds.x0 >= region->box.x0 &&
      region->shape->stencil.bounds.x1 <= region->box.x1;
}

void
cuhist_find_packed_vectors (Portion *portion, const Span *span, const Work *work, uint32_t input)
{
  const Pass *pass = &work->passes->passes[span->pass];
  const CuhistComponent *c = &work->outline.plan->format.components[pass->component];
  const InputOutline *frame = &work->input_outlines[input];
  const uint64_t stride = frame->strides[c->plane],
                 row_bytes = stride << (c->mosaic ? c->log2_y : 0);
  portion->plane = c->plane;
  portion->first_row_offset = (c->mosaic ? c->y_phase * stride : 0) + span->y * row_bytes;
  portion->row_step = row_step (work, input) * row_bytes;

  uint32_t begin = INT32_MAX, end = 0;
  for (int place = 0; place < pass->period; place++) {
    if (span->end[place] > 0)
      begin = MIN (begin, (uint32_t) span->begin[place]);
    end = MAX (end, (uint32_t) span->end[place]);
  }
  const bool three_to_a_word = pass->packing == PACKING_3X10;
  const uint32_t first_byte = (three_to_a_word ? begin / 3 : begin) * c->word_bytes,
                 end_byte = (three_to_a_word ? (end + 2) / 3 : end) * c->word_bytes;
  const uint32_t first_vector = first_byte / VECTOR_BYTES,
                 end_vector = (end_byte + VECTOR_BYTES - 1) / VECTOR_BYTES;
  const int32_t vector_slots = VECTOR_SLOTS (pass->packing);
  const int32_t first = (int32_t) first_vector * vector_slots,
                last = (int32_t) end_vector * vector_slots;

  const uint64_t first_row = frame->phases[c->plane] + portion->first_row_offset;
  const uint64_t reach = portion->first_row_offset + (span->rows - 1) * portion->row_step +
      (uint64_t) end_vector * VECTOR_BYTES;
  const WorkRegion *region = &work->regions[span->region];
  const bool may_be_whole =
      !region->shape || (SUITS_STENCILS (pass->packing, pass->period) && portion->windows == 1);
  const bool whole = may_be_whole && (first_row | portion->row_step) % VECTOR_BYTES == 0 &&
      end_vector - first_vector > 1 && reach <= frame->sizes[c->plane] &&
      (is_bounded_by_shape (region) ||
          (pass->period == 3 ? holds_only_the_span (pass, span, 3, first, last, vector_slots)
                             : holds_only_the_span (pass, span, 4, first, last, vector_slots)));

  portion->ragged = !whole;
  portion->first_byte = whole ? first_vector * VECTOR_BYTES : first_byte;
  const uint32_t lead = portion->row_step % VECTOR_BYTES
      ? VECTOR_BYTES - 1
      : (uint32_t) ((first_row + portion->first_byte) % VECTOR_BYTES);
  /* The reciprocal of 1 would not fit. */
  portion->row_vectors =
      (uint32_t) MAX (divide_up (lead + end_byte - portion->first_byte, VECTOR_BYTES), 2);
  portion->row_vectors_reciprocal = UINT32_MAX / portion->row_vectors + 1;
}

/* Planar or semi-planar, with chroma at half width, in bytes or little-endian words. */
static bool
has_rgb_vectors (const CuhistFormat *format)
{
  const CuhistComponent *c = format->components;
  const uint32_t word = c[0].word_bytes;
  const bool interleaved = c[1].plane == c[2].plane;
  bool has = format->model == CUHIST_MODEL_YUV && (word == 2 || (word == 1 && c[0].depth == 8)) &&
      c[1].log2_x == 1 && c[1].shift[0] == c[2].shift[0] && c[1].saturates == c[2].saturates &&
      (!interleaved || c[1].offset[0] + c[2].offset[0] == (int) word);
  for (int i = 0; i < 3; i++)
    has &= c[i].word_bytes == word && c[i].group_samples == 1 && !c[i].big_endian && !c[i].mosaic &&
        c[i].group_bytes == (i > 0 && interleaved ? 2 : 1) * word && c[i].offset[0] % word == 0;
  return has;
}

static bool
may_read_vectors (const Work *work, uint32_t input)
{
  return work->algorithm == CUHIST_ALGORITHM_SHARED_ATOMIC && work->outline.step_x == 1 &&
      work->input_outlines[input].width <= CUHIST_MAX_SIZE;
}

static bool
has_vector_loop (const CuhistPlan *plan, const Pass *pass)
{
  if (!is_joint (pass->kind))
    return follows_from_rgb (pass->kind);
  return pass->kind != PASS_JOINT &&
      ((const Joint *) ((const uint32_t *) plan->joints.data + pass->joint_offset))->is_even;
}

bool
cuhist_find_rgb_vectors (Portion *portion, const Work *work, uint32_t input)
{
  const CuhistFormat *format = &work->outline.plan->format;
  const InputOutline *frame = &work->input_outlines[input];
  if (!has_vector_loop (work->outline.plan, &work->passes->passes[portion->span.pass]) ||
      portion->windows > 1 || !may_read_vectors (work, input) || !has_rgb_vectors (format))
    return false;

  const uint32_t pixels = VECTOR_BYTES / format->components[0].word_bytes;
  const uint32_t end_vector = (portion->span.x + portion->span.columns + pixels - 1) / pixels;
  for (const CuhistComponent *c = format->components; c < format->components + 3; c++) {
    const uint64_t bytes = (uint64_t) (pixels >> c->log2_x) * c->group_bytes,
                   last_row = samples_before (frame->height, c->log2_y, 0) - 1;
    if ((frame->phases[c->plane] | frame->strides[c->plane]) % bytes ||
        last_row * frame->strides[c->plane] + end_vector * bytes > frame->sizes[c->plane])
      return false;
  }
  portion->packing = pixels == VECTOR_BYTES ? PACKING_8 : PACKING_16;
  portion->row_vectors = end_vector - portion->span.x / pixels;
  return true;
}

bool
cuhist_find_color_vectors (Portion *portion, const Work *work, uint32_t input)
{
  const CuhistPlan *plan = work->outline.plan;
  const InputOutline *frame = &work->input_outlines[input];
  if (portion->kind != PASS_UNCLIPPED || portion->period == 0 || !may_read_vectors (work, input) ||
      (portion->packing == PACKING_3X10 && portion->period != 3))
    return false;

  const uint32_t slots = VECTOR_SLOTS (portion->packing),
                 vectors = RUN_VECTORS (slots, portion->period),
                 pixels = vectors * slots / portion->period,
                 end_run = (portion->span.x + portion->span.columns + pixels - 1) / pixels;
  for (uint32_t i = 0; i < colors_of (&plan->clipping); i++) {
    const uint32_t plane = plan->format.components[i].plane;
    if ((frame->phases[plane] | frame->strides[plane]) % VECTOR_BYTES ||
        (frame->height - 1) * frame->strides[plane] + (size_t) end_run * vectors * VECTOR_BYTES >
            frame->sizes[plane])
      return false;
  }
  portion->row_vectors = end_run - portion->span.x / pixels;
  return true;
}

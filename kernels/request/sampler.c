/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Describes frames to the code that reads them sample by sample. */

#include "work.h"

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

static bool
has_access (const CuhistFormat *format, const CuhistPlane *planes, Access access)
{
  for (uint32_t i = 0; i < format->n_components; i++) {
    if (access_of (&format->components[i], planes) != access)
      return false;
  }
  return true;
}

void
cuhist_frame_sampler (const CuhistFrame *frame, const CuhistPlane *planes,
    const CuhistFormat *format, Sampler *sampler)
{
  const uint32_t chroma_log2_y = format->components[1].log2_y;
  const Access access = access_of (&format->components[0], planes);
  *sampler = (Sampler){
    .crop = cuhist_frame_crop (frame),
    .last_chroma_row = (uint32_t) samples_before (frame->height, chroma_log2_y, 0) - 1,
    .interlaced_chroma = frame->interlaced && chroma_log2_y > 0,
    .access = has_access (format, planes, access) ? access : ACCESS_ANY,
  };
  for (uint32_t i = 0; i < format->n_components; i++)
    sampler->current[i] = cuhist_frame_reader (planes, &format->components[i]);
}

void
cuhist_work_sampler (const Work *work, const WorkInput *input, const CuhistPlane *planes,
    const CuhistPlane *previous, Sampler *sampler)
{
  const CuhistPlan *plan = work->outline.plan;
  const CuhistFormat *format = &plan->format;
  previous = input->has_previous ? previous : planes;
  cuhist_frame_sampler (&input->frame, planes, format, sampler);
  sampler->has_fields = input->frame.interlaced ||
      work->input_outlines[input - work->inputs].field != CUHIST_FIELD_BOTH;
  sampler->matrix = plan->matrix;
  sampler->clipping = plan->clipping;
  sampler->gamut = plan->gamut;
  sampler->edges = plan->edges;
  sampler->hlg = plan->hlg;
  sampler->joints = plan->joints.data;
  for (uint32_t i = 0; i < format->n_components; i++)
    sampler->previous[i] = cuhist_frame_reader (previous, &format->components[i]);
  /* Grey stands for each colour. */
  if (format->n_components == 1)
    sampler->current[1] = sampler->current[2] = sampler->current[0];
  if (!has_access (format, previous, sampler->access))
    sampler->access = ACCESS_ANY;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Describes an input's frames to the general passes. */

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

void
cuhist_work_sampler (const Work *work, const WorkInput *input, const CuhistPlane *planes,
    const CuhistPlane *previous, Sampler *sampler)
{
  const CuhistPlan *plan = work->outline.plan;
  const CuhistFormat *format = &plan->format;
  const uint32_t chroma_log2_y = format->components[1].log2_y;
  previous = input->has_previous ? previous : planes;
  *sampler = (Sampler){
    .matrix = plan->matrix,
    .clipping = plan->clipping,
    .edges = plan->edges,
    .hlg = plan->hlg,
    .last_chroma_row = (uint32_t) samples_before (input->frame.height, chroma_log2_y, 0) - 1,
    .interlaced_chroma = input->frame.interlaced && chroma_log2_y > 0,
    .access = access_of (&format->components[0], planes),
  };
  for (uint32_t i = 0; i < format->n_components; i++) {
    const CuhistComponent *c = &format->components[i];
    sampler->current[i] = cuhist_frame_reader (planes, c);
    sampler->previous[i] = cuhist_frame_reader (previous, c);
    if (access_of (c, planes) != sampler->access || access_of (c, previous) != sampler->access)
      sampler->access = ACCESS_ANY;
  }
}

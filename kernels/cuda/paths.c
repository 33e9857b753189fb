/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides whether a span can be walked in ribbons, and whether that pays; or is a joint's. */

#include "paths.h"

#define WORD_BYTES 4
/* A ribbon reads every sample. Past so many for each that it counts, the general way is quicker. */
#define DETAIL_MOST_STEPS 4
#define GAMUT_MOST_STEPS 32

/* Whether each sample of @c is in one aligned 32-bit word, which is wholly in its plane. */
static bool
lies_in_words (const CuhistComponent *c, const InputOutline *frame)
{
  const uint64_t stride = frame->strides[c->plane],
                 last_x = samples_before (frame->width, c->log2_x, c->x_phase) - 1,
                 last_y = samples_before (frame->height, c->log2_y, c->y_phase) - 1,
                 last_row = c->mosaic ? (last_y << c->log2_y) + c->y_phase : last_y,
                 last_byte = last_x / c->group_samples * c->group_bytes +
      c->offset[last_x % c->group_samples];
  uint32_t offsets = c->group_bytes;
  for (uint32_t k = 0; k < c->group_samples; k++)
    offsets |= c->offset[k];
  return c->type == CUHIST_TYPE_UNSIGNED && c->word_bytes <= WORD_BYTES &&
      (!c->big_endian || c->word_bytes == 1) && offsets % c->word_bytes == 0 &&
      (frame->phases[c->plane] | stride) % WORD_BYTES == 0 &&
      last_row * stride + round_up (last_byte + 1, WORD_BYTES) <= frame->sizes[c->plane] &&
      frame->sizes[c->plane] <= MAX_RIBBON_PLANE_BYTES;
}

Path
cuhist_find_path (const Work *work, const Span *span)
{
  const Pass *pass = &work->passes->passes[span->pass];
  const CuhistPlan *plan = work->outline.plan;
  const CuhistComponent *c = plan->format.components;
  const InputOutline *frame = &work->input_outlines[work->regions[span->region].input];
  const uint32_t steps = work->outline.step_x * work->outline.step_y;
  if (work->algorithm != CUHIST_ALGORITHM_SHARED_ATOMIC)
    return PATH_COMMON;
  if (JOINT_PATH_KINDS >> pass->kind & 1)
    return PATH_JOINT;
  if (pass->kind == PASS_DETAIL && steps <= DETAIL_MOST_STEPS && !plan->matrix.from_rgb &&
      lies_in_words (&c[pass->component], frame))
    return PATH_DETAIL;

  bool suits = pass->kind == PASS_GAMUT && steps <= GAMUT_MOST_STEPS;
  for (uint32_t i = 0; suits && i < MIN (plan->format.n_components, 3); i++)
    suits = lies_in_words (&c[i], frame);
  if (!suits)
    return PATH_COMMON;
  return plan->format.n_components > 1 && c[1].log2_x > 0 ? PATH_SUBSAMPLED_GAMUT : PATH_GAMUT;
}

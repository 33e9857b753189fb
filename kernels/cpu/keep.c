/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills histories, a band or a slice at a time. */

#include "keep.h"

#include "simd.h"

static void
keep_bytes (const WorkInput *input, uint32_t plane, size_t from, size_t to)
{
  if (from < to)
    memcpy ((uint8_t *) input->history->planes[plane].data + from,
        (const uint8_t *) input->frame.planes[plane].data + from, to - from);
}

void
cuhist_keep_rows (
    const Work *work, const WorkInput *input, const Span *span, uint32_t from, uint32_t to)
{
  const CuhistComponent *c =
      &work->outline.plan->format.components[work->passes->passes[span->pass].component];
  const size_t row_bytes = cuhist_frame_reader (input->frame.planes, c).row_bytes,
               step = row_step (work, work->regions[span->region].input);
  keep_bytes (input, c->plane, from == 0 ? 0 : (span->y + from * step) * row_bytes,
      to == span->rows ? input->frame.planes[c->plane].size : (span->y + to * step) * row_bytes);
}

bool
cuhist_prepare_history (const Work *work, const WorkInput *input, CuhistError *error)
{
  CuhistHistory *history = input->history;
  const uint32_t mask = work->outline.plan->planes_to_keep;
  HostBuffer buffer = { (void *) history->storage.address, history->storage.size };
  const size_t size = cuhist_place_planes (input->frame.planes, mask, 0, false, history->planes);
  const bool reserved = cuhist_reserve (&buffer, size + CACHE_LINE_BYTES, error);
  history->storage = (Storage){ (uintptr_t) buffer.data, buffer.size };
  cuhist_place_planes (input->frame.planes, mask,
      round_up (history->storage.address, CACHE_LINE_BYTES), false, history->planes);
  return reserved;
}

void
cuhist_keep_slice (const WorkInput *input, uint32_t slice, uint32_t n_slices)
{
  for (uint32_t i = 0; i < CUHIST_MAX_PLANES; i++) {
    const size_t size = input->history->planes[i].size,
                 length = round_up (divide_up (size, n_slices), CACHE_LINE_BYTES);
    keep_bytes (input, i, slice * length, MIN ((slice + 1) * length, size));
  }
}

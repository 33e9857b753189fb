/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Places the areas of scratch, and fills those that do not hold what they should. */

#include "scratch.h"

#define ALIGNMENT 256

size_t
cuhist_scratch_total (const AreaUse uses[N_AREAS])
{
  size_t total = 0;
  for (int area = 0; area < N_AREAS; area++)
    total += round_up (uses[area].size, ALIGNMENT);
  return total;
}

/* The driver has read pageable memory when it returns. */
static bool
fill (CUdeviceptr address, const AreaUse *use, CUstream stream, CuhistError *error)
{
  if (use->size && use->contents)
    return DRIVER (error, upload, address, use->contents, use->size, stream);
  return !use->size || !use->zeroed ||
      DRIVER (error, fill, address, 0, use->size / sizeof (uint32_t), stream);
}

static bool
borrow (Scratch *scratch, const AreaUse uses[N_AREAS], const Work *work, CuhistError *error)
{
  CUdeviceptr next = (uintptr_t) work->scratch;
  if (next % ALIGNMENT || work->scratch_size < cuhist_scratch_total (uses))
    return INVALID (error, "scratch_size=%zu: this needs %zu bytes, aligned to %d",
        work->scratch_size, cuhist_scratch_total (uses), ALIGNMENT);
  for (int area = 0; area < N_AREAS; area++) {
    scratch->addresses[area] = next;
    if (!fill (next, &uses[area], work->stream, error))
      return false;
    next += round_up (uses[area].size, ALIGNMENT);
  }
  return true;
}

static bool
reuse (Scratch *scratch, Area area, const AreaUse *use, CUstream stream, CuhistError *error)
{
  AreaUse *held = &scratch->held[area];
  if (use->size > scratch->own[area].size)
    *held = (AreaUse){ 0 };
  if (!cuhist_device_reserve (&scratch->own[area], use->size, error))
    return false;
  scratch->addresses[area] = scratch->own[area].address;
  if (use->size == 0 ||
      (use->size <= held->size && (use->zeroed || (use->stamp && use->stamp == held->stamp))))
    return true;
  *held = *use;
  return fill (scratch->addresses[area], use, stream, error);
}

bool
cuhist_scratch_open (
    Scratch *scratch, const AreaUse uses[N_AREAS], const Work *work, CuhistError *error)
{
  if (work->scratch)
    return borrow (scratch, uses, work, error);
  for (int area = 0; area < N_AREAS; area++) {
    if (!reuse (scratch, area, &uses[area], work->stream, error))
      return false;
  }
  return true;
}

void
cuhist_scratch_forget (Scratch *scratch)
{
  memset (scratch->held, 0, sizeof scratch->held);
}

void
cuhist_scratch_release (Scratch *scratch)
{
  for (int area = 0; area < N_AREAS; area++)
    cuhist_device_release (&scratch->own[area]);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "scratch.h"

#include <stdlib.h>

#define ALIGNMENT 256

size_t
cuhist_scratch_total (const Scratch *scratch)
{
  size_t total = 0;
  for (int area = 0; area < N_AREAS; area++)
    total += round_up (scratch->sizes[area], ALIGNMENT);
  return total;
}

static bool
borrow (Scratch *scratch, const CuhistJob *job, CuhistError *error)
{
  CUdeviceptr next = (uintptr_t) job->scratch;
  if (next % ALIGNMENT || job->scratch_size < cuhist_scratch_total (scratch))
    return INVALID (error, "scratch_size=%zu: this job needs %zu bytes, aligned to %d",
        job->scratch_size, cuhist_scratch_total (scratch), ALIGNMENT);
  for (int area = 0; area < N_AREAS; area++) {
    scratch->addresses[area] = next;
    next += round_up (scratch->sizes[area], ALIGNMENT);
  }
  return true;
}

static bool
reuse (Scratch *scratch, const CuhistJob *job, const void *queue, CuhistError *error)
{
  for (int area = 0; area < N_AREAS; area++) {
    if (scratch->sizes[area] > scratch->own[area].size)
      scratch->kept[area] = 0;
    if (!cuhist_device_reserve (&scratch->own[area], scratch->sizes[area], error))
      return false;
    scratch->addresses[area] = scratch->own[area].address;
  }

  if (scratch->kept_plan != job->plan) {
    cuhist_plan_unref (scratch->kept_plan);
    scratch->kept_plan = cuhist_plan_ref (job->plan);
    scratch->kept[AREA_EDGES] = scratch->kept[AREA_BIN_MAP] = 0;
  }
  size_t size = scratch->sizes[AREA_QUEUE];
  if (size &&
      (size != scratch->kept[AREA_QUEUE] || memcmp (scratch->kept_queue.data, queue, size) != 0)) {
    scratch->kept[AREA_QUEUE] = 0;
    if (!cuhist_reserve (&scratch->kept_queue, size, error))
      return false;
    memcpy (scratch->kept_queue.data, queue, size);
  }
  return true;
}

/* With zeros if there are no @contents. The driver has read pageable memory when it returns. */
static bool
fill (Scratch *scratch, Area area, const void *contents, CUstream stream, CuhistError *error)
{
  const size_t size = scratch->sizes[area];
  if (size <= (scratch->borrowed ? 0 : scratch->kept[area]))
    return true;
  if (!scratch->borrowed)
    scratch->kept[area] = size;
  if (contents)
    return DRIVER (error, upload, scratch->addresses[area], contents, size, stream);
  return DRIVER (error, fill, scratch->addresses[area], 0, size / sizeof (uint32_t), stream);
}

bool
cuhist_scratch_open (Scratch *scratch, const CuhistJob *job, const void *queue, CuhistError *error)
{
  scratch->borrowed = job->scratch != NULL;
  return (scratch->borrowed ? borrow (scratch, job, error) : reuse (scratch, job, queue, error)) &&
      fill (scratch, AREA_TALLIES, NULL, job->stream, error) &&
      fill (scratch, AREA_QUEUE, queue, job->stream, error) &&
      fill (scratch, AREA_EDGES, job->plan->edges, job->stream, error) &&
      fill (scratch, AREA_BIN_MAP, job->plan->count_of_tally, job->stream, error);
}

void
cuhist_scratch_forget (Scratch *scratch)
{
  memset (scratch->kept, 0, sizeof scratch->kept);
}

void
cuhist_scratch_release (Scratch *scratch)
{
  for (int area = 0; area < N_AREAS; area++)
    cuhist_device_release (&scratch->own[area]);
  cuhist_plan_unref (scratch->kept_plan);
  free (scratch->kept_queue.data);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of launch shapes. */

#include "tuning.h"

#include "base/common.h"
#include "launch.h"

#define KIB 1024

/* Within what every supported GPU has. */
static const Tuning safe_default = { { STRIPE_THREADS, 1, 48 * KIB },
  { STRIPE_THREADS, 1, 16 * KIB }, { 512, 2, 32 * KIB }, { 256, 4, 16 * KIB }, 8, 1 };

/* A row belongs here once it has been measured. That of 9.0 is the best on both the H100 and the
 * H200. */
static const struct {
  uint32_t architecture;
  Tuning tuning;
} measured[] = {
  { 90,
      { { STRIPE_THREADS, 1, 64 * KIB }, { STRIPE_THREADS, 1, 16 * KIB }, { 1024, 1, 96 * KIB },
          { 256, 4, 32 * KIB }, 16, 1 } },
};

Tuning
cuhist_tuning (uint32_t architecture, uint32_t multiprocessors, uint32_t block_shared_bytes)
{
  Tuning tuning = safe_default;
  for (size_t i = 0; i < sizeof measured / sizeof measured[0]; i++) {
    if (measured[i].architecture == architecture)
      tuning = measured[i].tuning;
  }
  block_shared_bytes -= SINK_BYTES;
  tuning.multiprocessors = multiprocessors;
  tuning.block_shared_bytes = block_shared_bytes;
  tuning.stripes.copy_bytes = MIN (tuning.stripes.copy_bytes, block_shared_bytes);
  tuning.portions.copy_bytes = MIN (tuning.portions.copy_bytes, block_shared_bytes);
  tuning.queue.copy_bytes = MIN (tuning.queue.copy_bytes, block_shared_bytes);
  return tuning;
}

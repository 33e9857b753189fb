/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs one test on each back end and algorithm. GPU targets live under the path /cuda. */

#pragma once

/* Before 13, nvcc makes a macro of this word, which GLib 2.74 then trips over. */
#pragma push_macro("__noinline__")
#undef __noinline__
#include <glib.h>
#pragma pop_macro("__noinline__")

#include "cuhist.h"

typedef struct {
  const char *name;
  CuhistBackend backend;
  CuhistAlgorithm algorithm;
  uint32_t n_threads;
  bool small_gpu; /* poses as an unknown GPU with 48 KiB of shared memory */
} Target;

typedef void (*TargetTest) (CuhistEngine *engine, const Target *target);

void add_for_each_target (const char *name, TargetTest test);
void add_for_cuda_targets (const char *name, TargetTest test);

/* Marks the test as skipped if there is no GPU. With REQUIRE_GPU in the environment, fails it. */
bool skip_without_gpu (void);

/* "cuda", or "stand-in" where the driver is the test double: that is no test of the kernels. */
const char *gpu_test_prefix (void);

/* The number of rounds for a seeded test, scaled by TEST_EFFORT (in percent). */
uint32_t test_rounds (uint32_t usual);

#define assert_succeeds(call, error)                 \
  G_STMT_START                                       \
  {                                                  \
    if (!(call))                                     \
      g_error ("%s: %s", G_STRLOC, (error).message); \
  }                                                  \
  G_STMT_END
/* The call failed as invalid, with @cause in its message. */
void assert_refusal (bool succeeded, const CuhistError *error, const char *cause);

CuhistPlan *new_plan (const CuhistFormat *format, const CuhistChannel *channels, uint32_t n);
/* Both return an array to g_free (), laid out by region. */
uint64_t *run_for_tallies (CuhistEngine *engine, const Target *target, CuhistJob job);
uint64_t *run_for_counts (CuhistEngine *engine, const Target *target, CuhistJob job);
void assert_same_counts (const uint64_t *actual, const uint64_t *expected, size_t n);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "targets.h"

#include <stdlib.h>
#include <string.h>

#include "device.h"

static const Target targets[] = {
  { "one-thread", CUHIST_BACKEND_CPU, .n_threads = 1 },
  { "three-threads", CUHIST_BACKEND_CPU, .n_threads = 3 },
  { "auto", CUHIST_BACKEND_CUDA },
  { "shared-atomic", CUHIST_BACKEND_CUDA, CUHIST_ALGORITHM_SHARED_ATOMIC },
  { "global-atomic", CUHIST_BACKEND_CUDA, CUHIST_ALGORITHM_GLOBAL_ATOMIC },
  { "sort", CUHIST_BACKEND_CUDA, CUHIST_ALGORITHM_SORT },
  { "small-gpu", CUHIST_BACKEND_CUDA, CUHIST_ALGORITHM_SHARED_ATOMIC, .small_gpu = true },
};

typedef struct {
  const Target *target;
  TargetTest test;
} Case;

bool
skip_without_gpu (void)
{
  CuhistError error;
  if (cuhist_cuda_probe (0, &error))
    return false;
  if (g_getenv ("REQUIRE_GPU"))
    g_error ("%s", error.message);
  g_test_skip (error.message);
  return true;
}

const char *
gpu_test_prefix (void)
{
  return g_getenv ("STAND_IN_DRIVER") ? "stand-in" : "cuda";
}

uint32_t
test_rounds (uint32_t usual)
{
  const char *effort = g_getenv ("TEST_EFFORT");
  return effort ? MAX (2, usual * (uint32_t) strtoul (effort, NULL, 10) / 100) : usual;
}

static void
run_case (gconstpointer data)
{
  const Case *test_case = data;
  const Target *target = test_case->target;
  if (target->backend == CUHIST_BACKEND_CUDA) {
    if (skip_without_gpu ())
      return;
    device_open ();
  }
  CuhistError error;
  CuhistEngine *engine =
      cuhist_engine_new (&(CuhistEngineParams){ target->backend, target->n_threads }, &error);
  assert_succeeds (engine, error);
  if (target->small_gpu)
    device_pose_as_small (engine);
  test_case->test (engine, target);
  cuhist_engine_free (engine);
}

static void
add_cases (const char *name, TargetTest test, bool cuda_only)
{
  static Case cases[128];
  static size_t n_cases;
  for (const Target *target = targets; target < targets + G_N_ELEMENTS (targets); target++) {
    if (cuda_only && target->backend != CUHIST_BACKEND_CUDA)
      continue;
    g_autofree char *path = g_strdup_printf ("/%s/%s/%s",
        target->backend == CUHIST_BACKEND_CUDA ? gpu_test_prefix () : "cpu", target->name, name);
    g_assert_cmpuint (n_cases, <, G_N_ELEMENTS (cases));
    cases[n_cases] = (Case){ target, test };
    g_test_add_data_func (path, &cases[n_cases++], run_case);
  }
}

void
add_for_each_target (const char *name, TargetTest test)
{
  add_cases (name, test, false);
}

void
add_for_cuda_targets (const char *name, TargetTest test)
{
  add_cases (name, test, true);
}

CuhistPlan *
new_plan (const CuhistFormat *format, const CuhistChannel *channels, uint32_t n)
{
  CuhistError error;
  CuhistPlan *plan = cuhist_plan_new (format, channels, n, &error);
  assert_succeeds (plan, error);
  return plan;
}

uint64_t *
run_for_tallies (CuhistEngine *engine, const Target *target, CuhistJob job)
{
  size_t size =
      cuhist_plan_n_tallies (job.plan) * (job.regions ? job.n_regions : 1) * sizeof (uint64_t);
  uint64_t *tallies = memset (g_malloc (size + 1), 0xa5, size);
  CuhistError error;
  job.algorithm = target->algorithm;
  assert_succeeds (cuhist_submit (engine, &job, &error), error);
  assert_succeeds (cuhist_wait (engine, tallies, false, &error), error);
  return tallies;
}

uint64_t *
run_for_counts (CuhistEngine *engine, const Target *target, CuhistJob job)
{
  g_autofree uint64_t *tallies = run_for_tallies (engine, target, job);
  size_t n_regions = job.regions ? job.n_regions : 1, n_counts = cuhist_plan_n_counts (job.plan);
  uint64_t *counts = g_new (uint64_t, n_regions * n_counts + 1);
  for (size_t region = 0; region < n_regions; region++) {
    const CuhistChannelInfo *info;
    for (uint32_t i = 0; (info = cuhist_plan_channel (job.plan, i)); i++)
      cuhist_counts (job.plan, i, tallies + region * cuhist_plan_n_tallies (job.plan),
          counts + region * n_counts + info->count_offset);
  }
  return counts;
}

void
assert_same_counts (const uint64_t *actual, const uint64_t *expected, size_t n)
{
  for (size_t i = 0; i < n; i++) {
    if (actual[i] != expected[i])
      g_error ("count %zu of %zu is %" G_GUINT64_FORMAT ", not %" G_GUINT64_FORMAT, i, n, actual[i],
          expected[i]);
  }
}

void
assert_refusal (bool succeeded, const CuhistError *error, const char *cause)
{
  g_assert_false (succeeded);
  g_assert_cmpint (error->status, ==, CUHIST_ERROR_INVALID);
  if (!strstr (error->message, cause))
    g_error ("\"%s\" lacks \"%s\"", error->message, cause);
}

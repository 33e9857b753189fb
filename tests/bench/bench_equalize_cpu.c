/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the equaliser on one core. It takes a case, as equalizing.h has it, and a file to write the
 * frame to, before and after. It prints the median of some frames' microseconds. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "equalizing.h"
#include "targets.h"

#define REPEATS 15

static double
microseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e6 + (double) now.tv_nsec / 1e3;
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    g_error ("usage: bench_equalize_cpu CASE FILE");
  const EqualizingCase job = equalizing_case_new (argv[1], false);
  const CuhistEqualization equalization = { sizeof equalization, job.frame->frame,
    .interval = 0.04 };
  const size_t size = job.frame->size;
  CuhistError error;
  CuhistEngine *engine = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, &error);
  CuhistEqualizer *equalizer = engine ? cuhist_equalizer_new (engine, &job.params, &error) : NULL;
  assert_succeeds (equalizer, error);

  g_autofree char *both = memcpy (g_malloc (2 * size), job.frame->bytes, size);
  double times[REPEATS];
  for (int i = 0; i < REPEATS; i++) {
    memcpy (job.frame->bytes, both, size);
    const double start = microseconds ();
    assert_succeeds (cuhist_equalize (equalizer, &equalization, &error), error);
    times[i] = microseconds () - start;
  }
  memcpy (both + size, job.frame->bytes, size);
  if (!g_file_set_contents_full (argv[2], both, (gssize) (2 * size), 0, 0600, NULL))
    g_error ("%s cannot be written", argv[2]);
  qsort (times, REPEATS, sizeof times[0], compare_times);
  printf ("%.1f\n", times[REPEATS / 2]);
  cuhist_equalizer_free (equalizer);
  cuhist_engine_free (engine);
  bench_frame_free (job.frame);
  return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills the table of logarithms, once. */

#include "logarithm.h"

#include <math.h>
#include <pthread.h>

static Logarithms table;

static void
fill_table (void)
{
  for (uint32_t value = 1; value < LEADING_VALUES; value++)
    table.logarithms[value] = (uint64_t) llroundl (ldexpl (log2l (value), LOGARITHM_BITS));
  for (uint32_t i = 0; i < LEADING_VALUES / 2; i++)
    table.reciprocals[i] =
        (uint64_t) (((unsigned __int128) 1 << (62 + LEADING_BITS)) / (LEADING_VALUES / 2 + i));
}

const Logarithms *
cuhist_logarithms (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, fill_table);
  return &table;
}

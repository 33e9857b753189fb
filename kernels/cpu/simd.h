/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses between plain C and AVX2 at run time. */

#pragma once

#include "base/portable.h"

#ifdef __x86_64__
#include <immintrin.h>
#define HAVE_AVX2 1
#define AVX2 __attribute__ ((target ("avx2,bmi,bmi2")))
#else
#define HAVE_AVX2 0
#endif

#define CACHE_LINE_BYTES 64

/* Stands in place of the head of a function that returns nothing. The body that follows is compiled
 * both ways. */
#if HAVE_AVX2
#define VECTORISED(linkage, name, parameters, arguments) \
  PORTABLE void name##_body parameters;                  \
  AVX2 static void name##_avx2 parameters                \
  {                                                      \
    name##_body arguments;                               \
  }                                                      \
  linkage void name parameters /* NOLINT: a keyword */   \
  {                                                      \
    if (use_avx2 ())                                     \
      name##_avx2 arguments;                             \
    else                                                 \
      name##_body arguments;                             \
  }                                                      \
  PORTABLE void name##_body parameters
#else
#define VECTORISED(linkage, name, parameters, arguments) linkage void name parameters
#endif

/* Tests set this between requests, to compare the two. */
extern bool cuhist_plain_c_only;

static inline bool
use_avx2 (void)
{
#if HAVE_AVX2
  return !cuhist_plain_c_only && __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi2");
#else
  return false;
#endif
}

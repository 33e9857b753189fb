/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Marks code that is compiled both as C and as CUDA device code. It is always inlined, so a
 * constant argument specialises it as a template parameter would. */

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#define PORTABLE_TABLE static __device__ const
#define NOT_UNROLLED _Pragma ("unroll 1")
#else
#define PORTABLE_TABLE static const
#define NOT_UNROLLED
/* Where the copies are not then cut down, as under a sanitizer, they take minutes to compile. */
#if defined(__OPTIMIZE__) && !defined(CUHIST_SANITIZED)
#define PORTABLE static inline __attribute__ ((always_inline))
#else
#define PORTABLE static inline
#endif
#endif

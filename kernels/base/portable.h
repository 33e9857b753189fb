/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Marks code that is compiled both as C and as CUDA device code. It is always inlined, so a
 * constant argument specialises it as a template parameter would. */

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#define PORTABLE_TABLE static __device__ const
#else
#define PORTABLE static inline __attribute__ ((always_inline))
#define PORTABLE_TABLE static const
#endif

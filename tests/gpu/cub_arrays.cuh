/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CUB takes each channel's arguments in an array, or before CUDA 13 by a pointer. */

#pragma once

#include <cub/version.cuh>

#if CUB_VERSION >= 300000
#define FOR_CUB(array) (array)
#else
#define FOR_CUB(array) (array).data ()
#endif

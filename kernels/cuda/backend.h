/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end, as tests and benchmarks see it. */

#pragma once

#include "cuhist.h"
#include "tuning.h"

/* Lets tests pose as a smaller GPU, and benchmarks try other shapes. */
Tuning *cuhist_cuda_tuning (CuhistEngine *engine);

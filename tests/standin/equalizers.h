/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The equaliser's kernels, acted out. */

#pragma once

#include "cuda/equalize/launch.h"

#define EQUALIZER_PREFIX "equalize_"

/* @step is the kernel's name, less the prefix. */
void standin_equalize (const char *step, const MappingLaunch *launch, unsigned blocks);

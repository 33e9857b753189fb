/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Divides a mapping among blocks. Each call fills in part of @launch, which it gives to a kernel.
 */

#pragma once

#include "cuda/gpu.h"
#include "launch.h"

/* This comes first. */
KernelCall cuhist_plan_tile_counting (MappingLaunch *launch, const Tuning *tuning);
KernelCall cuhist_plan_table_building (const MappingLaunch *launch);
/* It has no blocks if vectors cannot be mapped. */
KernelCall cuhist_plan_vector_mapping (MappingLaunch *launch, const Tuning *tuning);
/* For the picture's columns from @x0 to below @x1. It has no blocks if there are none. */
KernelCall cuhist_plan_group_mapping (MappingLaunch *launch, uint32_t x0, uint32_t x1);

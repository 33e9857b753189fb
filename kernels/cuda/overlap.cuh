/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From compute capability 9.0, the delivery can start while the counting runs, and be ready. */

#pragma once

namespace cuhist
{

__device__ __forceinline__ void
let_delivery_start ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ void
wait_for_counting ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

} // namespace cuhist

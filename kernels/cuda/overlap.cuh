/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From compute capability 9.0, a launch can start while the one ahead of it runs, and be ready. */

#pragma once

namespace cuhist
{

__device__ __forceinline__ void
let_next_launch_start ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ void
wait_for_last_launch ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

} // namespace cuhist

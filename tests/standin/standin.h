/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A stand-in for libcuda.so.1, for testing the CUDA host code where there is no GPU.
 *
 * Device memory is host memory. Work waits on its stream until something synchronises it, so a
 * missing wait or a wrong stream gives stale counts. Launches are acted out from their arguments,
 * which says nothing about the kernels themselves. */

#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Fails the @nth call from now, and with @and_all_after every later one. 0 fails none, and ends
 * a crash. */
void standin_fail_call (unsigned nth, bool and_all_after);
/* The @nth launch from now crashes when its turn comes. As on a GPU, no work is done from then on,
 * and every call returns that error, but for those that only make a context current. */
void standin_crash_launch (unsigned nth);
bool standin_has_failed (void);
/* How often the host has waited for a default stream. */
unsigned standin_default_stream_waits (void);
/* Allocations, modules, events and streams that were never released. */
unsigned standin_live_objects (void);

/* The size of @kernel's one argument. */
size_t standin_argument_size (const char *kernel);
void standin_act_out (const char *kernel, unsigned blocks, const void *argument);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads that wait between frames. The calling thread is worker 0. */

#pragma once

#include "cuhist.h"

typedef struct Pool Pool;
typedef void (*PoolTask) (void *data, uint32_t worker);

Pool *cuhist_pool_new (uint32_t n_workers, CuhistError *error);
void cuhist_pool_free (Pool *pool);
/* Runs @task once on each of the first @n_workers, or on the first if that is 0, and waits. */
void cuhist_pool_run (Pool *pool, uint32_t n_workers, PoolTask task, void *data);

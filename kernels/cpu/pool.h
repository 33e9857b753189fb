/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads that wait between frames. The calling thread is worker 0. */

#pragma once

#include "cuhist.h"

typedef struct Pool Pool;
typedef void (*PoolTask) (void *data, uint32_t worker);

Pool *cuhist_pool_new (uint32_t n_workers, CuhistError *error);
void cuhist_pool_free (Pool *pool);
/* Runs @task once on each worker, and returns when all are done. */
void cuhist_pool_run (Pool *pool, PoolTask task, void *data);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Starts, wakes and stops the helper threads. */

#include "pool.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"

/* Some tens of microseconds. */
#define TRIES_BEFORE_SLEEP 10000

typedef struct {
  Pool *pool;
  pthread_t thread;
  sem_t start;
} Helper;

struct Pool {
  PoolTask task; /* NULL tells the helpers to quit */
  void *data;
  sem_t done;
  uint32_t n_helpers;
  Helper helpers[];
};

static void
await (sem_t *semaphore)
{
  while (sem_wait (semaphore) != 0 && errno == EINTR)
    continue;
}

/* Workers finish within moments of each other, and waking from sleep takes longer than that. */
static void
await_soon (sem_t *semaphore)
{
  for (int i = 0; i < TRIES_BEFORE_SLEEP; i++) {
    if (sem_trywait (semaphore) == 0)
      return;
  }
  await (semaphore);
}

static void *
run_helper (void *argument)
{
  Helper *helper = argument;
  Pool *pool = helper->pool;
  for (await (&helper->start); pool->task; await (&helper->start)) {
    pool->task (pool->data, (uint32_t) (helper - pool->helpers) + 1);
    sem_post (&pool->done);
  }
  return NULL;
}

Pool *
cuhist_pool_new (uint32_t n_workers, CuhistError *error)
{
  Pool *pool = cuhist_allocate (sizeof *pool + (n_workers - 1) * sizeof (Helper), error);
  if (!pool)
    return NULL;
  sem_init (&pool->done, 0, 0);
  for (; pool->n_helpers < n_workers - 1; pool->n_helpers++) {
    Helper *helper = &pool->helpers[pool->n_helpers];
    helper->pool = pool;
    sem_init (&helper->start, 0, 0);
    int failure = pthread_create (&helper->thread, NULL, run_helper, helper);
    if (failure) {
      cuhist_set_error (error, CUHIST_ERROR_NO_MEMORY, "cannot start %u threads: %s", n_workers,
          strerror (failure));
      sem_destroy (&helper->start);
      cuhist_pool_free (pool);
      return NULL;
    }
  }
  return pool;
}

void
cuhist_pool_free (Pool *pool)
{
  if (!pool)
    return;
  pool->task = NULL;
  for (uint32_t i = 0; i < pool->n_helpers; i++) {
    sem_post (&pool->helpers[i].start);
    pthread_join (pool->helpers[i].thread, NULL);
    sem_destroy (&pool->helpers[i].start);
  }
  sem_destroy (&pool->done);
  free (pool);
}

void
cuhist_pool_run (Pool *pool, uint32_t n_workers, PoolTask task, void *data)
{
  pool->task = task;
  pool->data = data;
  for (uint32_t i = 0; i + 1 < n_workers; i++)
    sem_post (&pool->helpers[i].start);
  task (data, 0);
  for (uint32_t i = 0; i + 1 < n_workers; i++)
    await_soon (&pool->done);
}

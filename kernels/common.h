/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Errors, memory and arithmetic that every part of the engine uses. */

#pragma once

#include "cuhist.h"

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

void cuhist_set_error (CuhistError *error, CuhistStatus status, const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* These evaluate to false. */
#define FAIL(error, status, ...) (cuhist_set_error (error, status, __VA_ARGS__), false)
#define INVALID(error, ...) FAIL (error, CUHIST_ERROR_INVALID, __VA_ARGS__)

/* Zeroed memory, or NULL and an error. */
void *cuhist_allocate (size_t size, CuhistError *error);

/* Host memory that is reused from frame to frame. */
typedef struct {
  void *data;
  size_t size;
} HostBuffer;

/* Growing loses the contents. */
bool cuhist_reserve (HostBuffer *buffer, size_t size, CuhistError *error);

static inline uint64_t
divide_up (uint64_t value, uint64_t divisor)
{
  return (value + divisor - 1) / divisor;
}

static inline uint64_t
round_up (uint64_t value, uint64_t multiple)
{
  return divide_up (value, multiple) * multiple;
}

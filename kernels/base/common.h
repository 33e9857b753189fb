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
/* Growing keeps the contents, and leaves room for more. */
bool cuhist_extend (HostBuffer *buffer, size_t size, CuhistError *error);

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

/* The size of a growing structure up to the end of @member, its last in the first release. */
#define SIZE_THROUGH(Type, member) \
  (offsetof (Type, member) + sizeof (__typeof__ (((Type *) 0)->member)[1]))

/* Copies item @index of the caller's array of growing structures, each of which starts with its
 * size. Fields that the caller lacks become zero, and those that we lack must be zero. */
bool cuhist_read_sized (void *item, size_t our_size, size_t least_size, const void *array,
    size_t index, const char *type, CuhistError *error);
#define READ_SIZED(item, Type, last_member, array, index, error) \
  cuhist_read_sized (                                            \
      item, sizeof (Type), SIZE_THROUGH (Type, last_member), array, index, #Type, error)

bool cuhist_check_reserved (
    const void *reserved, size_t size, const char *type, CuhistError *error);
#define CHECK_RESERVED(structure, Type, error) \
  cuhist_check_reserved ((structure)->reserved, sizeof (structure)->reserved, #Type, error)
/* A structure grows into a union with its reserved fields, so that they stay as released. */
#define CHECK_STILL_RESERVED(structure, Type, error) \
  cuhist_check_reserved (                            \
      (structure)->still_reserved, sizeof (structure)->still_reserved, #Type, error)

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Errors, host memory, and the reading of the caller's structures. */

#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No structure will grow past this, so a larger size was never set. */
#define MAX_STRUCTURE_SIZE 4096

void
cuhist_set_error (CuhistError *error, CuhistStatus status, const char *format, ...)
{
  if (!error)
    return;
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (error->message, sizeof error->message, format, arguments);
  va_end (arguments);
  error->status = status;
}

void *
cuhist_allocate (size_t size, CuhistError *error)
{
  void *memory = calloc (1, MAX (size, 1));
  if (!memory)
    cuhist_set_error (error, CUHIST_ERROR_NO_MEMORY, "out of memory for %zu bytes", size);
  return memory;
}

bool
cuhist_reserve (HostBuffer *buffer, size_t size, CuhistError *error)
{
  if (buffer->data && size <= buffer->size)
    return true;
  free (buffer->data);
  buffer->data = cuhist_allocate (size, error);
  buffer->size = buffer->data ? size : 0;
  return buffer->data != NULL;
}

bool
cuhist_extend (HostBuffer *buffer, size_t size, CuhistError *error)
{
  if (buffer->data && size <= buffer->size)
    return true;
  size = MAX (size, buffer->size + buffer->size / 2 + 1);
  void *data = realloc (buffer->data, size);
  if (!data)
    return FAIL (error, CUHIST_ERROR_NO_MEMORY, "out of memory for %zu bytes", size);
  *buffer = (HostBuffer){ data, size };
  return true;
}

static bool
is_zero (const uint8_t *bytes, size_t size)
{
  uint8_t any = 0;
  for (size_t i = 0; i < size; i++)
    any |= bytes[i];
  return any == 0;
}

bool
cuhist_read_sized (void *item, size_t our_size, size_t least_size, const void *array, size_t index,
    const char *type, CuhistError *error)
{
  uint32_t size;
  memcpy (&size, array, sizeof size);
  if (size < least_size || size > MAX_STRUCTURE_SIZE)
    return INVALID (error, "size=%u: must be sizeof (%s)", size, type);
  const uint8_t *theirs = (const uint8_t *) array + index * size;
  if (size > our_size && !is_zero (theirs + our_size, size - our_size))
    return INVALID (error, "a %s sets fields that this version of the library lacks", type);
  if (size < our_size)
    memset (item, 0, our_size);
  memcpy (item, theirs, MIN (size, our_size));
  return true;
}

bool
cuhist_check_reserved (const void *reserved, size_t size, const char *type, CuhistError *error)
{
  return is_zero (reserved, size) ||
      INVALID (error, "the reserved fields of a %s must be zero", type);
}

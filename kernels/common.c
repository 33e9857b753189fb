/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
